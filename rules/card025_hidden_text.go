package rules

import (
	"slices"

	"cardscan/rules/internal/hidden"
)

var hiddenText = Rule{
	ID: "CARD-025", Name: "hidden-text", Severity: High, Security: true,
	Summary: "A string or key has characters that hide text from a reviewer.",
	Why: "A model reads tag characters, reversed text and words broken by zero-width characters; a person sees something else. " +
		"Emoji joiners, flags, the Persian ZWNJ and direction marks are fine.",
	Remedy:      "remove the invisible characters",
	FalseAlarms: "A zero-width space pasted in from a web page hides nothing, but is best removed all the same.",
	Bad:         `"description": "Lists sailings.\udb40\udc68\udb40\udc69"`,
	Good:        `"description": "Lists sailings \ud83e\uddd1\u200d\u2708\ufe0f"`,
	needs:       needsText,
	run: func(p *pass) {
		for text := range p.Card.passages {
			runs := hidden.Find(text.text())
			if len(runs) == 0 {
				continue
			}
			run := slices.MaxFunc(runs, func(a, b hidden.Run) int { return len(a.Hides) - len(b.Hides) })
			message := "the text has " + run.Kind + ", which a reviewer does not see and a model reads"
			if run.Hides != "" {
				message += ": " + p.quoteFrom(text, run.Start, run.End, run.Hides)
			}
			p.report(p.passageNote(text, run.Start, run.End, message))
		}
	},
}
