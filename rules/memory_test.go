package rules_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/testdata/cardtest"
)

// bytesKept returns how much memory the findings and summaries of some cards keep in use.
func bytesKept(t *testing.T, cards int, card func(i int) []byte) (bytes, findings int) {
	t.Helper()
	pin := pinOf(t, rules.Parse(card(0)))
	var kept []rules.Finding
	var summaries []analysis.Summary
	check := func(i int) {
		in := analysis.Input{Card: rules.Parse(card(i)), Pin: pin, InTree: true}
		summaries = append(summaries, checks.Builtin().Check(in, func(f rules.Finding) { kept = append(kept, f) }))
	}
	check(0) // loads the word lists
	before := liveBytes()
	for i := range cards {
		check(i)
	}
	bytes = liveBytes() - before
	runtime.KeepAlive(summaries)
	runtime.KeepAlive(kept)
	return bytes, len(kept)
}

func liveBytes() int {
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestFindingsDoNotKeepTheirCard(t *testing.T) {
	const padding = 1 << 20
	bytes, findings := bytesKept(t, 10, func(i int) []byte {
		card := cardtest.Card(fmt.Sprintf("URL=http://10.0.0.%d", i), fmt.Sprint("/description=", injection, i),
			"/defaultInputModes/-=json", "/skills/0/tgas=[]", "/iconUrl=https://ops:«12»@ferry.test")
		return append(card, strings.Repeat(" ", padding)...)
	})
	if bytes > padding || findings < 50 {
		t.Errorf("%d findings keep %d bytes", findings, bytes)
	}
}
