package rules

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

var pinChanged = Rule{
	ID: "CARD-033", Name: "pin-changed", Severity: Med,
	Summary: "Since the earlier version, the card's pin has another digest; with --base, also a new card or pin.",
	Why: "Whoever can change a card can change its pin. This finding puts what changed, and the reason given, " +
		"in front of the reviewer. It runs with --staged, --changed and --base.",
	Remedy:      "review the change; require an owner's approval for pins/ to make that review mandatory",
	FalseAlarms: "None: it reports every change of a pin, the honest ones too.",
	Bad: `// as pinned at the last commit:
"version": "1.0.0"
// as pinned:
"version": "2.0.0"
// now:
"version": "2.0.0"`,
	Good: `// as pinned at the last commit:
"version": "1.0.0"
// now:
"version": "1.0.0"`,
	needs: needsFile,
	run: func(p *pass) {
		pinned := p.Pin != nil && p.Pin.Err == nil
		switch {
		case p.ReportAdditions && p.Added && p.EarlierPin == nil:
			p.reportNewAgent()
		case pinned && p.EarlierPin != nil && p.EarlierPin.Digest != p.Pin.Digest:
			p.reportChangedPin()
		case pinned && p.EarlierPin == nil && p.ReportAdditions && p.Earlier != nil:
			p.reportFirstPin()
		}
	},
}

func (p *pass) reportChangedPin() {
	was := p.EarlierPin
	n := note{at: p.root, proof: byRule, cause: was.Digest + p.Pin.Digest}
	n.message = "its pin " + p.Pin.Path + " changed, and no new reason is given"
	if p.Pin.Reason != "" && p.Pin.Reason != was.Reason {
		n.message = "its pin " + p.Pin.Path + " changed" + p.pinReason()
	}
	p.reportWithChanges(n, was.content(p.Earlier))
}

func (p *pass) reportFirstPin() {
	n := note{at: p.root, proof: byRule, cause: "first pin " + p.Pin.Digest}
	n.message = "the card gets its first pin, " + p.Pin.Path + p.pinReason()
	p.reportWithChanges(n, p.Earlier)
}

func (p *pass) reportWithChanges(n note, old *Card) {
	if current := p.Pin.content(p.Card); old != nil && old.tree.Root != nil && current != nil {
		p.summarize(&n, old, current)
	}
	p.report(n)
}

func (p *pass) pinReason() string {
	if p.Pin.Reason == "" {
		return ""
	}
	return `, with the reason "` + clip.Head(p.Card.mask(p.Pin.Reason), 4*clip.QuoteWidth) + `"`
}

func (p *pass) reportNewAgent() {
	if !p.Card.IsCard() {
		return
	}
	n := note{at: p.root, proof: byRule, cause: "new agent " + p.Card.Digest(), message: "this change adds an agent"}
	if name := p.root.Field("name").Str(); name != "" {
		n.message = "this change adds the agent " + p.quote(name)
	}
	if p.Pin != nil && p.Pin.Err == nil {
		n.message += ", pinned in " + p.Pin.Path + p.pinReason()
	}
	var urls, skills []string
	for _, e := range p.tree.Endpoints() {
		urls = append(urls, p.showValue(e.URL))
	}
	for _, skill := range p.root.Field("skills").Elements() {
		skills = append(skills, p.showValue(cmp.Or(skill.Field("id"), skill)))
	}
	if list := p.root.Field("skills"); list.Open() {
		skills = append(skills, "more that the source does not show")
	}
	n.details = []string{
		p.listAll("endpoints", slices.Compact(urls), p.root.Field("supportedInterfaces")),
		p.listAll("authentication", p.Card.Auth(), p.root.Field("securitySchemes")),
		p.listAll("skills", skills, nil),
	}
	p.report(n)
}

func (p *pass) showValue(n *jsontree.Node) string {
	if n == nil {
		return ""
	}
	return p.Card.show(cmp.Or(n.Str(), jsontree.Compact(n)))
}

// listAll makes one line of details. An empty list is "none" only if the value that it comes from is known.
func (p *pass) listAll(what string, list []string, from *jsontree.Node) string {
	list = slices.DeleteFunc(list, func(item string) bool { return item == "" })
	switch {
	case len(list) > 0:
		return safetext.Printable(what + ": " + strings.Join(list, ", "))
	case p.root.Open() || !from.Known():
		return what + ": not known"
	}
	return what + ": none"
}
