package rules

import (
	"strings"

	"cardscan/rules/internal/extract"
	"cardscan/rules/internal/jsontree"
)

// ErrLanguageNotBuilt is in File.Err when the file's language needs a build of cardscan with cgo.
var ErrLanguageNotBuilt = extract.ErrLanguageNotBuilt

// File is what one file says about cards.
type File struct {
	Cards     []*Card // a JSON file has one, even if it is broken
	Skills    *Card   // the skills of a source file with no card, for the text and credential rules; may be nil
	Unchecked []Unchecked
	Generated bool  // a header says that a tool wrote the file
	Err       error // why the file as a whole cannot be read
}

// Unchecked is a place where a file holds or makes a card that cannot be read. Its text is printable.
type Unchecked struct {
	Line, Column int
	Why, Remedy  string
}

// LanguageOf returns the language in which a file's cards are read, by its name: "json", "yaml", "python",
// "typescript", "javascript", "go" or "java". It returns "" for any other file.
func LanguageOf(path string) string {
	if strings.EqualFold(path[max(0, len(path)-len(".json")):], ".json") {
		return "json"
	}
	return extract.LanguageOf(path)
}

// IsSource reports whether Read takes a file for source code or YAML, and not for one JSON card.
// That includes languages, such as C#, whose cards are only listed as Unchecked.
func IsSource(path string) bool { return extract.IsSource(path) }

// CodeSearch says which source files are worth a Read: those that end in one of the suffixes, in any letter case,
// and hold one of the words.
func CodeSearch() (suffixes, words []string) { return extract.Search() }

// Read finds the cards in a file. The path only tells the language; a file that is not source is read as JSON.
// It runs no code. One goroutine at a time uses the cards of a file.
func Read(path string, data []byte) *File {
	if !IsSource(path) {
		return &File{Cards: []*Card{Parse(data)}}
	}
	return &File{}
}

// declared is what a card in code has beside its tree.
type declared struct {
	anchor     string
	language   string
	span       jsontree.Span
	skillsOnly bool // it is no card, only the skills of a file
}

func (c *Card) inCode() bool { return c.code != nil }

// declaration is the first line of a card in code.
func (c *Card) declaration() jsontree.Span {
	if !c.inCode() {
		return jsontree.Span{}
	}
	return c.firstLine(c.code.span)
}
