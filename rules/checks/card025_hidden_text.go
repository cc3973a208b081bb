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
			if n, ok := hidingIn(p.Card, text); ok {
				p.Report(n)
			}
		}
	},
}

// hidingIn is a note about the run of a passage that hides the most.
func hidingIn(c *card.Card, text card.Passage) (analysis.Note, bool) {
	runs := hidden.Find(text.Text())
	if len(runs) == 0 {
		return analysis.Note{}, false
	}
	run := slices.MaxFunc(runs, func(a, b hidden.Run) int { return len(a.Hides) - len(b.Hides) })
	n := passageNote(c, text, run.Start, run.End, "the text has "+run.Kind)
	if misread, ok := hidden.Misread(text.Text()); ok {
		// A model can read garbled text that a person cannot, so an injection in it is still hidden.
		if sign, _ := steer.Find(misread.Meant); !sign.Blocks() {
			n.Limit = analysis.Med
			n.Message += " because it is " + misread.Cause
			n.Help = "type the garbled characters again, and have the program that wrote them use UTF-8"
			return n, true
		}
	}
	n.Message += ", which a reviewer does not see and a model reads"
	if run.Hides != "" {
		n.Message += ": " + c.QuoteDecoded(text, run.Start, run.End, run.Hides)
	}
	return n, true
}
