package scan

import (
	"path"
	"slices"

	"cardscan/rules"
)

// NotChecked says which of the parts that matter most a card in code does not show, so that no rule could judge them.
type NotChecked struct{ Endpoint, Skills, Security bool }

// NotCheckedIn is zero for a JSON card, and for one that cannot be read.
func NotCheckedIn(card *rules.Card) NotChecked {
	if !card.InCode() || card.Err() != nil {
		return NotChecked{}
	}
	hasUnknownHost := func(e rules.Endpoint) bool { return e.Host == "" && e.Expression != "" }
	_, skillsKnown := card.SkillIDs()
	_, securityKnown := card.Anonymous()
	return NotChecked{
		Endpoint: slices.ContainsFunc(card.Endpoints(), hasUnknownHost) ||
			slices.ContainsFunc(card.Unknown(), mayHideEndpoint),
		Skills:   !skillsKnown,
		Security: !securityKnown,
	}
}

// mayHideEndpoint reports whether an unknown value is the card, a list of endpoints or a whole endpoint.
func mayHideEndpoint(pointer string) bool {
	isList := func(pointer string) bool {
		return pointer == "/supportedInterfaces" || pointer == "/additionalInterfaces"
	}
	return pointer == "" || isList(pointer) || isList(path.Dir(pointer))
}
