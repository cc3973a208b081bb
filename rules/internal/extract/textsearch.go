package extract

import (
	"path"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
)

// Where a file is not parsed, its text shows whether it has a card.

// readByText names the card of a file whose language is not parsed.
func readByText(source *ir.Source, kind *unreadKind) []Unchecked {
	if kind == nil || isView(source.Text) {
		return nil
	}
	text, code := kind.comments.strip(source.Text)
	if found := cardsInText(source, text, code); len(found) > 0 {
		return []Unchecked{onlyServed(found[0].Start, "cards in "+kind.name+" are not read")}
	}
	if at := routePattern().FindStringIndex(text); at != nil && !sendsJSONFile(text) {
		return []Unchecked{onlyServed(at[0], "cards in "+kind.name+" are not read")}
	}
	if strings.Contains(code, "AgentCard") {
		return nil
	}
	return makersInText(text, code)
}

// isView reports whether a file is of a user interface, where AgentCard is a common name for a tile.
func isView(text string) bool {
	return ir.ContainsAny(text, "package:flutter/", "import SwiftUI", "androidx.compose") &&
		!strings.Contains(strings.ToLower(text), "a2a")
}

// comments is how a language writes them.
type comments uint8

const (
	noComments comments = iota // or none that are known; the code may be inside strings
	slashes
	hashes
)

const quoted = `"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|`

var (
	slashTokens = ir.Pattern(quoted + `r#"(?s:.*?)"#|'(?:\\.|[^'\\\n])'|'[^'\n]*://[^'\n]*'|//.*|/\*(?s:.*?)\*/`)
	hashTokens  = ir.Pattern(quoted + `'[^'\n]*'|#.*`)
	// testPattern finds the marks of a test in Rust, C# and Kotlin.
	testPattern = ir.Pattern(`#!?\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)|\[(?:Fact|Theory|Test|TestMethod)\b|@Test\b`)
)

// strip returns a source without its comments and tests, and then also without its strings. Offsets stay the same.
func (style comments) strip(source string) (text, code string) {
	if style == noComments {
		return source, source
	}
	tokens := slashTokens
	if style == hashes {
		tokens = hashTokens
	}
	withStrings, without := []byte(source), []byte(source)
	for _, token := range tokens().FindAllStringIndex(source, -1) {
		if start, end := token[0], token[1]; source[start] == '/' || source[start] == '#' {
			blank(withStrings[start:end])
			blank(without[start:end])
		} else {
			blank(without[start+1 : end-1])
		}
	}
	end := 0
	for _, mark := range testPattern().FindAllIndex(without, -1) {
		if start := mark[0]; start >= end {
			end = start + lengthOfItem(without[start:])
			blank(withStrings[start:end])
			blank(without[start:end])
		}
	}
	return string(withStrings), string(without)
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// lengthOfItem returns where the declaration ends that a mark stands before. In Rust, "#!" marks the whole file.
func lengthOfItem(code []byte) int {
	depth := 0
	for i := 0; i < len(code) && code[1] != '!'; i++ {
		switch code[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth <= 0 && (code[i] == '}' || code[i] == ';') {
			return i + 1
		}
	}
	return len(code)
}

// hasCardKeys reports whether text has the keys that tell a card, each between the given quotes.
func hasCardKeys(text, quote string) bool {
	has := func(key string) bool { return strings.Contains(text, quote+key+quote) }
	count := 0
	for _, key := range tellingKeys {
		if has(key) {
			count++
		}
	}
	return has("name") && (count >= 2 || has("supportedInterfaces"))
}

var (
	namePattern = ir.Pattern(`\b(?:AgentCard|AgentCardBuilder|create_agent_card)\b`)
	// constructs is what follows the name where most languages make a card.
	constructs = ir.Pattern(`^(?:` +
		`\s*[({]\s*[^\s)}]|` + // AgentCard(name = ...), new AgentCard { ... }
		`\(\)\s*[{;.]|` + // new AgentCard() { ... }
		`(?:\.|::)(?:[Bb]uilder|new|default)\b|` + // AgentCard.builder()
		`\s*=\s*\{|` + // card: AgentCard = { ... }
		`\??\s+\w+(?:\([^()\n]*\))?\s*(?:\{[\w\s;]*\}\s*)?=>?\s*new\s*\()`) // AgentCard card = new()
	// declares is what stands before the name of a type that is declared or taken apart.
	declares = ir.Pattern(`\b(?:class|struct|record|interface|type|def|function|fun|fn|object|extension|let)\s+$`)
	// precedesBody is what stands before a type where a brace starts code, and accessors what follows a property.
	precedesBody = ir.Pattern(`(?:->|\)\s*:|\bfor|\bimpl)\s*&?(?:\w+[.:]+)*$`)
	accessors    = ir.Pattern(`^\s*\{\s*(?:\w+\s+)?(?:get|set|init)\b`)

	// fillsArgument finds a card of C# whose type is left out.
	fillsArgument = ir.Pattern(`\b[aA]gentCard\s*[:=]\s*new\s*\(`)

	keyPattern = ir.Pattern(
		`\b(name|url|skills|capabilities|protocolVersion|defaultInputModes|supportedInterfaces)\\?["']?\s*(?::|=>)`)
	// routePattern finds a well-known path that is given to a router, and not to a client.
	routePattern = ir.Pattern(`(?im)(?:^[ \t]*get|\[(?:http)?get|@get|\bmap(?:get)?|route|mapping|@path|route::get|` +
		`\b(?:app|router|routes)(?:\.|->)get)[ \t]*\(?\s*["'][\w/{}:]*\.well-known/agent(?:-card)?\.json`)
	jsonNamePattern = ir.Pattern(`[^\s"']+\.json["']`)
	// placeholderName finds a name, and what stands at its start if a template fills it in.
	placeholderName = ir.Pattern(`\bname\\?["']?\s*[:=]\s*(?:\\?["'][^"'\n{<]*)?(\{\{|<%)?`)
)

// cardsInText returns where a source seems to declare a card. The text and the code are those of strip.
func cardsInText(source *ir.Source, text, code string) []ir.Span {
	const reach = 200
	var found []ir.Span
	for _, at := range namePattern().FindAllStringIndex(code, 4096) {
		before, after := code[max(0, at[0]-reach):at[0]], code[at[1]:min(len(code), at[1]+reach)]
		opens := strings.HasPrefix(strings.TrimSpace(after), "{")
		if constructs().MatchString(after) && !declares().MatchString(before) && !accessors().MatchString(after) &&
			(!opens || !precedesBody().MatchString(before)) {
			found = append(found, source.Whole().Part(at[0], at[1]+len(constructs().FindString(after))))
		}
	}
	if at := fillsArgument().FindStringIndex(code); at != nil {
		found = append(found, source.Whole().Part(at[0], at[1]))
	}
	if len(found) == 0 && hasCardKeys(text, "") {
		return cardKeysInText(source, text)
	}
	return found[:min(len(found), ir.MaxBroken)]
}

// cardKeysInText returns the first place where the keys of a card stand near each other, with some text.
func cardKeysInText(source *ir.Source, text string) []ir.Span {
	const reach = 4000
	keys := keyPattern().FindAllStringSubmatchIndex(text, 4096)
	for i, first := range keys {
		var near strings.Builder
		hasText := languageOf(source.Path) != nil // elsewhere, the fields of a type look the same
		for _, other := range keys[i:min(len(keys), i+ir.MaxBroken)] {
			if other[0] < first[0]+reach {
				near.WriteString(" " + text[other[2]:other[3]] + " ")
				value := strings.TrimSpace(text[other[1]:min(len(text), other[1]+16)])
				hasText = hasText || ir.HasAnyPrefix(value, `"`, `'`, `\"`, "`")
			}
		}
		if hasText && hasCardKeys(near.String(), " ") && ir.ContainsAny(near.String(), "skills", "Modes", "Interfaces") {
			return []ir.Span{source.Whole().Part(first[0], first[1])}
		}
	}
	return nil
}

// sendsJSONFile reports whether a source names a JSON file, which a scan judges by itself.
func sendsJSONFile(text string) bool {
	return slices.ContainsFunc(jsonNamePattern().FindAllString(text, ir.MaxBroken), func(name string) bool {
		return ir.ContainsAny(strings.ToLower(name), "agent", "card") && !strings.Contains(name, ".well-known/")
	})
}

// isTemplateOfGenerator reports whether a file only shows what the files of a new project will be.
func isTemplateOfGenerator(source *ir.Source) bool {
	kind := unreadKindOf(source.Path)
	return strings.Contains(path.Dir(source.Path), "{{") ||
		kind != nil && kind.name == templates && isForAnyAgent(source.Text)
}

// isForAnyAgent reports whether a template leaves open even the name of its agent.
func isForAnyAgent(text string) bool {
	name := placeholderName().FindStringSubmatch(text[max(0, strings.Index(text, "AgentCard(")):])
	return name != nil && name[1] != ""
}
