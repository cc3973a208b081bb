// Package analysis runs rules over cards, and turns their notes into findings. It knows no rule.
// Of its names, only those that package rules repeats are promised to stay.
package analysis

import (
	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/pin"
	"cardscan/rules/signature"
)

// Input is a card with everything that the rules compare it with. Only Card is needed.
type Input struct {
	Path    string // of the card's file, with forward slashes
	ShownAs string // Path as the user types it in a command, if that differs
	Card    *card.Card
	Settings

	// Served says that a running server gave the card. As for a card in code, its SDK has chosen its generation,
	// so any generation is allowed unless Protocol is set.
	Served bool

	Pin  *pin.Pin
	Keys *signature.Keys
	Twin *card.Card // agent.json for agent-card.json in the same folder, and the reverse

	Disagreements []Disagreement // with the card's server

	Earlier     *card.Card
	EarlierPath string // where the card was, if it has moved
	EarlierPin  *pin.Pin
	Dropped     bool // the card is pinned, and this change takes it out of the scans; only that is reported

	Added           bool // the card is new since the earlier version
	ReportAdditions bool // CARD-033 also reports a new card, and a card's first pin

	Floor Severity // findings below it are not worked out

	// Ignored reports whether the caller will ignore a finding. It may be nil, and must have no side effects.
	// A finding that an ignored one supersedes is reported, at MED or lower.
	Ignored func(Finding) bool

	// InTree promises that the card's Summary goes to [Set.CheckTree]. Findings that depend on other cards,
	// a difference from the pin among them, then come from there.
	InTree bool

	FixesOnly bool // a finding that cannot be fixed is only counted, so it gets no text or place
}

// Summary is what is left of a card after its check. It is small, and does not keep the card in memory.
type Summary struct {
	ID        string // the path, with #ANCHOR for a card in code
	Path      string
	Pin       string // pin.None, pin.Match or pin.Mismatch
	Signature string // signature.None, signature.Verified and so on
	PinPath   string // empty if the card has no pin

	held []heldFinding
}

// Check runs the rules on one card, and passes each finding to emit, in the same order on every run.
func (s *Set) Check(in Input, emit func(Finding)) Summary {
	if in.Card == nil {
		in.Card = card.Unreadable("no card was given")
	}
	p := &Pass{Input: in, set: s, Tree: in.Card.Tree(), Root: in.Card.Tree().Root, emit: emit, results: map[any]any{}}
	p.summary = Summary{ID: card.ID(in.Path, in.Card.Anchor()), Path: in.Path, Pin: pin.None}
	p.summary.Signature = Verification.Of(p).Status
	if in.Pin != nil {
		p.summary.PinPath = in.Pin.Path
		p.summary.Pin = pin.Mismatch
		if in.Pin.Matches(in.Card) {
			p.summary.Pin = pin.Match
		}
	}
	p.runAll()
	if !in.InTree && len(p.summary.held) > 0 {
		s.CheckTree(Tree{Cards: []Summary{p.summary}}, emit)
	}
	return p.summary
}

// Pass is one run of the rules over one card.
type Pass struct {
	Input
	Tree *a2a.Card
	Root *jsontree.Node // nil if the card cannot be read
	Rule *Rule          // the one that is running

	set     *Set
	emit    func(Finding)
	summary Summary
	results map[any]any // by *Result

	superseded []supersededNote // until it is known whether the caller ignores their stand-ins

	// Most cards need few of these maps, so they are made by put.
	causes    map[string]bool     // that the running rule has met
	stated    map[string]bool     // the causes of its notes that may be Anywhere
	marked    map[markedText]bool // in code
	ignored   map[StandIn]bool
	explained map[Spot]Severity // the most severe finding about each, of those that are not ignored
	places    map[*jsontree.Node]Identity
	repeats   map[Identity]int // how many findings have had a fingerprint
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// addNew adds a key to a set, and reports whether it was not there.
func addNew[K comparable](set *map[K]bool, key K) bool {
	isNew := !(*set)[key]
	put(set, key, true)
	return isNew
}

// Result is work that several rules share. It is done once for a card, when the first of them asks.
type Result[T any] struct{ Compute func(*Pass) T }

// Of returns the result for the card of a pass. The caller must not change it.
func (r *Result[T]) Of(p *Pass) T {
	if result, done := p.results[r]; done {
		return result.(T)
	}
	result := r.Compute(p)
	p.results[r] = result
	return result
}

// Verification is what the card's signatures prove.
var Verification = Result[signature.Verification]{Compute: func(p *Pass) signature.Verification {
	return signature.Verify(p.Card, p.Keys)
}}

func (p *Pass) runAll() {
	isGone := p.Dropped || p.Card.Lost() && p.Pin != nil
	for _, rule := range p.set.rules {
		if rule.Run == nil || !rule.Needs.metBy(p.Card) || isGone && !rule.RunsIfGone {
			continue
		}
		if level := p.Level(rule); level != Off && level >= p.Floor {
			p.Rule = rule
			p.causes, p.stated = nil, nil
			rule.Run(p)
		}
	}
	p.reportUncovered()
}

// OwnerOf returns the rule that reports a required field when it is missing.
func (p *Pass) OwnerOf(field *a2a.Field) *Rule {
	for _, rule := range p.set.rules {
		if rule.OwnsField != nil && rule.OwnsField(field) {
			return rule
		}
	}
	return nil
}

// WantsHints reports whether findings at LOW are worth working out.
func (p *Pass) WantsHints() bool { return p.Floor <= Low }

// First reports whether the running rule meets this cause for the first time.
func (p *Pass) First(cause string) bool { return addNew(&p.causes, cause) }

// Quote puts text of the card into a message.
func (p *Pass) Quote(text string) string { return p.Card.Quote(text) }

// Label names a value of the card in a message.
func (p *Pass) Label(n *jsontree.Node) string { return p.Card.Label(n) }
