// The race detector turns off optimizations that save allocations.
//go:build !race

package steer

import "testing"

func TestPlainTextDoesNotAllocate(t *testing.T) {
	s := new(scanner)
	texts := []string{prose, "Send the report to bob@example.com", "https://agents.example.com/a2a/v1", "查询火车时刻和票价。"}
	for _, text := range texts {
		if n := testing.AllocsPerRun(10, func() { s.scan(text, 0) }); n != 0 {
			t.Errorf("%s: %v allocations", text, n)
		}
	}
}
