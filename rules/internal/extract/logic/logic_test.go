package logic

import (
	"math/rand/v2"
	"testing"
)

// With six facts, the truth table of a condition is one word.
func TestConditionsAgreeWithTheirTruthTables(t *testing.T) {
	table := NewTable(1 << 30)
	conditions := []Cond{True, False}
	truth := map[Cond]uint64{True: ^uint64(0), False: 0}
	byTruth := map[uint64]Cond{}
	var facts []uint64
	for fact := range 6 {
		var word uint64
		for row := range 64 {
			word |= uint64(row>>fact&1) << row
		}
		facts, conditions = append(facts, word), append(conditions, table.NewFact())
		truth[conditions[len(conditions)-1]] = word
	}
	var truthOf func(Cond) uint64
	truthOf = func(c Cond) uint64 {
		fact, yes, no := table.Split(c)
		if fact < 0 {
			return truth[c]
		}
		return facts[fact]&truthOf(yes) | ^facts[fact]&truthOf(no)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() Cond { return conditions[random.IntN(len(conditions))] }
	for range 3000 {
		a, b := pick(), pick()
		x, y := truthOf(a), truthOf(b)
		if table.Excludes(a, b) != (x&y == 0) || table.Implies(a, b) != (x&^y == 0) || truthOf(table.Given(a, b))&y != x&y {
			t.Fatalf("Excludes, Implies or Given is wrong for %x and %x", x, y)
		}
		for _, made := range []struct {
			got  Cond
			want uint64
		}{{table.And(a, b), x & y}, {table.Or(a, b), x | y}, {table.Not(a), ^x}} {
			if truthOf(made.got) != made.want {
				t.Fatalf("got %x, want %x", truthOf(made.got), made.want)
			}
			if same, exists := byTruth[made.want]; !exists {
				byTruth[made.want], conditions = made.got, append(conditions, made.got)
			} else if same != made.got {
				t.Fatalf("two conditions mean %x", made.want)
			}
		}
	}
}
