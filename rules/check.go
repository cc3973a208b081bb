package rules

import (
	"cmp"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/jsontree"
)

// Input is a card with everything that the rules compare it with. Only Card is needed.
type Input struct {
	Path    string // of the card's file, with forward slashes
	ShownAs string // Path as the user types it in a command, if that differs
	Card    *Card
	Settings

	Pin  *Pin
	Keys *Keys
	Twin *Card // agent.json for agent-card.json in the same folder, and the reverse

	Earlier     *Card
	EarlierPath string // where the card was, if it has moved
	EarlierPin  *Pin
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

// Settings is what a configuration says about one card. The zero value is the default.
type Settings struct {
	Protocol   string              // the oldest generation allowed: "1.0", "0.3", "0.2" or "0.1"
	Levels     map[string]Severity // by rule id
	AllowHosts []Host
	Clients    []string // the ids of the clients that must be able to call the card
	Require    Requirements
}

// level is the severity of a rule's findings.
func (s Settings) level(rule *Rule) Severity { return cmp.Or(s.Levels[rule.ID], rule.Severity) }

// Host is an entry of allow-hosts.
type Host = address.Pattern

// ParseHost reads a host name, a name with * in it, an IP address or a CIDR range.
func ParseHost(text string) (Host, error) { return address.ParsePattern(text) }

// Summary is what is left of a card after its check. It is small, and does not keep the card in memory.
type Summary struct {
	ID        string // the path, with #ANCHOR for a card in code
	Path      string
	Pin       string // PinNone, PinMatch or PinMismatch
	Signature string // SignatureNone, SignatureVerified and so on
	PinPath   string // empty if the card has no pin

	facts []any // what rules keep for their RunTree, each of a type of its own
}

// factOf returns the fact of type T that a rule has kept about a card with [Pass.KeepFact].
func factOf[T any](s Summary) (fact T, found bool) {
	for _, kept := range s.facts {
		if fact, found = kept.(T); found {
			break
		}
	}
	return fact, found
}

// Check runs the rules on one card, and passes each finding to emit, in the same order on every run.
// A caller that only wants the summary may pass a nil emit.
func (s *RuleSet) Check(in Input, emit func(Finding)) Summary {
	if in.Card == nil {
		in.Card = Unreadable("no card was given")
	}
	if emit == nil {
		emit = func(Finding) {}
	}
	p := &pass{Input: in, set: s, tree: in.Card.tree, root: in.Card.tree.Root, emit: emit, results: map[any]any{}}
	p.summary = Summary{ID: cardID(in.Path, in.Card.Anchor()), Path: in.Path, Pin: PinNone}
	p.summary.Signature = verified.Of(p).status
	if in.Pin != nil {
		p.summary.PinPath = in.Pin.Path
		p.summary.Pin = PinMismatch
		if in.Pin.Matches(in.Card) {
			p.summary.Pin = PinMatch
		}
	}
	p.runAll()
	if !in.InTree && len(p.summary.facts) > 0 {
		s.CheckTree(Tree{Cards: []Summary{p.summary}}, emit)
	}
	return p.summary
}

// pass is one run of the rules over one card.
type pass struct {
	Input
	tree *a2a.Card
	root *jsontree.Node // nil if the card cannot be read
	rule *Rule          // the one that is running

	set     *RuleSet
	emit    func(Finding)
	summary Summary
	results map[any]any // by *Result

	reported     map[string]bool     // by the rule that is running
	marked       map[markedText]bool // in code
	explained    map[spot]Severity
	fingerprints fingerprinter
	supersession supersession
}

// Result is work that several rules share. It is done once for a card, when the first of them asks.
type Result[T any] struct{ Compute func(*pass) T }

// Of returns the result for the card of a pass. The caller must not change it.
func (r *Result[T]) Of(p *pass) T {
	if result, done := p.results[r]; done {
		return result.(T)
	}
	result := r.Compute(p)
	p.results[r] = result
	return result
}

// verified is what the card's signatures prove.
var verified = Result[verification]{Compute: func(p *pass) verification { return verify(p.Card, p.Keys) }}

func (p *pass) runAll() {
	isGone := p.Dropped || p.Card.lost() && p.Pin != nil
	for _, rule := range p.set.rules {
		if rule.run == nil || !rule.needs.metBy(p.Card) || isGone && !rule.runsIfGone {
			continue
		}
		if level := p.level(rule); level != Off && level >= p.Floor {
			p.rule = rule
			p.reported = nil
			rule.run(p)
		}
	}
	p.reportUncovered()
}

// keepFact keeps a value for the running rule's RunTree. It must be small, and not hold the card.
func (p *pass) keepFact(fact any) { p.summary.facts = append(p.summary.facts, fact) }

// ownerOf returns the rule that reports a required field when it is missing.
func (p *pass) ownerOf(field *a2a.Field) *Rule {
	for _, rule := range p.set.rules {
		if rule.ownsField != nil && rule.ownsField(field) {
			return rule
		}
	}
	return nil
}

// wantsHints reports whether findings at LOW are worth working out.
func (p *pass) wantsHints() bool { return p.Floor <= Low }

// first reports whether the running rule meets this cause for the first time.
func (p *pass) first(cause string) bool {
	if p.reported == nil {
		p.reported = map[string]bool{}
	}
	seen := p.reported[cause]
	p.reported[cause] = true
	return !seen
}

// quote puts text of the card into a message.
func (p *pass) quote(text string) string { return p.Card.quote(text) }

// label names a value of the card in a message.
func (p *pass) label(n *jsontree.Node) string { return p.Card.label(n) }
