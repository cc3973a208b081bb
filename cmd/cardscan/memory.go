package main

import (
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it.
var ballast []byte

// collectSeldom holds the collector back while the heap is small, since a scan makes much garbage and keeps little.
// Making the ballast starts a collection, so that waits for the first one, which a hook never reaches.
func collectSeldom() {
	const firstAt32MiB = 800
	usual := debug.SetGCPercent(firstAt32MiB)
	runtime.AddCleanup(new(*int), func(percent int) {
		ballast = make([]byte, 32<<20)
		debug.SetGCPercent(percent)
		runtime.KeepAlive(ballast)
	}, usual)
}
