// Package words holds the word lists. docs/word-lists.md has their format.
package words

import _ "embed" // for the lists

// The lists are strings and not an embed.FS, which would copy each one at the start of every run.
var (
	//go:embed common-hints.rules
	commonHints string
	//go:embed common.rules
	commonRules string
	//go:embed de.txt
	de string
	//go:embed en-clues.rules
	enClues string
	//go:embed en-hints.rules
	enHints string
	//go:embed en-loose.rules
	enLoose string
	//go:embed en.rules
	enRules string
	//go:embed en.txt
	en string
	//go:embed es.txt
	es string
	//go:embed fr.txt
	fr string
	//go:embed ja.txt
	ja string
	//go:embed ko.txt
	ko string
	//go:embed languages.txt
	languages string
	//go:embed pt.txt
	pt string
	//go:embed ru.txt
	ru string
	//go:embed zh.txt
	zh string
)

// Read returns the text of a list by its file name.
func Read(file string) (string, bool) {
	text, ok := map[string]string{
		"common-hints.rules": commonHints,
		"common.rules":       commonRules,
		"de.txt":             de,
		"en-clues.rules":     enClues,
		"en-hints.rules":     enHints,
		"en-loose.rules":     enLoose,
		"en.rules":           enRules,
		"en.txt":             en,
		"es.txt":             es,
		"fr.txt":             fr,
		"ja.txt":             ja,
		"ko.txt":             ko,
		"languages.txt":      languages,
		"pt.txt":             pt,
		"ru.txt":             ru,
		"zh.txt":             zh,
	}[file]
	return text, ok
}
