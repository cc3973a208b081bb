// Package words holds the word lists. docs/contributing/word-lists.md has their format.
package words

import "embed"

//go:embed *.txt *.rules */*.rules
var lists embed.FS

// Read returns the text of a list by its path.
func Read(file string) (string, bool) {
	text, err := lists.ReadFile(file)
	return string(text), err == nil
}
