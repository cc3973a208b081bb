package rules

import (
	"cmp"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/custom"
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

	// InTree promises that the card's Summary goes to [RuleSet.CheckTree]. Findings that depend on other cards,
	// a difference from the pin among them, then come from there, and Sharers and TwinJudged are not read.
	InTree     bool
	Sharers    []string // other cards whose pin is the same file
	TwinJudged bool     // the twin is checked too
}

// Settings is what a configuration says about one card. The zero value is the default.
type Settings struct {
	Protocol   string              // the oldest generation allowed: "1.0", "0.3", "0.2" or "0.1"
	Levels     map[string]Severity // by rule id
	AllowHosts []Host
	Clients    []string // the ids of the clients that must be able to call the card
	Require    Requirements
}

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

	pinned    *pinFacts     // nil unless CARD-009 is still to be decided
	twinDrift *Finding      // CARD-032, unless the twin reports it
	copied    *unpinnedCopy // nil unless the card is a copy that may replace another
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
	p := s.newPass(in, emit)
	p.runAll()
	summary := p.summary
	summary.Signature = SignatureNone
	if !in.Card.inCode() {
		summary.Signature = p.verification().status
	}
	if in.InTree || summary.pinned == nil && summary.twinDrift == nil {
		return summary
	}
	tree := Tree{
		Cards:       []Summary{summary},
		Sharers:     map[string][]string{summary.ID: in.Sharers},
		SettingsFor: func(string) Settings { return in.Settings },
	}
	if in.TwinJudged {
		tree.Cards = append(tree.Cards, Summary{Path: olderTwinOf(in.Path)})
	}
	s.checkTree(tree, emit, &pinMismatch, &twinDrift)
	return tree.Cards[0]
}

// Check runs cardscan's own rules, as [RuleSet.Check] does. It returns the state of the card's signature.
func Check(in Input, emit func(Finding)) (signature string) {
	return Builtin().Check(in, emit).Signature
}

// pass is one run of the rules over one card.
type pass struct {
	Input
	set     *RuleSet
	tree    *a2a.Card
	root    *jsontree.Node
	rule    *Rule // the one that is running
	emit    func(Finding)
	summary Summary

	fixableOnly bool // the other findings are only counted, so they need no text or place

	reported     map[string]bool     // by the rule that is running
	marked       map[markedText]bool // in code
	fingerprints fingerprinter
	supersession supersession
	clients      clientFacts

	// What several rules need, worked out once.
	endpoints     []endpoint
	schemes       []a2a.Scheme
	signatures    []signature
	injectionList *[]injection
	verified      *verification
	document      *custom.Document
}

func (s *RuleSet) newPass(in Input, emit func(Finding)) *pass {
	tree := in.Card.tree
	p := &pass{
		Input: in, set: s, tree: tree, root: tree.Root, emit: emit,
		summary:   Summary{ID: cardID(in.Path, in.Card.Anchor()), Path: in.Path, Pin: PinNone},
		endpoints: endpointsOf(tree, in.AllowHosts),
		schemes:   tree.Schemes(),
	}
	if !in.Card.inCode() {
		p.signatures = signaturesOf(tree.Root)
	}
	if in.Pin != nil {
		p.summary.PinPath = in.Pin.Path
		p.summary.Pin = PinMismatch
		if in.Pin.Matches(in.Card) && (in.InTree || len(in.Sharers) == 0) {
			p.summary.Pin = PinMatch
		}
	}
	return p
}

func cardID(path, anchor string) string {
	if anchor == "" {
		return path
	}
	return path + "#" + anchor
}

func (p *pass) runAll() {
	onlyPin := p.Dropped || p.Card.inCode() && p.Card.code.lost && p.Pin != nil
	for _, rule := range p.set.rules {
		if rule.run == nil || !rule.needs.metBy(p.Card) || onlyPin && rule != &pinMismatch {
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

func (p *pass) quote(text string) string      { return p.Card.quote(text) }
func (p *pass) label(n *jsontree.Node) string { return p.Card.label(n) }
