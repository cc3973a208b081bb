package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/testdata/cardtest"
)

// repeated joins copies of an item, each with its number in the place of #.
func repeated(item string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

// hostileCards returns the costliest kinds of card that have about so many values.
func hostileCards(values int) map[string][]byte {
	card := func(members string) []byte { return []byte(`{"supportedInterfaces":[],` + members + `}`) }
	deep := strings.Repeat(`"`+strings.Repeat("k", 200)+`":{`, 90)
	return map[string][]byte{
		"keys":         card(repeated(`"key#":1`, values)),
		"skills":       card(`"skills":[` + repeated(`{"id":"s#"}`, values/2) + `]`),
		"empty-skills": card(`"skills":[` + repeated(`{}`, values) + `]`),
		"schemes":      card(`"securitySchemes":{` + repeated(`"s#":{"type":"http"}`, values/2) + `}`),
		"endpoints":    []byte(`{"supportedInterfaces":[` + repeated(`{"url":"http://h#"}`, values/2) + `]}`),
		"deep":         card(deep + repeated(`"key#":1`, values) + strings.Repeat("}", 90)),
	}
}

func benchmarkCheck(b *testing.B, name string, data []byte, pin *rules.Pin) {
	b.Run(name, func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		b.ReportAllocs()
		for b.Loop() {
			checks.Builtin().Check(analysis.Input{Card: rules.Parse(data), Pin: pin, Floor: rules.Med}, func(rules.Finding) {})
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	benchmarkCheck(b, "usual", cardtest.Card(), nil)
}

// BenchmarkHostileCards times costly cards at two sizes, which should take as many bytes a second.
func BenchmarkHostileCards(b *testing.B) {
	for _, values := range []int{9_900, 99_000} {
		for name, data := range hostileCards(values) {
			benchmarkCheck(b, fmt.Sprint(name, "-", values), data, nil)
		}
	}
}

// BenchmarkChanges times the list of changes when every value differs from the pin.
func BenchmarkChanges(b *testing.B) {
	for _, values := range []int{9_900, 99_000} {
		old := hostileCards(values)["keys"]
		changed := []byte(strings.ReplaceAll(string(old), ":1", ":2"))
		benchmarkCheck(b, fmt.Sprint(values), changed, pinOf(b, rules.Parse(old)))
	}
}

// BenchmarkRefusal times cards with too many values, which should cost about the same at both sizes.
func BenchmarkRefusal(b *testing.B) {
	for _, values := range []int{139_000, 1_390_000} {
		benchmarkCheck(b, fmt.Sprint(values), []byte(`{"skills":[`+repeated(`{}`, values)+`]}`), nil)
	}
}
