package redact

import (
	"strings"

	"cardscan/rules/internal/secret"
)

var (
	// settingStart is what may stand before the name of a setting on its line.
	settingStart = lazy(`^[ \t]*(?:(?:-|#|//|export|ENV)[ \t]+)?["']?[\w.%-]*$`)
	blockHead    = lazy(`^:[ \t]*(?:[|>][+\d-]*)?[ \t\r]*$`)
	mapEntry     = lazy(`^["']?[\w.-]+["']?:(?:\s|$)`)
	field        = lazy(`^[a-z]\w*(?:\.[A-Za-z_]+)+(?:$|[\s,;)])`)
	// expression starts a value that is code: a string, a call, a list, a typed name, or the name of another value.
	expression = lazy("^(?:[a-zA-Z]{0,2}\\\\?[\"'`]|[&*]?[\\w.]*[(\\[{]|\\$\\{|[=>] |" +
		"(?:await|new|not|lambda|async|func)\\b|" +
		`[\w.]+(?: \| \w+)* (?:=|or|if|\|\||\?\??|\+) |` +
		`(?:self|this|settings|config|cfg|conf|os|process|env|args|opts|options)\.[A-Za-z_.]+(?:$|[\s,;()\[\]}!])|` +
		`(?:[A-Za-z_.]*[_.](?i:secret|password|token|key)|[a-z][A-Za-z.]*(?:Secret|Password|Token|Key))(?:$|[\s,;)\]}]))`)
)

// bareValues finds a value that has no quotation marks, as in YAML, a properties file or a connection string.
func (a assignment) bareValues(from int) []secret.Match {
	line, _, _ := strings.Cut(a.code[min(from, a.limit):a.limit], "\n")
	before := a.code[max(0, a.start-reach):a.start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	isSetting := settingStart().MatchString(before)
	if isSetting && blockHead().MatchString(a.code[from-1:from]+line) {
		return a.linesBelow(from+len(line), indentOf(before), strings.TrimSpace(line) != "")
	}
	value := strings.TrimLeft(line, " \t")
	if strings.Contains(tail(before), "${") {
		value = strings.TrimPrefix(value, "-") // ${NAME:-default}
	}
	start := from + len(line) - len(value)
	if expression().MatchString(value) || field().MatchString(value) && !strings.Contains(a.name, "pass") {
		return nil
	}
	value, _, _ = strings.Cut(value, " #")
	value = strings.TrimRight(value, " \t\r")
	if !isSetting || strings.HasSuffix(value, ",") || strings.HasSuffix(value, ";") {
		// Among other code the value is one word, and a short one is likelier a type or a part of a sentence.
		const shortest = 6
		length := strings.IndexAny(value+" ", " \t\"'`,;&)]}")
		return a.judge(start, start+length, a.isSure && length >= shortest)
	}
	return a.judge(start, start+len(value), a.isSure || a.name == "value" && !strings.ContainsAny(value, " /"))
}

// linesBelow judges the YAML under a key: a block of text, or the items of a list. A map has names of its own.
func (a assignment) linesBelow(at, indent int, isText bool) []secret.Match {
	var matches []secret.Match
	for line := range strings.Lines(a.code[at:]) {
		start := at + indentOf(line)
		at += len(line)
		value := strings.TrimSpace(line)
		item, isItem := strings.CutPrefix(value, "- ")
		switch {
		case value == "":
			continue
		case indentOf(line) <= indent && !isItem, !isText && mapEntry().MatchString(item):
			return matches
		}
		matches = append(matches, a.judge(start+len(value)-len(item), start+len(value), a.isSure)...)
	}
	return matches
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
