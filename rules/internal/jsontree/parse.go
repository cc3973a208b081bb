package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Document is a JSON file as it was read.
type Document struct {
	Text       string  // as UTF-8, without a byte-order mark
	Root       *Node   // nil when the text is not JSON
	Fault      *Fault  // why Root is nil
	Duplicates []*Node // members whose name an earlier member has

	mark   string // the byte-order mark that the file had
	files  []File // the first has Text; for JSON it is made on first use
	inCode bool   // the text is source code, not JSON
}

// Fault is why a text is not JSON, and where.
type Fault struct {
	Span      Span
	Cause     string
	PastLimit bool // it may be sound JSON
}

// MaxValues is the most values that Read takes. Each costs about 150 bytes, however short it is in the text.
const MaxValues = 100_000

// Limits bounds what a document may cost.
type Limits struct{ Depth, Values int }

// Small is for JSON inside a string, such as a signature's header, of which one card may hold many.
var Small = Limits{Depth: 100, Values: 1000}

// Read parses data, which may nest maxDepth levels and hold MaxValues values.
func Read(data []byte, maxDepth int) *Document {
	return ReadWithin(data, Limits{Depth: maxDepth, Values: MaxValues})
}

// ReadWithin parses data. Past a limit, it stops with a fault.
func ReadWithin(data []byte, limits Limits) *Document {
	doc := &Document{mark: markOf(data)}
	text := data
	if doc.Marked() {
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what it loses is found below
	}
	doc.Text = string(text)
	if doc.Marked() && !bytes.Equal(doc.Encode(doc.Text), data) {
		// The decoder put U+FFFD for bad bytes, which would give two files one digest.
		doc.Fault = &Fault{Cause: "it holds bytes that are not valid in the encoding of its byte-order mark"}
		return doc
	}

	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	*p = parser{decoder: p.decoder, doc: doc, limits: limits, open: p.open[:0]}
	p.decoder.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	root, err := p.value(1)
	if err == nil {
		err = p.end()
	}
	if err != nil {
		doc.Fault = explain(doc.Text, err)
		doc.Duplicates = nil
		return doc
	}
	doc.Root = root
	return doc
}

const (
	markUTF8    = "\xef\xbb\xbf"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

func markOf(data []byte) string {
	for _, mark := range [...]string{markUTF8, markUTF16LE, markUTF16BE} {
		if bytes.HasPrefix(data, []byte(mark)) {
			return mark
		}
	}
	return ""
}

// Marked reports whether the file starts with a byte-order mark.
func (d *Document) Marked() bool { return d.mark != "" }

// Encode returns text in the encoding that the document was read from.
func (d *Document) Encode(text string) []byte {
	if d.mark == markUTF16LE || d.mark == markUTF16BE {
		order := unicode.Endianness(d.mark == markUTF16LE)
		text, _ = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(text) // UTF-16 holds every rune
	}
	return []byte(d.mark + text)
}

var parsers = sync.Pool{New: func() any { return &parser{decoder: new(jsontext.Decoder)} }}

// parser builds the tree from jsontext's tokens, allocating nodes in slabs.
type parser struct {
	decoder *jsontext.Decoder
	doc     *Document
	limits  Limits
	values  int
	nodes   []Node
	items   []*Node
	open    []*Node // the items of the containers that are not closed yet
}

// slabSize guesses how many values are still to come, from the bytes that are left.
func (p *parser) slabSize() int {
	const bytesPerValue, least, most = 32, 4, 120
	return min(least+(len(p.doc.Text)-p.offset())/bytesPerValue, most)
}

func (p *parser) offset() int { return int(p.decoder.InputOffset()) }

func (p *parser) value(depth int) (*Node, error) {
	p.values++
	if p.values > p.limits.Values {
		cause := fmt.Sprintf("it holds more than the limit of %d values", min(p.limits.Values, MaxValues))
		return nil, &Fault{Span: Span{p.offset() - 1, p.offset()}, Cause: cause, PastLimit: true}
	}
	if len(p.nodes) == 0 {
		p.nodes = make([]Node, p.slabSize())
	}
	n := &p.nodes[0]
	p.nodes = p.nodes[1:]

	next := p.decoder.PeekKind()
	if next == '{' || next == '[' {
		return n, p.container(n, next, depth)
	}
	var err error
	if n.Text, n.Span, err = p.scalar(); err != nil {
		return nil, err
	}
	switch next {
	case '"':
		n.Kind = String
	case 't', 'f':
		n.Kind = Bool
	case '0':
		n.Kind = Number
		if _, err := strconv.ParseFloat(n.Text, 64); err != nil {
			return nil, &Fault{Span: n.Span, Cause: "a number is too large for any client"}
		}
	}
	return n, nil
}

func (p *parser) scalar() (string, Span, error) {
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return "", Span{}, err
	}
	span := Span{p.offset() - len(raw), p.offset()}
	switch {
	case raw[0] != '"':
		return p.doc.Text[span.Start:span.End], span, nil
	case bytes.IndexByte(raw, '\\') < 0:
		return p.doc.Text[span.Start+1 : span.End-1], span, nil
	}
	text, err := jsontext.AppendUnquote(nil, raw)
	return string(text), span, err
}

func (p *parser) container(n *Node, opener jsontext.Kind, depth int) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	n.Kind = Array
	n.Span = Span{p.offset() - 1, p.offset()}
	if opener == '{' {
		n.Kind = Object
	}
	if depth > p.limits.Depth {
		cause := fmt.Sprintf("it nests deeper than the limit of %d levels", p.limits.Depth)
		return &Fault{Span: n.Span, Cause: cause, PastLimit: true}
	}
	first := len(p.open)
	for next := p.decoder.PeekKind(); next != '}' && next != ']'; next = p.decoder.PeekKind() {
		item, err := p.item(n, depth)
		if err != nil {
			return err
		}
		item.Parent = n
		item.Index = len(p.open) - first
		p.open = append(p.open, item)
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	n.Span.End = p.offset()

	count := len(p.open) - first
	if len(p.items) < count {
		p.items = make([]*Node, max(count, 16))
	}
	n.Items = p.items[:count:count]
	p.items = p.items[count:]
	copy(n.Items, p.open[first:])
	p.open = p.open[:first]
	p.doc.Duplicates = append(p.doc.Duplicates, n.indexMembers()...)
	return nil
}

func (p *parser) item(parent *Node, depth int) (*Node, error) {
	if parent.Kind == Array {
		return p.value(depth + 1)
	}
	key, span, err := p.scalar()
	if err != nil {
		return nil, err
	}
	member, err := p.value(depth + 1)
	if err != nil {
		return nil, err
	}
	member.Key = key
	member.KeySpan = span
	return member, nil
}

// indexMembers makes look-ups quick, and returns the members whose name an earlier member has.
func (n *Node) indexMembers() (duplicates []*Node) {
	const few = 24 // comparing so many is quicker than hashing them
	members := n.Members()
	if len(members) > few {
		n.wide = &wideObject{make(map[string]*Node, len(members)), map[string]*Node{}}
	}
	for i, member := range members {
		var seen bool
		if n.wide == nil {
			seen = slices.ContainsFunc(members[:i], func(earlier *Node) bool { return earlier.Key == member.Key })
		} else {
			seen = n.wide.byKey[member.Key] != nil
			n.wide.byKey[member.Key] = member
		}
		if seen {
			duplicates = append(duplicates, member)
		}
	}
	return duplicates
}

func (p *parser) end() error {
	rest := strings.TrimLeft(p.doc.Text[p.offset():], " \t\r\n")
	if rest == "" {
		return nil
	}
	return &jsontext.SyntacticError{ByteOffset: int64(len(p.doc.Text) - len(rest)), Err: errMoreText}
}

var errMoreText = errors.New("more text follows the JSON value")
