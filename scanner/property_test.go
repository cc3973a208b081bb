package scanner_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"pgregory.net/rapid"

	"cardscan/rules"
	"cardscan/rules/fix"
	"cardscan/testdata/cardtest"
)

func TestMain(m *testing.M) { cardtest.RunSeeded(m) }

// tree is JSON of any shape, as encoding/json holds it.
type tree = any

func decode(data []byte) (root tree, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	ok = rules.Parse(data).Err() == nil && decoder.Decode(&root) == nil
	return root, ok
}

// blends draws cards that mix the members of the fixtures, so that faults meet that no one fixture has.
func blends(tb testing.TB) *rapid.Generator[[]byte] {
	tb.Helper()
	var cards []map[string]tree
	for _, f := range loadFixtures(tb) {
		if root, ok := decode(f.data); ok {
			cards = append(cards, root.(map[string]tree))
		}
	}
	sound, _ := decode(cardtest.Card())
	return rapid.Custom(func(t *rapid.T) []byte {
		blend := map[string]tree{}
		for i := range rapid.IntRange(1, 6).Draw(t, "cards") {
			for key, value := range cards[uint64(rapid.Uint32().Draw(t, "card"))*2654435761%uint64(len(cards))] {
				if i == 0 || fmt.Sprint(value) != fmt.Sprint(sound.(map[string]tree)[key]) {
					blend[key] = value
				}
			}
		}
		return reformat(t, blend)
	})
}

// reformat writes the same JSON in another key order, spacing, line end, escaping and encoding.
func reformat(t *rapid.T, root tree) []byte {
	gap := rapid.SampledFrom([]string{"", " ", "\n", "\r\n\t", "\n    "}).Draw(t, "gap")
	backwards, escape := rapid.Bool().Draw(t, "backwards"), rapid.Bool().Draw(t, "escape")
	var write func(tree) string
	write = func(value tree) string {
		var parts []string
		switch value := value.(type) {
		case map[string]tree:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				parts = append(parts, write(key)+":"+gap[len(gap)/2:]+write(value[key]))
			}
			if backwards {
				slices.Reverse(parts)
			}
			return "{" + gap + strings.Join(parts, ","+gap) + gap + "}"
		case []tree:
			for _, element := range value {
				parts = append(parts, write(element))
			}
			return "[" + gap + strings.Join(parts, ","+gap) + "]"
		}
		text, _ := json.Marshal(value)
		if escape && text[0] == '"' {
			return strings.NewReplacer("/", `\/`, "p", `\u0070`).Replace(string(text))
		}
		return string(text)
	}
	text := write(root)
	switch rapid.IntRange(0, 5).Draw(t, "encoding") {
	case 1:
		text = "\uFEFF" + text
	case 2:
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	}
	return []byte(text)
}

func treeOf(t rapid.TB, data []byte) tree {
	plain, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	root, ok := decode(plain)
	if err != nil || !ok {
		t.Fatalf("not JSON: %v: %s", err, data)
	}
	return root
}

func fingerprints(findings []rules.Finding) []string {
	var list []string
	for _, f := range findings {
		if f.Rule != "CARD-012" { // that one follows the file itself
			list = append(list, f.Rule+" "+f.Fingerprint)
		}
	}
	slices.Sort(list)
	return list
}

func TestReformattingChangesNoDigestAndNoFingerprint(t *testing.T) {
	cards := blends(t)
	rapid.Check(t, func(r *rapid.T) {
		card := cards.Draw(r, "card")
		again := reformat(r, treeOf(r, card))
		if a, b := rules.Parse(card).Digest(), rules.Parse(again).Digest(); a != b || a == "" {
			r.Fatalf("digests %q and %q", a, b)
		}
		a, b := fingerprints(lint(t, "c.json", card, "")), fingerprints(lint(t, "c.json", again, ""))
		if !slices.Equal(a, b) {
			r.Fatalf("%v\n%v\n%s\n%s", a, b, card, again)
		}
	})
}

func TestDiffIsEmptyOnlyForEqualDigests(t *testing.T) {
	cards := blends(t)
	rapid.Check(t, func(r *rapid.T) {
		a := cards.Draw(r, "a")
		for _, b := range [][]byte{cards.Draw(r, "b"), reformat(r, treeOf(r, a))} {
			old, current := rules.Parse(a), rules.Parse(b)
			if changes := rules.Diff(old, current); (len(changes) == 0) != (old.Digest() == current.Digest()) {
				r.Fatalf("%v\n%s\n%s", changes, a, b)
			}
		}
	})
}

// values lists a card's strings and numbers, but for the short words that fix exists to respell.
func values(root tree, into map[string]bool) map[string]bool {
	switch value := root.(type) {
	case map[string]tree:
		for key, member := range value {
			respelt := []string{
				"type", "$case", "transport", "protocolBinding", "preferredTransport", "preferred_transport",
			}
			if !slices.Contains(respelt, key) {
				values(member, into)
			}
		}
	case []tree:
		for _, element := range value {
			values(element, into)
		}
	case nil:
	default:
		text := strings.ToLower(fmt.Sprint(value))
		into[text] = true
		into[text[:strings.IndexByte(text+"/", '/')]] = true
		into[text[strings.LastIndexByte(text, '/')+1:]] = true
	}
	return into
}

func TestFixAddsNoFindingAndLosesNoValue(t *testing.T) {
	cards := blends(t)
	rapid.Check(t, func(r *rapid.T) {
		card, migrate := cards.Draw(r, "card"), rapid.Bool().Draw(r, "migrate")
		settings, options := rules.Settings{Protocol: "0.1"}, fix.Options{Migrate: migrate}
		fixed := fix.Card(rules.Parse(card), settings, options)
		if fixed.Data == nil {
			return
		}
		if again := fix.Card(rules.Parse(fixed.Data), settings, options).Data; again != nil {
			r.Fatalf("a second run changes\n%s\nto\n%s", fixed.Data, again)
		}
		kept := values(treeOf(r, fixed.Data), map[string]bool{})
		for value := range values(treeOf(r, card), map[string]bool{}) {
			if !kept[value] {
				r.Fatalf("%q is lost from\n%s\nin\n%s", value, card, fixed.Data)
			}
		}
		before := numbers(lint(t, "c.json", card, "protocol: 0.1"), false)
		for _, number := range numbers(lint(t, "c.json", fixed.Data, "protocol: 0.1"), false) {
			if i := slices.Index(before, number); i >= 0 {
				before = slices.Delete(before, i, i+1)
			} else if !migrate || !strings.Contains(strings.Join(fixed.Left, " "), "a scan now reports") {
				r.Fatalf("CARD-%s is new, and not announced, from\n%s\nto\n%s", number, card, fixed.Data)
			}
		}
	})
}

func TestDroppingLegacyFieldsIsIdempotent(t *testing.T) {
	cards := blends(t)
	rapid.Check(t, func(r *rapid.T) {
		options := fix.Options{Migrate: true, DropLegacy: true}
		if fixed := fix.Card(rules.Parse(cards.Draw(r, "card")), rules.Settings{}, options).Data; fixed != nil {
			if again := fix.Card(rules.Parse(fixed), rules.Settings{}, options).Data; again != nil {
				r.Fatalf("a second run changes\n%s\nto\n%s", fixed, again)
			}
		}
	})
}
