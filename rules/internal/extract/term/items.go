package term

import (
	"slices"

	"cardscan/rules/internal/extract/logic"
)

// IsList reports whether a value is a list in one case at least, and else null.
func (t *Term) IsList() bool {
	return t.MayHaveKind(List) && !t.MayBe(func(t *Term) bool { return t.Kind != List && t.Kind != Null })
}

// Items returns what a loop over a value gets on the present path: the items of a list, or the keys of a map.
func (s *State) Items(t *Term) []Entry {
	items := merge(s, s.Resolve(t).Options(), now)
	return slices.DeleteFunc(items, func(item Entry) bool { return s.Excludes(item.When, s.Path) })
}

// Exactly returns the items of a value, if it is certain which they are.
func (s *State) Exactly(t *Term) ([]Entry, bool) {
	if t == nil || t.Kind == String {
		return nil, false
	}
	items := s.Items(t)
	for i, item := range items {
		if item.IsSpread || !s.Implies(s.Path, item.When) {
			return nil, false
		}
		items[i].When, items[i].Value = logic.True, s.Resolve(item.Value)
	}
	return items, true
}

// merge makes one list of those that a value may be, as they were before a time. An item that several have stands once.
func merge(s *State, cases []Case, time int) []Entry {
	var merged []Entry
	for _, c := range cases {
		var pending []Entry
		next := 0
		for _, item := range ownItems(s, c.Value, time) {
			s.Steps++
			if item.When = s.And(item.When, c.When); item.When == logic.False {
				continue
			}
			found := slices.IndexFunc(merged[next:], func(other Entry) bool {
				return other.IsSpread == item.IsSpread && same(other.Value, item.Value)
			})
			if found < 0 {
				s.Steps += (len(merged) - next) / 8
				pending = append(pending, item)
				continue
			}
			merged[next+found].When = s.Or(merged[next+found].When, item.When)
			merged = slices.Insert(merged, next+found, pending...)
			next, pending = next+found+len(pending)+1, nil
		}
		merged = append(merged, pending...)
	}
	return merged
}

func ownItems(s *State, t *Term, time int) []Entry {
	switch o := t.Object; {
	case t.Kind == Null:
		return nil
	case t.Kind == List:
		return o.before(time).Entries
	case t.Kind == Map && o.Type == "":
		var keys []Entry
		for _, member := range o.Entries {
			keys = append(keys, Entry{Value: Text(member.Key, member.KeySpan), Expr: member.Expr, When: s.Present(member.Value)})
		}
		if o.Open {
			keys = append(keys, Entry{Value: s.Operation("keys", "", t.Span, t), IsSpread: true})
		}
		return keys
	case t.IsOperation():
		return []Entry{{Value: t, IsSpread: true}}
	}
	return []Entry{{Value: s.Operation("items", "", t.Span, t), IsSpread: true}}
}
