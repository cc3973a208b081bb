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
		"folder": onPath("folder", func(c call, name string) *term.Term {
			return c.text(path.Dir(name))
		}),
		"sibling":        needs(2, func(c call) *term.Term { return joinPath(c.With(c.Arg(0), c.text(".."), c.Arg(1))) }),
		"working folder": func(c call) *term.Term { return c.text(".") },
		"package": needs(1, func(c call) *term.Term {
			name, _ := c.Arg(0).KnownText() // read finds it in a folder above the running file
			return c.text(path.Join(".", strings.ReplaceAll(name, ".", "/")))
		}),
		"read":       needs(1, read),
		"read below": needs(2, func(c call) *term.Term { return read(c.With(joinPath(c))) }),
		"resource": needs(1, func(c call) *term.Term {
			name := []term.Entry{{Value: c.text("resources/")}, c.Args[len(c.Args)-1]}
			return read(c.With(c.m.Concat(c.Node.Span, name)))
		}),
		"contents": needs(1, func(c call) *term.Term {
			if c.Receiver != nil && !isText(c.Receiver) {
				return nil
			}
			return c.Arg(0)
		}),
		"is file": onPath("is file", func(c call, name string) *term.Term {
			if text := eval.ReadFile(c.m, name, c.Node.Span); text.Kind == term.String {
				return term.Boolean(true, c.Node.Span)
			}
			return nil // it may be there where the program runs
		}),
		"names in": onPath("names in", func(c call, dir string) *term.Term {
			return listed(c, matches(c, path.Join(dir, "*")), path.Base)
		}),
		"glob": needs(1, func(c call) *term.Term {
			return onPath("glob", func(c call, pattern string) *term.Term {
				return listed(c, matches(c, pattern), path.Clean)
			})(c.With(joinPath(c)))
		}),
		"decode": needs(2, decode),
	}
	for _, format := range []string{"json", "toml", "yaml"} {
		all[format] = needs(1, func(c call) *term.Term {
			text := c.Arg(0)
			if c.Receiver != nil && len(c.Args) > 1 { // mapper.readValue(text, type)
				text = c.Arg(1)
			}
			if text.Op == OpEncode && format == "json" {
				return deepCopy(c, text.Args[0])
			}
			return eval.ParseData(c.m, format, text, c.Node)
		})
	}
	return all
}

func onPath(name string, function func(c call, name string) *term.Term) primitive {
	return ofText(1, func(c call) *term.Term {
		return c.m.Apply(c.Arg(0), func(place *term.Term) *term.Term {
			return c.lift(name, []*term.Term{place}, func(args []*term.Term) *term.Term {
				if text, isKnown := args[0].KnownText(); isKnown {
					return function(c, text)
				}
				return nil
			})
		})
	})
}

func joinPath(c call) *term.Term {
	var pieces []term.Entry
	for i, arg := range c.Args {
		if text, _ := arg.Value.KnownText(); strings.HasPrefix(text, eval.Root) {
			pieces = nil
		} else if i > 0 {
			pieces = append(pieces, term.Entry{Value: c.text("/")})
		}
		pieces = append(pieces, arg)
	}
	if len(pieces) == 1 {
		return pieces[0].Value
	}
	joined := c.m.Concat(c.Node.Span, pieces)
	if text, isKnown := joined.KnownText(); isKnown {
		return c.text(path.Clean(text))
	}
	return joined
}

// resolveURL is JavaScript's new URL(reference, base).
func resolveURL(c call) *term.Term {
	if len(c.Args) == 1 {
		return nil
	}
	if base, _ := c.Arg(1).KnownText(); strings.HasPrefix(base, eval.Root) {
		return joinPath(c.With(c.text(path.Dir(base)), c.Arg(0)))
	}
	return c.delegate("join url", c.Arg(1), c.Arg(0))
}

// read returns the text of a file. If a part of its name is not known, that depends on all files that may be meant.
func read(c call) *term.Term {
	if c.Arg(0).Object != nil {
		return nil
	}
	return c.m.Apply(c.Arg(0), func(place *term.Term) *term.Term {
		if name, isKnown := place.KnownText(); isKnown {
			return eval.ReadFile(c.m, name, c.Node.Span)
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
			names = matches(c, pattern.String())
		}
		for _, name := range names {
			inputs = append(inputs, c.m.Pure("file", path.Base(name), ir.Span{}, eval.ContentOf(c.m, name, c.Node)))
		}
		text := c.m.Pure("read", path.Base(pattern.String()), c.Node.Span, inputs...)
		if name, isKnown := c.m.Usual(place).KnownText(); isKnown {
			text = c.m.Choose(c.m.Fact(c.pure("is usual", inputs[0]), term.Yes),
				eval.ReadFile(c.m, name, c.Node.Span), text)
		}
		return text
	})
}

// matches returns the files of one folder that a pattern matches.
func matches(c call, pattern string) []string {
	const most = 256
	for _, dir := range eval.InRepository(c.m, path.Dir(pattern)) {
		names, _ := c.m.Project.ReadDir(dir)
		var found []string
		for _, name := range slices.Sorted(slices.Values(names)) {
			if isMatch, _ := doublestar.Match(path.Base(pattern), name); isMatch {
				found = append(found, path.Join(eval.Root, dir, name))
			}
		}
		if c.m.Steps += len(names); len(found) > most {
			c.m.Steps += term.MaxSteps
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func listed(c call, names []string, show func(string) string) *term.Term {
	if len(names) == 0 {
		return nil
	}
	var items []term.Entry
	for _, name := range names {
		items = append(items, c.entry(c.text(show(name))))
	}
	return c.list(items)
}

// decode is Go's Unmarshal, and the Decode of a decoder.
func decode(c call) *term.Term {
	if !isText(c.Arg(0)) {
		return nil
	}
	c.m.Each(c.Arg(0), func(text *term.Term) {
		format := "json"
		if text.Span.File != nil && data.FormatOf(text.Span.File.Path) != "" {
			format = data.FormatOf(text.Span.File.Path)
		}
		c.m.Each(c.Arg(1), func(target *term.Term) { decodeInto(c, eval.ParseData(c.m, format, text, c.Node), target) })
	})
	for _, method := range eval.CalledByLibraries(c.m, "UnmarshalJSON UnmarshalYAML UnmarshalTOML UnmarshalText") {
		c.m.Overrun(c.Arg(1), c.operation("decodes", method, c.Arg(0)), c.Node)
	}
	return &term.Term{Kind: term.Null, Span: c.Node.Span}
}

func decodeInto(c call, value, target *term.Term) {
	class := eval.ClassOf(target.Object)
	switch {
	case value.Kind != term.Map && target.Kind == term.Map:
		c.m.Disturb(target.Object, value, c.Node)
		return
	case target.Kind != term.Map:
		c.m.StoreThrough(target, asStructs(value, 0), c.Node)
		return
	}
	value.Object.Consumed = true
	for _, member := range value.Object.Entries {
		if class != nil {
			member.Key = class.FieldFor(func(name, tag string) bool { return isKeyOf(member.Key, name, tag) })
			if member.Key == "" {
				continue
			}
			if inner := c.m.Attr(target, member.Key, c.Node); eval.ClassOf(inner.Object) != nil {
				decodeInto(c, member.Value, inner)
				continue
			}
			asStructs(member.Value, 0)
		}
		c.m.Set(target.Object, member)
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
