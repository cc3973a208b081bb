package builtin

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/lang/data"
	"cardscan/rules/internal/extract/term"
)

// A path is a string, and an open file is its text.

func files() table {
	all := table{
		"path": needs(1, joinPath),
		"url":  needs(1, resolveURL),
		"folder": onPath("folder", func(_ *eval.Machine, c *eval.Call, name string) *term.Term {
			return term.Text(path.Dir(name), c.Node.Span)
		}),
		"sibling": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			return joinPath(m, c.With(c.Arg(0), term.Text("..", c.Node.Span), c.Arg(1)))
		}),
		"working folder": func(_ *eval.Machine, c *eval.Call) *term.Term { return term.Text(".", c.Node.Span) },
		"package": needs(1, func(_ *eval.Machine, c *eval.Call) *term.Term {
			name, _ := c.Arg(0).KnownText() // read finds it in a folder above the running file
			return term.Text(path.Join(".", strings.ReplaceAll(name, ".", "/")), c.Node.Span)
		}),
		"read": needs(1, read),
		"read below": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			return read(m, c.With(joinPath(m, c)))
		}),
		"resource": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			name := []term.Entry{{Value: term.Text("resources/", c.Node.Span)}, c.Args[len(c.Args)-1]}
			return read(m, c.With(m.Concat(c.Node.Span, name)))
		}),
		"contents": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			if c.Receiver != nil && !isText(c.Receiver) {
				return nil
			}
			return first(m, c)
		}),
		"is file": onPath("is file", func(m *eval.Machine, c *eval.Call, name string) *term.Term {
			if text := eval.ReadFile(m, name, c.Node.Span); text.Kind == term.String {
				return term.Boolean(true, c.Node.Span)
			}
			return nil // it may be there where the program runs
		}),
		"names in": onPath("names in", func(m *eval.Machine, c *eval.Call, dir string) *term.Term {
			return listed(m, c, matches(m, path.Join(dir, "*")), path.Base)
		}),
		"glob": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			return onPath("glob", func(m *eval.Machine, c *eval.Call, pattern string) *term.Term {
				return listed(m, c, matches(m, pattern), path.Clean)
			})(m, c.With(joinPath(m, c)))
		}),
		"decode": needs(2, decode),
	}
	for _, format := range []string{"json", "toml", "yaml"} {
		all[format] = needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			text := c.Arg(0)
			if c.Receiver != nil && len(c.Args) > 1 { // mapper.readValue(text, type)
				text = c.Arg(1)
			}
			if text.Op == OpEncode && format == "json" {
				return deepCopy(m, text.Args[0], c)
			}
			return eval.ParseData(m, format, text, c.Node)
		})
	}
	return all
}

func onPath(name string, function func(m *eval.Machine, c *eval.Call, name string) *term.Term) eval.Primitive {
	return needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
		if c.Arg(0).Object != nil {
			return nil
		}
		return m.Apply(c.Arg(0), func(place *term.Term) *term.Term {
			return m.Lift(name, c.Node.Span, []*term.Term{place}, func(args []*term.Term) *term.Term {
				if text, isKnown := args[0].KnownText(); isKnown {
					return function(m, c, text)
				}
				return nil
			})
		})
	})
}

func joinPath(m *eval.Machine, c *eval.Call) *term.Term {
	var pieces []term.Entry
	for i, arg := range c.Args {
		if text, _ := arg.Value.KnownText(); strings.HasPrefix(text, eval.Root) {
			pieces = nil
		} else if i > 0 {
			pieces = append(pieces, term.Entry{Value: term.Text("/", c.Node.Span)})
		}
		pieces = append(pieces, arg)
	}
	if len(pieces) == 1 {
		return pieces[0].Value
	}
	joined := m.Concat(c.Node.Span, pieces)
	if text, isKnown := joined.KnownText(); isKnown {
		return term.Text(path.Clean(text), c.Node.Span)
	}
	return joined
}

// resolveURL is JavaScript's new URL(reference, base).
func resolveURL(m *eval.Machine, c *eval.Call) *term.Term {
	if len(c.Args) == 1 {
		return nil
	}
	if base, _ := c.Arg(1).KnownText(); strings.HasPrefix(base, eval.Root) {
		return joinPath(m, c.With(term.Text(path.Dir(base), c.Node.Span), c.Arg(0)))
	}
	return m.CallPrimitive("join url", c.With(c.Arg(1), c.Arg(0)))
}

// read returns the text of a file. If a part of its name is not known, that depends on all files that may be meant.
func read(m *eval.Machine, c *eval.Call) *term.Term {
	if c.Arg(0).Object != nil {
		return nil
	}
	return m.Apply(c.Arg(0), func(place *term.Term) *term.Term {
		if name, isKnown := place.KnownText(); isKnown {
			return eval.ReadFile(m, name, c.Node.Span)
		}
		var pattern strings.Builder
		var inputs []*term.Term
		for _, piece := range place.Pieces {
			if pattern.WriteString(piece.Text); piece.Hole != nil {
				pattern.WriteString("*")
				inputs = append(inputs, piece.Hole)
			}
		}
		var names []string
		if place.Kind != term.String {
			inputs = []*term.Term{place}
		} else if !strings.HasPrefix(pattern.String(), "*/") {
			names = matches(m, pattern.String())
		}
		for _, name := range names {
			inputs = append(inputs, m.Pure("file", path.Base(name), ir.Span{}, eval.ContentOf(m, name, c.Node)))
		}
		text := m.Pure("read", path.Base(pattern.String()), c.Node.Span, inputs...)
		if name, isKnown := m.Usual(place).KnownText(); isKnown {
			text = m.Choose(m.Fact(m.Pure("is usual", "", c.Node.Span, inputs[0]), term.Yes),
				eval.ReadFile(m, name, c.Node.Span), text)
		}
		return text
	})
}

// matches returns the files of one folder that a pattern matches.
func matches(m *eval.Machine, pattern string) []string {
	const most = 256
	for _, dir := range eval.InRepository(m, path.Dir(pattern)) {
		names, _ := m.Project.ReadDir(dir)
		var found []string
		for _, name := range slices.Sorted(slices.Values(names)) {
			if isMatch, _ := doublestar.Match(path.Base(pattern), name); isMatch {
				found = append(found, path.Join(eval.Root, dir, name))
			}
		}
		if m.Steps += len(names); len(found) > most {
			m.Steps += term.MaxSteps
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func listed(m *eval.Machine, c *eval.Call, names []string, show func(string) string) *term.Term {
	if len(names) == 0 {
		return nil
	}
	var items []term.Entry
	for _, name := range names {
		items = append(items, term.Entry{Value: term.Text(show(name), c.Node.Span), Expr: c.Node})
	}
	return m.NewList(c.Node, items).Term()
}

// decode is Go's Unmarshal, and the Decode of a decoder.
func decode(m *eval.Machine, c *eval.Call) *term.Term {
	if !isText(c.Arg(0)) {
		return nil
	}
	m.Each(c.Arg(0), func(text *term.Term) {
		format := "json"
		if text.Span.File != nil && data.FormatOf(text.Span.File.Path) != "" {
			format = data.FormatOf(text.Span.File.Path)
		}
		m.Each(c.Arg(1), func(target *term.Term) { decodeInto(m, c, eval.ParseData(m, format, text, c.Node), target) })
	})
	for _, method := range eval.CalledByLibraries(m, "UnmarshalJSON UnmarshalYAML UnmarshalTOML UnmarshalText") {
		m.Overrun(c.Arg(1), m.Operation("decodes", "", c.Node.Span, method, c.Arg(0)), c.Node)
	}
	return &term.Term{Kind: term.Null, Span: c.Node.Span}
}

func decodeInto(m *eval.Machine, c *eval.Call, value, target *term.Term) {
	class := eval.ClassOf(target.Object)
	switch {
	case value.Kind != term.Map && target.Kind == term.Map:
		m.Disturb(target.Object, value, c.Node)
		return
	case target.Kind != term.Map:
		m.StoreThrough(target, asStructs(value, 0), c.Node)
		return
	}
	value.Object.Consumed = true
	for _, member := range value.Object.Entries {
		if class != nil {
			member.Key = class.FieldFor(func(name, tag string) bool { return isKeyOf(member.Key, name, tag) })
			if member.Key == "" {
				continue
			}
			if inner := m.Attr(target, member.Key, c.Node); eval.ClassOf(inner.Object) != nil {
				decodeInto(m, c, member.Value, inner)
				continue
			}
			asStructs(member.Value, 0)
		}
		m.Set(target.Object, member)
	}
}

func isKeyOf(key, field, tags string) bool {
	for _, format := range []string{"json", "yaml", "toml", "mapstructure"} {
		name, _, _ := strings.Cut(reflect.StructTag(tags).Get(format), ",")
		if strings.EqualFold(name, key) {
			return true
		}
		if name != "" {
			field = "" // a tag takes the place of the name
		}
	}
	return ir.Fold(key) == ir.Fold(field)
}

// asStructs gives the maps in a list a type that is not known, so that their fields are found in any spelling,
// and a field that is not found depends on all of them.
func asStructs(value *term.Term, depth int) *term.Term {
	if o := value.Object; o != nil {
		if o.Kind == term.Map && depth > 0 {
			o.Type = DecodedType
		}
		for _, entry := range o.Entries {
			asStructs(entry.Value, depth+1)
		}
	}
	return value
}

// DecodedType is the type of a map of a data file that is read into some struct.
const DecodedType = "decoded"
