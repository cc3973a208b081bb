package term

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
)

const (
	// MaxSteps is the budget of one program.
	MaxSteps = 3_000_000
	maxCases = 32
)

// State is the memory of one program. Every branch of the program is taken, each under its own condition, and a write
// under a condition leaves a choice between the new value and the old one.
type State struct {
	*logic.Table
	Path logic.Cond // under which the present code runs
	Maps []*Object  // all that were made, in order
	// Journal, unless it is nil, gets a function for each write, which repeats it on another path.
	Journal []func()

	facts     []fact
	factOf    map[string]logic.Cond
	summaries map[logic.Cond]logic.Cond
	serial    map[*Term]int
	clock     int
	sliced    int // the steps of its slicers

	run, start *run
	module     int        // whose top level is running
	modules    int        // that have been run
	importedIf logic.Cond // the condition of its import
}

// run is one entry into the program.
type run struct {
	alive logic.Cond // it has not ended with an error; what happens otherwise does not matter
}

// Scope is where and when something was made, such as an object or the variables of a call.
type Scope struct {
	path   logic.Cond
	run    *run
	module int
}

// NewState returns the state of a program that has not started.
func NewState() *State {
	start := &run{}
	return &State{
		Table: logic.NewTable(MaxSteps), run: start, start: start,
		factOf: map[string]logic.Cond{}, serial: map[*Term]int{}, summaries: map[logic.Cond]logic.Cond{},
	}
}

// Exhausted reports whether the budget is spent. No value can be trusted after that.
func (s *State) Exhausted() bool { return s.Steps > s.Limit }

// NewScope returns the scope of what is made now.
func (s *State) NewScope() Scope { return Scope{s.Path, s.run, s.module} }

// Start returns the condition under which a scope was entered.
func (scope Scope) Start() logic.Cond { return scope.path }

// Moment returns a function that gives, once the program has run, the condition under which it came here.
func (s *State) Moment() func() logic.Cond {
	now := s.NewScope()
	return func() logic.Cond { return s.context(now) }
}

func (s *State) context(born Scope) logic.Cond {
	if alive := s.And(born.path, born.run.alive); alive != logic.False {
		return alive
	}
	return born.path
}

// Branch runs one function where a condition holds, and the other, which may be nil, where it does not.
func (s *State) Branch(condition logic.Cond, then, otherwise func()) {
	before := s.Path
	where, elsewhere := s.And(before, condition), s.And(before, s.Not(condition))
	if s.Path = where; where != logic.False {
		then()
	}
	after := s.Path
	if s.Path = elsewhere; elsewhere != logic.False && otherwise != nil {
		otherwise()
	}
	if after == where && s.Path == elsewhere {
		s.Path = before
	} else {
		s.Path = s.Or(after, s.Path)
	}
}

// Resume goes on with a path, unless the program has ended on it since.
func (s *State) Resume(path logic.Cond) { s.Path = s.And(path, s.run.alive) }

// Fail ends the program on the present path.
func (s *State) Fail() {
	s.run.alive = s.And(s.run.alive, s.Not(s.Path))
	s.Path = logic.False
}

// Enter runs code that something outside the program calls, under a condition.
func (s *State) Enter(condition logic.Cond, code func()) {
	path, outer := s.Path, s.run
	s.run = &run{s.start.alive}
	if s.Resume(condition); s.Path != logic.False {
		code()
	}
	s.Path, s.run = path, outer
}

// Import runs the top level of a module. Its own values are the same whoever imports it first, but what it does to
// those of other modules depends on the condition of the import. It ends the program only on the importer's path.
func (s *State) Import(condition logic.Cond, code func()) {
	path, outer, module, importedIf := s.Path, s.run, s.module, s.importedIf
	s.modules++
	s.importedIf = s.And(importedIf, s.Given(condition, outer.alive))
	alive := s.start.alive
	s.Path, s.run, s.module = alive, s.start, s.modules
	if code(); s.start.alive != alive {
		s.start.alive = s.Or(s.start.alive, s.And(alive, s.Not(path)))
	}
	s.run, s.module, s.importedIf = outer, module, importedIf
	s.Resume(path)
}

// guard returns the condition of a write to something.
func (s *State) guard(born Scope) logic.Cond {
	path := s.Path
	if born.module != s.module {
		path = s.And(path, s.importedIf)
	}
	if s.Implies(s.Table.And(born.path, s.run.alive), path) {
		return logic.True
	}
	return path
}

// IsJournaled reports whether a write belongs in the Journal: what it changes exists beyond the present path.
func (s *State) IsJournaled(born Scope) bool {
	return s.Journal != nil && !s.Implies(born.path, s.Path)
}

// Overwrite returns the value of a variable after an assignment. One that had no value is nil.
func (s *State) Overwrite(scope Scope, old, value *Term) *Term {
	if old == nil {
		return value
	}
	return s.Choose(s.guard(scope), value, old)
}

// Operation returns an unknown value.
func (s *State) Operation(op, literal string, span ir.Span, args ...*Term) *Term {
	s.clock++
	s.Steps += 1 + len(args)/4
	return &Term{Op: op, Literal: literal, Span: span, Args: args, time: s.clock, born: s.NewScope()}
}

// Pure is Operation for one that always gives the same for the same arguments.
func (s *State) Pure(op, literal string, span ir.Span, args ...*Term) *Term {
	const maxID = 200
	t := s.Operation(op, literal, span, args...)
	parts := []string{op, strconv.Quote(literal)}
	for _, arg := range args {
		if arg.Object != nil || arg.stored != nil {
			return t
		}
		parts = append(parts, identity(s, arg))
	}
	if id := "(" + strings.Join(parts, " ") + ")"; len(id) <= maxID {
		t.id = id
	}
	return t
}

func identity(s *State, t *Term) string {
	const maxText = 100
	switch text, _ := t.KnownText(); {
	case t.id != "":
		return t.id
	case t.IsScalar() && len(text) <= maxText:
		return strconv.Itoa(int(t.Kind)) + t.Literal + strconv.Quote(text)
	case s.serial[t] == 0:
		s.serial[t] = len(s.serial) + 1
	}
	return "#" + strconv.Itoa(s.serial[t])
}

// Choose returns a where a condition holds, and b elsewhere.
func (s *State) Choose(condition logic.Cond, a, b *Term) *Term {
	switch condition {
	case logic.True:
		return a
	case logic.False:
		return b
	}
	return s.Choice([]Case{{condition, a}, {s.Not(condition), b}}, a.Span)
}

// Choice returns the value that is one of some cases, whose conditions must exclude each other.
func (s *State) Choice(cases []Case, span ir.Span) *Term {
	var flat []Case
	for _, outer := range cases {
		for _, inner := range outer.Value.Options() {
			s.Steps += 1 + len(flat)/8
			when := s.And(outer.When, inner.When)
			if when == logic.False {
				continue
			}
			if at := slices.IndexFunc(flat, func(c Case) bool { return same(c.Value, inner.Value) }); at >= 0 {
				flat[at].When = s.Or(flat[at].When, when)
			} else {
				flat = append(flat, Case{when, inner.Value})
			}
		}
	}
	choice := &Term{Span: span, Cases: flat}
	switch {
	case len(flat) == 0:
		return Absent(span)
	case len(flat) == 1:
		return flat[0].Value
	case len(flat) <= maxCases:
		return choice
	case choice.IsList():
		return s.NewList(&ir.Node{Span: span}, s.Items(choice)).Term()
	}
	many := s.Operation("one of", "", span, choice)
	many.Default = s.Usual(choice)
	return many
}

// Resolve drops the cases of a value that the present path excludes.
func (s *State) Resolve(t *Term) *Term {
	if t == nil || t.Cases == nil {
		return t
	}
	s.Steps += len(t.Cases) / 4
	isExcluded := func(c Case) bool { return s.Excludes(c.When, s.Path) }
	if !slices.ContainsFunc(t.Cases, isExcluded) {
		return t
	}
	switch possible := slices.DeleteFunc(slices.Clone(t.Cases), isExcluded); len(possible) {
	case 0:
		return t.Cases[0].Value
	case 1:
		return possible[0].Value
	default:
		return &Term{Span: t.Span, Cases: possible}
	}
}

// Each calls a function for each case of a value, under its condition.
func (s *State) Each(t *Term, visit func(*Term)) {
	s.Apply(t, func(value *Term) *Term {
		visit(value)
		return nil
	})
}

// Apply is Each, and returns the choice of the results. A case whose result is nil is left out.
func (s *State) Apply(t *Term, function func(*Term) *Term) *Term {
	if t = s.Resolve(t); t.Cases == nil {
		return function(t)
	}
	var results []Case
	for _, c := range t.Cases {
		s.Branch(c.When, func() {
			if result := function(c.Value); result != nil {
				results = append(results, Case{c.When, result})
			}
		}, nil)
	}
	return s.Choice(results, t.Span)
}

// Within runs a declaration as if its scope had just started. The zero Scope is that of the whole program.
func (s *State) Within(scope Scope, code func()) {
	path, outer, module := s.Path, s.run, s.module
	s.run, s.module = cmp.Or(scope.run, s.start), scope.module
	if s.Resume(scope.path); s.Path == logic.False {
		s.Path = scope.path
	}
	code()
	s.run, s.module = outer, module
	s.Resume(path)
}
