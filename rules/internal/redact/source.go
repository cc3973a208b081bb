package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"cardscan/rules/internal/secret"
	"cardscan/rules/internal/spelling"
)

// assignments finds a value that is given to a name which may stand for a credential, in any language:
// password = "…", "token": '…', getenv("SECRET", "…"), env.KEY ?? `…`, and in YAML or a comment, password: …
var assignments = sync.OnceValue(func() *regexp.Regexp {
	const (
		name = `(?i)([\w-]*(?:secret|passw(?:or)?d|passphrase|pwd|pass|token|key|credentials?|authorization|value))`
		link = `\\?["'\])]*\s*(?::\s*\w+\s*=|string\s*=|:=|[:=,(]|\?\?|\|\||or\s)\s*`
	)
	quoted := "(?:[a-z]{0,2}\\\\?[\"'`]+([^\"'`\r\n]+))"
	return regexp.MustCompile(name + link + `(?:` + quoted + `|([^\s"'()\[\]{},;]+))`)
})

var longWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w+/=-]{20,}`) })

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
	matches := secret.Find(code)
	for _, at := range assignments().FindAllStringSubmatchIndex(code, -1) {
		start := max(at[4], at[6])
		value := code[start:max(at[5], at[7])]
		if bare := at[6] >= 0; bare && !isBareValue(code[at[3]:start], value) {
			continue
		}
		if match, found := secret.Under(spelling.Squash(code[at[2]:at[3]]), value, true); found {
			matches = append(matches, secret.Match{Start: start + match.Start, End: start + match.End})
		}
	}
	for _, at := range longWords().FindAllStringIndex(code, -1) {
		if looksGenerated(code[at[0]:at[1]]) {
			matches = append(matches, secret.Match{Start: at[0], End: at[1]})
		}
	}
	return matches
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
