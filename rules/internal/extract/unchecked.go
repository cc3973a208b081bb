package extract

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cardscan/rules/internal/extract/ir"
)

const (
	minCardText  = 40
	remedyToJSON = "Write the card as agent-card.json and load it from there, or add this file to exclude."
)

func doesNotParse(span ir.Span) Unchecked {
	return Unchecked{span.Start, "a syntax error here may affect a card", "Fix the syntax error, or add this file to exclude."}
}

func dependsOnUnread(card ir.Span, name string) Unchecked {
	return Unchecked{
		card.Start, "this card may depend on " + name + ", which cannot be read, so a change there goes unseen",
		"Keep what the card needs in a regular file of the repository, within the size limits.",
	}
}

// mayAffect reports whether a line that did not parse is in a card, or mentions a name that the card's code uses.
func (r *reader) mayAffect(line ir.Span, v *version) bool {
	if len(r.own.Broken) > ir.MaxBroken || line.Touches(v.declared) {
		return true
	}
	used := map[string]bool{holderOf(v.site): true}
	definitions := map[string][]*ir.Node{}
	r.own.Body.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Assign {
			definitions[targetName(n.Kids[0])] = append(definitions[targetName(n.Kids[0])], n)
		}
		return true
	})
	isTouched := false
	for queue := []*ir.Node{v.site}; len(queue) > 0; queue = queue[1:] {
		isTouched = isTouched || line.Touches(queue[0].Span)
		queue[0].Walk(func(n *ir.Node) bool {
			if name := n.LastName(); n.Op == ir.Name && n.Imported() == nil && !used[name] && !strings.HasPrefix(name, "Agent") {
				used[name] = true
				queue = append(queue, definitions[name]...)
			}
			return true
		})
	}
	return isTouched || slices.ContainsFunc(ir.Words(line.Text()), func(word string) bool { return used[word] })
}

// unreadCards returns the places that make a card which the evaluator does not see. The program may be nil.
func (r *reader) unreadCards(p *program, cards []*version) []Unchecked {
	var unread []Unchecked
	if broken := r.own.Broken; len(broken) > 0 && len(r.file.Unchecked) == 0 {
		// An error may hide a card that is far from it, so any card in the text must be one that was read.
		for _, found := range cardsInText(r.focus) {
			found = found.Lines()
			touches := func(span ir.Span) bool { return span.Start <= found.End && found.Start <= span.End }
			wasRead := slices.ContainsFunc(cards, func(v *version) bool { return touches(v.declared) })
			if near := slices.IndexFunc(broken, touches); !wasRead && (len(cards) == 0 || near >= 0) {
				unread = append(unread, doesNotParse(broken[max(near, 0)]))
				break
			}
		}
	}
	r.own.Body.Walk(func(n *ir.Node) bool {
		if found, isUnread := unreadAt(n, len(cards) > 0); isUnread {
			unread = append(unread, found)
		}
		return true
	})
	for i := 0; p != nil && len(cards)+len(unread)+len(r.file.Elsewhere) == 0 && i < len(p.host.Unread); i++ {
		if span := p.host.Unread[i].Span; r.isFocus(span.File) {
			unread = append(unread, Unchecked{span.Start, "the card that is served here is only known at run time", remedyToJSON})
		}
	}
	slices.SortFunc(unread, func(a, b Unchecked) int { return a.Offset - b.Offset })
	return unread[:min(len(unread), maxCards)]
}

func unreadAt(n *ir.Node, hasCards bool) (Unchecked, bool) {
	switch name := n.LastName(); {
	case n.Op == ir.String && n.Span.End-n.Span.Start > minCardText:
		json := strings.TrimSpace(n.Text())
		isRead := hasCards && n.Parent.Op == ir.Call
		return Unchecked{n.Span.Start, "this card is JSON inside a string", remedyToJSON},
			strings.HasPrefix(json, "{") && hasCardKeys(json, `"`) && !isRead
	case name == "":
	case n.Parent.Op == ir.Class:
		imported := n.Imported()
		return madeAtRunTime("A2AServer", n.Span),
			!hasCards && imported != nil && isFrameworkServer(ir.Below(imported.Name, imported.Member))
	case (n.Parent.Op == ir.Call || n.Parent.Op == ir.New) && n == n.Parent.Kids[0]:
		call := n.Parent
		return madeAtRunTime(name, call.Span), slices.Contains(frameworkCalls[:], name) && makesOwnCard(call) ||
			name == "AgentOS" && call.Keyword("a2a_interface") != nil
	}
	return Unchecked{}, false
}

// frameworkCalls are the functions and classes that serve an agent with a card which they make themselves.
var frameworkCalls = [...]string{
	"to_a2a", "agent_to_a2a", "toA2a", "toA2A", "AgentCardBuilder", "A2AServer", "A2AExpressServer", "FastA2A",
	"A2aAgentServer", "A2AServingConfig", "A2AServerConfig", "A2AFastAPIDefaultAdapter", "to_a2a_server", "serve_a2a",
}

func madeAtRunTime(framework string, span ir.Span) Unchecked {
	return Unchecked{
		Offset: span.Start,
		Why:    framework + " makes a card at run time",
		Remedy: "Give it a card that is written out, or save the served card as agent-card.json.",
	}
}

// isFrameworkServer tells a framework's A2AServer from the class of that name that many projects have.
func isFrameworkServer(fullName string) bool {
	return ir.LastSegment(fullName) == "A2AServer" && ir.ContainsAny(fullName, "strands", "beeai", "python_a2a")
}

func makesOwnCard(call *ir.Node) bool {
	callee := call.Kids[0]
	imported := callee.Imported()
	if callee.Variable != nil && imported == nil {
		return false
	}
	if imported != nil && callee.Name == "A2AServer" && !isFrameworkServer(ir.Below(imported.Name, imported.Member)) {
		return false
	}
	if outer := call.Parent.Parent; outer != nil && outer.Op == ir.Call && outer.Kids[0].LastName() == "A2AServer" {
		return false // it only configures that call
	}
	getsCard := false
	for _, arg := range call.Kids[1:] {
		arg.Walk(func(n *ir.Node) bool {
			name := n.LastName()
			if n.Op == ir.Field {
				name = n.Kids[0].Text()
			}
			getsCard = getsCard || ir.ContainsAny(ir.Fold(name), "card", "handler")
			return !getsCard
		})
	}
	return !getsCard
}

// hasCardKeys reports whether text has the keys that tell a card, each between the given quotes.
func hasCardKeys(text, quote string) bool {
	has := func(key string) bool { return strings.Contains(text, quote+key+quote) }
	count := 0
	for _, key := range []string{"protocolVersion", "url", "skills", "capabilities", "defaultInputModes"} {
		if has(key) {
			count++
		}
	}
	return has("name") && (count >= 2 || has("supportedInterfaces"))
}

// constructorPattern finds the constructor of a card in most languages. Its group is the word or sign before it.
var constructorPattern = sync.OnceValue(func() *regexp.Regexp {
	forms := []string{
		`\s*[({]\s*[^\s)}]`,             // AgentCard(name = ...), new AgentCard { ... }
		`\(\)\s*[{;]`,                   // new AgentCard() { ... }
		`(?:\.|::)(?:[Bb]uilder|new)\b`, // AgentCard.builder()
		`\s*=\s*\{`,                     // card: AgentCard = { ... }
		`\??\s+\w+(?:\([^()\n]*\))?\s*=>?\s*new\s*\(`, // AgentCard card = new()
	}
	return regexp.MustCompile(
		`(\w+[ \t]+|-> |: )?(?:\w+[.:]+)*(?:\bAgentCard(?:` + strings.Join(forms, "|") + `)|\bcreate_agent_card\()`)
})

var keyPattern = sync.OnceValue(func() *regexp.Regexp {
	const keys = "name|url|skills|capabilities|protocolVersion|defaultInputModes|supportedInterfaces"
	return regexp.MustCompile(`\b(` + keys + `)\\?["']?\s*:`)
})

// cardsInText returns where text that is not parsed seems to declare a card.
func cardsInText(source *ir.Source) []ir.Span {
	text := source.Text
	if !ir.ContainsAny(text, "AgentCard", "create_agent_card") {
		return cardKeysInText(source)
	}
	var found []ir.Span
	for _, match := range constructorPattern().FindAllStringSubmatchIndex(text, ir.MaxBroken) {
		before := ""
		if match[2] >= 0 {
			before = strings.TrimSpace(text[match[2]:match[3]])
		}
		written := text[match[0]:match[1]]
		isBody := strings.Contains(written, "{") && !strings.Contains(written, "=")
		switch {
		case slices.Contains(strings.Fields("class struct record interface type def function public private"), before):
		case isBody && (before == "->" || before == ":" || before == "for" || before == "impl"):
		default:
			found = append(found, source.Whole().Part(match[0], match[1]))
		}
	}
	if len(found) > 0 {
		return found
	}
	return cardKeysInText(source)
}

// cardKeysInText returns the first place where the keys of a card stand near each other.
func cardKeysInText(source *ir.Source) []ir.Span {
	text := source.Text
	const reach = 4000
	if !hasCardKeys(text, "") {
		return nil
	}
	keys := keyPattern().FindAllStringSubmatchIndex(text, 4096)
	for i, first := range keys {
		var near strings.Builder
		for _, other := range keys[i:min(len(keys), i+ir.MaxBroken)] {
			if other[0] < first[0]+reach {
				near.WriteString(" " + text[other[2]:other[3]] + " ")
			}
		}
		if hasCardKeys(near.String(), " ") && ir.ContainsAny(near.String(), "skills", "Modes", "Interfaces") {
			return []ir.Span{source.Whole().Part(first[0], first[1])}
		}
	}
	return nil
}

// readByText names the card of a file whose language is not parsed.
func readByText(source *ir.Source) []Unchecked {
	kind, text := unreadKind(source.Path), source.Text
	if kind == "" {
		return nil
	}
	if found := cardsInText(source); len(found) > 0 {
		return []Unchecked{{found[0].Start, "cards in " + kind + " are not read", remedyToJSON}}
	}
	if strings.Contains(text, "AgentCard") {
		return nil
	}
	for _, name := range frameworkCalls {
		if at := strings.Index(text, name+"("); at > 0 && !ir.IsNameRune(rune(text[at-1])) {
			return []Unchecked{madeAtRunTime(name, source.Whole().Part(at, at+len(name)))}
		}
	}
	return nil
}
