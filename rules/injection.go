package rules

import (
	"slices"
	"strings"

	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/steer"
)

// injection is the strongest sign of steering in one passage.
type injection struct {
	passage
	steer.Sign
	rest passage // where it goes on, if it is split over two fields
}

var injections = Result[[]injection]{Compute: findInjections}

// findInjections reads each passage alone, and then the clean prose in pairs.
func findInjections(p *pass) []injection {
	var found []injection
	prose := make([]passage, 0, 64)
	for text := range p.Card.passages {
		if sign, ok := steer.Find(text.text()); ok {
			found = append(found, injection{passage: text, Sign: sign})
		} else if text.isProse() {
			prose = append(prose, text)
		}
	}
	return append(found, findSplitInjections(prose)...)
}

// findSplitInjections reads each text as the start of what a model may be shown next: the next text, the next
// description and, for a name, the description beside it.
func findSplitInjections(prose []passage) []injection {
	var found []injection
	var nextDescription passage
	for i, first := range slices.Backward(prose) {
		var rests [3]passage
		if i+1 < len(prose) {
			rests[0] = prose[i+1]
		}
		if first.node.Key == "description" {
			rests[1] = nextDescription
			nextDescription = first
		}
		if first.node.Key == "name" && i > 0 && prose[i-1].node.Parent == first.node.Parent {
			rests[2] = prose[i-1] // where the keys are sorted
		}
		for _, rest := range rests {
			if rest.node == nil {
				continue
			}
			if sign, ok := steer.FindSplit(first.text(), rest.text()); ok {
				found = append(found, injection{passage: first, Sign: sign, rest: rest})
				break
			}
		}
	}
	slices.Reverse(found)
	return found
}

// isProse reports whether a passage is written for a reader, unlike a key, an id or a URL.
func (p passage) isProse() bool {
	if p.key {
		return false
	}
	field := p.node.Key
	if field == "" && p.node.Parent != nil {
		field = p.node.Parent.Key
	}
	switch field {
	case "name", "description", "tags", "examples":
		return true
	}
	return strings.Contains(p.text(), " ")
}

// injectionMessage words a sign; verb is "tells" or "may tell".
func injectionMessage(sign steer.Sign, verb string) string {
	message := "the text " + verb + " the reading model to " + sign.Request()
	if sign.Disguise != "" {
		message += " (disguised by " + sign.Disguise + ")"
	}
	return message
}

func (p *pass) injectionNote(in injection, verb string) note {
	message := injectionMessage(in.Sign, verb)
	if in.rest.node == nil {
		quote := p.Card.quoteDecoded(in.passage, in.Start, in.End, in.Quote())
		return p.passageNote(in.passage, in.Start, in.End, message+": "+quote)
	}
	// The sign's own quote could end in the middle of a credential, which no mask would then recognize.
	start := p.Card.quoteDecoded(in.passage, in.Start, in.End, in.text()[in.Start:in.End])
	message += ": " + start + " goes on in " + p.Card.label(in.rest.node) + " with " + p.Card.quote(in.rest.text())
	n := p.passageNote(in.passage, in.Start, in.End, message)
	n.cause += "\x00" + in.rest.text()
	n.related = []relatedValue{{in.rest.node, "the text goes on here"}}
	return n
}

// quoteDecoded quotes the decoded form of a part of a passage. Decoding could change a credential past recognition,
// so a part that touches one is quoted as it stands.
func (c *Card) quoteDecoded(text passage, start, end int, decoded string) string {
	if len(c.leaks()) > 0 {
		if masked := c.mask(text.text())[start:end]; masked != text.text()[start:end] {
			decoded = masked
		}
	}
	return `"` + clip.Head(c.mask(decoded), 2*clip.QuoteWidth) + `"`
}
