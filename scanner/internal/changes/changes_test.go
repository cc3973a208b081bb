package changes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cardscan/testdata/cardtest"
)

// cards reads "ID DIGEST NAME ENDPOINT" entries. A "-" is an empty value, and an id that ends in "?" is a stray card.
// The digest "?" makes an unknown card.
func cards(entries ...string) []Card {
	var list []Card
	for _, entry := range entries {
		words := strings.Fields(entry)
		for i, word := range words {
			words[i] = strings.TrimPrefix(word, "-")
		}
		id, stray := strings.CutSuffix(words[0], "?")
		digest, unknown := strings.CutSuffix(words[1], "?")
		card := Card{ID: id, Digest: digest, Name: words[2], Endpoints: words[3:], Stray: stray, Unknown: unknown}
		list = append(list, card)
	}
	return list
}

func describe(changes []Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, strings.Join(strings.Fields(string(c.Kind)+" "+c.Before.ID+" "+c.After.ID), " "))
	}
	return strings.Join(lines, "; ")
}

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		name          string
		before, after []Card
		want          string
	}{
		{"nothing changed", cards("a 1 A"), cards("a 1 A"), ""},
		{"an edit", cards("a 1 A"), cards("a 2 A"), "changed a a"},
		{"an unreadable card may have changed", cards("a - -"), cards("a - -"), "changed a a"},
		{"another agent", cards("a 1 A x"), cards("b 2 B y"), "removed a; added b"},
		{"a move", cards("a 1 A"), cards("b 1 A"), "moved a b"},
		{"a move with an edit", cards("a 1 A"), cards("b 2 A"), "moved a b"},
		{"a move with a new name", cards("a 1 A x y"), cards("b 2 B y"), "moved a b"},
		{"unreadable cards are not alike", cards("a - -"), cards("b - -"), "removed a; added b"},
		{"an unknown card may be any new one", cards("a ? -"), cards("b 2 B"), "moved a b"},
		{"but not one that was there", cards("a ? -", "b 1 B"), cards("b 2 B"), "removed a; changed b b"},
		{"nor one that is recognized", cards("a ? -", "b 1 B"), cards("c 2 B"), "removed a; moved b c"},
		{"a copy", cards("a 1 A"), cards("a 1 A", "b 1 A"), "added b"},
		{"the digest wins over the name", cards("a 1 A"), cards("b 2 A", "c 1 A"), "added b; moved a c"},
		{"a move onto another card", cards("a 1 A", "b 2 B"), cards("b 1 A"), "moved a b"},
		{"a card that always had the name", cards("a 1 A", "b 2 A"), cards("b 3 A"), "removed a; changed b b"},
		{"a move out of the scans", cards("a 1 A"), cards("b? 2 A"), "moved a b"},
		{"a card that scans stop checking", cards("a 1 A"), cards("a? 1 A"), "changed a a"},
		{"a stray card is not added", nil, cards("a? 1 A"), ""},
		{"a checked card wins over a stray one", cards("b 1 A"), cards("a? 1 A", "c 1 A"), "moved b c"},
		{
			"alike cards keep their folders", cards("x/p/c 1 A", "x/q/.well-known/c 1 A"),
			cards("y/n/c 1 A", "y/q/c 1 A"), "moved x/p/c y/n/c; moved x/q/.well-known/c y/q/c",
		},
	} {
		if got := describe(Compare(test.before, test.after)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestEveryLostCardHasOneFateInAnyOrder(t *testing.T) {
	word := rapid.SampledFrom([]string{"", "p", "q", "r"})
	card := rapid.Custom(func(t *rapid.T) Card {
		return Card{
			ID:     rapid.StringMatching(`[ab]/[cd]/[ef]`).Draw(t, "id"),
			Digest: word.Draw(t, "digest"), Name: word.Draw(t, "name"), Endpoints: []string{word.Draw(t, "endpoint")},
		}
	})
	version := rapid.SliceOfDistinct(card, func(c Card) string { return c.ID })
	rapid.Check(t, func(t *rapid.T) {
		before, after := version.Draw(t, "before"), version.Draw(t, "after")
		changes := Compare(before, after)
		fates := map[string]int{}
		for _, change := range changes {
			if change.Kind == Moved || change.Kind == Removed {
				fates[change.Before.ID]++
			}
		}
		for _, card := range before {
			_, stays := byID(after)[card.ID]
			if stays && fates[card.ID] != 0 || !stays && fates[card.ID] != 1 {
				t.Fatalf("%s has %d fates in %s", card.ID, fates[card.ID], describe(changes))
			}
		}
		slices.Reverse(before)
		slices.Reverse(after)
		if reversed := describe(Compare(before, after)); reversed != describe(changes) {
			t.Fatalf("the order matters: %s, or %s", describe(changes), reversed)
		}
	})
}

// BenchmarkMoveAlikeCards should take ten times as long for ten times the cards.
func BenchmarkMoveAlikeCards(b *testing.B) {
	for _, count := range []int{1_000, 10_000} {
		var before, after []Card
		for i := range count {
			before = append(before, Card{ID: fmt.Sprintf("old/a%d/agent-card.json", i), Digest: "same", Name: "Same"})
			after = append(after, Card{ID: fmt.Sprintf("new/b%d/agent-card.json", i), Digest: "same", Name: "Same"})
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if changes := Compare(before, after); len(changes) != count {
					b.Fatalf("%d changes", len(changes))
				}
			}
		})
	}
}

func TestMain(m *testing.M) { cardtest.RunSeeded(m) }
