package parallel

import (
	"sync"
	"sync/atomic"
	"testing"
)

// A second run of the work would be a second git process.
func TestMemoWorksOnceForEachKey(t *testing.T) {
	var runs atomic.Int64
	var sumTo func(int) int
	sumTo = Memo(func(n int) int {
		runs.Add(1)
		if n == 1 {
			return 1
		}
		return n + sumTo(n-1)
	})
	var askers sync.WaitGroup
	for n := range 100 {
		askers.Go(func() { sumTo(n + 1) })
	}
	askers.Wait()
	if sum := sumTo(100); sum != 5050 || runs.Load() != 100 {
		t.Errorf("the sum is %d after %d runs", sum, runs.Load())
	}
}
