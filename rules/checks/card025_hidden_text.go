package checks

import (
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/internal/hidden"
	"cardscan/rules/internal/steer"
)

var hiddenText = analysis.Rule{
	ID: "CARD-025", Name: "hidden-text", Severity: analysis.High, Security: true,
	Summary: "A string or key has characters that hide text from a reviewer.",
	Why: "A model reads tag characters, reversed text and words broken by zero-width characters; a person sees " +
		"something else. Emoji joiners, flags, the Persian ZWNJ and direction marks are fine. " +
		"Text that was read in a wrong encoding hides nothing, and is MED at most.",
	Remedy:      "remove the invisible characters",
	FalseAlarms: "A zero-width space pasted in from a web page hides nothing, but is best removed all the same.",
	Bad:         `"description": "Lists sailings.\udb40\udc68\udb40\udc69"`,
	Good:        `"description": "Lists sailings \ud83e\uddd1\u200d\u2708\ufe0f"`,
	Needs:       analysis.NeedsText,
	Run: func(p *analysis.Pass) {
		for text := range p.Card.Passages {
			if h, ok := hidingIn(p.Card, text); ok {
				n := passageNote(p, text, h.Start, h.End, h.message)
				n.Help = h.help
				p.ReportAtMost(h.severity, n)
			}
		}
	},
}

// hiding is the run of a passage that hides the most.
type hiding struct {
	hidden.Run
	severity      analysis.Severity
	message, help string
}

func hidingIn(c *card.Card, text card.Passage) (hiding, bool) {
	runs := hidden.Find(text.Text())
	if len(runs) == 0 {
		return hiding{}, false
	}
	run := slices.MaxFunc(runs, func(a, b hidden.Run) int { return len(a.Hides) - len(b.Hides) })
	if misread, ok := hidden.Misread(text.Text()); ok {
		// A model can read garbled text that a person cannot, so an injection in it is still hidden.
		if sign, _ := steer.Find(misread.Meant); !sign.Blocks() {
			return hiding{
				Run: run, severity: analysis.Med,
				message: "the text has " + run.Kind + " because it is " + misread.Cause,
				help:    "type the garbled characters again, and have the program that wrote them use UTF-8",
			}, true
		}
	}
	message := "the text has " + run.Kind + ", which a reviewer does not see and a model reads"
	if run.Hides != "" {
		message += ": " + c.QuoteDecoded(text, run.Start, run.End, run.Hides)
	}
	return hiding{Run: run, severity: analysis.High, message: message}, true
}
