// Package policy holds what decides a verdict, apart from the cards and their pins:
// the configuration, the levels, the key sets, the ignores and the baseline.
package policy

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/reader"
)

// Policy does not change once it is loaded, so goroutines may share it.
type Policy struct {
	Config        *config.Config
	ConfigPath    string // from the root, whether or not the file is there
	HasConfig     bool
	ForcesCode    bool // see Options.Code
	Baseline      Baseline
	Block, Report rules.Severity

	keys      map[string]*rules.Keys // by the key set's path
	keysOfAll string                 // the key set that every card must verify against; may be empty
	hosts     []rules.Host
	today     string
	inputs    map[string]input // every file that was read or looked for, by path
	uncapped  bool
}

// WithoutBaseline returns a policy that reports every finding, at every level and however many there are.
func (p *Policy) WithoutBaseline() *Policy {
	all := *p
	all.Baseline = nil
	all.Report = rules.Low
	all.uncapped = true
	return &all
}

// UsesBaseline reports whether a baseline is in force, or is being written.
func (p *Policy) UsesBaseline() bool { return len(p.Baseline) > 0 || p.uncapped }

// Files lists the paths of the files that the policy depends on, missing ones included.
func (p *Policy) Files() []string { return slices.Sorted(maps.Keys(p.inputs)) }

// ConfigFiles lists the configuration and the files that it extends.
func (p *Policy) ConfigFiles() []string { return append([]string{p.ConfigPath}, p.Config.Files...) }

// SameConfig reports whether two policies were loaded from the same text of the configuration.
func (p *Policy) SameConfig(other *Policy) bool {
	return p.HasConfig == other.HasConfig && slices.EqualFunc(p.ConfigText(), other.ConfigText(), bytes.Equal)
}

// ConfigText is all the text that the configuration was loaded from.
func (p *Policy) ConfigText() (texts [][]byte) {
	for _, path := range p.ConfigFiles() {
		texts = append(texts, p.inputs[path].data)
	}
	return texts
}

// IsPolicyFile reports whether the path is that of a configuration, the baseline or a key set.
func (p *Policy) IsPolicyFile(path string) bool {
	_, read := p.inputs[path]
	return read || path == BaselineName
}

// IsCard reports whether scans take the file for a card by its name. The policy's own files never are.
func (p *Policy) IsCard(path string) bool { return p.Config.Includes(path) && !p.IsPolicyFile(path) }

// KeySetOf is the path of the key set that the cards of a file must verify against, or "".
func (p *Policy) KeySetOf(path string) string { return cmp.Or(p.keysOfAll, p.Config.KeysFor(path)) }

// KeysFor returns the keys that the cards of a file must verify against, or nil.
func (p *Policy) KeysFor(path string) *rules.Keys { return p.keys[p.KeySetOf(path)] }

// SettingsFor returns what the rules need to know of the policy for one card.
func (p *Policy) SettingsFor(card reader.ID) rules.Settings {
	settings := p.Config.SettingsOf(card.Path, card.Anchor)
	settings.AllowHosts = slices.Concat(settings.AllowHosts, p.hosts)
	return settings
}

// Expired reports whether an ignore's last day has passed.
func (p *Policy) Expired(ignore config.Ignore) bool {
	return ignore.Until != "" && ignore.Until < p.today
}

// MayBaseline reports whether a baseline may accept the findings of a rule.
func (p *Policy) MayBaseline(ruleID string) bool {
	rule, err := p.Config.Rules.Lookup(ruleID)
	return err == nil && !rule.Firm
}
