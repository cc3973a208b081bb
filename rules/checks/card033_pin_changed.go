package checks

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

var pinChanged = analysis.Rule{
	ID: "CARD-033", Name: "pin-changed", Severity: analysis.Med,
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
	Needs: analysis.NeedsFile,
	Run: func(p *analysis.Pass) {
		switch was := p.EarlierPin; {
		case was == nil && p.ReportAdditions && p.Added:
			reportNewAgent(p)
		case p.Pin == nil || p.Pin.Err != nil:
		case was == nil && p.ReportAdditions && p.Earlier != nil:
			reportPin(p, p.Earlier, "first pin ", "the card gets its first pin, "+p.Pin.Path+pinReason(p))
		case was != nil && was.Digest != p.Pin.Digest:
			reason := pinReason(p)
			if reason == "" || p.Pin.Reason == was.Reason {
				reason = ", and no new reason is given"
			}
			reportPin(p, was.Content(p.Earlier), was.Digest, "its pin "+p.Pin.Path+" changed"+reason)
		}
	},
}

// reportPin lists what has changed since the old card. The fingerprint follows cause and the pin's digest.
func reportPin(p *analysis.Pass, old *card.Card, cause, message string) {
	n := analysis.Note{At: p.Root, Proof: analysis.ByRule, Cause: cause + p.Pin.Digest, Message: message}
	if current := p.Pin.Content(p.Card); old != nil && old.Tree().Root != nil && current != nil {
		summarize(p, &n, old, current)
	}
	p.Report(n)
}

func pinReason(p *analysis.Pass) string {
	if p.Pin.Reason == "" {
		return ""
	}
	return `, with the reason "` + clip.Head(p.Card.Mask(p.Pin.Reason), 4*clip.QuoteWidth) + `"`
}

func reportNewAgent(p *analysis.Pass) {
	if !p.Card.IsCard() {
		return
	}
	n := analysis.Note{At: p.Root, Proof: analysis.ByRule, Cause: "new agent " + p.Card.Digest()}
	n.Message = "this change adds an agent"
	if name := p.Root.Field("name").Str(); name != "" {
		n.Message = "this change adds the agent " + p.Quote(name)
	}
	if p.Pin != nil && p.Pin.Err == nil {
		n.Message += ", pinned in " + p.Pin.Path + pinReason(p)
	}
	var urls, skills []string
	for _, e := range p.Tree.EndpointsWithTwins() {
		urls = append(urls, showValue(p, e.URL))
	}
	for _, skill := range p.Root.Field("skills").Elements() {
		skills = append(skills, showValue(p, cmp.Or(skill.Field("id"), skill)))
	}
	if list := p.Root.Field("skills"); list.Open() {
		skills = append(skills, "more that the source does not show")
	}
	n.Details = []string{
		listAll(p, "endpoints", slices.Compact(urls), p.Root.Field("supportedInterfaces")),
		listAll(p, "authentication", p.Card.Auth(), p.Root.Field("securitySchemes")),
		listAll(p, "skills", skills, nil),
	}
	p.Report(n)
}

func showValue(p *analysis.Pass, n *jsontree.Node) string {
	if n == nil {
		return ""
	}
	return p.Card.Shorten(cmp.Or(n.Str(), jsontree.Compact(n)))
}

// listAll makes one line of details. An empty list is "none" only if the value that it comes from is known.
func listAll(p *analysis.Pass, what string, list []string, from *jsontree.Node) string {
	list = slices.DeleteFunc(list, func(item string) bool { return item == "" })
	switch {
	case len(list) > 0:
		return safetext.Printable(what + ": " + strings.Join(list, ", "))
	case p.Root.Open() || !from.Known():
		return what + ": not known"
	}
	return what + ": none"
}
