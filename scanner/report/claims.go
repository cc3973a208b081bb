package report

import (
	"fmt"

	"cardscan/rules/card"
	"cardscan/rules/safetext"
)

// claims lists what the probe made of each claim.
func (t textWriter) claims() {
	for _, probed := range t.result.Cards {
		if len(probed.Claims) == 0 {
			continue
		}
		fmt.Fprintln(t, t.paint(bold, safetext.Line(t.result.Local(probed.Path))), "says that:")
		colors := map[card.ClaimOutcome]string{card.ClaimHolds: green, card.ClaimFails: red, card.ClaimNotChecked: yellow}
		for _, c := range probed.Claims {
			text := c.Claim
			if c.Detail != "" && c.Outcome != card.ClaimFails { // a failure has its finding
				text += ": " + c.Detail
			}
			outcome := fmt.Sprintf("%-*s", len(card.ClaimNotChecked), c.Outcome)
			fmt.Fprintf(t, "  %s  %s\n", t.paint(colors[c.Outcome], outcome), text)
		}
		fmt.Fprintln(t)
	}
}
