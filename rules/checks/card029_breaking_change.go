package checks

import (
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/compare"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/clients"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

var breakingChange = analysis.Rule{
	ID: "CARD-029", Name: "breaking-change", Severity: analysis.Med,
	Summary: "Since the earlier version, an agent or something that its clients rely on is gone or changed.",
	Why: "Clients cache cards. They fail when a skill, interface, mode or capability is gone, an endpoint moved, " +
		"authentication or a required extension changed, or an official client can no longer call the card. " +
		"The rule needs an earlier version, so it runs with --staged, --changed and --base.",
	Remedy:      "keep the old offer beside the new until clients have moved, and raise version",
	Hints:       "The content changed and `version` did not.",
	FalseAlarms: "An agent that has no clients yet.",
	Bad: "// at the last commit:\n" + `"defaultInputModes": ["text/plain", "image/png"]` +
		"\n// now:\n" + `"defaultInputModes": ["text/plain"]`,
	Good: "// at the last commit:\n" + `"defaultInputModes": ["text/plain"]` +
		"\n// now:\n" + `"defaultInputModes": ["text/plain", "image/png"]`,
	Needs:   analysis.NeedsFile,
	RunTree: reportRemoved,
	Run: func(p *analysis.Pass) {
		if p.Earlier == nil || !p.Earlier.IsCard() || p.Root == nil || unchanged(p) {
			return
		}
		opensUp := compare.Pair{Old: p.Earlier, Current: p.Card}.OpensUp()
		for _, b := range a2a.Breaks(p.Earlier.Tree(), p.Tree) {
			if !mendsListenAddress(p, b) {
				reportBreak(p, b, opensUp)
			}
		}
		if p.Card.IsCard() {
			reportLostClients(p)
		}
		if p.WantsHints() {
			hintAtVersion(p)
		}
	},
}

func unchanged(p *analysis.Pass) bool {
	return p.Earlier.Tree().SameText(p.Tree.Document) && p.Earlier.Anchor() == p.Card.Anchor()
}

// mendsListenAddress reports whether an interface leaves an address such as 0.0.0.0, at which no client could call it.
func mendsListenAddress(p *analysis.Pass, b a2a.Break) bool {
	isListenAddress := func(url string) bool {
		a := address.Parse(url)
		return a.IP.IsUnspecified() && !a.Matches(p.AllowHosts)
	}
	return b.What == "interface" && isListenAddress(b.Old) && !isListenAddress(b.New)
}

func reportBreak(p *analysis.Pass, b a2a.Break, opensUp bool) {
	both := compare.Pair{Old: p.Earlier, Current: p.Card}
	subject := b.What
	if b.Name != "" {
		subject += " " + both.Quote(b.Name)
	}
	var event string
	switch {
	case b.New == "" && b.Old == b.Name:
		event = "is gone"
	case b.New == "":
		event = fmt.Sprintf("is gone (it was %s)", both.Quote(b.Old))
	case b.Old == "":
		event = "is new: " + both.Quote(b.New)
	default:
		event = fmt.Sprintf("changed from %s to %s", both.Quote(b.Old), both.Quote(b.New))
	}
	n := analysis.Note{
		At: b.At, Proof: analysis.ByRule, Cause: subject + b.Old + " " + b.New,
		Message: subject + " " + event + "; clients of the earlier card may fail",
	}
	// A skill with no requirements of its own has those of the card.
	opensSkill := b.What == "authentication of skill" && b.New == "" && !requiresAuthentication(p.Root)
	if opensUp && strings.HasPrefix(b.What, "authentication") || opensSkill {
		n.Message = subject + " " + event + "; the card now lets anyone in"
		n.Help = "bring the security requirement back, unless all may call without authentication"
	}
	if b.Certainty == jsontree.Default {
		n.Proof = analysis.ByDefault
	}
	p.Report(n)
}

func requiresAuthentication(root *jsontree.Node) bool {
	return root.Open() || !root.Field("securityRequirements").Empty() || !root.Field("security").Empty() ||
		!root.Get("authentication").Get("schemes").Empty()
}

func hintAtVersion(p *analysis.Pass) {
	earlier := p.Earlier.Tree().Root
	version := p.Root.Field("version")
	if version == nil || !jsontree.Equal(version, earlier.Field("version")) {
		return
	}
	if slices.ContainsFunc(a2a.Diff(earlier, p.Root), func(c a2a.Change) bool { return c.Class != a2a.Signatures }) {
		p.Hint(version, "raise version", "the card changed and its version did not, so caches may keep the old one")
	}
}

func reportRemoved(t *analysis.TreePass) {
	for _, card := range t.Removed {
		message := "this change removes the agent"
		if card.Name != "" {
			message += " " + safetext.Quote(card.Name)
		}
		t.Report(analysis.FileNote{
			Path: card.Path, Cause: "removed " + card.Anchor,
			Message: message + "; its clients will fail",
			Help:    "check that no client still calls it, and remove its pin with \"cardscan pin --prune\"",
		})
	}
}

// reportLostClients is the part of CARD-029 that compares what the clients do with the earlier card and with this one.
func reportLostClients(p *analysis.Pass) {
	lost := compare.LostClients(clients.Judge(p.Earlier.Tree()), analysis.Verdicts.Of(p))
	for i, v := range lost {
		lost[i].Problems = analysis.ChiefProblems(v)[:1]
	}
	for _, cause := range card.GroupByCause(lost) {
		effect := card.NameClients(cause.Stopped) + " could call the earlier card, and cannot call this one"
		p.Report(noteOnCause(p, cause.Cause, effect))
	}
}
