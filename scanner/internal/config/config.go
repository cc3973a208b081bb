// Package config reads .cardlint.yaml, and says what it means for one path.
package config

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/rules/safetext"
)

// The file, and the most bytes that it or a file that it extends may have.
const (
	Name    = ".cardlint.yaml"
	MaxSize = 256 << 10
)

// Config is a whole configuration. Its paths are relative to the root, with forward slashes.
// It does not change once it is loaded, so goroutines may share it.
type Config struct {
	Block, Report rules.Severity
	Code          CodeMode
	SetsInclude   bool          // if not, a JSON file of any name may be a card
	Rules         *analysis.Set // with the custom ones
	Keys          []KeySet
	Ignores       []Ignore
	Remotes       []Remote
	Files         []string // the files that it extends, directly or not
	Warnings      []Error  // likely mistakes that do not stop a scan

	include   Globs
	exclude   Globs
	code      Globs
	pins      []pinPattern
	settings  rules.Settings
	overrides []override

	suffix string
	index  indexes
}

// indexes find the entries for a path without trying each of them.
type indexes struct {
	include, exclude, code, pins, pinFiles, codePinFiles, keys, overrides, ignores globIndex
}

// Error is a mistake in a configuration.
type Error struct {
	File    string // the name given to Load, or the path of an extended file
	Line    int
	Message string
	Err     error // why an extended file could not be read; otherwise nil
}

func (e Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", safetext.Printable(e.File), e.Line, e.Message)
}

func (e Error) Unwrap() error { return e.Err }

type override struct {
	cards    Globs
	settings rules.Settings
}

// KeySet names the keys that some cards must verify against.
type KeySet struct {
	Cards Globs
	JWKS  string
	File  string
	Line  int
}

// Ignore excuses the findings of one rule.
type Ignore struct {
	Rule  string
	Cards Globs  // if it is empty, the entry covers nothing and has a warning
	At    string // a JSON pointer; "" is the whole card
	Until string // the last day, as YYYY-MM-DD; may be empty
	File  string
	Line  int
}

// Covers reports whether the entry is for this finding, expired or not.
func (i Ignore) Covers(f rules.Finding) bool { return i.Rule == f.Rule && f.Within(i.At) }

// Default is the configuration of an empty file.
func Default() *Config {
	c := defaults()
	c.buildIndexes()
	return c
}

func defaults() *Config {
	return &Config{
		Block:   rules.High,
		Report:  rules.Med,
		Rules:   checks.Builtin(),
		include: Globs{"**/{agent-card,agent_card,AgentCard}.json", "**/.well-known/agent.json"},
		exclude: Globs{"**/node_modules/**"},
		code:    everyPath(),
		pins: []pinPattern{
			{cards: Globs{NamedPinCards}, template: NamedPin},
			{cards: everyPath(), template: UniquePin},
		},
	}
}

func (c *Config) buildIndexes() {
	include := c.include.lower()
	pinFiles, codePinFiles := c.pinGlobs()
	c.index = indexes{
		include:      indexGlobs(include),
		exclude:      indexGlobs(c.exclude),
		code:         indexGlobs(c.code),
		pinFiles:     indexGlobs(pinFiles),
		codePinFiles: indexGlobs(codePinFiles),
		pins:         indexEntries(c.pins, func(p pinPattern) Globs { return p.cards }),
		keys:         indexEntries(c.Keys, func(k KeySet) Globs { return k.Cards }),
		overrides:    indexEntries(c.overrides, func(o override) Globs { return o.cards }),
		ignores:      indexEntries(c.Ignores, func(i Ignore) Globs { return i.Cards }),
	}
	notJSON := func(glob string) bool { return !strings.HasSuffix(glob, ".json") }
	if !slices.ContainsFunc(include, notJSON) && !slices.ContainsFunc(pinFiles, notJSON) {
		c.suffix = ".json"
	}
}

// Includes reports whether scans take the file for a card. Letter case does not count, as on macOS and Windows.
func (c *Config) Includes(file string) bool {
	return c.index.include.has(strings.ToLower(file), matches) && !c.Excludes(file)
}

// Excludes reports whether a file is left out of scans.
func (c *Config) Excludes(file string) bool { return c.index.exclude.has(file, covers) }

// ExcludesAll reports whether everything in a folder is left out, by trying names that only a wildcard matches.
func (c *Config) ExcludesAll(dir string) bool {
	return c.Excludes(dir+"/\x00") && c.Excludes(dir+"/\x00/\x00")
}

// Suffix is what the names of all JSON cards and all pins end in, in lower case. It may be empty.
func (c *Config) Suffix() string { return c.suffix }

// SettingsOf applies the overrides that match a card, in order. The anchor is "" for a JSON card.
func (c *Config) SettingsOf(file, anchor string) rules.Settings {
	settings := c.settings
	for _, i := range c.index.overrides.entriesFor(file, anchor) {
		settings = merged(settings, c.overrides[i].settings)
	}
	return settings
}

// merged lays the settings that top has over those of base, and changes neither.
func merged(base, top rules.Settings) rules.Settings {
	if top.Protocol != "" {
		base.Protocol = top.Protocol
	}
	replace(&base.AllowHosts, top.AllowHosts)
	replace(&base.Clients, top.Clients)
	replace(&base.Require.Hosts, top.Require.Hosts)
	replace(&base.Require.Auth, top.Require.Auth)
	replace(&base.Require.Fields, top.Require.Fields)
	if len(top.Levels) > 0 {
		levels := map[string]rules.Severity{}
		maps.Copy(levels, base.Levels)
		maps.Copy(levels, top.Levels)
		base.Levels = levels
	}
	return base
}

// replace takes a nil list as not set. An empty one does replace.
func replace[T any](list *[]T, with []T) {
	if with != nil {
		*list = with
	}
}

// IgnoresFor lists the ignores for a card, expired or not, as ascending indexes into Ignores.
func (c *Config) IgnoresFor(file, anchor string) []int {
	return c.index.ignores.entriesFor(file, anchor)
}

// KeySetsFor lists the entries that match a card, as ascending indexes into Keys. Only the first is in force.
func (c *Config) KeySetsFor(card string) []int { return c.index.keys.entriesFor(card, "") }

// KeysFor is the path of the key set that a card must verify against, or "".
func (c *Config) KeysFor(card string) string {
	if i, found := c.index.keys.firstEntryFor(card); found {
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
