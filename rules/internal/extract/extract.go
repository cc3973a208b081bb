// Package extract finds the Agent Cards that a source file builds, and works out what each will be when it is served.
//
// It reads the programs that the file is part of, runs nothing, and marks what it cannot know. Each language only
// lowers its syntax to one small form, and one evaluator serves them all.
package extract

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/tree"
	"cardscan/rules/internal/jsontree"
)

// ErrLanguageNotBuilt is returned for a language whose parser needs cgo, in a build without it.
var ErrLanguageNotBuilt = ir.ErrNotBuilt

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 4 << 20

var (
	errTooLarge   = fmt.Errorf("the file is larger than %d MiB", MaxSize>>20)
	errTooComplex = errors.New("the file is too large or too complex to read")
)

// Files is one version of a repository.
type Files interface {
	ir.Files
	// Importers returns the source files whose Imports hold a path.
	Importers(path string) ([]string, error)
	// Digest stands for what a file holds, also one past MaxSize. It is "" for a file that is missing or may not be
	// read. An error says that the file is too large even for this.
	Digest(path string) (string, error)
}

// File is what one source file says about cards.
type File struct {
	Source    *jsontree.Document // it has no root; it gives the positions in every file that a card is made from
	Cards     []Card
	Skills    *Card // of a file that has no card: an object with only its skills, or nil
	Unchecked []Unchecked
	Elsewhere []string // the files that build the cards which this one only serves or changes
	Generated bool     // a header says that a tool wrote the file, or it is the template of such a tool
}

// Card is one card that a file builds.
type Card struct {
	Anchor string // the variable or function that holds it; unique in the file
	Span   jsontree.Span
	Root   *jsontree.Node // an object, or nil if there is a Fault
	Fault  string

	IsLegacy bool // its type is of an SDK for 0.3, whatever its fields leave open
	Server   a2a.Server

	Duplicates []*jsontree.Node // of a data file: the members whose key stands twice
}

// Unchecked is a place where a file holds or makes a card that cannot be read.
type Unchecked struct {
	Offset int
	Why    string
	Remedy string
}

// Read returns the cards of a source file. With no files, it is read alone. It is safe for concurrent use.
func Read(name string, data []byte, files Files) (file *File, err error) {
	defer refuseOnPanic(&err)
	return read(name, data, files, false)
}

// ReadAsWritten is Read for a file alone, where each card is what its own declaration and the later changes to it make,
// whatever a server is given. It also returns each of the file's expressions, in its short form and as written.
func ReadAsWritten(name string, data []byte) (file *File, expressions []string, err error) {
	defer refuseOnPanic(&err)
	if file, err = read(name, data, nil, true); err != nil || languageOf(name) == nil {
		return file, nil, err
	}
	lowered, err := lower(&ir.Source{Path: name, Text: file.Source.Text}, nil)
	if err != nil {
		return nil, nil, err
	}
	lowered.Body.Walk(func(n *ir.Node) bool {
		if expressions = append(expressions, ir.Short(n)); n.Span.End-n.Span.Start <= ir.MaxShort {
			expressions = append(expressions, n.Span.Text())
		}
		return true
	})
	return file, expressions, nil
}

// refuseOnPanic keeps a fault of the reader to the file that meets it, so that the other cards are still judged.
func refuseOnPanic(err *error) {
	if recover() != nil {
		*err = errors.New("cardscan has a fault that keeps it from reading this file")
	}
}

func read(name string, data []byte, files Files, asWritten bool) (*File, error) {
	source, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	file := &File{Generated: isGenerated(source.Text) || isTemplateOfGenerator(source)}
	forest := tree.NewForest(source)
	switch language := languageOf(name); {
	case language == nil:
		file.Unchecked = readByText(source, unreadKindOf(name))
	case file.Generated && isFromProtobuf(source.Text):
	case mayHoldCard(source.Text):
		r := &reader{project: newProject(source, files), forest: forest, file: file, asWritten: asWritten}
		if err := r.read(); errors.Is(err, errTooComplex) && file.Generated { // scans leave such a file out
			file.Unchecked = []Unchecked{onlyServed(0, err.Error())}
		} else if err != nil {
			return nil, err
		}
	}
	if len(file.Cards)+len(file.Unchecked) == 0 {
		file.Unchecked = marksIn(source)
	}
	file.Source = jsontree.SourceCode(forest.Files...)
	return file, nil
}

// Imports returns the files of the repository that a source file imports. It goes by the text, and parses nothing.
func Imports(name string, data []byte, files ir.Files) []string {
	language := languageOf(name)
	source, err := decode(name, data)
	if err != nil || language == nil || language.Imports == nil {
		return nil
	}
	var paths []string
	for _, module := range sortedSet(language.Imports(source)) {
		if !sdk.IsOfficial(module) {
			paths = append(paths, language.Resolve(source, module, files)...)
		}
	}
	return sortedSet(paths)
}

func sortedSet(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}

// Search returns what picks the files to Read: those with one of the suffixes, in any letter case, that hold
// one of the words.
func Search() (suffixes, words []string) {
	for _, language := range languages() {
		suffixes = append(suffixes, language.Suffixes...)
	}
	for _, unread := range unreadKinds {
		suffixes = append(suffixes, strings.Fields(unread.suffixes)...)
	}
	// An untyped card has two of five keys. "url" is the fifth.
	keys := []string{"skills", "capabilities", "protocolVersion", "defaultInputModes", "supportedInterfaces"}
	return append(suffixes, langGraphConfig), append(append(keys, makerWords[:]...),
		"gentCard", "AgentSkill", "agent_card", "a2a", "A2A", "A2a", "well-known/agent")
}

// mayHoldCard is a closer look than that of Search, and still much cheaper than a parse.
func mayHoldCard(text string) bool {
	return ir.ContainsAny(text, "gentCard", "AgentSkill", "agent_card", "AGENT_CARD", "agent-card", "a2a_interface",
		"well-known/agent", "A2AStarlette", "A2AFastAPI", "A2AExpress") ||
		mayHoldMaker(text) || hasCardKeys(text, "") ||
		strings.Contains(text, "skills") && strings.Contains(text, "tags")
}

// isFromProtobuf reports whether a generated file holds only the types of messages. Such files are slow to read.
func isFromProtobuf(text string) bool {
	const headerSize = 200
	return ir.ContainsAny(text[:min(len(text), headerSize)], "by protoc-gen-", "by the protocol buffer compiler")
}

// isGenerated reports whether a comment at the top says that a tool wrote the file.
func isGenerated(text string) bool {
	const headerSize = 2048
	for line := range strings.Lines(strings.ToLower(text[:min(len(text), headerSize)])) {
		line = strings.TrimSpace(line)
		if line != "" && !ir.HasAnyPrefix(line, "//", "#", "/*", "*", `"""`, "---") {
			return false
		}
		if ir.ContainsAny(line, "@generated", "<auto-generated", "generated by datamodel-codegen") ||
			strings.Contains(line, "generated") && ir.ContainsAny(line, "do not edit", "do not modify") {
			return true
		}
	}
	return false
}
