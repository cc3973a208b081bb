// Package data is the languages that hold no code: YAML, TOML, JSON and Java's properties.
package data

import (
	"path"
	"strings"

	"cardscan/rules/internal/extract/ir"
)

// YAML returns YAML as the language of a config, in which placeholders are filled in later.
func YAML() *ir.Language { return config("yaml", ".yaml", ".yml") }

// TOML returns TOML, in the same way.
func TOML() *ir.Language { return config("toml", ".toml") }

func config(name string, suffixes ...string) *ir.Language {
	lower := func(source *ir.Source, _ func(string) bool) (*ir.File, error) {
		file, err := Parse(name, source)
		if err == nil {
			fillPlaceholders(file.Body)
		}
		return file, err
	}
	library := ir.NewLibrary(func() map[string]string { return nil })
	return &ir.Language{Name: name, Suffixes: suffixes, Lower: lower, Library: library}
}

// Parse lowers "json", "toml" or "yaml". Each document is a statement of the body.
func Parse(format string, source *ir.Source) (*ir.File, error) {
	switch format {
	case "json":
		return lowerJSON(source)
	case "toml":
		return lowerTOML(source)
	}
	return lowerYAML(source)
}

// FormatOf returns the format of a data file by its name, or "".
func FormatOf(name string) string {
	return map[string]string{".json": "json", ".toml": "toml", ".yaml": "yaml", ".yml": "yaml"}[path.Ext(name)]
}

func fillPlaceholders(n *ir.Node) {
	for i, kid := range n.Kids {
		switch {
		case kid.Op != ir.String:
			fillPlaceholders(kid)
		case n.Op != ir.Other && (n.Op != ir.Field || i > 0):
			n.Kids[i] = Placeholders(kid)
		}
	}
}

// Placeholders lowers text in which ${NAME}, ${NAME:-default}, ${name:default} and {{ name }} are filled in later.
func Placeholders(literal *ir.Node) *ir.Node {
	const maxParts = 256
	whole := literal.Text()
	joined := ir.Make(ir.Concat, literal.Span)
	part := func(from, to int) *ir.Node {
		return &ir.Node{Op: ir.String, Span: literal.Span, Pieces: ir.CutPieces(literal.Pieces, from, to)}
	}
	offset := 0
	for i := 0; i+1 < len(whole) && len(joined.Kids) < maxParts; i++ {
		closer := "}}"
		if whole[i:i+2] == "${" && !strings.HasPrefix(whole[i:], "${{") {
			closer = "}"
		} else if whole[i:i+2] != "{{" {
			continue
		}
		inside, _, closed := strings.Cut(whole[i+2:], closer)
		if !closed {
			break
		}
		end := i + 2 + len(inside)
		setting := ir.Named(ir.Other, "template", literal.Span, part(i+2, end))
		key, fallback, _ := strings.Cut(inside, ":")
		if closer == "}" && !ir.ContainsAny(inside, "${", ":?") && !strings.Contains(key, " ") {
			setting = ir.Named(ir.Setting, key, literal.Span)
			if fallback = strings.TrimPrefix(fallback, "-"); fallback != "" {
				setting.Kids = []*ir.Node{part(end-len(fallback), end)}
			}
		}
		if i > offset {
			joined.Kids = append(joined.Kids, part(offset, i))
		}
		joined.Kids = append(joined.Kids, setting)
		offset = end + len(closer)
		i = offset - 1
	}
	if offset == 0 {
		return literal
	}
	if offset < len(whole) {
		joined.Kids = append(joined.Kids, part(offset, len(whole)))
	}
	if len(joined.Kids) == 1 {
		return joined.Kids[0]
	}
	return joined
}

// Setting returns the values that a properties or YAML file gives a key such as "agent.base-url", however it is spelt.
func Setting(source *ir.Source, key string) []*ir.Node {
	if path.Ext(source.Path) == ".properties" {
		return properties(source, ir.Fold(key))
	}
	file, err := YAML().Lower(source, nil)
	if err != nil || FormatOf(source.Path) != "yaml" {
		return nil
	}
	var values []*ir.Node
	for _, document := range file.Body.Kids {
		values = append(values, below(document, ir.Fold(key))...)
	}
	return values
}

func below(mapping *ir.Node, key string) []*ir.Node {
	var values []*ir.Node
	for _, field := range mapping.Kids {
		if field.Op != ir.Field {
			continue
		}
		name := ir.Fold(field.Kids[0].Text())
		if rest, isBelow := strings.CutPrefix(key, name+"."); isBelow {
			values = append(values, below(field.Kids[1], rest)...)
		} else if name == key {
			values = append(values, field.Kids[1])
		}
	}
	return values
}

// properties returns the last value of a key, and then those that Quarkus's profiles give it, as in %prod.key.
func properties(source *ir.Source, key string) []*ir.Node {
	var plain, others []*ir.Node
	for start := 0; start < len(source.Text); {
		line := source.Whole().Part(start, start).Lines()
		for strings.HasSuffix(strings.TrimSuffix(line.Text(), "\r"), `\`) && line.End < len(source.Text) {
			line.End = line.Part(line.End+1, line.End+1).Lines().End
		}
		start = line.End + 1
		at := strings.IndexAny(line.Text(), "=:")
		name := ir.Fold(strings.TrimSpace(line.Text()[:max(at, 0)]))
		_, inProfile, _ := strings.Cut(name, ".")
		if name != key && (!strings.HasPrefix(name, "%") || inProfile != key) {
			continue
		}
		var text strings.Builder
		for part := range strings.Lines(line.Text()[at+1:]) {
			text.WriteString(strings.TrimSuffix(strings.TrimLeft(strings.TrimRight(part, "\r\n"), " \t"), `\`))
		}
		span := line.Part(line.Start+at+1, line.End)
		value := Placeholders(&ir.Node{Op: ir.String, Span: span, Pieces: ir.Locate(text.String(), span)})
		if name == key {
			plain = []*ir.Node{value}
		} else {
			others = append(others, value)
		}
	}
	return append(plain, others...)
}
