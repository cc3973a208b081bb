package config

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"cardscan/rules"
	"cardscan/rules/checks"
	"cardscan/rules/safetext"
)

// The limits of custom rules.
const (
	maxCustomRules = 500
	maxIDLength    = 64
	maxSchemaSize  = 64 << 10 // as JSON, aliases expanded
	maxSchemaDepth = 32
)

func (p *parser) require(n *yaml.Node, into *rules.Requirements) {
	blank := p.mapping(n, fields{
		"hosts":  func(n *yaml.Node) { into.Hosts = listOf(p, n, p.host) },
		"auth":   func(n *yaml.Node) { into.Auth = p.auth(n) },
		"fields": func(n *yaml.Node) { into.Fields = listOf(p, n, p.field) },
	})
	for _, name := range slices.Sorted(maps.Keys(blank)) {
		p.warn(blank[name], `"`+name+`" has no value, so it requires nothing; give it one, or remove the key`)
	}
}

func (p *parser) auth(n *yaml.Node) []string {
	switch on, isSwitch := asSwitch(n); {
	case isSwitch && on:
		return p.names(&yaml.Node{Kind: yaml.ScalarNode, Value: "any"}, rules.ParseAuth)
	case isSwitch:
		return []string{}
	}
	return p.names(n, rules.ParseAuth)
}

// names reads a list in which one item may stand for several names. The result has each once, and is never nil.
func (p *parser) names(n *yaml.Node, expand func(item string) ([]string, error)) []string {
	names := []string{}
	p.list(n, func(item *yaml.Node) {
		expanded, err := expand(p.text(item))
		if err != nil {
			p.fail(item, "%v", err)
		}
		for _, name := range expanded {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	})
	return names
}

func (p *parser) field(n *yaml.Node) rules.Field {
	return parsed(p, n, rules.ParseField, "the field %s is not valid: %v")
}

// customRule adds one entry of "custom" to the rules.
func (p *parser) customRule(n *yaml.Node) {
	custom := checks.Custom{Severity: rules.Med}
	p.guard(n, fields{
		"id":      func(n *yaml.Node) { custom.ID = parsed(p, n, cleanID, "the id %s %v") },
		"level":   func(n *yaml.Node) { custom.Severity = p.level(n, rules.Off) },
		"given":   func(n *yaml.Node) { custom.Given = p.text(n) },
		"schema":  func(n *yaml.Node) { custom.Schema = p.schema(n) },
		"message": func(n *yaml.Node) { custom.Message = p.text(n) },
		"cards": func(n *yaml.Node) {
			index := indexGlobs(p.cards(n))
			custom.AppliesTo = func(file, anchor string) bool { return len(index.entriesFor(file, anchor)) > 0 }
		},
	}, "id", "given", "schema")
	p.customRules++
	if p.customRules > maxCustomRules {
		p.fail(n, "past the limit of %d custom rules", maxCustomRules)
	}
	if p.err != nil {
		return
	}
	rule, err := custom.Rule()
	if bad, found := errors.AsType[checks.CustomError](err); found {
		part, _ := p.find(n, bad.Part)
		p.fail(part.key, "the rule %s has a %v", custom.ID, bad)
		return
	}
	wider, err := p.config.Rules.With(rule)
	if err != nil {
		p.fail(n, "%v", err)
		return
	}
	p.config.Rules = wider
}

// cleanID admits only what is safe as it stands in every report format and on a command line.
func cleanID(id string) (string, error) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	switch {
	case id == "" || !strings.Contains(letters, id[:1]) || strings.Trim(id, letters+"0123456789-_.") != "":
		return "", errors.New(`must start with a letter, and have only ASCII letters, digits, "-", "_" and "."`)
	case len(id) > maxIDLength:
		return "", errors.New("is past the limit of 64 characters")
	}
	return id, nil
}

// schema writes a JSON Schema, which the file has in YAML, as JSON.
func (p *parser) schema(n *yaml.Node) []byte {
	w := jsonWriter{parser: p}
	w.value(n, 0)
	return []byte(w.out.String())
}

type jsonWriter struct {
	*parser
	out strings.Builder
}

func (w *jsonWriter) value(n *yaml.Node, depth int) {
	if depth > maxSchemaDepth || w.out.Len() > maxSchemaSize {
		w.fail(n, "the schema is past the limit of %d levels and %d KiB", maxSchemaDepth, maxSchemaSize>>10)
		return
	}
	switch n.Kind {
	case yaml.MappingNode:
		w.out.WriteByte('{')
		for i, pair := range w.pairs(n) {
			w.separate(i)
			w.scalar(pair.key, w.text(pair.key))
			w.out.WriteString(": ")
			w.warnIfFormat(pair)
			w.value(pair.value, depth+1)
		}
		w.out.WriteByte('}')
	case yaml.SequenceNode:
		w.out.WriteByte('[')
		for i, item := range n.Content {
			w.separate(i)
			w.value(w.resolve(item), depth+1)
		}
		w.out.WriteByte(']')
	default:
		w.scalar(n, scalarOf(n))
	}
}

func (w *jsonWriter) separate(i int) {
	if i > 0 {
		w.out.WriteString(", ")
	}
}

func (w *jsonWriter) warnIfFormat(keyword pair) {
	if keyword.key.Value == "format" && keyword.value.Tag == "!!str" {
		w.warn(keyword.key, `"format" checks nothing in JSON Schema 2020-12; use "pattern"`)
	}
}

// scalarOf keeps a date, or anything else that JSON has no type for, as text.
func scalarOf(n *yaml.Node) any {
	var value any
	if slices.Contains([]string{"!!null", "!!bool", "!!int", "!!float"}, n.Tag) && n.Decode(&value) == nil {
		return value
	}
	return n.Value
}

func (w *jsonWriter) scalar(n *yaml.Node, value any) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // "cardscan explain" shows the schema
	if encoder.Encode(value) != nil {
		w.fail(n, "%s is not a JSON value", safetext.Quote(n.Value))
	}
	w.out.WriteString(strings.TrimSpace(encoded.String()))
}
