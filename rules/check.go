package rules

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Input is a card with everything that the rules compare it with. Only Card is needed.
type Input struct {
	Path string // with forward slashes
	Card *Card
	Settings

	Pin     *Pin
	Sharers []string // other cards whose pin is the same file
	Keys    *Keys

	Twin       *Card // agent.json for agent-card.json in the same folder, and the reverse
	TwinJudged bool  // the twin is being checked too

	Earlier     *Card
	EarlierPath string // where the card was, if it has moved
	EarlierPin  *Pin
	Dropped     bool // scans found the pinned card before and no longer will, which is all there is to say

	Floor Severity // findings below it are not worked out
}

// Settings is what a configuration says about one card. The zero value is the default.
type Settings struct {
	Protocol   string              // the oldest generation allowed: "1.0", "0.3", "0.2" or "0.1"
	Levels     map[string]Severity // by rule id
	AllowHosts []Host
	Clients    []string // ids of the clients that must be able to call the card; see ParseClients
}

// Host is an entry of allow-hosts.
type Host = address.Pattern

// ParseHost reads a host name, a name with * in it, an IP address or a CIDR range.
func ParseHost(text string) (Host, error) { return address.ParsePattern(text) }

// Check runs the rules and passes each finding to emit, in the same order on every run.
// It returns the state of the card's signature: "none", "unchecked", "verified", "partial" or "invalid".
func Check(in Input, emit func(Finding)) (signature string) {
	p := newPass(in)
	p.emit = func(f Finding, _ note) { emit(f) }
	p.runAll()
	return p.verification().status
}

// pass is one run of the rules over one card.
type pass struct {
	Input
	tree *a2a.Card
	root *jsontree.Node
	rule *Rule
	emit func(Finding, note)

	fixableOnly bool // the other findings are only counted, so they need no text or place

	reported map[string]bool // by the rule that is running
	places   map[*jsontree.Node]identity
	repeats  map[identity]int

	// What several rules need, worked out once.
	endpoints  []endpoint
	schemes    []a2a.Scheme
	signatures []signature
	orderList  *[]order
	verified   *verification
}

func newPass(in Input) *pass {
	tree := in.Card.tree
	return &pass{
		Input: in, tree: tree, root: tree.Root,
		endpoints: endpointsOf(tree, in.AllowHosts), schemes: tree.Schemes(), signatures: signaturesOf(tree.Root),
	}
}

func (p *pass) runAll() {
	for _, rule := range all {
		applies := rule.run != nil && (rule.anyFile || p.tree.Generation != a2a.None) && (!p.Dropped || rule == &pinMismatch)
		if level := p.level(rule); applies && level != Off && level >= p.Floor {
			p.rule, p.reported = rule, nil
			rule.run(p)
		}
	}
}

func (s Settings) level(rule *Rule) Severity { return cmp.Or(s.Levels[rule.ID], rule.Severity) }

// yieldsTo reports whether the finding of another rule stands in for the running rule's.
// It does not once the configuration has lowered that rule below the running one.
func (p *pass) yieldsTo(id string) bool {
	number, _ := strconv.Atoi(id[len("CARD-"):])
	other := registry[number-1]
	return p.level(other) >= min(other.Severity, p.level(p.rule))
}

// registry is all, for the rules themselves: naming all there would be an initialization cycle.
var registry []*Rule

func init() { registry = all[:] }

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

// note is a finding as a rule states it.
type note struct {
	at       *jsontree.Node
	all      []*jsontree.Node // when it is about several values, of which at is the first
	span     jsontree.Span    // when it is not the whole of at
	message  string
	details  []string
	help     string // when the rule's remedy does not fit
	cause    string // what the fingerprint follows, when that is not the value of at
	anywhere bool   // the cause may stand in several places, so the fingerprint follows none
	hint     bool
	edits    []jsontree.Edit
}

func (p *pass) report(n note) {
	if n.hint && !p.wantsHints() {
		return
	}
	if p.fixableOnly && len(n.edits) == 0 {
		p.emit(Finding{Rule: p.rule.ID, Hint: n.hint}, n)
		return
	}
	f := Finding{
		Rule: p.rule.ID, Severity: p.level(p.rule), Hint: n.hint, Path: p.Path, span: n.span,
		Pointer: p.Card.mask(n.at.Pointer()), Message: safetext.Printable(p.Card.mask(n.message)), Details: n.details,
		Help: p.rule.Remedy, Fixable: len(n.edits) > 0, Fingerprint: p.fingerprint(n),
	}
	if f.extent = f.Pointer; len(n.all) > 1 {
		f.extent = p.Card.mask(jsontree.Enclosing(n.all).Pointer())
	}
	if n.hint {
		f.Severity = Low
	}
	if n.help != "" {
		f.Help = safetext.Printable(n.help)
	}
	if n.at != nil && n.span == (jsontree.Span{}) {
		f.span = n.at.Span
		if len(n.at.Items) > 0 && (f.span.End-f.span.Start > quoteWidth || strings.ContainsAny(p.tree.Text[f.span.Start:f.span.End], "\r\n")) {
			f.span.End = f.span.Start + 1 // the bracket stands for a long object or list
		}
	}
	start, end := p.tree.Position(f.span.Start), p.tree.Position(f.span.End)
	f.Line, f.Column, f.EndLine, f.EndColumn = start.Line, start.Column, end.Line, end.Column
	if start == end {
		f.EndColumn++
	}
	p.emit(f, n)
}

// flag reports a value with a formatted message.
func (p *pass) flag(at *jsontree.Node, format string, args ...any) {
	p.report(note{at: at, message: fmt.Sprintf(format, args...)})
}

// hint is flag for advice.
func (p *pass) hint(at *jsontree.Node, help, format string, args ...any) {
	if p.wantsHints() {
		p.report(note{at: at, message: fmt.Sprintf(format, args...), help: help, hint: true, cause: "hint " + format})
	}
}

func (p *pass) quote(text string) string      { return p.Card.quote(text) }
func (p *pass) label(n *jsontree.Node) string { return p.Card.label(n) }

// identity is a hash of what stays the same about something when a file is reformatted or reordered.
type identity [16]byte

func identify(parts ...string) identity {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return identity(sum[:])
}

func (p *pass) fingerprint(n note) string {
	if p.repeats == nil {
		p.repeats, p.places = map[identity]int{}, map[*jsontree.Node]identity{}
	}
	cause := n.cause
	if cause == "" {
		cause = jsontree.Canonical(n.at)
	}
	var place identity
	if !n.anywhere {
		place = p.place(n.at)
	}
	id := identify(p.rule.ID, p.Path, string(place[:]), cause)
	p.repeats[id]++
	if count := p.repeats[id]; count > 1 { // one baseline entry excuses one finding
		id = identify(string(id[:]), strconv.Itoa(count))
	}
	return hex.EncodeToString(id[:])
}

// place is like a JSON pointer, but knows a list's element by its id and not by its index.
func (p *pass) place(n *jsontree.Node) identity {
	if n == nil || n.Parent == nil {
		return identity{}
	}
	id, known := p.places[n]
	if !known {
		parent, step := p.place(n.Parent), n.Key
		if n.Parent.Kind == jsontree.Array {
			step = a2a.Identity(n)
		}
		if id = identify(string(parent[:]), step); len(n.Items) > 0 {
			p.places[n] = id
		}
	}
	return id
}
