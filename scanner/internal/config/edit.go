package config

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"
)

// Addition is a key to add to a config, or items to add to a list that it has.
type Addition struct {
	Key     string
	Comment string // one line, above a new key
	Items   []string
	InForce []string // the default or inherited list, which a new key must repeat because it replaces it
	OneLine bool     // write a new list as [a, b]
}

// ErrLayout means that a config is written in a way that an addition cannot be fitted into.
var ErrLayout = errors.New("its layout leaves no safe place for the addition")

// Lists returns the globs of include, exclude and code. The caller must not change them.
func (c *Config) Lists() (include, exclude, code Globs) { return c.include, c.exclude, c.code }

// SetsClients reports whether any file has a "clients" key outside its overrides.
func (c *Config) SetsClients() bool { return c.settings.Clients != nil }

// Add only inserts text, so comments, line ends and the encoding stay as they are. The caller must check the result.
func Add(data []byte, addition Addition) ([]byte, error) {
	codec := encodingOf(data)
	decoded, err := codec.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	p := parser{file: Name}
	e := editor{text: string(decoded), root: p.decode(decoded)}
	existing, found := p.find(e.root, addition.Key)
	if p.err != nil {
		return nil, p.err
	}
	at, inserted := e.newKey(addition)
	if found {
		if at, inserted, err = e.inValue(existing, addition); err != nil {
			return nil, err
		}
	}
	inserted = strings.ReplaceAll(inserted, "\n", e.lineEnd())
	return codec.NewEncoder().Bytes([]byte(e.text[:at] + inserted + e.text[at:]))
}

// encodingOf knows the encodings that YAML allows, by their byte-order marks.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\uFEFF")):
		return unicode.UTF8BOM
	}
	return encoding.Nop
}

// editor finds the places in a config's text where something can be inserted.
type editor struct {
	text string
	root *yaml.Node
}

func (e editor) lineEnd() string {
	switch {
	case strings.Contains(e.text, "\r\n"):
		return "\r\n"
	case strings.Contains(e.text, "\r"):
		return "\r"
	}
	return "\n"
}

// endOfLine is the offset at which the line that holds an offset ends, before its line end.
func (e editor) endOfLine(offset int) int {
	if length := strings.IndexAny(e.text[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(e.text)
}

// nextLine is the offset of the line after the one that holds an offset.
func (e editor) nextLine(offset int) int {
	end := e.endOfLine(offset)
	if strings.HasPrefix(e.text[end:], "\r\n") {
		return end + 2
	}
	return min(end+1, len(e.text))
}

func (e editor) offsetOf(n *yaml.Node) int {
	start := 0
	for range n.Line - 1 {
		start = e.nextLine(start)
	}
	characters := []rune(e.text[start:e.endOfLine(start)])
	return start + len(string(characters[:min(n.Column-1, len(characters))]))
}

// after is the offset behind the first such character at or after a node's start.
func (e editor) after(n *yaml.Node, character byte) int {
	start := e.offsetOf(n)
	return start + strings.IndexByte(e.text[start:], character) + 1
}

// indent is that of the top-level keys.
func (e editor) indent() string {
	if len(e.root.Content) == 0 {
		return ""
	}
	return strings.Repeat(" ", e.root.Content[0].Column-1)
}

func (e editor) newKey(a Addition) (at int, inserted string) {
	if e.root.Style&yaml.FlowStyle != 0 {
		return e.after(e.root, '{'), strconv.Quote(a.Key) + ": " + a.inlineValue() + ", "
	}
	at = len(e.text)
	if !isNull(e.root) {
		at = e.nextLine(e.offsetOf(e.root))
		for at < len(e.text) && !strings.HasPrefix(e.text[at:], "---") && !strings.HasPrefix(e.text[at:], "...") {
			at = e.nextLine(at)
		}
	}
	if at > 0 && !strings.ContainsAny(e.text[at-1:at], "\r\n") {
		inserted = "\n"
	}
	inserted += "\n"
	for line := range strings.Lines(a.String()) {
		inserted += e.indent() + line
	}
	return at, inserted
}

func (e editor) inValue(existing pair, a Addition) (at int, inserted string, err error) {
	value := existing.value
	switch {
	case value.Anchor != "": // other keys may share the value
	case isNull(value) && value.Value == "":
		return e.after(existing.key, ':'), " " + a.inlineValue(), nil
	case value.Kind == yaml.SequenceNode && value.Style&yaml.FlowStyle != 0:
		inserted = strings.Join(quoteAll(a.Items), ", ")
		if len(value.Content) > 0 {
			inserted += ", "
		}
		return e.after(value, '['), inserted, nil
	case value.Kind == yaml.SequenceNode:
		dash := "\n" + strings.Repeat(" ", value.Column-1) + "- "
		last := value.Content[len(value.Content)-1]
		return e.endOfLine(e.offsetOf(last)), dash + strings.Join(quoteAll(a.Items), dash), nil
	case !isNull(value) && e.root.Style&yaml.FlowStyle == 0: // a single item becomes the last of a list
		dash := "\n" + e.indent() + "  - "
		return e.offsetOf(value), dash + strings.Join(quoteAll(a.Items), dash) + dash, nil
	}
	return 0, "", ErrLayout
}

// String is the addition as a new key, in whole lines.
func (a Addition) String() string {
	head := "# " + a.Comment + "\n" + a.Key + ":"
	if a.OneLine {
		return head + " " + a.inlineValue() + "\n"
	}
	const dash = "\n  - "
	return head + dash + strings.Join(quoteAll(a.InForce, a.Items), dash) + "\n"
}

// Summary is the addition on one line, without the list that is in force.
func (a Addition) Summary() string { return a.Key + ": " + Addition{Items: a.Items}.inlineValue() }

func (a Addition) inlineValue() string {
	return "[" + strings.Join(quoteAll(a.InForce, a.Items), ", ") + "]"
}

// quoteAll relies on Go's escapes being YAML's too, which holds for valid UTF-8.
func quoteAll(lists ...[]string) []string {
	var quoted []string
	for _, list := range lists {
		for _, item := range list {
			quoted = append(quoted, strconv.Quote(item))
		}
	}
	return quoted
}
