// Package config reads .cardlint.yaml, and says what it means for one path.
package config

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cardscan/rules"
)

// The file, and the most bytes that it may have.
const (
	Name    = ".cardlint.yaml"
	MaxSize = 256 << 10
)

// Config is a whole configuration. Its paths are relative to the root, with forward slashes.
type Config struct {
	Block, Report rules.Severity
	Keys          []KeySet
	Ignores       []Ignore

	include   Globs // in lower case
	exclude   Globs
	pins      []pinPattern
	settings  rules.Settings
	overrides []override
}

type override struct {
	cards    Globs
	settings rules.Settings
}

// KeySet names the keys that some cards must verify against.
type KeySet struct {
	Cards Globs
	JWKS  string
	Line  int
}

// Ignore excuses the findings of one rule.
type Ignore struct {
	Rule  string
	Cards Globs
	At    string // a JSON pointer; "" is the whole card
	Until string // the last day, as YYYY-MM-DD; may be empty
	Line  int
}

// Covers reports whether the entry is for this finding, expired or not.
func (i Ignore) Covers(f rules.Finding) bool { return i.Rule == f.Rule && f.Within(i.At) }

// DefaultInclude are the globs of the usual names.
func DefaultInclude() []string {
	return []string{"**/{agent-card,agent_card,AgentCard}.json", "**/.well-known/agent.json"}
}

// The default pin patterns. The second gives every card its own.
const (
	NamedPin  = "pins/{name}.json"
	UniquePin = "pins/{dir}/{stem}.pin.json"
)

// Default is the configuration of an empty file.
func Default() *Config {
	return &Config{
		Block: rules.High, Report: rules.Med,
		include: Globs(DefaultInclude()).lower(),
		exclude: Globs{"**/node_modules/**"},
		pins:    []pinPattern{newPinPattern(Globs{"agents/**/agent-card.json"}, NamedPin), newPinPattern(Globs{"**"}, UniquePin)},
	}
}

// Includes reports whether scans take the file for a card. Letter case does not count, as on macOS and Windows.
func (c *Config) Includes(file string) bool {
	return c.include.match(strings.ToLower(file)) && !c.Excludes(file)
}

// Excludes reports whether a file is left out of scans.
func (c *Config) Excludes(file string) bool { return c.exclude.Cover(file) }

// ExcludesAll reports whether everything in a folder is left out, by trying names that only a wildcard matches.
func (c *Config) ExcludesAll(dir string) bool {
	return c.Excludes(dir+"/\x00") && c.Excludes(dir+"/\x00/\x00")
}

// Suffix is what the names of all cards and pins end in, in lower case. It may be empty.
func (c *Config) Suffix() string {
	const usual = ".json"
	for _, glob := range slices.Concat(c.include, c.pinGlobs()) {
		if !strings.HasSuffix(glob, usual) {
			return ""
		}
	}
	return usual
}

// SettingsFor applies the overrides that match a card, in order.
func (c *Config) SettingsFor(card string) rules.Settings {
	settings := c.settings
	for _, o := range c.overrides {
		if !o.cards.Cover(card) {
			continue
		}
		if o.settings.Protocol != "" {
			settings.Protocol = o.settings.Protocol
		}
		if o.settings.AllowHosts != nil {
			settings.AllowHosts = o.settings.AllowHosts
		}
		if len(o.settings.Levels) > 0 {
			levels := map[string]rules.Severity{}
			maps.Copy(levels, settings.Levels)
			maps.Copy(levels, o.settings.Levels)
			settings.Levels = levels
		}
	}
	return settings
}

// KeysFor is the path of the key set that a card must verify against, or "".
func (c *Config) KeysFor(card string) string {
	if i := slices.IndexFunc(c.Keys, func(k KeySet) bool { return k.Cards.Cover(card) }); i >= 0 {
		return c.Keys[i].JWKS
	}
	return ""
}

// TwinOf is the card for the other generation's clients in the same folder, or "".
func TwinOf(card string) string {
	switch dir, name := path.Split(card); name {
	case "agent.json":
		return dir + "agent-card.json"
	case "agent-card.json":
		return dir + "agent.json"
	}
	return ""
}
