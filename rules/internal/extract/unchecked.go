package extract

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	minCardText   = 40
	remedyToJSON  = "Write the card as agent-card.json and load it from there, or add this file to exclude."
	maxBrokenRead = 64 // syntax errors past this number make the whole file unread
)

func doesNotParse(span Span) Unchecked {
	return Unchecked{
		Span:   span,
		Why:    "a syntax error here may affect a card",
		Remedy: "Fix the syntax error, or add this file to exclude.",
	}
}

// tooComplex names a file that could not be read, unless nothing in its text looks like a card.
func tooComplex(text string, hasCards bool) []Unchecked {
	if !hasCards && !containsAny(text, "AgentCard", "AgentSkill") && len(cardsInText(text)) == 0 {
		return nil
	}
	return []Unchecked{{
		Why:    "the file mentions a card, but is too large or too complex to read",
		Remedy: "Move the card to a small file of its own, or add this file to exclude.",
	}}
}

// wholeLines widens a span to the lines that it is on.
func wholeLines(text string, span Span) Span {
	start := strings.LastIndexByte(text[:span.Start], '\n') + 1
	last := max(span.Start, span.End-1)
	line, _, _ := strings.Cut(text[last:], "\n")
	return Span{start, last + len(line)}
}

// brokenPartOf returns a syntax error that is in a card, or that mentions a name on which the card depends.
func (s *server) brokenPartOf(card Card) (Span, bool) {
	if len(s.broken) == 0 || s.isFull() {
		return Span{}, false
	}
	var roots []*node
	var collect func(v *Value)
	collect = func(v *Value) {
		roots = append(roots, v.origin.nodes()...)
		for _, item := range v.Items {
			collect(item)
		}
		for _, member := range v.Members {
			collect(member.Value)
		}
	}
	collect(card.Root)
	used := s.trace(roots)
	s.output += (used.work + len(used.nodes)*len(s.broken)) / 16
	holder, _, _ := strings.Cut(card.Anchor, "~")
	used.names[holder] = true
	isUsed := func(word string) bool { return used.names[word] }
	for _, place := range s.broken {
		s.output += (place.End - place.Start) / 256
		if len(s.broken) > maxBrokenRead || s.isFull() || used.work > maxTraceWork ||
			slices.ContainsFunc(used.nodes, func(n *node) bool { return n.span.touches(place) }) ||
			slices.ContainsFunc(words(s.source[place.Start:place.End]), isUsed) {
			return place, true
		}
	}
	return Span{}, false
}

// unreadCards returns the places that make a card which the evaluator does not see.
func (s *server) unreadCards(cards []*candidate, namedAnError bool) []Unchecked {
	var unread []Unchecked
	if len(s.broken) > 0 && !namedAnError {
		// An error may hide a card that is far from it, so any card in the text must be one that was read.
		for _, found := range cardsInText(s.source) {
			found = wholeLines(s.source, found)
			wasRead := slices.ContainsFunc(cards, func(c *candidate) bool { return c.site.span.touches(found) })
			near := slices.IndexFunc(s.broken, found.touches)
			if !wasRead && (len(cards) == 0 || near >= 0) {
				unread = append(unread, doesNotParse(s.broken[max(near, 0)]))
				break
			}
		}
	}
	for _, literal := range s.strings {
		if json := strings.TrimSpace(literal.text()); strings.HasPrefix(json, "{") && hasCardKeys(json, `"`) {
			unread = append(unread, Unchecked{literal.span, "this card is JSON inside a string", remedyToJSON})
		}
	}
	for _, name := range frameworkCalls {
		for _, call := range s.calls[name] {
			if makesOwnCard(call) {
				unread = append(unread, madeAtRunTime(name, call.span))
			}
		}
	}
	for _, call := range s.calls["AgentOS"] {
		if call.keyword("a2a_interface") != nil {
			unread = append(unread, madeAtRunTime("AgentOS", call.span))
		}
	}
	for _, base := range s.bases {
		if imported := base.imported(); len(cards) == 0 && imported != nil && isFrameworkServer(imported.name) {
			unread = append(unread, madeAtRunTime("A2AServer", base.span))
		}
	}
	slices.SortFunc(unread, func(a, b Unchecked) int { return a.Span.Start - b.Span.Start })
	return unread[:min(len(unread), maxCards)]
}

// frameworkCalls are the functions and classes that serve an agent with a card which they make themselves.
var frameworkCalls = [...]string{
	"to_a2a", "agent_to_a2a", "toA2a", "toA2A", "AgentCardBuilder", "A2AServer", "A2AExpressServer", "FastA2A",
	"A2aAgentServer", "A2AServingConfig", "A2AServerConfig", "A2AFastAPIDefaultAdapter", "to_a2a_server", "serve_a2a",
}

func madeAtRunTime(framework string, span Span) Unchecked {
	return Unchecked{
		Span:   span,
		Why:    framework + " makes a card at run time",
		Remedy: "Give it a card that is written out, or save the served card as agent-card.json.",
	}
}

// isFrameworkServer tells a framework's A2AServer from the class of that name that many projects have.
func isFrameworkServer(fullName string) bool {
	return lastSegment(fullName) == "A2AServer" && containsAny(fullName, "strands", "beeai", "python_a2a")
}

func makesOwnCard(call *node) bool {
	callee := call.kids[0]
	imported := callee.imported()
	if callee.variable != nil && imported == nil {
		return false
	}
	if imported != nil && callee.name == "A2AServer" && !isFrameworkServer(imported.name) {
		return false
	}
	if outer := call.parent.parent; outer != nil && outer.op == opCall && outer.kids[0].lastName() == "A2AServer" {
		return false // it only configures that call
	}
	getsCard := false
	for _, arg := range call.kids[1:] {
		arg.walk(func(n *node) bool {
			name := n.lastName()
			if n.op == opField {
				name = n.kids[0].text()
			}
			getsCard = getsCard || containsAny(fold(name), "card", "handler")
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
func cardsInText(text string) []Span {
	if !containsAny(text, "AgentCard", "create_agent_card") {
		return cardKeysInText(text)
	}
	var found []Span
	for _, match := range constructorPattern().FindAllStringSubmatchIndex(text, maxBrokenRead) {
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
			found = append(found, Span{match[0], match[1]})
		}
	}
	if len(found) > 0 {
		return found
	}
	return cardKeysInText(text)
}

// cardKeysInText returns the first place where the keys of a card stand near each other.
func cardKeysInText(text string) []Span {
	const reach = 4000
	if !hasCardKeys(text, "") {
		return nil
	}
	keys := keyPattern().FindAllStringSubmatchIndex(text, maxEntries)
	for i, first := range keys {
		var near strings.Builder
		for _, other := range keys[i:min(len(keys), i+maxBrokenRead)] {
			if other[0] < first[0]+reach {
				near.WriteString(" " + text[other[2]:other[3]] + " ")
			}
		}
		if hasCardKeys(near.String(), " ") && containsAny(near.String(), "skills", "Modes", "Interfaces") {
			return []Span{{first[0], first[1]}}
		}
	}
	return nil
}

// readByText names the card of a file whose language is not parsed.
func readByText(kind, text string) []Unchecked {
	if found := cardsInText(text); len(found) > 0 {
		return []Unchecked{{found[0], "cards in " + kind + " are not read", remedyToJSON}}
	}
	if strings.Contains(text, "AgentCard") {
		return nil
	}
	for _, name := range frameworkCalls {
		if at := strings.Index(text, name+"("); at > 0 && !isNameRune(rune(text[at-1])) {
			return []Unchecked{madeAtRunTime(name, Span{at, at + len(name)})}
		}
	}
	return nil
}
