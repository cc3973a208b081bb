package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"cardscan/rules"
)

// Parse reads a configuration. An error starts with name and the line.
func Parse(name string, data []byte) (*Config, error) {
	c, p := Default(), &parser{name: name}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for count := 0; ; count++ {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return c, p.err
		case err != nil:
			return nil, syntaxError(name, data, err)
		case count == 0:
			p.config(c, document.Content[0])
		case !isNull(document.Content[0]):
			p.fail(&document, "a second YAML document; put all settings in one")
		}
	}
}

func syntaxError(name string, data []byte, err error) error {
	line, message := "1", strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, found := strings.CutPrefix(message, "line "); found {
		line, message, _ = strings.Cut(rest, ": ")
	}
	switch has := func(text string) bool { return bytes.Contains(data, []byte(text)) }; {
	case strings.Contains(message, "alphabetic or numeric") || strings.Contains(message, "unknown anchor"):
		message += " (put a glob that starts with * in quotes)"
	case has("\n\t"):
		message += " (indent with spaces, not tabs)"
	case has("\u00a0"):
		message += " (the file has a no-break space)"
	case has("```"):
		message += " (remove the Markdown fence)"
	}
	return fmt.Errorf("%s:%s: not valid YAML: %s", name, line, message)
}

// parser walks YAML's own tree, which has the line of every value. It keeps the first error.
type parser struct {
	name    string
	err     error
	visited int
}

func (p *parser) fail(n *yaml.Node, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d: %s", p.name, n.Line, fmt.Sprintf(format, args...))
	}
}

// resolve follows an alias, and gives an empty value after an error. The count stops an alias bomb.
func (p *parser) resolve(n *yaml.Node) *yaml.Node {
	const maxValues = 100_000
	if p.visited++; p.visited > maxValues {
		p.fail(n, "past the limit of 100,000 values, aliases expanded")
	}
	switch {
	case p.err != nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	case n.Kind == yaml.AliasNode:
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func (p *parser) pairs(n *yaml.Node, each func(key, value *yaml.Node)) {
	if n = p.resolve(n); n.Kind != yaml.MappingNode && !isNull(n) {
		p.fail(n, `expected "key: value" lines, with a space after each colon`)
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := p.resolve(pair[0])
		if seen[key.Value] {
			p.fail(key, "%s is set twice", rules.Quote(key.Value))
		}
		seen[key.Value] = true
		each(key, p.resolve(pair[1]))
	}
}

// fields maps each valid key to what reads its value. A key with no value is as good as absent.
type fields map[string]func(*yaml.Node)

func (p *parser) mapping(n *yaml.Node, known fields, required ...string) {
	p.pairs(n, func(key, value *yaml.Node) {
		if read := known[key.Value]; read == nil {
			p.fail(key, "unknown key %s; %s", rules.Quote(key.Value), rules.Suggest(key.Value, slices.Sorted(maps.Keys(known))))
		} else if !isNull(value) {
			required = slices.DeleteFunc(required, func(name string) bool { return name == key.Value })
			read(value)
		}
	})
	if len(required) > 0 {
		p.fail(n, "this entry needs a %q", required[0])
	}
}

// list also takes a single item.
func (p *parser) list(n *yaml.Node, each func(*yaml.Node)) {
	if n.Kind != yaml.SequenceNode {
		each(n)
		return
	}
	for _, item := range n.Content {
		each(p.resolve(item))
	}
}

func (p *parser) text(n *yaml.Node) string {
	switch {
	case n.Kind != yaml.ScalarNode:
		p.fail(n, "expected a single value; put it in quotes if it starts with { or [")
	case len(n.Value) > 4096:
		p.fail(n, "past the limit of 4,096 bytes for one value")
	default:
		return strings.TrimSpace(n.Value)
	}
	return ""
}

func (p *parser) cleaned(n *yaml.Node, what string, clean func(string) (string, error)) string {
	value, err := clean(p.text(n))
	if err != nil {
		p.fail(n, "the %s %s %v", what, rules.Quote(n.Value), err)
	}
	return value
}

func (p *parser) globs(into *Globs) func(*yaml.Node) {
	return func(n *yaml.Node) {
		*into = Globs{}
		p.list(n, func(item *yaml.Node) { *into = append(*into, p.cleaned(item, "glob", cleanGlob)) })
	}
}

func (p *parser) level(n *yaml.Node, beyond rules.Severity) rules.Severity {
	level, err := rules.ParseSeverity(p.text(n), beyond)
	if err != nil {
		p.fail(n, "%v", err)
	}
	return level
}

func (p *parser) rule(n *yaml.Node) string {
	rule, err := rules.Lookup(p.text(n))
	if err != nil {
		p.fail(n, "%v", err)
	}
	return rule.ID
}

func (p *parser) config(c *Config, n *yaml.Node) {
	known := p.settings(&c.settings)
	maps.Copy(known, fields{
		"version": func(n *yaml.Node) {
			if version := p.text(n); version != "1" && version != "1.0" {
				p.fail(n, "format version %s is unknown; this cardscan reads version 1", rules.Quote(version))
			}
		},
		"include": p.globs(&c.include),
		"exclude": p.globs(&c.exclude),
		"severity": func(n *yaml.Node) {
			p.mapping(n, fields{
				"block":  func(n *yaml.Node) { c.Block = p.level(n, rules.None) },
				"report": func(n *yaml.Node) { c.Report = p.level(n, rules.None) },
			})
		},
		"pins": func(n *yaml.Node) {
			c.pins = nil
			p.list(n, func(n *yaml.Node) { c.pins = append(c.pins, p.pinPattern(n)) })
		},
		"keys":      func(n *yaml.Node) { p.list(n, func(n *yaml.Node) { c.Keys = append(c.Keys, p.keySet(n)) }) },
		"overrides": func(n *yaml.Node) { p.list(n, func(n *yaml.Node) { c.overrides = append(c.overrides, p.override(n)) }) },
		"ignore":    func(n *yaml.Node) { p.list(n, func(n *yaml.Node) { c.Ignores = append(c.Ignores, p.ignore(n)) }) },
	})
	p.mapping(n, known)
	c.include = c.include.lower()
}

// settings reads the keys that an override may have too.
func (p *parser) settings(s *rules.Settings) fields {
	return fields{
		"protocol": func(n *yaml.Node) {
			known := []string{"1.0", "0.3", "0.2", "0.1"}
			version := p.text(n)
			i := slices.IndexFunc(known, func(k string) bool { return version == k || version+".0" == k || strings.HasPrefix(version, k+".") })
			if i < 0 {
				p.fail(n, "unknown protocol %s; use one of %s", rules.Quote(version), strings.Join(known, ", "))
				return
			}
			s.Protocol = known[i]
		},
		"rules": func(n *yaml.Node) {
			s.Levels = map[string]rules.Severity{}
			p.pairs(n, func(key, value *yaml.Node) {
				id := p.rule(key)
				if s.Levels[id] != 0 {
					p.fail(key, "%s is set twice", id)
				}
				s.Levels[id] = p.level(value, rules.Off)
			})
		},
		"allow-hosts": func(n *yaml.Node) {
			s.AllowHosts = []rules.Host{}
			p.list(n, func(item *yaml.Node) {
				host, err := rules.ParseHost(p.text(item))
				if err != nil {
					p.fail(item, "%s is %v", rules.Quote(item.Value), err)
				}
				s.AllowHosts = append(s.AllowHosts, host)
			})
		},
	}
}

func (p *parser) override(n *yaml.Node) override {
	var o override
	known := p.settings(&o.settings)
	known["cards"] = p.globs(&o.cards)
	p.mapping(n, known, "cards")
	return o
}

func (p *parser) pinPattern(n *yaml.Node) pinPattern {
	cards, template := Globs{"**"}, ""
	p.mapping(n, fields{"cards": p.globs(&cards), "pin": func(n *yaml.Node) { template = p.cleaned(n, "pin", cleanTemplate) }}, "pin")
	return newPinPattern(cards, template)
}

func (p *parser) keySet(n *yaml.Node) KeySet {
	k := KeySet{Cards: Globs{"**"}, Line: n.Line}
	p.mapping(n, fields{"cards": p.globs(&k.Cards), "jwks": func(n *yaml.Node) { k.JWKS = p.cleaned(n, "path", cleanPath) }}, "jwks")
	return k
}

func (p *parser) ignore(n *yaml.Node) Ignore {
	i := Ignore{Cards: Globs{"**"}, Line: n.Line}
	p.mapping(n, fields{
		"rule":  func(n *yaml.Node) { i.Rule = p.rule(n) },
		"cards": p.globs(&i.Cards),
		"at": func(n *yaml.Node) {
			if i.At = strings.TrimSuffix(p.text(n), "/"); i.At != "" && i.At[0] != '/' {
				p.fail(n, "%s is not a JSON pointer, such as /skills/0/description", rules.Quote(i.At))
			}
		},
		"reason": func(n *yaml.Node) {
			if p.text(n) == "" {
				p.fail(n, `this entry needs a "reason"`)
			}
		},
		"until": func(n *yaml.Node) {
			day, err := time.Parse("2006-1-2", p.text(n))
			if i.Until = day.Format(time.DateOnly); err != nil {
				p.fail(n, "%s is not a date; write YYYY-MM-DD", rules.Quote(n.Value))
			}
		},
	}, "rule", "reason")
	return i
}
