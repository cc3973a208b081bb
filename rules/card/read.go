package card

import (
	"cmp"
	"strings"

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
	found, err := extract.Read(path, data)
	if err != nil {
		return &File{Err: err}
	}
	return fileOf(found, jsontree.SourceCode(jsontree.File{Text: found.Text}), LanguageOf(path))
}

func fileOf(found *extract.File, source *jsontree.Document, language string) *File {
	file := &File{Generated: found.Generated}
	var builder treeBuilder
	for _, card := range found.Cards {
		span := jsontree.Span(card.Span)
		tree := &a2a.Card{Document: builder.document(source, card.Root, span)}
		if tree.Root != nil {
			tree = a2a.FromCode(tree.Document)
			tree.MayServeZeroValues = language == "go"
			if language == "yaml" { // a program has one meaning, but readers of YAML disagree on which key counts
				tree.Duplicates = builder.repeated
			}
		}
		code := declared{anchor: card.Anchor, replaces: card.Replaces, language: language, span: span}
		file.Cards = append(file.Cards, inCode(tree, code))
	}
	unchecked := found.Unchecked
	if len(found.Skills) > 0 {
		list := &extract.Value{Kind: extract.List, Items: found.Skills}
		root := &extract.Value{Kind: extract.Object, Members: []extract.Member{{Key: "skills", Value: list}}}
		doc := builder.document(source, root, jsontree.Span{})
		if doc.Fault == nil {
			file.Skills = inCode(&a2a.Card{Document: doc}, declared{language: language, skillsOnly: true})
		} else {
			unchecked = append(unchecked, extract.Unchecked{
				Span:   found.Skills[0].Span,
				Why:    "its skills cannot be read: " + doc.Fault.Cause,
				Remedy: "split the file",
			})
		}
	}
	for _, place := range unchecked {
		at := source.Range(jsontree.Span(place.Span))
		why := safetext.Printable(place.Why)
		file.Unchecked = append(file.Unchecked, Unchecked{at.Line, at.Column, why, safetext.Printable(place.Remedy)})
	}
	return file
}

func inCode(tree *a2a.Card, code declared) *Card { return &Card{tree: tree, code: &code} }

// UnreadableInCode stands for a pinned card that its source file does not give any more.
// The cause reads like "its declaration has a syntax error". Only CARD-009 reports such a card.
func UnreadableInCode(path, anchor, cause string) *Card {
	return inCode(a2a.Unreadable(cause), declared{anchor: anchor, language: LanguageOf(path), lost: true})
}

// declared is what a card in code has beside its tree.
type declared struct {
	anchor     string
	replaces   string
	language   string
	span       jsontree.Span
	skillsOnly bool
	lost       bool
}

// InCode reports whether the card is from source code or YAML, and not from a JSON file.
func (c *Card) InCode() bool { return c.code != nil }

// Lost reports whether the card only stands for a pinned one that its source file does not give any more.
func (c *Card) Lost() bool { return c.InCode() && c.code.lost }

// SkillsOnly reports whether it is no card, only the skills of a file.
func (c *Card) SkillsOnly() bool { return c.InCode() && c.code.skillsOnly }

// Replaces is the anchor of the card in whose place this copy may be served. It is empty for any other card.
func (c *Card) Replaces() string { return cmp.Or(c.code, &declared{}).replaces }

// Declaration is the first line of a card in code.
func (c *Card) Declaration() jsontree.Span {
	if !c.InCode() {
		return jsontree.Span{}
	}
	return c.firstLine(c.code.span)
}
