package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/testdata/cardtest"
)

// BenchmarkCheck times a usual card, and hostile ones at two sizes: their speed in bytes a second should be about the same.
func BenchmarkCheck(b *testing.B) {
	check := func(name string, data []byte) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				rules.Check(rules.Input{Card: rules.Parse(data), Floor: rules.Med}, func(rules.Finding) {})
			}
		})
	}
	check("usual", cardtest.Card())
	for _, count := range []int{10_000, 100_000} {
		repeated := func(format string) string {
			items := make([]string, count)
			for i := range items {
				items[i] = fmt.Sprintf(format, i)
			}
			return strings.Join(items, ",")
		}
		check(fmt.Sprint("keys-", count), []byte(`{"supportedInterfaces":[],`+repeated(`"key%d":1`)+`}`))
		check(fmt.Sprint("skills-", count), []byte(`{"supportedInterfaces":[],"skills":[`+repeated(`{"id":"s%d"}`)+`]}`))
	}
}
