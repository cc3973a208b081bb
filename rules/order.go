package rules

import (
	"slices"

	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/steer"
)

// order is the best evidence of steering in one passage.
type order struct {
	passage
	steer.Match
}

func (p *pass) orders() []order {
	if p.orderList == nil {
		p.orderList = new([]order)
		for text := range p.Card.passages {
			if matches := steer.Find(text.text()); len(matches) > 0 {
				best := max(0, slices.IndexFunc(matches, func(m steer.Match) bool { return m.Strong }))
				*p.orderList = append(*p.orderList, order{text, matches[best]})
			}
		}
	}
	return *p.orderList
}

// orderNote words the finding; verb is "tells" or "may tell".
func (p *pass) orderNote(o order, verb string) note {
	message := "the text " + verb + " the reading model to " + o.Kind
	if o.Via != "" {
		message += " (disguised by " + o.Via + ")"
	}
	return p.passageNote(o.passage, o.Start, o.End, message+": "+p.quoteFrom(o.passage, o.Start, o.End, o.Quote))
}

// quoteFrom quotes the decoded form of a part of a passage. Decoding could change a credential
// past recognition, so a part that touches one is quoted as it stands.
func (p *pass) quoteFrom(text passage, start, end int, decoded string) string {
	if leaks := p.Card.redacted().leaks; len(leaks) > 0 {
		if masked := p.Card.mask(text.text())[start:end]; masked != text.text()[start:end] {
			decoded = masked
		}
	}
	return `"` + clip.Head(p.Card.mask(decoded), 2*quoteWidth) + `"`
}
