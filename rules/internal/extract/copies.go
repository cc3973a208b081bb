package extract

import (
	"slices"
	"strings"
)

// absorb notes that a card may be served with what a copy of it changes, such as the URL.
func (e *evaluator) absorb(card, copied *object) {
	changed := *copied.contents
	changed.entries = slices.Clone(changed.entries)
	for i, member := range changed.entries {
		if at := card.find(member.key); member.inherited && at >= 0 {
			changed.entries[i] = card.entries[at]
		}
	}
	e.charge(card.contents)
	if !e.exhausted() {
		card.contents = joinContents(card.contents, &changed)
	}
}

// replacedBy returns the anchor of the card in whose place a copy may be served, or "".
func (e *evaluator) replacedBy(copied *candidate, cards map[*node]*candidate) string {
	original := e.originalOf(copied, cards)
	if original == nil {
		return ""
	}
	o := copied.first()
	hasOwnWording := slices.ContainsFunc(o.entries, func(member entry) bool {
		return !member.inherited && e.isWording(o, member)
	})
	holder := variableHolding(copied.site)
	takesItsVariable := holder != nil && holder == variableHolding(original.site)
	if hasOwnWording && !takesItsVariable {
		return ""
	}
	return original.anchor
}

// originalOf returns the nearest other card from which one was copied, or nil.
func (e *evaluator) originalOf(copied *candidate, cards map[*node]*candidate) *candidate {
	for base := copied.first().base; base != nil && !e.exhausted(); base = base.base {
		e.steps++
		if original := cards[base.site]; original != nil && original != copied {
			return original
		}
	}
	return nil
}

// variableHolding returns the variable to which a value is assigned, or nil.
func variableHolding(site *node) *variable {
	for n := site.parent; n != nil && n.op != opFunc && n.op != opBlock; n = n.parent {
		if n.op == opAssign {
			return n.kids[0].uncast().variable
		}
	}
	return nil
}

// noteReplaced notes that a card's variable gets a value from other code, as in card = enrich(card).
func (e *evaluator) noteReplaced(old, value *term, statement *node) {
	heldCard := old != nil && old.isObject() && old.object.isCard()
	isFromOtherCode := value.isUnknown() && len(value.options) == 0
	if heldCard && isFromOtherCode && statement.op == opAssign {
		e.change(old.object, func(state *contents) { state.reopen(statement) })
	}
}

// applyModifiers follows the functions that a server calls on its card for each request, such as card_modifier.
// Each is given an empty card, so that the real one keeps what is known of it and gains the texts that are added.
func (e *evaluator) applyModifiers(c *call) {
	for _, modifier := range c.keywords.entries {
		if !strings.HasSuffix(fold(modifier.key), "cardmodifier") || modifier.value.kind == Null {
			continue
		}
		card := firstOf(c.keyword("agent_card"), c.arg(0))
		if card == nil {
			continue
		}
		edited := e.newObject(Object, modifier.exprs[0])
		edited.typeName = "AgentCard"
		edited.consumed = true
		edited.held = true
		argument := entry{value: edited.term(), exprs: modifier.exprs}
		e.callValue(modifier.value, &call{node: c.node, args: []entry{argument}})
		e.eachObject(card, func(o *object) {
			e.change(o, func(state *contents) { state.reopen(modifier.exprs[0], edited.term()) })
		})
	}
}
