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

type decision struct {
	fact    int32
	yes, no Cond
}

type note struct {
	size       int32 // 0 until it is asked for
	countedFor Cond
}

// Table holds the conditions. The newest fact is decided first, so adding one to a condition takes one step.
type Table struct {
	Steps int
	Limit int // past this many steps, results are wrong but quick

	decisions  []decision
	notes      []note // one for each decision
	unique     map[decision]Cond
	chosen     map[[3]Cond]Cond
	restricted map[[2]Cond]Cond
	facts      int32
}

// NewTable returns a table with no facts.
func NewTable(limit int) *Table {
	return &Table{
		Limit: limit, decisions: []decision{{fact: -1}, {fact: -1}}, notes: make([]note, 2),
		unique: map[decision]Cond{}, chosen: map[[3]Cond]Cond{}, restricted: map[[2]Cond]Cond{},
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
	if c > False && t.notes[c].size == 0 {
		t.notes[c].size = t.count(c, c)
	}
	return int(t.notes[c].size)
}

func (t *Table) count(c, root Cond) int32 {
	if c <= False || t.notes[c].countedFor == root {
		return 0
	}
	t.notes[c].countedFor = root
	return 1 + t.count(t.decisions[c].yes, root) + t.count(t.decisions[c].no, root)
}

func (t *Table) decide(fact int32, yes, no Cond) Cond {
	if yes == no {
		return yes
	}
	d := decision{fact, yes, no}
	c, exists := t.unique[d]
	if !exists {
		c = Cond(len(t.decisions))
		t.decisions, t.notes = append(t.decisions, d), append(t.notes, note{})
		t.unique[d] = c
	}
	return c
}

func (t *Table) given(c Cond, fact int32) (yes, no Cond) {
	if d := t.decisions[c]; d.fact == fact {
		return d.yes, d.no
	}
	return c, c
}

// If is a where c holds, and b elsewhere.
func (t *Table) If(c, a, b Cond) Cond {
	switch {
	case c == True || a == b:
		return a
	case c == False:
		return b
	case (a == True || a == c) && b == False || t.Steps > t.Limit:
		return c
	}
	key := [3]Cond{c, a, b}
	result, known := t.chosen[key]
	if !known {
		t.Steps++
		fact := max(t.decisions[c].fact, t.decisions[a].fact, t.decisions[b].fact)
		cYes, cNo := t.given(c, fact)
		aYes, aNo := t.given(a, fact)
		bYes, bNo := t.given(b, fact)
		result = t.decide(fact, t.If(cYes, aYes, bYes), t.If(cNo, aNo, bNo))
		t.chosen[key] = result
	}
	return result
}

// And holds where both do.
func (t *Table) And(a, b Cond) Cond { return t.If(min(a, b), max(a, b), False) }

// Or holds where either does.
func (t *Table) Or(a, b Cond) Cond { return t.If(min(a, b), True, max(a, b)) }

// Not holds where c does not.
func (t *Table) Not(c Cond) Cond { return t.If(c, False, True) }

// Implies reports whether b holds wherever a does.
func (t *Table) Implies(a, b Cond) bool { return a == b || t.If(a, b, True) == True }

// Given returns a simpler condition that agrees with c wherever the premise holds.
func (t *Table) Given(c, premise Cond) Cond {
	switch {
	case c == True || c == False || premise == True || premise == False || t.Steps > t.Limit:
		return c
	case c == premise:
		return True
	}
	key := [2]Cond{c, premise}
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
