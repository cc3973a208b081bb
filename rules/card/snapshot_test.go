package card_test

import (
	"slices"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/checks"
	"cardscan/rules/internal/extract"
	"cardscan/rules/internal/jsontree"
)

const sourceWithHelpers = `package main

const about = "Lists ferry crossings."

func skill() a2a.AgentSkill { return a2a.AgentSkill{ID: "sailings", Tags: []string{"ferry"}} }

var card = a2a.AgentCard{Name: "Ferry Agent", Description: about + version(), Skills: []a2a.AgentSkill{skill()}}
`

func cardIn(source string) *rules.Card { return card.Read("card.go", []byte(source)).Cards[0] }

// pinByWeakerReader pins the card as a release would that cannot work out the value at a pointer.
func pinByWeakerReader(t *testing.T, pointer, revision string) *rules.Pin {
	t.Helper()
	c := cardIn(sourceWithHelpers)
	for n := range c.Tree().Root.All() {
		if n.Pointer() == pointer {
			card.Forget(n)
			n.Items = nil
		}
	}
	snapshot := strings.ReplaceAll(jsontree.Canonical(c.Snapshot()),
		`"$reader":`+card.ReaderRevision, `"$reader":`+revision)
	digest := jsontree.DigestOf([]byte(snapshot))
	pin := rules.ParsePin("pin.json", []byte(`{"digest":"`+digest+`","language":"go","snapshot":`+snapshot+`}`))
	if pin.Err != nil {
		t.Fatal(pin.Err)
	}
	return pin
}

func TestAPinOutlivesAWeakerReader(t *testing.T) {
	c := cardIn(sourceWithHelpers)
	for n := range c.Tree().Root.All() {
		if n.Implied() {
			continue
		}
		pin := pinByWeakerReader(t, n.Pointer(), "0")
		if changes := rules.Diff(pin.Snapshot, c); pin.Digest == c.Digest() || !pin.Matches(c) || len(changes) > 0 {
			t.Errorf("with %q unknown, the pin does not match: %v", n.Pointer(), changes)
		}
		for old, edit := range map[string]string{
			"ferry crossings": "boats",
			`"ferry"`:         `"ferry", "boat"`,
			"Ferry Agent":     "Boat Agent",
			"version()":       "build()",
			"{skill()}":       "{skill(), skill()}",
			"Name: ":          `Version: "1", Name: `,
		} {
			if pin.Matches(cardIn(strings.Replace(sourceWithHelpers, old, edit, 1))) {
				t.Errorf("with %q unknown, the pin matches after %s became %s", n.Pointer(), old, edit)
			}
		}
	}
}

func TestAPinOfThisReaderMustMatchExactly(t *testing.T) {
	if pinByWeakerReader(t, "/skills", card.ReaderRevision).Matches(cardIn(sourceWithHelpers)) {
		t.Error("only the source was compared")
	}
}

func TestACardCannotForgeARecord(t *testing.T) {
	c := card.Read("card.yaml", []byte(`card:
  name: Ferry Agent
  url: https://ferry.test/a2a
  skills: []
  capabilities: {$certainty: unknown, $source: x}
`)).Cards[0]
	data, _ := rules.EncodePin(c, "card.yaml#card", "")
	snapshot := rules.ParsePin("pin.json", data).Snapshot
	if !slices.Equal(snapshot.Unknown(), c.Unknown()) || snapshot.Show() != c.Show() {
		t.Errorf("the pin reads back as\n%s", snapshot.Show())
	}
}

func TestAValueThatDoublesItselfIsRefused(t *testing.T) {
	value := &extract.Value{Kind: extract.Null}
	for range 40 {
		value = &extract.Value{Kind: extract.List, Items: []*extract.Value{value, value}}
	}
	root := &extract.Value{Kind: extract.Object, Members: []extract.Member{{Key: "skills", Value: value}}}
	found := &extract.File{Cards: []extract.Card{{Anchor: "card", Root: root}}}
	c := card.FileOf(found, jsontree.SourceCode(jsontree.File{}), "go").Cards[0]
	var findings []rules.Finding
	checks.Builtin().Check(analysis.Input{Card: c}, func(f rules.Finding) { findings = append(findings, f) })
	if len(findings) != 1 || findings[0].Rule != "CARD-012" || !strings.Contains(findings[0].Message, "limit") {
		t.Errorf("got %+v", findings)
	}
}
