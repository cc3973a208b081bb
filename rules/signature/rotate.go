package signature

import (
	"slices"

	"cardscan/rules/card"
	"cardscan/rules/internal/jsontree"
)

// Drop returns the file of a JSON card without the signatures by the key kid.
// It returns nil if the card has none by that key. The card must have no Err.
func Drop(c *card.Card, kid string) []byte {
	doomed := signaturesBy(c, kid)
	if len(doomed) == 0 {
		return nil
	}
	if list := doomed[0].Parent; len(doomed) == len(list.Items) {
		return c.Tree().Apply(jsontree.Remove(list))
	}
	return c.Tree().Apply(jsontree.Remove(doomed...))
}

func signaturesBy(c *card.Card, kid string) (found []*jsontree.Node) {
	for _, s := range Entries(c.Tree().Root) {
		if KeyID(s.Header) == kid {
			found = append(found, s.Node)
		}
	}
	return found
}

// State is what some keys say about one signature of a card.
type State struct {
	KeyID  string // with credentials masked, and not escaped
	Status string // Verified, Invalid, or Unchecked if no key has its id
}

// States verifies each signature of a JSON card by itself. A key set may be nil.
func States(c *card.Card, sets ...*Keys) []State {
	if !c.Tree().Unambiguous() || !c.Signed() {
		return nil
	}
	var m matcher
	for _, set := range sets {
		if set != nil {
			m.keys = append(m.keys, set.list...)
		}
	}
	if len(m.keys) > 0 {
		m.payloads = c.Tree().Payloads()
	}
	var states []State
	for _, s := range Entries(c.Tree().Root) {
		state := State{KeyID: c.Mask(KeyID(s.Header)), Status: Unchecked}
		matched := make([]bool, len(m.payloads))
		if m.try(s, matched) {
			state.Status = Invalid
		}
		if slices.Contains(matched, true) {
			state.Status = Verified
		}
		states = append(states, state)
	}
	return states
}
