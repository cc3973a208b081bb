package policy

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workdir"
	"cardscan/testdata/cardtest"
)

func files(pairs ...string) source.Source {
	contents := map[string][]byte{}
	for i := 0; i < len(pairs); i += 2 {
		contents[pairs[i]] = []byte(pairs[i+1])
	}
	return source.Memory(contents)
}

// unsignedAt is the CARD-006 of a card at this path.
func unsignedAt(path string) (finding rules.Finding) {
	in := analysis.Input{Path: path, Card: rules.Parse(cardtest.Card("@bare")), Floor: rules.Med}
	checks.Builtin().Check(in, func(f rules.Finding) { finding = f })
	return finding
}

func TestPolicyKnowsWhenItsFilesChange(t *testing.T) {
	const extends = "extends: base.yaml"
	p, err := Load(files(".cardlint.yaml", extends, "base.yaml", "protocol: 0.3"), workdir.Paths{}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for want, versions := range map[bool][]source.Source{
		true: {files(".cardlint.yaml", extends, "base.yaml", "protocol: 0.3", "other.yaml", "")},
		false: {
			files(".cardlint.yaml", extends, "base.yaml", "protocol: 0.2"),
			files(".cardlint.yaml", extends),
			files(".cardlint.yaml", extends, "base.yaml", "protocol: 0.3", BaselineName, ""),
		},
	} {
		for i, version := range versions {
			if p.IsCurrent(version, workdir.Paths{}) != want {
				t.Errorf("version %d: IsCurrent is not %v", i, want)
			}
		}
	}
}

func TestFilterCountsWhatItLeavesOut(t *testing.T) {
	baseline, err := NewBaseline([]Entry{EntryOf(unsignedAt("known.json"), "")}).Encode()
	if err != nil {
		t.Fatal(err)
	}
	const ignores = "ignore: [{rule: unsigned, cards: old.json, reason: r, until: 2020-01-01}, " +
		"{rule: unsigned, cards: ignored.json, reason: r}]"
	p, err := Load(files(".cardlint.yaml", ignores, BaselineName, string(baseline)), workdir.Paths{}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"known.json": "0 kept, 0 ignored, 1 baselined", "ignored.json": "0 kept, 1 ignored, 0 baselined",
		"old.json": "1 kept, 0 ignored, 0 baselined",
	} {
		filter := p.Filter(reader.ID{Path: path})
		filter.Add(unsignedAt(path))
		f := filter.Finish()
		if got := fmt.Sprintf("%d kept, %d ignored, %d baselined", len(f.Findings), f.Ignored, f.Baselined); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

type allGone struct{}

func (allGone) IsGone(string) bool   { return true }
func (allGone) AgentAt(string) Agent { return "" }

func TestEachGoneCardLendsItsEntriesOnce(t *testing.T) {
	const cards = 2000 // more than are tried for one finding
	var entries []Entry
	var gone []string
	for i := range cards {
		gone = append(gone, fmt.Sprintf("old/a%d/agent-card.json", i))
		entries = append(entries, EntryOf(unsignedAt(gone[i]), "ferry"))
	}
	moves := NewBaseline(entries).Moves(gone, cards, allGone{})
	for i := range cards + 1 {
		if found := moves.Has(unsignedAt(fmt.Sprintf("new/b%d/agent-card.json", i)), "ferry", ""); found != (i < cards) {
			t.Fatalf("card %d of %d: found is %v", i, cards, found)
		}
	}
}

func TestMergeBaselineKeepsBothSides(t *testing.T) {
	entry := func(path string) string { return `{"rule": "CARD-006", "path": "` + path + `", "fingerprint": "f"}` }
	conflicted := strings.Join([]string{
		"\ufeff" + `{"version": 1, "entries": [`, entry("a {1}") + ",",
		"<<<<<<< HEAD", entry("ours"), "||||||| base", entry("removed"), "=======", entry("theirs") + ",", ">>>>>>> other",
		"]}",
	}, "\r\n")
	if _, err := ReadBaseline(files(BaselineName, conflicted)); !errors.Is(err, ErrBaselineConflict) {
		t.Errorf("reading it gives %v", err)
	}
	merged, err := MergeBaseline(files(BaselineName, conflicted))
	var cards []string
	for _, entry := range merged.Entries() {
		cards = append(cards, entry.Card)
	}
	if got := strings.Join(cards, ", "); err != nil || got != "a {1}, ours, theirs" {
		t.Errorf("got %q, %v", got, err)
	}
}
