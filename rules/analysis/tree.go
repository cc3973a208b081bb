package analysis

import (
	"cmp"

	"cardscan/rules/card"
	"cardscan/rules/pin"
	"cardscan/rules/safetext"
)

// Tree is what the rules about several cards read, once each card has been checked with Input.InTree.
// Every field may be empty. Package scanner fills them in.
type Tree struct {
	Cards       []Summary
	Sharers     map[string][]string        // by card id: the other cards, checked or not, that have the same pin
	SettingsFor func(path string) Settings // nil gives every path the defaults

	Removed   []RemovedCard
	Unchecked []UncheckedFile

	OrphanPins     []OrphanPin
	GitIgnoredPins []string // the pins that no commit will hold
	IdleIgnores    []IdleIgnore
	UnreadConfigs  []string // configurations in folders below the root
	Mistakes       []ConfigMistake
}

// RemovedCard is an agent that was there in the earlier version.
type RemovedCard struct {
	Path, Anchor string
	Name         string // may be empty
}

// UncheckedFile is a file that holds or makes a card which no scan checks.
type UncheckedFile struct {
	Path string
	card.Unchecked
	Blocks bool // the file cannot be read, and names a card or an SDK
}

// OrphanPin is a pin that no scan compares with a card.
type OrphanPin struct {
	Path       string
	Card       string // the id that it records; may be empty
	CardExists bool   // the card's file is there
	Unseen     string // why it cannot be told whether the file is there; may be empty
	MovedTo    string // the id that its card has now; may be empty
}

// IdleIgnore is an entry of a configuration's ignores that has expired, or else matches nothing.
type IdleIgnore struct {
	Path      string
	Line      int
	Rule      string
	Cards     []string
	ExpiredOn string // may be empty
}

// ConfigMistake is something in a configuration that does not do what its author most likely meant.
type ConfigMistake struct {
	Path    string
	Line    int
	Message string
}

// CheckTree runs the rules about several cards. A finding about a card comes with its Excerpt.
// In tree.Cards, it sets the Pin of a card that shares its pin to PinMismatch.
func (s *Set) CheckTree(tree Tree, emit func(Finding)) {
	for i, card := range tree.Cards {
		if card.Pin == pin.Match && len(tree.Sharers[card.ID]) > 0 {
			tree.Cards[i].Pin = pin.Mismatch
		}
	}
	for _, rule := range s.rules {
		if rule.RunTree != nil {
			rule.RunTree(&TreePass{Tree: tree, rule: rule, Emit: emit})
		}
	}
}

// TreePass is the run of one rule over a Tree.
type TreePass struct {
	Tree
	rule *Rule
	Emit func(Finding) // for a finding that is held
}

type heldFinding struct {
	Finding
	name string
}

// Hold keeps a finding under a name, for the rule's RunTree to report or not when the card is gone.
func (p *Pass) Hold(name string, n Note) {
	repeats := p.repeats
	p.repeats = nil // the findings that a rule holds are alternatives, not repeats
	if f, ok := p.finding(n); ok {
		f.Excerpt = f.ExcerptFrom(p.Card)
		p.summary.held = append(p.summary.held, heldFinding{f, name})
	}
	p.repeats = repeats
}

// Held returns the finding about a card that the running rule has kept with [Pass.Hold].
func (t *TreePass) Held(card Summary, name string) (Finding, bool) {
	for _, held := range card.held {
		if held.Rule == t.rule.ID && held.name == name {
			return held.Finding, true
		}
	}
	return Finding{}, false
}

// FileNote is a finding about a place in a file that is not open, as a rule states it.
type FileNote struct {
	Path         string
	Line, Column int // from 1; zero means 1
	Message      string
	Help         string   // when the rule's remedy does not fit
	Cause        string   // what the fingerprint follows, when that is not the message
	Level        Severity // in place of the rule's own, unless the settings give one; may be zero
}

// Report states a finding of the running rule, unless the rule is off for that file.
func (t *TreePass) Report(n FileNote) {
	level := cmp.Or(n.Level, t.rule.Severity)
	if t.SettingsFor != nil {
		level = cmp.Or(t.SettingsFor(n.Path).Levels[t.rule.ID], level)
	}
	if level == Off {
		return
	}
	line := max(1, n.Line)
	column := max(1, n.Column)
	t.Emit(Finding{
		Rule: t.rule.ID, Severity: level, Path: n.Path,
		Line: line, Column: column, EndLine: line, EndColumn: column + 1,
		Message:     safetext.Printable(n.Message),
		Help:        safetext.Printable(cmp.Or(n.Help, t.rule.Remedy)),
		Fingerprint: Identify(t.rule.ID, n.Path, cmp.Or(n.Cause, n.Message)).String(),
	})
}
