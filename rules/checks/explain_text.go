package checks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/internal/steer"
	"cardscan/rules/internal/steer/match"
	"cardscan/rules/safetext"
)

// ExplainText says what the text rules make of a string of a card, and why: each word-list line that matched, the
// points of each clue, and what raised or lowered a match. The result is for people, and its form may change.
func ExplainText(text string) string {
	const mostSigns = 20
	source, _ := json.Marshal(map[string]string{"description": text}) // a string always has a JSON form
	c := card.Parse(source)
	description := card.Passage{Node: c.Tree().Root.Items[0]}

	var lines []string
	if n, ok := hidingIn(c, description); ok {
		lines = append(lines, fmt.Sprintf("%s %s %s", cmp.Or(n.Limit, hiddenText.Severity), hiddenText.ID, n.Message))
	}
	signs := steer.Signs(description.Text())
	if len(signs) > 0 && signs[0].Blocks() {
		lines = append(lines, verdictLine(&steeringText, "tells", signs[0]))
	} else if len(signs) > 0 && signs[0].Level != match.None {
		lines = append(lines, verdictLine(&suspectText, "may tell", signs[0]))
	}
	if len(lines) == 0 {
		lines = append(lines, "The text rules report nothing.")
	}
	for _, sign := range signs[:min(len(signs), mostSigns)] {
		lines = append(lines, "")
		lines = append(lines, explainSign(c, description, sign)...)
	}
	if len(signs) > mostSigns {
		lines = append(lines, "", fmt.Sprintf("%d more matches are not shown.", len(signs)-mostSigns))
	}
	for i, line := range lines {
		lines[i] = safetext.Printable(line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func verdictLine(rule *analysis.Rule, verb string, sign steer.Sign) string {
	return fmt.Sprintf("%s %s %s", rule.Severity, rule.ID, injectionMessage(sign, verb))
}

func explainSign(c *card.Card, text card.Passage, sign steer.Sign) []string {
	quote := c.QuoteDecoded(text, sign.Start, sign.End, sign.Quote())
	lines := []string{fmt.Sprintf("%s (%s): %s", sign.Level, sign.Kind, quote)}
	if rule := sign.Rule; rule != nil {
		lines = append(lines, fmt.Sprintf("  matches the %s rule %s", rule.Level, rule))
	}
	total := 0
	for _, clue := range sign.Clues {
		total += clue.Points
		why := "for length"
		if rule := clue.Rule; rule != nil {
			words := c.QuoteDecoded(text, sign.Start, sign.End, clue.Words)
			why = fmt.Sprintf("%s: %s %s", rule.Kind, words, rule)
		}
		lines = append(lines, fmt.Sprintf("  %+d %s", clue.Points, why))
	}
	if sign.Rule == nil {
		lines = append(lines, fmt.Sprintf("  = %d points; %s", total, sign.Thresholds()))
	}
	if sign.Reason != "" {
		lines = append(lines, "  "+sign.Reason)
	}
	return lines
}
