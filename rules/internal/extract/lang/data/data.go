// Package data is the languages that hold no code: YAML, TOML, JSON and Java's properties.
package data

import (
	"path"
	"slices"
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
// One that is only for a profile, or for a part of the key, is a Field that says so.
func Setting(source *ir.Source, key string) []*ir.Node {
	if path.Ext(source.Path) == ".properties" {
		return properties(source, ir.Fold(key))
	}
	file, err := YAML().Lower(source, nil)
	if err != nil || FormatOf(source.Path) != "yaml" {
		return nil
	}
	var values []*ir.Node
	for i, document := range file.Body.Kids {
		when := below(document, "", "spring.config.activate")
		for _, value := range below(document, "", ir.Fold(key)) {
			if i > 0 || len(when) > 0 {
				parts := slices.Concat(when, below(document, "", "spring.profiles"), []*ir.Node{value})
				value = ir.Keyed("---", value.Span, ir.Make(ir.Other, value.Span, parts...))
			}
			values = append(values, value)
		}
	}
	return values
}

func below(mapping *ir.Node, above, key string) (values []*ir.Node) {
	for _, field := range mapping.Kids {
		if field.Op != ir.Field {
			continue
		}
		switch name := above + ir.Fold(field.Kids[0].Text()); {
		case isWithin(name, key):
			values = append(values, labelled(name, key, field.Kids[1]))
		case isWithin(key, withoutProfile(name)) || withoutProfile(name) == "":
			values = append(values, below(field.Kids[1], name+".", key)...)
		}
	}
	return values
}

// withoutProfile returns key for Quarkus's %prod.key.
func withoutProfile(name string) string {
	if strings.HasPrefix(name, "%") {
		_, name, _ = strings.Cut(name, ".")
	}
	return name
}

func isWithin(name, key string) bool {
	return ir.HasAnyPrefix(withoutProfile(name)+".", key+".", key+"[")
}

func labelled(name, key string, value *ir.Node) *ir.Node {
	if name == key {
		return value
	}
	return ir.Keyed(name, value.Span, value)
}

// properties returns the values of a key, the last first.
func properties(source *ir.Source, key string) (values []*ir.Node) {
	for start := 0; start < len(source.Text); {
		line := source.Whole().Part(start, start).Lines()
		for strings.HasSuffix(strings.TrimSuffix(line.Text(), "\r"), `\`) && line.End < len(source.Text) {
			line.End = line.Part(line.End+1, line.End+1).Lines().End
		}
		start = line.End + 1
		at := strings.IndexAny(line.Text(), "=:")
		name := ir.Fold(strings.TrimSpace(line.Text()[:max(at, 0)]))
		if !isWithin(name, key) {
			continue
		}
		var text strings.Builder
		for part := range strings.Lines(line.Text()[at+1:]) {
			text.WriteString(strings.TrimSuffix(strings.TrimLeft(strings.TrimRight(part, "\r\n"), " \t"), `\`))
		}
		span := line.Part(line.Start+at+1, line.End)
		value := Placeholders(&ir.Node{Op: ir.String, Span: span, Pieces: ir.Locate(text.String(), span)})
		values = append(values, labelled(name, key, value))
	}
	slices.Reverse(values)
	return values
}
