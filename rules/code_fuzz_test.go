package rules_test

import (
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
)

// FuzzRead checks that whatever a reader makes of a file can be checked, shown, compared and pinned.
func FuzzRead(f *testing.F) {
	yamlCard := source{"card.yaml", "card:\n  name: Ferry\n  url: ${URL}\n  description: >\n    Lists\n  skills: []\n"}
	scriptCard := source{"card.ts", "const card: AgentCard = {...base, name: `Ferry ${n}`, skills: [{id: a ?? 'b'}]}"}
	for _, s := range []source{goCard, partlyKnown, pythonCard, yamlCard, scriptCard} {
		f.Add(s.path, s.text)
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		earlier := partlyKnown.card(t)
		file := card.Read(path, []byte(text), nil)
		if file.Skills != nil {
			findingsOf(analysis.Input{Card: file.Skills})
		}
		for _, card := range file.Cards {
			lines := strings.Count(text, "\n") + strings.Count(text, "\r") + 1
			for _, found := range findingsOf(analysis.Input{Card: card, Earlier: earlier, Pin: pinOf(t, earlier)}) {
				found.ExcerptFrom(card)
				if found.Line < 1 || found.EndLine < found.Line || found.EndLine > lines {
					t.Errorf("outside the file: %+v", found)
				}
			}
			if card.Err() != nil {
				continue
			}
			pin := pinOf(t, card)
			if !pin.Matches(card) || card.Show() == "" {
				t.Errorf("the card does not match its own pin:\n%s", card.Show())
			}
			if pin.Snapshot != nil && len(rules.Diff(pin.Snapshot, card)) > 0 {
				t.Errorf("the card differs from its snapshot: %v", rules.Diff(pin.Snapshot, card))
			}
		}
	})
}
