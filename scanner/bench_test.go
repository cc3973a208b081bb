package scanner_test

import (
	"fmt"
	"testing"

	"cardscan/scanner"
	"cardscan/testdata/cardtest"
)

// BenchmarkScan times a folder of cards in process, which is the place to profile.
func BenchmarkScan(b *testing.B) {
	const cards = 2000
	dir := b.TempDir()
	for i := range cards {
		description := fmt.Sprintf("/description=Lists and books the crossings of route %d, with fares.", i)
		put(b, dir, fmt.Sprint(i, "/agent-card.json"), cardtest.Card(fmt.Sprint("/name=Agent ", i), description))
	}
	b.ReportAllocs()
	for b.Loop() {
		if result, err := scanner.Scan(scanner.Options{Dir: dir}); err != nil || len(result.Cards) != cards {
			b.Fatal(err)
		}
	}
}
