package extract

import (
	"regexp"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
)

// maker is code of a framework that serves an agent with a card which it makes itself. Each list has spaces.
type maker struct {
	calls   string // functions, methods and classes
	modules string // one of these is in the module's name; "" if the call's own name tells enough
	keyword string // an argument without which there is no card
}

var makers = [...]maker{
	{calls: "to_a2a agent_to_a2a to_a2a_server toA2a toA2A AgentCardBuilder"}, // ADK, pydantic-ai
	{calls: "A2aAgentServer A2AServingConfig A2AFastAPIDefaultAdapter"},       // AG2, any-agent, AgentScope
	{calls: "serve_a2a build_a2a_app"},                                        // Bedrock AgentCore
	{calls: "AgentA2AAdapter WorkflowA2AAdapter"},                             // Microsoft Agent Framework
	{calls: "A2AServer A2AExpressServer", modules: "strands beeai python_a2a @voltagent"},
	{calls: "FastA2A", modules: "fasta2a"},
	{calls: "A2AServerConfig", modules: "crewai"},
	{calls: "AgentOS", keyword: "a2a_interface"},
	{calls: "A2A", modules: "agno.os"},
	{calls: "Mastra", modules: "@mastra/core", keyword: "agents"},
	{calls: "Server", modules: "agentstack_sdk beeai_sdk"},
	{calls: "NewLauncher", modules: "launcher/web/a2a"}, // ADK for Go
	{calls: "SimpleAgentInfo", modules: "a2a_rs"},
}

// mark is text that makes a framework serve a card, in files with one of some suffixes.
type mark struct {
	framework, suffixes, word string
	comments                  comments
	finds                     func() *regexp.Regexp
}

var marks = [...]mark{
	{"@EnableAgent", ".java .kt", "@EnableAgent", slashes, ir.Pattern(`(?m)@EnableAgent(?:A2AServer)?(?:\s|$)`)},
	{"NeMo Agent Toolkit", ".yaml .yml", "_type", hashes, ir.Pattern(`(?m)\b_type:[ \t]*["']?a2a["']?[\s,}]`)},
	{"a LangGraph server", ".json", `"graphs"`, noComments, ir.Pattern(`"graphs"\s*:`)},
}

// langGraphConfig is the one JSON file that counts as source. Each graph in it has a card, unless it turns A2A off.
const langGraphConfig = "langgraph.json"

var turnsA2AOff = ir.Pattern(`"disable_a2a"\s*:\s*true`)

// makerWords are in the files of the makers and marks whose names have no "a2a".
var makerWords = [...]string{"@mastra/core", "agentstack_sdk", "beeai_sdk", "@EnableAgent", `"graphs"`}

func madeAtRunTime(framework string, offset int) Unchecked {
	if framework == "Server" {
		framework = "Agent Stack"
	}
	return onlyServed(offset, framework+" makes a card at run time")
}

func (m maker) isNamedIn(text string) bool {
	return ir.ContainsAny(text, strings.Fields(m.calls)...) && strings.Contains(text, m.keyword) && m.isOf(text)
}

func (m maker) isOf(module string) bool {
	return m.modules == "" || ir.ContainsAny(module, strings.Fields(m.modules)...)
}

func mayHoldMaker(text string) bool {
	return slices.ContainsFunc(makers[:], func(m maker) bool { return m.isNamedIn(text) })
}

// importedName is ImportedName, but a default export has the name that the file gives it.
func importedName(n *ir.Node) string {
	if name := n.ImportedName(); name != "default" {
		return name
	}
	return n.LastName()
}

// isMaker reports whether a node is a maker that is called or extended, and whose card was not read.
func (r *reader) isMaker(n *ir.Node, cards []*version) bool {
	use := n.Parent
	if !isCalled(n) && (use == nil || use.Op != ir.Class || len(cards) > 0) {
		return false
	}
	name := importedName(n)
	at := slices.IndexFunc(makers[:], func(m maker) bool { return name != "" && ir.Listed(name, m.calls) })
	if at < 0 || !r.comesFrom(n, makers[at]) {
		return false
	}
	if !isCalled(n) {
		return makers[at].modules != ""
	}
	wasRead := slices.ContainsFunc(cards, func(v *version) bool { return v.declared.Touches(use.Span) })
	names := argumentNames(use)
	getsCard := slices.ContainsFunc(names, func(name string) bool {
		return strings.HasSuffix(ir.Fold(name), "card") || strings.Contains(ir.Fold(name), "agentcard")
	})
	return !wasRead && !getsCard && (makers[at].keyword == "" || slices.Contains(names, makers[at].keyword))
}

// comesFrom tells a framework's function or class from one of the project's own with the same name.
func (r *reader) comesFrom(callee *ir.Node, m maker) bool {
	root := callee
	for root.Op == ir.Attr {
		root = root.Kids[0]
	}
	imported := root.Imported()
	switch {
	case root.Op == ir.Import:
		return m.isOf(root.Name)
	case imported != nil && m.modules != "":
		return m.isOf(imported.Name) && !strings.HasPrefix(imported.Name, ".")
	case root != callee: // a method, which any agent may have
		return m.modules == ""
	case imported != nil:
		return r.own.Language.Resolve(r.focus, imported.Name, r.project) == nil
	}
	return callee.Variable == nil && (m.modules == "" && !r.own.Language.FolderIsModule ||
		slices.ContainsFunc(r.own.Stars, func(star *ir.Node) bool { return m.isOf(star.Name) }))
}

// argumentNames returns the keywords of a call, those in an object of options, and the names of its other arguments.
func argumentNames(call *ir.Node) []string {
	var names []string
	for args := slices.Clone(call.Kids[1:]); len(args) > 0; args = args[1:] {
		switch arg := args[0].Uncast(); {
		case arg.Op == ir.Object:
			args = append(args, arg.Kids...)
		case arg.Op == ir.Field && arg.Kids[1].Op != ir.Null && arg.Kids[1].Name != "false":
			names = append(names, arg.Kids[0].Text())
		case arg.Op == ir.Call || arg.Op == ir.New:
			names = append(names, arg.Kids[0].LastName())
		default:
			names = append(names, arg.LastName())
		}
	}
	return names
}

var callPattern = ir.Pattern(`\b(\w+)(?:\(|::new\b)`)

// makersInText names the first maker that is called in code that is not parsed.
func makersInText(text, code string) []Unchecked {
	for _, m := range makers {
		if !m.isNamedIn(text) {
			continue
		}
		for _, call := range callPattern().FindAllStringSubmatchIndex(code, -1) {
			name, before := code[call[2]:call[3]], code[max(0, call[0]-16):call[0]]
			if ir.Listed(name, m.calls) && !declares().MatchString(before) {
				return []Unchecked{madeAtRunTime(name, call[0])}
			}
		}
	}
	return nil
}

// marksIn names the frameworks that a file turns on.
func marksIn(source *ir.Source) []Unchecked {
	var found []Unchecked
	for _, m := range marks {
		if !ir.Listed(suffixOf(source.Path), m.suffixes) || !strings.Contains(source.Text, m.word) {
			continue
		}
		text, _ := m.comments.strip(source.Text + "\n")
		if at := m.finds().FindStringIndex(text); at != nil && !turnsA2AOff().MatchString(text) {
			found = append(found, madeAtRunTime(m.framework, at[0]))
		}
	}
	return found
}
