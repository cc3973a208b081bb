package scanner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"cardscan/scanner"
	"cardscan/testdata/cardtest"
)

func TestInventoryKeepsNoCard(t *testing.T) {
	const cards, size = 40, 500_000
	dir := t.TempDir()
	card := cardtest.Card("/description=" + strings.Repeat("word ", size/len("word ")))
	for i := range cards {
		folder := filepath.Join(dir, fmt.Sprint(i))
		if err := os.Mkdir(folder, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, "agent-card.json"), card, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	session, err := scanner.Open(t.Context(), scanner.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	before := liveHeap()
	inventory, err := session.List(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	if kept := liveHeap() - before; kept > cards*size/4 {
		t.Errorf("the inventory keeps %d bytes of cards that have %d", kept, cards*size)
	}
	if len(inventory.Agents) != cards || inventory.Agents[0].Name != "Ferry Agent" {
		t.Errorf("%d agents", len(inventory.Agents))
	}
}

func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
