package main

// newBallast makes the collector run seldom while the heap is small, since a scan makes much garbage and keeps little.
// The block is never touched, so it takes no memory, but the collector counts it.
func newBallast() []byte { return make([]byte, 32<<20) }
