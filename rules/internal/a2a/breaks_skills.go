package a2a

import (
	"cmp"

	"cardscan/rules/internal/jsontree"
)

// skillPair is one skill in two versions of a card.
type skillPair struct{ old, current *jsontree.Node }

func (p skillPair) certaintyAt(field string) jsontree.Certainty {
	return max(certaintyAt(p.old, field), certaintyAt(p.current, field))
}

func skillBreaks(old, current *Card) []Break {
	byID := map[string]*jsontree.Node{}
	for _, skill := range current.Skills() {
		byID[skill.Field("id").Str()] = skill
	}
	var breaks []Break
	var stayed []skillPair
	allIDs := current.certaintyOfSkillIDs()
	for _, was := range old.Skills() {
		id := was.Field("id").Str()
		now, found := byID[id]
		byID[id] = nil // a repeated id is judged once
		switch {
		case id == "" || found && now == nil:
		case !found:
			breaks = append(breaks, Break{
				What: "skill", Name: id, Old: id, At: cmp.Or(current.Root.Field("skills"), current.Root),
				Certainty: max(allIDs, certaintyAt(was, "id")),
			})
		default:
			stayed = append(stayed, skillPair{was, now})
			breaks = append(breaks, skillPair{was, now}.authenticationBreaks(id)...)
		}
	}
	return append(breaks, skillModeBreaks(old, current, stayed)...)
}

func (p skillPair) authenticationBreaks(id string) []Break {
	before := describeRequirements(requirementsOf(p.old))
	after := describeRequirements(requirementsOf(p.current))
	if before == after {
		return nil
	}
	return []Break{{
		What: "authentication of skill", Name: id, Old: before, New: after,
		At:        cmp.Or(requirementsOf(p.current), p.current),
		Certainty: max(p.certaintyAt("securityRequirements"), p.certaintyAt("security")),
	}}
}

func skillModeBreaks(old, current *Card, stayed []skillPair) []Break {
	var breaks []Break
	for _, side := range modeSides {
		oldDefault := modeSet(old.Root.Field(side.card))
		newDefault := modeSet(current.Root.Field(side.card))
		defaults := max(certaintyAt(old.Root, side.card), certaintyAt(current.Root, side.card))
		for _, pair := range stayed {
			before := modeSet(pair.old.Field(side.skill))
			after := modeSet(pair.current.Field(side.skill))
			certainty := pair.certaintyAt(side.skill)
			switch {
			case len(before)+len(after) == 0: // a lost default is reported for the card
			case len(before) == 0:
				before, certainty = oldDefault, max(certainty, defaults)
			case len(after) == 0:
				after, certainty = newDefault, max(certainty, defaults)
			}
			if lost := firstLost(before, after); lost != "" {
				breaks = append(breaks, Break{
					What: side.what + " of skill", Name: pair.current.Field("id").Str(), Old: lost,
					At: pair.current, Certainty: certainty,
				})
			}
		}
	}
	return breaks
}

func modeSet(list *jsontree.Node) []string {
	var modes []string
	for _, mode := range list.Elements() {
		modes = append(modes, MediaType(mode.Str()))
	}
	return asSet(modes)
}

// certaintyOfSkillIDs says how well it is known that the card has no other skills than it shows.
func (c *Card) certaintyOfSkillIDs() jsontree.Certainty {
	list := c.Root.Field("skills")
	certainty := cmp.Or(list, c.Root).Certainty
	for _, skill := range list.Elements() {
		certainty = max(certainty, certaintyAt(skill, "id"))
	}
	return certainty
}
