package redact

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"cardscan/rules/internal/secret"
	"cardscan/rules/internal/spelling"
)

// secretEndings end the names that may stand for a credential.
var secretEndings = [...]string{
	"secret", "password", "passwd", "passphrase", "pwd", "pass", "token", "key", "credential", "credentials",
	"authorization", "value",
}

// assignedValue matches what follows a name that is given a value, in any language:
// password = "…", "token": '…', getenv("SECRET", "…"), env.KEY ?? `…`, and in YAML or a comment, password: …
var assignedValue = sync.OnceValue(func() *regexp.Regexp {
	const link = `(?i)^\\?["'\])]*\s*(?::\s*\w+\s*=|string\s*=|:=|[:=,(]|\?\?|\|\||or\s)\s*`
	quoted := "(?:[a-z]{0,2}\\\\?[\"'`]+([^\"'`\r\n]+))"
	return regexp.MustCompile(link + `(?:` + quoted + `|([^\s"'()\[\]{},;]+))`)
})

// Source masks whatever could be a credential in source code. The length in bytes stays.
func Source(code string) string { return Star(code, findInSource(code)) }

// SecretsInSource lists what Source masks.
func SecretsInSource(code string) []string {
	var secrets []string
	for _, match := range findInSource(code) {
		secrets = append(secrets, code[match.Start:match.End])
	}
	return secrets
}

func findInSource(code string) []secret.Match {
	const shortestGenerated = 20
	matches := append(secret.Find(code), findAssigned(code)...)
	for start, word := range words(code, "_+/=-") {
		if len(word) >= shortestGenerated && looksGenerated(word) {
			matches = append(matches, secret.Match{Start: start, End: start + len(word)})
		}
	}
	return matches
}

// findAssigned tries its pattern only after a telling name: a search of all the code would be far slower.
func findAssigned(code string) []secret.Match {
	var matches []secret.Match
	searched := 0
	for nameStart, name := range words(code, "_-") {
		if nameStart < searched || !hasSecretEnding(name) {
			continue
		}
		nameEnd := nameStart + len(name)
		rest := code[nameEnd:]
		at := assignedValue().FindStringSubmatchIndex(rest)
		if at == nil {
			continue
		}
		searched = nameEnd + at[1]
		start := max(at[2], at[4])
		value := rest[start:max(at[3], at[5])]
		if isBare := at[4] >= 0; isBare && !isBareValue(rest[:start], value) {
			continue
		}
		if match, found := secret.Under(spelling.Squash(name), value, true); found {
			offset := nameEnd + start
			matches = append(matches, secret.Match{Start: offset + match.Start, End: offset + match.End})
		}
	}
	return matches
}

func hasSecretEnding(name string) bool {
	return slices.ContainsFunc(secretEndings[:], func(ending string) bool {
		return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
	})
}

// words yields each run of ASCII letters, digits and these marks, with its offset.
func words(code, marks string) iter.Seq2[int, string] {
	isInWord := func(c byte) bool {
		return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || strings.IndexByte(marks, c) >= 0
	}
	return func(yield func(int, string) bool) {
		start := 0
		for end := 0; end <= len(code); end++ {
			if end < len(code) && isInWord(code[end]) {
				continue
			}
			if end > start && !yield(start, code[start:end]) {
				return
			}
			start = end + 1
		}
	}
}

// isBareValue tells a value that is written without quotes from the next argument, or from settings.api_key.
func isBareValue(link, word string) bool {
	isName := strings.ContainsAny(word, "._") && !strings.ContainsAny(word, "0123456789")
	return strings.ContainsAny(link, ":=") && !isName
}

// looksGenerated reports whether letters and digits alternate more often than they do in a name.
func looksGenerated(word string) bool {
	const enough = 5
	word = strings.ReplaceAll(strings.ToLower(word), "a2a", "a")
	switches := 0
	for i := 1; i < len(word); i++ {
		before := rune(word[i-1])
		after := rune(word[i])
		if unicode.IsDigit(before) && unicode.IsLetter(after) || unicode.IsLetter(before) && unicode.IsDigit(after) {
			switches++
		}
	}
	return switches >= enough
}

// BrokenJSON masks, generously, whatever could be a credential in a file that is not JSON.
func BrokenJSON(text string) string {
	return Star(text, append(secret.Find(text), secret.Suspects(text)...))
}
