package jsontree

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// File is one of the texts that a document is made from. As in go/token, all of them share one space of offsets:
// the byte Text[i] has the offset Base+i. A span lies in one file.
type File struct {
	Path string // from the root, with forward slashes; empty for the document's own file
	Base int
	Text string

	grid []point // of every gridStep-th byte, so that a look-up is quick even on one long line
}

const gridStep = 256

type point struct{ line, column int }

// Range is a span as a person finds it. Lines and columns start at 1, columns count code points,
// and the end is exclusive.
type Range struct {
	Path                             string // as in File
	Line, Column, EndLine, EndColumn int
}

// SourceCode returns a document that gives positions in source files. They are in order of Base, and do not overlap.
// The first is the document's own, at 0.
func SourceCode(files ...File) *Document {
	files = slices.Clone(files)
	files[0].Path = ""
	return &Document{Text: files[0].Text, files: files, inCode: true}
}

// WithRoot returns a document for one value that the source code declares.
func (d *Document) WithRoot(root *Node) *Document {
	declared := *d
	declared.Root = root
	return &declared
}

// FileOf returns the file that holds a span.
func (d *Document) FileOf(span Span) *File {
	if d.files == nil {
		d.files = []File{{Text: d.Text}}
	}
	return &d.files[sort.Search(len(d.files), func(i int) bool { return d.files[i].Base > span.Start })-1]
}

// Slice returns the text of a span.
func (d *Document) Slice(span Span) string {
	file := d.FileOf(span)
	return file.Text[span.Start-file.Base : span.End-file.Base]
}

// SameText reports whether two documents are made from the same texts.
func (d *Document) SameText(other *Document) bool {
	if !d.inCode || !other.inCode {
		return d.Text == other.Text
	}
	return slices.EqualFunc(d.files, other.files, func(a, b File) bool { return a.Path == b.Path && a.Text == b.Text })
}

// Range returns where a span lies.
func (d *Document) Range(span Span) Range {
	file := d.FileOf(span)
	start := file.pointAt(span.Start - file.Base)
	end := file.pointAt(span.End - file.Base)
	return Range{file.Path, start.line, start.column, end.line, end.column}
}

// Visible gives an empty range one column, so that it can be shown.
func (r Range) Visible() Range {
	if r.Line == r.EndLine && r.Column == r.EndColumn {
		r.EndColumn++
	}
	return r
}

func (f *File) pointAt(index int) point {
	if f.grid == nil {
		f.grid = []point{{1, 1}}
	}
	for last := len(f.grid) - 1; last < index/gridStep; last++ {
		f.grid = append(f.grid, f.advance(f.grid[last], last*gridStep, (last+1)*gridStep))
	}
	return f.advance(f.grid[index/gridStep], index-index%gridStep, index)
}

func (f *File) advance(at point, from, to int) point {
	for i := from; i < to; i++ {
		switch b := f.Text[i]; {
		case b == '\n', b == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n"):
			at = point{at.line + 1, 1}
		case utf8.RuneStart(b):
			at.column++
		}
	}
	return at
}
