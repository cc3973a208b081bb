//go:build cgo

package syntax

// #include <stddef.h>
// void ts_set_allocator(void *, void *, void *, void *);
import "C"

import (
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	javaGrammar "github.com/tree-sitter/tree-sitter-java/bindings/go"
	pythonGrammar "github.com/tree-sitter/tree-sitter-python/bindings/go"
	typescriptGrammar "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"cardscan/rules/internal/extract/ir"
)

const (
	maxParseTime = 10 * time.Second
	parseChunk   = 32 << 10
)

// loadedGrammar has the names of a grammar in Go, since each call into C costs as much as a node.
type loadedGrammar struct {
	once     sync.Once
	language *sitter.Language
	kinds    []syntaxKind
	fields   []string
}

type syntaxKind struct {
	name    string
	isNamed bool
	isNoise bool
}

var (
	loadedGrammars [grammars]loadedGrammar
	plainAllocator sync.Once
)

func (g Grammar) load() *loadedGrammar {
	// The bindings send every malloc through Go and back, which doubles the time of a parse.
	plainAllocator.Do(func() { C.ts_set_allocator(nil, nil, nil, nil) })
	loaded := &loadedGrammars[g]
	loaded.once.Do(func() {
		tables := [grammars]func() unsafe.Pointer{
			Python:     pythonGrammar.Language,
			TypeScript: typescriptGrammar.LanguageTypescript,
			TSX:        typescriptGrammar.LanguageTSX,
			Java:       javaGrammar.Language,
		}
		language := sitter.NewLanguage(tables[g]())
		loaded.language = language
		for id := range uint16(language.NodeKindCount()) {
			name := language.NodeKindForId(id)
			loaded.kinds = append(loaded.kinds, syntaxKind{name, language.NodeKindIsNamed(id), isNoise(name)})
		}
		for id := range uint16(language.FieldCount() + 1) {
			loaded.fields = append(loaded.fields, language.FieldNameForId(id))
		}
	})
	return loaded
}

func isNoise(kind string) bool {
	switch kind {
	case "(", ")", "[", "]", "{", "}", ",", ";", ".", "comment", "line_comment", "block_comment", "line_continuation":
		return true
	}
	return false
}

// Parse returns the tree of a file, and the lines that did not parse. For needed, see ir.Language.
func Parse(g Grammar, source *ir.Source, needed func(string) bool) (*Node, []ir.Span, error) {
	text := source.Text
	loaded := g.load()
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(loaded.language); err != nil {
		return nil, nil, err
	}
	deadline := time.Now().Add(maxParseTime)
	tree := parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		return []byte(text[min(offset, len(text)):min(offset+parseChunk, len(text))])
	}, nil, &sitter.ParseOptions{ProgressCallback: func(sitter.ParseState) bool { return time.Now().After(deadline) }})
	if tree == nil {
		return nil, nil, ir.ErrTooComplex
	}
	defer tree.Close()
	root := tree.RootNode()
	if root.DescendantCount() > ir.MaxNodes {
		return nil, nil, ir.ErrTooComplex
	}
	c := copier{grammar: loaded, source: source, cursor: tree.Walk(), hasError: root.HasError(), needed: needed}
	defer c.cursor.Close()
	copied := c.copyFile(root)
	if c.isTooDeep {
		return nil, nil, ir.ErrTooComplex
	}
	return copied, c.broken, nil
}

type copier struct {
	grammar   *loadedGrammar
	source    *ir.Source
	needed    func(string) bool
	cursor    *sitter.TreeCursor
	hasError  bool
	isTooDeep bool
	broken    []ir.Span
	names     map[string]bool // the identifiers that have been copied
}

// copyFile copies a tree. Copying costs as much as parsing, so it leaves out the functions that are not needed
// and share no name with the code that is kept.
func (c *copier) copyFile(root *sitter.Node) *Node {
	const maxRounds = 8
	if c.hasError || c.needed == nil {
		return c.copy(0)
	}
	c.names = map[string]bool{}
	statements := root.Children(c.cursor)
	copies := make([]*Node, len(statements))
	kept := make([]bool, len(statements))
	for round, grew := 0, true; grew; round++ {
		grew = false
		for i := range statements {
			if !kept[i] && (round == maxRounds || c.isKept(&statements[i])) {
				c.cursor.Reset(statements[i])
				copies[i] = c.copy(1)
				kept[i] = true
				grew = true
			}
		}
	}
	kids := slices.DeleteFunc(copies, func(s *Node) bool { return s == nil })
	return &Node{Kind: root.Kind(), Span: c.source.Whole(), IsNamed: true, Kids: kids}
}

func (c *copier) isKept(statement *sitter.Node) bool {
	kind := c.grammar.kinds[statement.KindId()].name
	if kind != "function_definition" && kind != "function_declaration" {
		return true
	}
	text := c.source.Text[statement.StartByte():statement.EndByte()]
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !ir.IsNameRune(r) && r != '$' }) {
		if c.names[word] {
			return true
		}
	}
	return c.needed(text)
}

// copy copies the node at the cursor. It returns nil for one that is left out.
func (c *copier) copy(depth int) *Node {
	n := c.cursor.Node()
	kind := syntaxKind{name: "ERROR", isNamed: true}
	if id := int(n.KindId()); id < len(c.grammar.kinds) {
		kind = c.grammar.kinds[id]
	}
	isBroken := c.hasError && (kind.name == "ERROR" || n.HasError() && !hasBrokenChild(n))
	if kind.isNoise && !isBroken {
		return nil
	}
	size := len(c.source.Text)
	span := ir.Span{File: c.source, Start: min(int(n.StartByte()), size), End: min(int(n.EndByte()), size)}
	s := &Node{Kind: kind.name, Field: c.grammar.fields[c.cursor.FieldId()], Span: span, IsNamed: kind.isNamed}
	if c.names != nil && strings.Contains(kind.name, "identifier") {
		c.names[s.Text()] = true
	}
	if isBroken && len(c.broken) <= ir.MaxBroken {
		c.broken = append(c.broken, span.Lines())
	}
	c.isTooDeep = c.isTooDeep || depth > ir.MaxDepth
	if c.isTooDeep || !kind.isNamed || kind.name == "ERROR" || kind.name == "identifier" || !c.cursor.GotoFirstChild() {
		return s
	}
	for more := true; more; more = c.cursor.GotoNextSibling() {
		if kid := c.copy(depth + 1); kid != nil {
			s.Kids = append(s.Kids, kid)
		}
	}
	c.cursor.GotoParent()
	return s
}

// hasBrokenChild is false for a node whose error is a missing token, which may not be visible.
func hasBrokenChild(n *sitter.Node) bool {
	cursor := n.Walk()
	defer cursor.Close()
	for more := cursor.GotoFirstChild(); more; more = cursor.GotoNextSibling() {
		if cursor.Node().HasError() {
			return true
		}
	}
	return false
}
