package main

import (
	"os"
	"runtime/debug"
	"sync"

	"cardscan/scanner"
)

// newBallast makes the collector run seldom while the heap is small, since a scan makes much garbage and keeps little.
// The block is never touched, so it takes no memory, but the collector counts it.
func newBallast() []byte { return make([]byte, 32<<20) }

// collectSoonerWhenLarge trades time for memory once a scan that keeps much of each card has seen very many.
// By default, the heap may grow to twice what is kept.
func collectSoonerWhenLarge(options *scanner.Options) {
	const manyCards, growthPercent = 50_000, 40
	if !options.Digests || os.Getenv("GOGC") != "" {
		return
	}
	collectSooner := sync.OnceFunc(func() { debug.SetGCPercent(growthPercent) })
	report := options.Progress
	options.Progress = func(done int) {
		if done >= manyCards {
			collectSooner()
		}
		if report != nil {
			report(done)
		}
	}
}
