package checks

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/compare"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/endpoint"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

var twinDrift = analysis.Rule{
	ID: "CARD-032", Name: "twin-drift", Severity: analysis.Med,
	Summary: "agent.json and agent-card.json in one folder disagree on name, version, skill ids or endpoint hosts.",
	Why: "Old clients fetch the first and new ones the second, so they see different agents. " +
		"Usually one file was updated and the other forgotten.",
	Remedy:      "update both files, or make one a symlink to the other",
	FalseAlarms: "An old version served on purpose to old clients: add an `ignore` with the reason.",
	Bad:         "// agent.json:\n" + `"version": "1.0.0"` + "\n// agent-card.json:\n" + `"version": "2.0.0"`,
	Good:        "// agent.json:\n" + `"version": "2.0.0"` + "\n// agent-card.json:\n" + `"version": "2.0.0"`,
	Needs:       analysis.NeedsJSONCard,
	Run: func(p *analysis.Pass) {
		if p.Twin == nil || !p.Twin.IsCard() {
			return
		}
		n := analysis.Note{Message: "agent.json and agent-card.json disagree, so old and new clients see different agents"}
		both := compare.Pair{Old: p.Twin, Current: p.Card}
		twin := aspectsOf(p.Twin.Tree())
		for i, ours := range aspectsOf(p.Tree) {
			theirs := twin[i]
			if ours.value == theirs.value || ours.value == "" || theirs.value == "" {
				continue
			}
			n.At = cmp.Or(n.At, ours.at)
			n.Cause += ours.value + "\x00" + theirs.value
			detail := fmt.Sprintf("%s %s here, %s there", ours.name, both.Quote(ours.value), both.Quote(theirs.value))
			n.Details = append(n.Details, safetext.Printable(detail))
		}
		if n.At != nil {
			p.Hold("drift", n) // until it is known whether the twin is checked too
		}
	},
	RunTree: reportTwinDrift,
}

// reportTwinDrift gives one finding for two twins: on agent.json when both are checked.
func reportTwinDrift(t *analysis.TreePass) {
	checked := make(map[string]bool, len(t.Cards))
	for _, card := range t.Cards {
		checked[card.Path] = true
	}
	for _, card := range t.Cards {
		folder, name := path.Split(card.Path)
		if f, held := t.Held(card, "drift"); held && (name == "agent.json" || !checked[folder+"agent.json"]) {
			t.Emit(f)
		}
	}
}

// aspect is something on which twins should agree.
type aspect struct {
	name, value string
	at          *jsontree.Node
}

func aspectsOf(tree *a2a.Card) []aspect {
	var ids, hosts []string
	var firstURL *jsontree.Node
	for _, skill := range tree.Skills() {
		ids = append(ids, skill.Field("id").Str())
	}
	for _, e := range endpoint.All(tree, nil) {
		hosts = append(hosts, e.Parsed.Host)
		firstURL = cmp.Or(firstURL, e.URL)
	}
	set := func(words []string) string {
		slices.Sort(words)
		return strings.Join(slices.Compact(words), ", ")
	}
	name := tree.Root.Field("name")
	version := tree.Root.Field("version")
	return []aspect{
		{"name", name.Str(), name}, {"version", version.Str(), version},
		{"skill ids", set(ids), tree.Root.Field("skills")}, {"endpoint hosts", set(hosts), firstURL},
	}
}
