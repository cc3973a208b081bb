//go:build cgo

package extract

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

func (g grammar) load() *loadedGrammar {
	// The bindings send every malloc through Go and back, which doubles the time of a parse.
	plainAllocator.Do(func() { C.ts_set_allocator(nil, nil, nil, nil) })
	loaded := &loadedGrammars[g]
	loaded.once.Do(func() {
		tables := [grammars]func() unsafe.Pointer{
			grammarPython:     pythonGrammar.Language,
			grammarTypeScript: typescriptGrammar.LanguageTypescript,
			grammarTSX:        typescriptGrammar.LanguageTSX,
			grammarJava:       javaGrammar.Language,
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

// parse returns the tree of a file, and the lines that did not parse.
func parse(g grammar, text string) (*syntax, []Span, error) {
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
		return nil, nil, errTooComplex
	}
	defer tree.Close()
	root := tree.RootNode()
	if root.DescendantCount() > maxSyntaxNodes {
		return nil, nil, errTooComplex
	}
	c := copier{grammar: loaded, text: text, cursor: tree.Walk(), hasError: root.HasError(), names: map[string]bool{}}
	defer c.cursor.Close()
	copied := c.copyFile(root)
	if c.isTooDeep {
		return nil, nil, errTooComplex
	}
	return copied, c.broken, nil
}

type copier struct {
	grammar   *loadedGrammar
	text      string
	cursor    *sitter.TreeCursor
	hasError  bool
	isTooDeep bool
	broken    []Span
	names     map[string]bool // the identifiers that have been copied
}

// copyFile copies a tree. Copying costs as much as parsing, so it leaves out the functions that cannot affect a card:
// those that have no telling word, and share no name with the code that is kept.
func (c *copier) copyFile(root *sitter.Node) *syntax {
	const maxRounds = 8
	if c.hasError {
		return c.copy(0)
	}
	statements := root.Children(c.cursor)
	copies := make([]*syntax, len(statements))
	isKept := make([]bool, len(statements))
	for round, grew := 0, true; grew; round++ {
		grew = false
		for i := range statements {
			if !isKept[i] && (round == maxRounds || c.mayAffectCard(&statements[i])) {
				c.cursor.Reset(statements[i])
				copies[i] = c.copy(1)
				isKept[i] = true
				grew = true
			}
		}
	}
	kids := slices.DeleteFunc(copies, func(s *syntax) bool { return s == nil })
	return &syntax{kind: root.Kind(), span: Span{0, len(c.text)}, isNamed: true, kids: kids}
}

func (c *copier) mayAffectCard(statement *sitter.Node) bool {
	kind := c.grammar.kinds[statement.KindId()].name
	if kind != "function_definition" && kind != "function_declaration" {
		return true
	}
	text := c.text[statement.StartByte():statement.EndByte()]
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isNameRune(r) && r != '$' }) {
		if c.names[word] {
			return true
		}
	}
	return containsAny(strings.ToLower(text), "card", "skill", "capabilities", "a2a", "version", "modes", "interfaces")
}

// copy copies the node at the cursor. It returns nil for one that is left out.
func (c *copier) copy(depth int) *syntax {
	n := c.cursor.Node()
	kind := syntaxKind{name: "ERROR", isNamed: true}
	if id := int(n.KindId()); id < len(c.grammar.kinds) {
		kind = c.grammar.kinds[id]
	}
	isBroken := c.hasError && (kind.name == "ERROR" || n.HasError() && !hasBrokenChild(n))
	if kind.isNoise && !isBroken {
		return nil
	}
	span := Span{min(int(n.StartByte()), len(c.text)), min(int(n.EndByte()), len(c.text))}
	s := &syntax{kind: kind.name, span: span, text: c.text[span.Start:span.End], isNamed: kind.isNamed}
	s.field = c.grammar.fields[c.cursor.FieldId()]
	if strings.HasSuffix(kind.name, "identifier") || kind.name == "shorthand_property_identifier_pattern" {
		c.names[s.text] = true
	}
	if isBroken && len(c.broken) <= maxBrokenRead {
		c.broken = append(c.broken, wholeLines(c.text, span))
	}
	c.isTooDeep = c.isTooDeep || depth > maxSyntaxDepth
	if c.isTooDeep || !kind.isNamed || kind.name == "ERROR" || kind.name == "identifier" || !c.cursor.GotoFirstChild() {
		return s
	}
	for more := true; more; more = c.cursor.GotoNextSibling() {
		if kid := c.copy(depth + 1); kid != nil {
			s.kids = append(s.kids, kid)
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
