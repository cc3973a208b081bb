package probe

import (
	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
)

// Publication names the clients that a card is written for and that cannot get it. It needs no more requests.
func Publication(d fetch.Download) []analysis.Disagreement {
	public := card.Parse(d.Card)
	var found []analysis.Disagreement
	if generation := public.Generation(); d.OnlyAtOldPath && generation != card.Generation01 &&
		generation != card.Generation02 {
		found = append(found, analysis.Disagreement{
			Level: analysis.Med, Cause: "old path",
			Message: "the card is served only at /.well-known/agent.json, where 0.3 and 1.0 clients do not look",
			Remedy:  "serve it at /.well-known/agent-card.json",
		})
	}
	for _, i := range public.Claims().Interfaces {
		if d.Refused != "" && i.Version == d.Refused {
			return append(found, analysis.Disagreement{
				Pointer: i.Pointer, Level: analysis.Med, Cause: "card refused",
				Message: "the card lists A2A " + i.Version + ", but the server does not give it to clients of that version",
				Remedy:  "serve the card to those clients too, or remove the interface",
			})
		}
	}
	return found
}
