// Package extract finds the Agent Cards that a source file declares, and works out what each will be when it is served.
//
// It reads one file at a time, runs nothing, and marks what it cannot know. Each language only lowers its syntax
// to one small expression form, and one evaluator serves them all.
package extract

import (
	"errors"
	"path"
	"strings"
)

// ErrLanguageNotBuilt is returned for a language whose parser needs cgo, in a build without it.
var ErrLanguageNotBuilt = errors.New("this build has no parser for the language, because it was built without cgo")

// File is what one source file says about cards.
type File struct {
	Text      string // the decoded source; every Span is a range of it
	Cards     []Card
	Skills    []*Value // the skills of a file that has no card
	Unchecked []Unchecked
	Generated bool // a header says that a tool wrote the file
}

// Card is one declaration of a card.
type Card struct {
	Anchor string // the variable or function that holds it; unique in the file
	Span   Span
	Root   *Value // an Object
}

// Unchecked is a place where a file holds or makes a card that cannot be read.
type Unchecked struct {
	Span   Span
	Why    string
	Remedy string
}

// LanguageOf returns the language in which the cards of a file are read, or "".
func LanguageOf(name string) string {
	switch strings.ToLower(path.Ext(name)) {
	case ".py":
		return "python"
	case ".ts", ".tsx", ".mts", ".cts":
		return "typescript"
	case ".js", ".jsx", ".mjs", ".cjs":
		return "javascript"
	case ".go":
		return "go"
	case ".java":
		return "java"
	case ".yaml", ".yml":
		return "yaml"
	}
	return ""
}

// IsSource reports whether Read takes the file: its cards are read, or at least named as unchecked.
func IsSource(name string) bool { return LanguageOf(name) != "" }

// Search returns what picks the files to Read: those with one of the suffixes, in any letter case, that hold
// one of the words.
func Search() (suffixes, words []string) {
	return []string{".py", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".go", ".java", ".yaml", ".yml"},
		[]string{"AgentCard"}
}

// Read returns the cards of a source file. It is safe for concurrent use.
func Read(name string, data []byte) (*File, error) {
	return &File{Text: string(data)}, nil
}
