package rules

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// DropSignatures returns the file of a JSON card without the signatures by the key kid.
// It returns nil if the card has none by that key. The card must have no Err.
func DropSignatures(c *Card, kid string) []byte {
	signatures := signaturesOf(c.tree.Root)
	doomed := map[*jsontree.Node]bool{}
	for _, s := range signatures {
		if keyID(s.header) == kid {
			doomed[s.node] = true
		}
	}
	switch len(doomed) {
	case 0:
		return nil
	case len(signatures):
		doomed = map[*jsontree.Node]bool{c.tree.Root.Field("signatures"): true}
	}
	return c.tree.Apply(jsontree.Remove(doomed))
}

// SignatureState is what some keys say about one signature of a card.
type SignatureState struct {
	KeyID  string // with credentials masked, and not escaped
	Status string // SignatureVerified, SignatureInvalid, or SignatureUnchecked if no key has its id
}

// Signatures verifies each signature of a JSON card by itself. A key set may be nil.
func Signatures(c *Card, sets ...*Keys) []SignatureState {
	if !c.tree.Unambiguous() || c.inCode() || !c.Signed() {
		return nil
	}
	var m matcher
	for _, set := range sets {
		if set != nil {
			m.keys = append(m.keys, set.list...)
		}
	}
	if len(m.keys) > 0 {
		m.payloads = c.tree.Payloads()
	}
	var states []SignatureState
	for _, s := range signaturesOf(c.tree.Root) {
		state := SignatureState{KeyID: c.mask(keyID(s.header)), Status: SignatureUnchecked}
		matched := make([]bool, len(m.payloads))
		if m.try(s, matched) {
			state.Status = SignatureInvalid
		}
		if slices.Contains(matched, true) {
			state.Status = SignatureVerified
		}
		states = append(states, state)
	}
	return states
}
