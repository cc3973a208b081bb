package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"cardscan/rules/safetext"
)

// parser walks YAML's own tree, which has the line of every value. It keeps the first error.
type parser struct {
	config *Config
	file   string // that is being read
	err    error

	visited     int // values, aliases expanded
	customRules int
}

func (p *parser) fail(n *yaml.Node, format string, args ...any) {
	if p.err == nil {
		p.err = Error{File: p.file, Line: n.Line, Message: fmt.Sprintf(format, args...)}
	}
}

func (p *parser) warn(n *yaml.Node, message string) {
	p.config.Warnings = append(p.config.Warnings, Error{File: p.file, Line: n.Line, Message: message})
}

// resolve follows an alias, and gives null after an error. The count stops an alias bomb.
func (p *parser) resolve(n *yaml.Node) *yaml.Node {
	const maxValues = 200_000
	p.visited++
	if p.visited > maxValues {
		p.fail(n, "past the limit of 200,000 values, aliases expanded")
	}
	switch {
	case p.err != nil:
		return null()
	case n.Kind == yaml.AliasNode:
		return n.Alias
	}
	return n
}

func null() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"} }

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

type pair struct{ key, value *yaml.Node }

// pairs lists a mapping's own pairs, then those that "<<" merges into it and that it does not have yet.
func (p *parser) pairs(n *yaml.Node) []pair {
	var pairs []pair
	taken := map[string]bool{}
	for pending := []*yaml.Node{n}; len(pending) > 0 && p.err == nil; {
		last := len(pending) - 1
		own, merged := p.ownPairs(pending[last])
		slices.Reverse(merged)
		pending = append(pending[:last], merged...)
		for _, pair := range own {
			if !taken[pair.key.Value] {
				taken[pair.key.Value] = true
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

func (p *parser) ownPairs(n *yaml.Node) (own []pair, merged []*yaml.Node) {
	n = p.resolve(n)
	if n.Kind != yaml.MappingNode && !isNull(n) {
		p.fail(n, `expected "key: value" lines, with a space after each colon`)
		return nil, nil
	}
	seen := map[string]bool{}
	for nodes := range slices.Chunk(n.Content, 2) {
		key := p.resolve(nodes[0])
		value := p.resolve(nodes[1])
		if seen[key.Value] {
			p.fail(key, "%s is set twice", safetext.Quote(key.Value))
		}
		seen[key.Value] = true
		if key.Tag == "!!merge" {
			p.list(value, func(item *yaml.Node) { merged = append(merged, item) })
		} else {
			own = append(own, pair{key, value})
		}
	}
	return own, merged
}

// find returns the pair with this key, even if its value is null.
func (p *parser) find(n *yaml.Node, key string) (pair, bool) {
	for _, pair := range p.pairs(n) {
		if pair.key.Value == key {
			return pair, true
		}
	}
	return pair{}, false
}

// listAt is list for the value of a key, if it is there and has one.
func (p *parser) listAt(n *yaml.Node, key string, each func(*yaml.Node)) {
	if pair, found := p.find(n, key); found && !isNull(pair.value) {
		p.list(pair.value, each)
	}
}

// fields maps each valid key to what reads its value.
type fields map[string]func(*yaml.Node)

// mapping reads the keys that have a value, and returns the other keys by name.
func (p *parser) mapping(n *yaml.Node, known fields, required ...string) (blank map[string]*yaml.Node) {
	blank = map[string]*yaml.Node{}
	for _, pair := range p.pairs(n) {
		name := pair.key.Value
		switch read := known[name]; {
		case read == nil:
			advice := safetext.Suggest(name, slices.Sorted(maps.Keys(known)))
			p.fail(pair.key, "unknown key %s; %s", safetext.Quote(name), advice)
			return nil
		case isNull(pair.value):
			blank[name] = pair.key
		default:
			required = slices.DeleteFunc(required, func(other string) bool { return other == name })
			read(pair.value)
		}
	}
	if len(required) > 0 {
		p.fail(n, "this entry needs a %q", required[0])
	}
	return blank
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

// listOf reads each item of a list. The result is never nil, so an empty list can replace another.
func listOf[T any](p *parser, n *yaml.Node, read func(*yaml.Node) T) []T {
	items := []T{}
	p.list(n, func(item *yaml.Node) { items = append(items, read(item)) })
	return items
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

// asSwitch reads true or false in any of YAML's spellings.
func asSwitch(n *yaml.Node) (on, isSwitch bool) {
	switch strings.ToLower(strings.TrimSpace(n.Value)) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// parsed reads a value with parse. mistake is the format of the message: it takes the value, and then the error.
func parsed[T any](p *parser, n *yaml.Node, parse func(string) (T, error), mistake string) T {
	value, err := parse(p.text(n))
	if err != nil {
		p.fail(n, mistake, safetext.Quote(n.Value), err)
	}
	return value
}

func (p *parser) path(n *yaml.Node) string { return parsed(p, n, cleanPath, "the path %s %v") }

func (p *parser) globs(n *yaml.Node) Globs {
	return listOf(p, n, func(item *yaml.Node) string { return parsed(p, item, cleanGlob, "the glob %s %v") })
}
