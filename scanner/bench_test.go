package scanner_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"cardscan/scanner"
	"cardscan/testdata/cardtest"
)

// BenchmarkScan times a folder of cards in process, which is the place to profile.
func BenchmarkScan(b *testing.B) {
	const cards = 2000
	dir := b.TempDir()
	for i := range cards {
		folder := filepath.Join(dir, fmt.Sprint(i))
		card := cardtest.Card(fmt.Sprint("/name=Agent ", i), fmt.Sprintf("/description=Lists and books the crossings of route %d, with fares.", i))
		if err := cmp.Or(os.Mkdir(folder, 0o777), os.WriteFile(filepath.Join(folder, "agent-card.json"), card, 0o666)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		if result, err := scanner.Scan(scanner.Options{Dir: dir}); err != nil || len(result.Cards) != cards {
			b.Fatal(err)
		}
	}
}
