package config

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestIndexAgreesWithTryingEveryGlob(t *testing.T) {
	globParts := []string{
		"a", "b", "ab", "é", "/", "/", "*", "**/", "/**", "?", "[ab]", "[!a]", "[,}]", `\*`, `\,`, ",", "#", "\uFFFD",
		"{a,b}", "{ab,}", "{a/b,*}", "{a,{b,é}}", "{**/a,b/**}", ".json",
	}
	pathParts := []string{"a", "b", "ab", "é", "/", "/", "*", ",", "\xff", ".json"}
	random := rand.New(rand.NewPCG(1, 2))
	join := func(parts []string) string {
		var text strings.Builder
		for range 1 + random.IntN(5) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		return text.String()
	}
	matched := 0
	for range 200 {
		var entries []Globs
		for len(entries) < 40 {
			if glob := join(globParts); doublestar.ValidatePattern(glob) {
				entries = append(entries, Globs{glob})
			}
		}
		index := indexEntries(entries, func(g Globs) Globs { return g })
		for range 50 {
			file := join(pathParts)
			anchor := []string{"", "a"}[random.IntN(2)]
			var want []int
			for i, entry := range entries {
				if coversCard(entry[0], file, cardID(file, anchor)) {
					want = append(want, i)
				}
			}
			if got := index.entriesFor(file, anchor); !slices.Equal(got, want) {
				t.Fatalf("%q#%s among %q: got %v, want %v", file, anchor, entries, got, want)
			}
			matched += len(want)
		}
	}
	if matched < 1000 {
		t.Errorf("only %d matches, too few to show anything", matched)
	}
}

// globShapes are ways to name the card agents/aN/card.json.
var globShapes = []string{"agents/a%d/card.json", "agents/a%d/**", "**/a%d/*.json", "*/a%d/card.{json,yaml}"}

func TestAPathIsTriedAgainstFewGlobs(t *testing.T) {
	for _, shape := range globShapes {
		var globs Globs
		for i := range 5000 {
			globs = append(globs, fmt.Sprintf(shape, i))
		}
		index := indexGlobs(globs)
		const card = "agents/a4321/card.json"
		if tried := len(index.candidates(card)); tried > 4 || !index.has(card, matches) {
			t.Errorf("%s: tried %d globs", shape, tried)
		}
	}
}

// BenchmarkEntryPerCard loads a config that lists each card under every key, and looks each card up.
// Ten times the cards should take ten times as long.
func BenchmarkEntryPerCard(b *testing.B) {
	entries := map[string]string{
		"include":   "%q",
		"exclude":   `"old/%s"`,
		"code":      "%q",
		"pins":      "{cards: %q, pin: 'pins/{name}.json'}",
		"keys":      "{cards: %q, jwks: keys.json}",
		"overrides": "{cards: %q, protocol: 0.3}",
		"ignore":    "{cards: %q, rule: unsigned, reason: later}",
	}
	for _, cards := range []int{500, 5000} {
		var text strings.Builder
		for key, entry := range entries {
			text.WriteString(key + ":\n")
			for i := range cards {
				fmt.Fprintf(&text, "- "+entry+"\n", fmt.Sprintf(globShapes[i%len(globShapes)], i))
			}
		}
		b.Run(fmt.Sprint(cards), func(b *testing.B) {
			for b.Loop() {
				c := parse(b, text.String())
				for i := range cards {
					card := fmt.Sprintf("agents/a%d/card.json", i)
					pin, _ := c.PinOf(card, "")
					if !c.Includes(card) || !c.SearchesCode(card, isProject) || !c.MayBePin(pin) || c.KeysFor(card) == "" ||
						c.SettingsOf(card, "").Protocol != "0.3" || len(c.IgnoresFor(card, "")) != 1 {
						b.Fatal("no entry for", card)
					}
				}
			}
		})
	}
}
