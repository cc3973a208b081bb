package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cardscan/rules/internal/secret"
	"cardscan/rules/internal/spelling"
)

// The code here reads a piece of source in any language, which may be cut anywhere. So it has no grammar: it finds
// a name that may stand for a credential, and then the strings, or the bare text, that the name is given.

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

const (
	quotes = "\"'`"
	reach  = 512 // bytes after a name in which its value must start; it keeps the time linear
)

var (
	stems = []string{
		"secret", "pass", "pw", "token", "key", "credential", "auth", "bearer", "value", "phrase", "mnemonic",
	}
	// link is what leads from a name to its value: a sign, a call, a fallback, or a type as in Go.
	link = lazy(`^(?:\(|\.\w+\(|[\])!]*[ \t]*(?:[:=,?]|!=|\+=|\|\||or\s|\.\w+\()|[ \t]+[\w.*\[\]]+[ \t]*=)`)
	// label ends the code before a string that has a name of its own, and lookup before one that is a name.
	label      = lazy(`(\w+)["']?\s*[:=]\s*[a-zA-Z]{0,2}$|\)\s*\.(\w+)\(\s*$`)
	fallback   = lazy(`(?i)default|fallback|^(?:value|equals|or|orelse)$`)
	oneWord    = lazy(`^[a-z]{1,19}$`)
	blockStart = lazy(`[\w)>"'] $`)
	openCalls  = lazy(`(?:[\w.]*\(\s*)+$`)
	lookup     = lazy(`(?i)(?:\w\[|(?:get|env|read|load|lookup|fetch|config|open|split|strip|code|swith)\w*\()\s*$`)
)

// An assignment is a name that may stand for a credential, and the code that follows it.
type assignment struct {
	code       string
	start, end int    // of the name
	limit      int    // where the search for a value stops
	name       string // in lower case without punctuation
	isSure     bool   // the name says that it holds a credential, so its value needs no special look
}

// Assigned masks the values that are given to telling names. The length in bytes stays.
func Assigned(code string) string { return Star(code, findAssigned(code)) }

// findAssigned finds the values that are given to telling names.
func findAssigned(code string) []secret.Match {
	var matches []secret.Match
	var open byte // the quotation mark of the string that the last name is in
	read := 0
	for start, word := range secret.Words(code, "_-", 1) {
		lower := strings.ToLower(word)
		if !slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(lower, stem) }) {
			continue
		}
		open = openQuote(open, code[read:start])
		read = start
		a := assignment{code: code, start: start, end: start + len(word), name: spelling.Squash(word)}
		a.limit = min(len(code), a.end+reach)
		isCount := strings.HasSuffix(a.name, "tokens") // as in max_tokens
		a.isSure = secret.IsTelling(a.name) && !isCount || shortForm().MatchString(word)
		matches = append(matches, a.values(open)...)
	}
	return matches
}

var shortForm = lazy(`(?:^|[_-])(?i:pass|pw)$|[a-z](?:Pass|Pw)$`)

// openQuote says which string is open at the end of code, given the one that is open at its start.
func openQuote(open byte, code string) byte {
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case c == '\n' || c == open:
			open = 0
		case open == 0 && strings.IndexByte(quotes, c) >= 0:
			open = c
		}
	}
	return open
}

// values finds the credentials that follow the name, which is in a string if open is not 0.
func (a assignment) values(open byte) []secret.Match {
	at := a.end
	mark := quoteAt(a.code, at)
	at += len(mark)
	if open != 0 && mark != string(open) { // a value in a string ends with it
		a.limit = min(a.limit, closeOf(a.code[:a.limit], at, string(open)))
	}
	sign := link().FindString(a.code[at:max(at, a.limit)])
	if sign == "" {
		return nil
	}
	depth := 0
	if mark != "" {
		before := a.code[max(0, a.start-reach):a.start]
		before = strings.TrimRight(before[:max(0, strings.LastIndex(before, mark))], " \t\r\n")
		switch isListed := strings.HasSuffix(sign, ","); {
		case strings.HasSuffix(before, "("): // as in getenv("SECRET", "…")
			depth = strings.Count(openCalls().FindString(tail(before)), "(")
		case !isListed && sign[0] == ']':
			depth = 1
		case isListed: // a list of words, or of names and values
			a.isSure = false
			at += len(sign)
		}
	} else if sign[0] == ')' || sign[0] == ']' {
		at += len(sign) - len(strings.TrimLeft(sign, ")]"))
	}
	matches := a.stringsFrom(at, depth)
	if s := strings.TrimSpace(sign); s == ":" || s == "=" {
		matches = append(matches, a.bareValues(at+len(sign))...)
	}
	return matches
}

// stringsFrom judges the strings of the expression that goes on at an offset, inside so many brackets.
func (a assignment) stringsFrom(from, depth int) []secret.Match {
	var matches []secret.Match
	outer := depth
	for at := from; at < a.limit && depth >= 0; at++ {
		if mark := quoteAt(a.code, at); mark != "" {
			start := at + len(mark)
			end := closeOf(a.code, start, mark)
			isKey := depth > outer && strings.HasPrefix(a.code[min(len(a.code), end+len(mark)):], ":")
			isOwn := (depth == 0 || !hasOwnName(a.code[from:at])) && !lookup().MatchString(tail(a.code[:at]))
			// A header's or a scheme's "value" may be a password of plain letters.
			isValue := a.name == "value" && depth == 0 && !strings.ContainsAny(a.code[start:end], " /")
			if !isKey {
				matches = append(matches, a.judge(start, end, isOwn && (a.isSure || isValue))...)
			}
			at = end + len(mark) - 1
			continue
		}
		switch c := a.code[at]; {
		case c == '{' && blockStart().MatchString(tail(a.code[:at])):
			return matches
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
			outer = min(outer, depth)
		case depth == 0 && (c == ',' || c == ';' || c == '\n' && !goesOn(a.code[from:at], a.code[at:a.limit])):
			return matches
		}
	}
	return matches
}

func tail(code string) string { return code[max(0, len(code)-40):] }

// hasOwnName reports whether the next string is another field, as in Scheme(description="…") or builder().name("…").
func hasOwnName(before string) bool {
	name := label().FindStringSubmatch(tail(before))
	return name != nil && !fallback().MatchString(name[1]+name[2])
}

// goesOn reports whether an expression continues past the line end between before and after.
func goesOn(before, after string) bool {
	before = strings.TrimRight(before, " \t\r")
	after = strings.TrimLeft(after, " \t\r\n")
	if before == "" || after == "" {
		return false
	}
	last := before[len(before)-1]
	return strings.IndexByte(`=+|?\`, last) >= 0 && !blockHead().MatchString(before) ||
		strings.IndexByte("+|?:.", after[0]) >= 0 || before == ":" && quoteAt(after, 0) != ""
}

// quoteAt returns the quotation mark at an offset, if any. It may be tripled, or escaped as in a string.
func quoteAt(code string, at int) string {
	rest := code[at:]
	for _, mark := range [...]string{`"""`, `'''`, `"`, `'`, "`", `\"`} {
		if strings.HasPrefix(rest, mark) {
			return mark
		}
	}
	return ""
}

// closeOf returns where a string ends: at its mark, or else where its line or the code does.
func closeOf(code string, from int, mark string) int {
	spansLines := len(mark) == 3 || mark == "`"
	for at := from; at < len(code); at++ {
		switch {
		case strings.HasPrefix(code[at:], mark), code[at] == '\n' && !spansLines:
			return at
		case code[at] == '\\':
			at++
		}
	}
	return len(code)
}

// judge returns the part of code[start:end] that must be masked, if any. Unless it is sure that a credential belongs
// there, the value must look like one.
func (a assignment) judge(start, end int, isSure bool) []secret.Match {
	value := a.code[start:end]
	match, found := secret.Under(a.name, value, isSure)
	if !found {
		match, found = secret.Under("key", value, true)
	}
	found = found && (isSure || !oneWord().MatchString(value)) // such as the next tag of a list
	switch {
	case found:
		return []secret.Match{{Start: start + match.Start, End: start + match.End}}
	case isSure && !secret.IsPlainlyNone(value):
		return []secret.Match{{Start: start, End: end}}
	}
	return nil
}
