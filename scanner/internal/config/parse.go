package config

import (
	"maps"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/safetext"
)

// topFields lays one file over what the files before it have set.
func (p *parser) topFields() fields {
	c := p.config
	known := p.settingsFields(&c.settings)
	maps.Copy(known, fields{
		"version":   p.version,
		"extends":   func(*yaml.Node) {}, // the loader has followed it
		"custom":    func(*yaml.Node) {}, // the loader has read it
		"include":   func(n *yaml.Node) { c.include, c.SetsInclude = p.globs(n), true },
		"exclude":   func(n *yaml.Node) { c.exclude = p.globs(n) },
		"code":      p.code,
		"severity":  p.severity,
		"pins":      func(n *yaml.Node) { c.pins = listOf(p, n, p.pinPattern) },
		"keys":      func(n *yaml.Node) { c.Keys = listOf(p, n, p.keySet) },
		"remote":    p.remotes,
		"overrides": func(n *yaml.Node) { c.overrides = append(c.overrides, listOf(p, n, p.override)...) },
		"ignore":    func(n *yaml.Node) { c.Ignores = append(c.Ignores, listOf(p, n, p.ignore)...) },
	})
	return known
}

// settingsFields reads the keys that an override may have too.
func (p *parser) settingsFields(s *rules.Settings) fields {
	return fields{
		"protocol":    func(n *yaml.Node) { s.Protocol = p.protocol(n) },
		"rules":       func(n *yaml.Node) { *s = merged(*s, rules.Settings{Levels: p.levels(n)}) },
		"allow-hosts": func(n *yaml.Node) { s.AllowHosts = listOf(p, n, p.host) },
		"clients":     func(n *yaml.Node) { s.Clients = p.names(n, rules.ParseClients) },
		"require":     func(n *yaml.Node) { p.require(n, &s.Require) },
	}
}

func (p *parser) version(n *yaml.Node) {
	if version := p.text(n); version != "1" && version != "1.0" {
		p.fail(n, "format version %s is unknown; this cardscan reads version 1", safetext.Quote(version))
	}
}

func (p *parser) code(n *yaml.Node) {
	c := p.config
	c.Code = CodeOn
	c.code = everyPath()
	switch on, isSwitch := asSwitch(n); {
	case !isSwitch:
		c.code = p.globs(n)
	case !on:
		c.Code = CodeOff
	}
}

func (p *parser) severity(n *yaml.Node) {
	p.mapping(n, fields{
		"block":  func(n *yaml.Node) { p.config.Block = p.level(n, rules.None) },
		"report": func(n *yaml.Node) { p.config.Report = p.level(n, rules.None) },
	})
}

func (p *parser) level(n *yaml.Node, beyond rules.Severity) rules.Severity {
	level, err := analysis.ParseSeverity(p.text(n), beyond)
	if err != nil {
		p.fail(n, "%v", err)
	}
	return level
}

func (p *parser) ruleID(n *yaml.Node) string {
	rule, err := p.config.Rules.Lookup(p.text(n))
	if err != nil {
		p.fail(n, "%v", err)
	}
	return rule.ID
}

func (p *parser) levels(n *yaml.Node) map[string]rules.Severity {
	levels := map[string]rules.Severity{}
	for _, pair := range p.pairs(n) {
		id := p.ruleID(pair.key)
		if levels[id] != 0 {
			p.fail(pair.key, "%s is set twice", id)
		}
		levels[id] = p.level(pair.value, rules.Off)
	}
	return levels
}

func (p *parser) protocol(n *yaml.Node) string {
	known := []string{"1.0", "0.3", "0.2", "0.1"}
	version := p.text(n)
	for _, generation := range known {
		if version == generation || version+".0" == generation || strings.HasPrefix(version, generation+".") {
			return generation
		}
	}
	p.fail(n, "unknown protocol %s; use one of %s", safetext.Quote(version), strings.Join(known, ", "))
	return ""
}

func (p *parser) host(n *yaml.Node) rules.Host { return parsed(p, n, rules.ParseHost, "%s is %v") }

// A "cards" key loses its value when its last item is commented out. An entry that guards cards then applies to all,
// and an entry that excuses cards applies to none, so that the slip never lets a card through.
const (
	appliesToAll  = `"cards" has no value, so this entry applies to every card; list the cards, or remove the key`
	appliesToNone = `"cards" is empty, so this entry applies to no card; list the cards, or remove the entry`
)

// cards reads the globs of an entry.
func (p *parser) cards(n *yaml.Node) Globs {
	globs := p.globs(n)
	if len(globs) == 0 {
		p.warn(n, appliesToNone)
	}
	return globs
}

// guard reads an entry that guards cards.
func (p *parser) guard(n *yaml.Node, known fields, required ...string) {
	if blank := p.mapping(n, known, required...); blank["cards"] != nil {
		p.warn(blank["cards"], appliesToAll)
	}
}

func (p *parser) override(n *yaml.Node) override {
	var o override
	known := p.settingsFields(&o.settings)
	known["cards"] = func(n *yaml.Node) { o.cards = p.cards(n) }
	p.mapping(n, known, "cards")
	return o
}

func (p *parser) pinPattern(n *yaml.Node) pinPattern {
	pattern := pinPattern{cards: everyPath()}
	p.guard(n, fields{
		"cards": func(n *yaml.Node) { pattern.cards = p.cards(n) },
		"pin":   func(n *yaml.Node) { pattern.template = parsed(p, n, cleanTemplate, "the pin %s %v") },
	}, "pin")
	return pattern
}

func (p *parser) keySet(n *yaml.Node) KeySet {
	set := KeySet{Cards: everyPath(), File: p.file, Line: n.Line}
	p.guard(n, fields{
		"cards": func(n *yaml.Node) { set.Cards = p.globs(n) }, // a scan notes an entry that matches no card
		"jwks":  func(n *yaml.Node) { set.JWKS = p.path(n) },
	}, "jwks")
	return set
}

func (p *parser) ignore(n *yaml.Node) Ignore {
	ignore := Ignore{Cards: everyPath(), File: p.file, Line: n.Line}
	coverNothing := func(n *yaml.Node) {
		ignore.Cards = nil
		p.warn(n, `"cards" is empty, so this ignore covers no card; list the cards, or remove the ignore`)
	}
	blank := p.mapping(n, fields{
		"rule": func(n *yaml.Node) { ignore.Rule = p.ruleID(n) },
		"cards": func(n *yaml.Node) {
			if isEmpty(n) {
				coverNothing(n)
			} else {
				ignore.Cards = p.globs(n)
			}
		},
		"at": func(n *yaml.Node) { ignore.At = p.pointer(n) },
		"reason": func(n *yaml.Node) {
			if p.text(n) == "" {
				p.fail(n, `this entry needs a "reason"`)
			}
		},
		"until": func(n *yaml.Node) { ignore.Until = p.date(n) },
	}, "rule", "reason")
	if key := blank["cards"]; key != nil {
		coverNothing(key)
	}
	return ignore
}

// isEmpty reports whether a value is null, "", or a list of nothing else.
func isEmpty(n *yaml.Node) bool {
	if n.Kind == yaml.SequenceNode {
		return !slices.ContainsFunc(n.Content, func(item *yaml.Node) bool { return !isEmpty(item) })
	}
	return isNull(n) || n.Kind == yaml.ScalarNode && strings.TrimSpace(n.Value) == ""
}

func (p *parser) pointer(n *yaml.Node) string {
	pointer := strings.TrimSuffix(p.text(n), "/")
	if pointer != "" && pointer[0] != '/' {
		p.fail(n, "%s is not a JSON pointer, such as /skills/0/description", safetext.Quote(pointer))
	}
	return pointer
}

func (p *parser) date(n *yaml.Node) string {
	day, err := time.Parse("2006-1-2", p.text(n))
	if err != nil {
		p.fail(n, "%s is not a date; write YYYY-MM-DD", safetext.Quote(n.Value))
	}
	return day.Format(time.DateOnly)
}
