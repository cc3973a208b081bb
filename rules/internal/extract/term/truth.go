package term

import (
	"slices"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
)

// fact is that an unknown value is true.
type fact struct {
	value *Term
	time  int
	usual Answer
}

// Answer is whether something holds if nothing is set from outside.
type Answer uint8

// The answers.
const (
	Unsettled Answer = iota
	Yes
	No
)

func answerOf(holds bool) Answer {
	if holds {
		return Yes
	}
	return No
}

// Fact returns the condition that an unknown value is true.
func (s *State) Fact(t *Term, usual Answer) logic.Cond {
	id := identity(s, t)
	condition, exists := s.factOf[id]
	if !exists {
		condition = s.NewFact()
		s.factOf[id] = condition
		s.facts = append(s.facts, fact{t, s.clock + 1, usual})
	}
	return condition
}

// And holds where both conditions do.
func (s *State) And(a, b logic.Cond) logic.Cond { return s.bounded(s.Table.And(a, b)) }

// Or holds where either condition does.
func (s *State) Or(a, b logic.Cond) logic.Cond { return s.bounded(s.Table.Or(a, b)) }

// bounded makes a large condition a fact of its own, since conditions can double with each branch.
// That hides what it has in common with others, so fewer paths are ruled out, but its slice is whole.
func (s *State) bounded(c logic.Cond) logic.Cond {
	const maxDecisions = 64
	if s.Size(c) <= maxDecisions {
		return c
	}
	summary, exists := s.summaries[c]
	if !exists {
		holds := &Term{Cases: []Case{{c, Boolean(true, ir.Span{})}, {s.Not(c), Boolean(false, ir.Span{})}}}
		summary = s.Fact(holds, s.UsuallyAtAll(c))
		s.summaries[c], s.summaries[s.Not(c)] = summary, s.Not(summary)
	}
	return summary
}

// Expect settles whether a fact usually holds, if that is not known yet. It does nothing for another condition.
func (s *State) Expect(condition logic.Cond, holds bool) {
	at, yes, no := s.Split(condition)
	if at >= 0 && max(yes, no) == logic.False && s.facts[at].usual == Unsettled {
		s.facts[at].usual = answerOf(holds == (yes == logic.True))
	}
}

// Fallback returns a where it is there, and else b. That makes b the default of a value that is not known.
func (s *State) Fallback(isThere logic.Cond, a, b *Term) *Term {
	s.Expect(s.Given(isThere, s.Path), false)
	return s.Resolve(s.Choose(isThere, a, b))
}

// Where returns the condition under which a test holds, for whichever case a value is.
func (s *State) Where(t *Term, test func(*Term) logic.Cond) logic.Cond {
	if t = s.Resolve(t); t.Cases == nil {
		return test(t)
	}
	where := logic.False
	for _, c := range t.Cases {
		where = s.Or(where, s.And(c.When, test(c.Value)))
	}
	return where
}

// Constant returns True or False.
func Constant(holds bool) logic.Cond {
	if holds {
		return logic.True
	}
	return logic.False
}

// Truth returns the condition under which a value counts as true. emptyIsFalse is about lists and maps.
func (s *State) Truth(t *Term, emptyIsFalse bool) logic.Cond {
	return s.Where(t, func(t *Term) logic.Cond {
		switch {
		case t.IsScalar():
			return Constant(!t.IsEmpty() && !ir.Listed(t.Literal, "false 0 0.0"))
		case t.Object != nil && emptyIsFalse && t.Object.Type == "":
			return hasItems(s, t)
		case t.Object != nil || t.Code != nil,
			slices.ContainsFunc(t.Pieces, func(piece Piece) bool { return piece.Text != "" }):
			return logic.True
		}
		usual := Unsettled
		if value := s.Usual(t); value != nil {
			usual = s.Usually(s.Truth(value, emptyIsFalse))
		}
		return s.Fact(t, usual)
	})
}

func hasItems(s *State, t *Term) logic.Cond {
	some := logic.False
	for _, item := range s.Items(t) {
		if item.IsSpread {
			item.When = s.And(item.When, s.Truth(item.Value, true))
		}
		some = s.Or(some, item.When)
	}
	return some
}

// Exists returns the condition under which a value is neither null nor missing.
func (s *State) Exists(t *Term) logic.Cond {
	return s.Where(t, func(t *Term) logic.Cond {
		if !t.IsOperation() || t.Op == OpSymbol {
			return Constant(t.Kind != Null)
		}
		usual := Unsettled
		if value := s.Usual(t); value != nil {
			usual = answerOf(value.Kind != Null && t.Op != OpSetting)
		}
		return s.Fact(s.Pure("exists", "", t.Span, t), usual)
	})
}

// Present is Exists, where null counts as a value.
func (s *State) Present(t *Term) logic.Cond {
	return s.Where(t, func(t *Term) logic.Cond {
		if t.Op == OpSetting {
			return s.Exists(t)
		}
		return Constant(!t.Undefined)
	})
}

// Equal returns the condition under which two values are equal.
func (s *State) Equal(a, b *Term, span ir.Span) logic.Cond {
	return s.Where(a, func(a *Term) logic.Cond {
		return s.Where(b, func(b *Term) logic.Cond { return equal(s, a, b, span) })
	})
}

func equal(s *State, a, b *Term, span ir.Span) logic.Cond {
	switch {
	case a.Label != "" && b.Label != "":
		return Constant(a.Label == b.Label)
	case a.Kind == Null:
		return s.Not(s.Exists(b))
	case b.Kind == Null:
		return s.Not(s.Exists(a))
	case a.IsScalar() && b.IsScalar() && a.Kind == b.Kind:
		text, _ := a.KnownKey()
		other, _ := b.KnownKey()
		return Constant(text == other)
	case same(a, b):
		return logic.True
	case a.IsScalar() && !b.IsScalar():
		a, b = b, a
	}
	usual := Unsettled
	if x, y := s.Usual(a), s.Usual(b); x != nil && y != nil && x.IsScalar() && y.IsScalar() {
		usual = answerOf(x.Kind == y.Kind && equal(s, x, y, span) == logic.True)
	}
	return s.Fact(s.Pure("==", "", span, a, b), usual)
}

// AsBoolean returns the value that is true where a condition holds.
func (s *State) AsBoolean(condition logic.Cond, span ir.Span) *Term {
	return s.Resolve(s.Choose(condition, Boolean(true, span), Boolean(false, span)))
}

// Usually says whether a condition holds on the present path if nothing is set from outside.
func (s *State) Usually(condition logic.Cond) Answer {
	return s.UsuallyAtAll(s.Given(condition, s.Path))
}

// UsuallyAtAll is Usually, whatever the present path.
func (s *State) UsuallyAtAll(condition logic.Cond) Answer {
	var seen map[logic.Cond]Answer
	var decide func(logic.Cond) Answer
	decide = func(c logic.Cond) Answer {
		s.Steps++
		at, yes, no := s.Split(c)
		switch {
		case at < 0:
			return answerOf(c == logic.True)
		case s.facts[at].usual == Yes:
			return decide(yes)
		case s.facts[at].usual == No:
			return decide(no)
		}
		answer, known := seen[c]
		if !known {
			if answer = decide(yes); answer != Unsettled && answer != decide(no) {
				answer = Unsettled
			}
			if seen == nil {
				seen = map[logic.Cond]Answer{}
			}
			seen[c] = answer
		}
		return answer
	}
	return decide(condition)
}

// Usual returns a value as it is if nothing is set from outside, or nil if the files do not settle that.
// A list or a map is returned as it is.
func (s *State) Usual(t *Term) *Term {
	s.Steps++
	switch t = s.Resolve(t); {
	case t == nil || s.Exhausted():
		return nil
	case t.IsOperation():
		return s.Usual(t.Default)
	case t.HasHoles():
		return usualText(s, t)
	}
	for _, c := range t.Cases {
		if s.Usually(c.When) == Yes {
			return s.Usual(c.Value)
		}
	}
	if t.Cases != nil {
		return nil
	}
	return t
}

// UsualItems returns the items of a collection if nothing is set from outside, and whether the files settle them.
func (s *State) UsualItems(items []Entry) (usual []Entry, isSettled bool) {
	isSettled = true
	for _, item := range items {
		switch answer := s.Usually(item.When); {
		case answer == No:
		case answer == Unsettled:
			isSettled = false
		case !item.IsSpread:
			item.When = logic.True
			usual = append(usual, item)
		default:
			spread := s.Usual(item.Value)
			if spread == nil || spread.Kind != List || spread == item.Value {
				isSettled = false
				continue
			}
			inner, isInnerSettled := s.UsualItems(spread.Object.Entries)
			usual, isSettled = append(usual, inner...), isSettled && isInnerSettled
		}
	}
	return usual, isSettled
}

// Lift applies a pure function, which returns nil for arguments that it cannot work with. The result is then
// an operation, whose default is what the function makes of the usual arguments.
func (s *State) Lift(op string, span ir.Span, args []*Term, function func([]*Term) *Term) *Term {
	if result := function(args); result != nil {
		return result
	}
	result := s.Pure(op, "", span, args...)
	usual := make([]*Term, len(args))
	for i, arg := range args {
		if usual[i] = s.Usual(arg); usual[i] == nil {
			return result
		}
		if list := usual[i].Object; usual[i].Kind == List {
			items, isSettled := s.UsualItems(list.Entries)
			if !isSettled {
				return result
			}
			usual[i] = s.NewList(list.Site, items).Term()
		}
	}
	result.Default = function(usual)
	return result
}
