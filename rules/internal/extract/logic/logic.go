// Package logic is conditions over facts that are not known, as binary decision diagrams.
// Two conditions that mean the same are the same value, however they were built.
package logic

// Cond is a condition. Its zero value always holds.
type Cond int32

// The two constants.
const (
	True Cond = iota
	False
)

// condBits limits the number of decisions, so that one fits in a word.
const condBits = 22

type decision struct {
	fact    int32
	yes, no Cond

	size       int32 // 0 until it is asked for
	countedFor Cond
	negation   Cond // True until it is asked for
}

// Table holds the conditions. The newest fact is decided first, so adding one to a condition takes one step.
type Table struct {
	Steps int
	Limit int // past this many steps, results are wrong but quick

	decisions             []decision
	unique                map[uint64]Cond
	ands, ors, restricted map[uint64]Cond
	facts                 int32
}

// NewTable returns a table with no facts.
func NewTable(limit int) *Table {
	return &Table{
		Limit: limit, decisions: []decision{{fact: -1}, {fact: -1}},
		unique: map[uint64]Cond{}, ands: map[uint64]Cond{}, ors: map[uint64]Cond{}, restricted: map[uint64]Cond{},
	}
}

// NewFact returns the condition that a new fact holds. Facts are numbered from 0.
func (t *Table) NewFact() Cond {
	t.facts++
	return t.decide(t.facts-1, True, False)
}

// Facts returns how many there are.
func (t *Table) Facts() int { return int(t.facts) }

// Split returns the first fact that a condition asks for, and what is left of it if that holds and if it does not.
// The fact of a constant is -1.
func (t *Table) Split(c Cond) (fact int, yes, no Cond) {
	d := t.decisions[c]
	return int(d.fact), d.yes, d.no
}

// Size returns the number of decisions in a condition.
func (t *Table) Size(c Cond) int {
	if c > False && t.decisions[c].size == 0 {
		t.decisions[c].size = t.count(c, c)
	}
	return int(t.decisions[c].size)
}

func (t *Table) count(c, root Cond) int32 {
	if c <= False || t.decisions[c].countedFor == root {
		return 0
	}
	t.decisions[c].countedFor = root
	return 1 + t.count(t.decisions[c].yes, root) + t.count(t.decisions[c].no, root)
}

func (t *Table) decide(fact int32, yes, no Cond) Cond {
	if yes == no {
		return yes
	}
	if len(t.decisions) >= 1<<condBits || fact >= 1<<(64-2*condBits) {
		t.Steps = max(t.Steps, t.Limit+1)
		return yes
	}
	key := uint64(fact)<<(2*condBits) | uint64(yes)<<condBits | uint64(no)
	c, exists := t.unique[key]
	if !exists {
		c = Cond(len(t.decisions))
		t.decisions = append(t.decisions, decision{fact: fact, yes: yes, no: no})
		t.unique[key] = c
	}
	return c
}

func (t *Table) given(c Cond, fact int32) (yes, no Cond) {
	if d := &t.decisions[c]; d.fact == fact {
		return d.yes, d.no
	}
	return c, c
}

// pair is a key of two conditions. A map is far quicker with one word as its key.
func pair(a, b Cond) uint64 { return uint64(a)<<32 | uint64(b) }

// And holds where both do.
func (t *Table) And(a, b Cond) Cond { return t.combine(t.ands, False, a, b) }

// Or holds where either does.
func (t *Table) Or(a, b Cond) Cond { return t.combine(t.ors, True, a, b) }

// combine is And or Or, by the constant that decides it alone.
func (t *Table) combine(known map[uint64]Cond, decisive, a, b Cond) Cond {
	a, b = min(a, b), max(a, b)
	switch {
	case a == decisive || b == decisive:
		return decisive
	case a <= False || a == b || t.Steps > t.Limit:
		return b
	}
	result, isKnown := known[pair(a, b)]
	if !isKnown {
		t.Steps++
		fact := max(t.decisions[a].fact, t.decisions[b].fact)
		aYes, aNo := t.given(a, fact)
		bYes, bNo := t.given(b, fact)
		result = t.decide(fact, t.combine(known, decisive, aYes, bYes), t.combine(known, decisive, aNo, bNo))
		known[pair(a, b)] = result
	}
	return result
}

// Not holds where c does not.
func (t *Table) Not(c Cond) Cond {
	if c <= False {
		return False - c
	}
	if t.decisions[c].negation == True && t.Steps <= t.Limit {
		t.Steps++
		d := t.decisions[c]
		negation := t.decide(d.fact, t.Not(d.yes), t.Not(d.no))
		t.decisions[c].negation, t.decisions[negation].negation = negation, c
	}
	return t.decisions[c].negation
}

// Excludes reports whether two conditions never hold together. It stops at the first way in which they do.
func (t *Table) Excludes(a, b Cond) bool {
	a, b = min(a, b), max(a, b)
	if a <= False || a == b || t.Steps > t.Limit {
		return a == False || b == False
	}
	if both, isKnown := t.ands[pair(a, b)]; isKnown {
		return both == False
	}
	t.Steps++
	fact := max(t.decisions[a].fact, t.decisions[b].fact)
	aYes, aNo := t.given(a, fact)
	bYes, bNo := t.given(b, fact)
	if !t.Excludes(aYes, bYes) || !t.Excludes(aNo, bNo) {
		return false
	}
	t.ands[pair(a, b)] = False
	return true
}

// Implies reports whether b holds wherever a does.
func (t *Table) Implies(a, b Cond) bool { return a == b || t.Excludes(a, t.Not(b)) }

// Given returns a simpler condition that agrees with c wherever the premise holds.
func (t *Table) Given(c, premise Cond) Cond {
	switch {
	case c == True || c == False || premise == True || premise == False || t.Steps > t.Limit:
		return c
	case c == premise:
		return True
	}
	key := pair(c, premise)
	result, known := t.restricted[key]
	if known {
		return result
	}
	t.Steps++
	fact := max(t.decisions[c].fact, t.decisions[premise].fact)
	cYes, cNo := t.given(c, fact)
	switch yes, no := t.given(premise, fact); {
	case yes == False:
		result = t.Given(cNo, no)
	case no == False:
		result = t.Given(cYes, yes)
	case cYes == cNo:
		result = t.Given(c, t.Or(yes, no))
	default:
		result = t.decide(fact, t.Given(cYes, yes), t.Given(cNo, no))
	}
	t.restricted[key] = result
	return result
}
