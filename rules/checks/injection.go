package checks

import (
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/internal/steer"
)

// injection is the strongest sign of steering in one passage.
type injection struct {
	card.Passage
	steer.Sign
	rest card.Passage // where it goes on, if it is split over two fields
}

var injections = analysis.Result[[]injection]{Compute: findInjections}

// findInjections reads each passage alone, and then the clean prose in pairs.
func findInjections(p *analysis.Pass) []injection {
	var found []injection
	prose := make([]card.Passage, 0, 64)
	for text := range p.Card.Passages {
		text = p.Card.AuthorsText(text)
		if sign, ok := steer.Find(text.Text()); ok {
			found = append(found, injection{Passage: text, Sign: sign})
		} else if isProse(text) {
			prose = append(prose, text)
		}
	}
	return append(found, findSplitInjections(prose)...)
}

// findSplitInjections reads each text as the start of what a model may be shown next: the next text, the next
// description and, for a name, the description beside it.
func findSplitInjections(prose []card.Passage) []injection {
	var found []injection
	var nextDescription card.Passage
	for i, first := range slices.Backward(prose) {
		var rests [4]card.Passage
		if i+1 < len(prose) {
			rests[0] = prose[i+1]
		}
		if isDescription(first) {
			rests[1] = nextDescription
			nextDescription = first
			if first.Node.Parent.Parent == nil { // a prompt has the card's own description first, wherever the file has it
				if j := slices.IndexFunc(prose[:i], isDescription); j >= 0 {
					rests[3] = prose[j]
				}
			}
		}
		if first.Node.Key == "name" && i > 0 && prose[i-1].Node.Parent == first.Node.Parent {
			rests[2] = prose[i-1] // where the keys are sorted
		}
		for _, rest := range rests {
			if rest.Node == nil {
				continue
			}
			if sign, ok := steer.FindSplit(first.Text(), rest.Text()); ok {
				found = append(found, injection{Passage: first, Sign: sign, rest: rest})
				break
			}
		}
	}
	slices.Reverse(found)
	return found
}

func isDescription(p card.Passage) bool { return p.Node.Key == "description" }

// isProse reports whether a passage is written for a reader, unlike a key, an id or a URL.
func isProse(p card.Passage) bool {
	if p.Key {
		return false
	}
	field := p.Node.Key
	if field == "" && p.Node.Parent != nil {
		field = p.Node.Parent.Key
	}
	switch field {
	case "name", "description", "tags", "examples":
		return true
	}
	return strings.Contains(p.Text(), " ")
}

// injectionMessage words a sign; verb is "tells" or "may tell".
func injectionMessage(sign steer.Sign, verb string) string {
	message := "the text " + verb + " the reading model to " + sign.Request()
	if sign.Disguise != "" {
		message += " (disguised by " + sign.Disguise + ")"
	}
	return message
}

func injectionNote(p *analysis.Pass, in injection, verb string) analysis.Note {
	message := injectionMessage(in.Sign, verb)
	if in.rest.Node == nil {
		quote := p.Card.QuoteDecoded(in.Passage, in.Start, in.End, in.Quote())
		return passageNote(p.Card, in.Passage, in.Start, in.End, message+": "+quote)
	}
	// The sign's own quote could end in the middle of a credential, which no mask would then recognize.
	start := p.Card.QuoteDecoded(in.Passage, in.Start, in.End, in.Text()[in.Start:in.End])
	message += ": " + start + " goes on in " + p.Card.Label(in.rest.Node) + " with " + p.Card.Quote(in.rest.Text())
	n := passageNote(p.Card, in.Passage, in.Start, in.End, message)
	n.Cause += "\x00" + in.rest.Text()
	n.Related = []analysis.RelatedValue{{At: in.rest.Node, Message: "the text goes on here"}}
	return n
}

// passageNote is a note about a part of a passage's text.
func passageNote(c *card.Card, text card.Passage, start, end int, message string) analysis.Note {
	locator := c.Locator(text)
	return analysis.Note{At: text.Node, Span: locator.Span(start, end), Cause: text.Text(), Message: message}
}
