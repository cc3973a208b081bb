package card

import (
	"strings"
	"sync"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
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

	// Elsewhere holds the files that build the cards which this one only serves.
	Elsewhere []string

	asWritten func() *AsWritten
}

// Unchecked is a place where a file holds or makes a card that cannot be read. Its text is printable.
type Unchecked struct {
	Line, Column int
	Why, Remedy  string
}

// LanguageOf returns the language in which a file's cards are read, by its name: "json", "yaml", "python",
// "typescript", "javascript", "go", "java" or "toml". It returns "" for any other file.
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

// Files is one version of a repository. Paths go from its root, with slashes.
type Files = extract.Files

// Imports returns the files of the repository that a source file imports.
// It goes by the text, and asks for no Importers.
func Imports(path string, data []byte, files Files) []string {
	return extract.Imports(path, data, files)
}

// Read finds the cards that a file holds or builds. A file that is not source is read as JSON, and with no files
// a source file is read alone. It runs no code. One goroutine at a time uses the cards of a file.
func Read(path string, data []byte, files Files) *File {
	if !IsSource(path) {
		return &File{Cards: []*Card{Parse(data)}}
	}
	found, err := extract.Read(path, data, files)
	if err != nil {
		return &File{Err: err}
	}
	return fileOf(found, LanguageOf(path), sync.OnceValue(func() *AsWritten { return readAsWritten(path, data) }))
}

// AsWritten is a source file read alone, whatever its servers are given.
type AsWritten struct {
	*File
	Text        string
	Expressions []string // each that it has, as an unknown value shows it
}

func readAsWritten(path string, data []byte) *AsWritten {
	found, expressions, err := extract.ReadAsWritten(path, data)
	if err != nil {
		return &AsWritten{File: &File{Err: err}}
	}
	return &AsWritten{fileOf(found, LanguageOf(path), nil), found.Source.Text, expressions}
}

// AsWritten returns the card's file read in that way, or nil for a card that is not from a source file.
func (c *Card) AsWritten() *AsWritten {
	if c.asWritten == nil {
		return nil
	}
	return c.asWritten()
}

func fileOf(found *extract.File, language string, asWritten func() *AsWritten) *File {
	file := &File{Generated: found.Generated, Elsewhere: found.Elsewhere, asWritten: asWritten}
	for _, card := range found.Cards {
		tree := &a2a.Card{Document: found.Source.WithRoot(card.Root)}
		if card.Root == nil {
			tree.Fault = &jsontree.Fault{Span: card.Span, Cause: card.Fault}
		} else {
			tree = a2a.FromCode(tree.Document, card.IsLegacy)
			tree.MayServeZeroValues = language == "go"
			tree.Duplicates, tree.Server = card.Duplicates, card.Server
		}
		file.Cards = append(file.Cards,
			&Card{tree: tree, inCode: true, anchor: card.Anchor, language: language, span: card.Span, asWritten: asWritten})
	}
	if found.Skills != nil {
		tree := &a2a.Card{Document: found.Source.WithRoot(found.Skills.Root)}
		file.Skills = &Card{tree: tree, inCode: true, skillsOnly: true, language: language}
	}
	for _, place := range found.Unchecked {
		at := found.Source.Range(jsontree.Span{Start: place.Offset, End: place.Offset})
		why := safetext.Printable(place.Why)
		file.Unchecked = append(file.Unchecked, Unchecked{at.Line, at.Column, why, safetext.Printable(place.Remedy)})
	}
	return file
}

// StandIn stands for a pinned card that the source file, which may be nil, does not give any more.
// The cause reads like "its declaration has a syntax error". Only CARD-009 reports such a card.
func (f *File) StandIn(path, anchor, cause string) *Card {
	c := &Card{tree: a2a.Unreadable(cause), inCode: true, lost: true, anchor: anchor, language: LanguageOf(path)}
	if f != nil {
		c.asWritten = f.asWritten
	}
	return c
}

// InCode reports whether the card is from source code or YAML, and not from a JSON file.
func (c *Card) InCode() bool { return c.inCode }

// Lost reports whether the card only stands for a pinned one that its source file does not give any more.
func (c *Card) Lost() bool { return c.lost }

// SkillsOnly reports whether it is no card, only the skills of a file.
func (c *Card) SkillsOnly() bool { return c.skillsOnly }

// Declaration is the first line of a card in code.
func (c *Card) Declaration() jsontree.Span {
	if !c.InCode() {
		return jsontree.Span{}
	}
	return c.firstLine(c.span)
}
