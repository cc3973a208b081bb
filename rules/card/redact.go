package card

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/redact"
	"cardscan/rules/internal/secret"
)

// Leak is a credential in a card.
type Leak struct {
	Passage
	secret.Match
	Span jsontree.Span // in the file
}

// redactor knows a card's credentials. All card text that is shown passes through it, even if CARD-010 is off.
type redactor struct {
	leaks   []Leak
	hides   bool                              // there is a leak, or a value that may be a password
	values  *strings.Replacer                 // nil when there are no leaks
	written map[*jsontree.File][]secret.Match // where those are in each file
	masked  map[*jsontree.File]string         // the files' texts with those masked, as far as they were needed
	guess   func(string) string               // masks what is no leak for sure, but could be one
}

func (c *Card) redacted() *redactor {
	c.redactorOnce.Do(func() { c.redactor = newRedactor(c) })
	return c.redactor
}

func newRedactor(c *Card) *redactor {
	r := &redactor{written: map[*jsontree.File][]secret.Match{}, masked: map[*jsontree.File]string{}}
	for p := range c.Passages {
		p.hole = credentialHole
		matches := credentialsIn(p)
		isDoubtful := !p.Key && !p.flows && mayBePassword(p.Node)
		if len(matches) == 0 && !isDoubtful {
			continue
		}
		r.hides = true
		locator := c.Locator(p)
		for _, match := range matches {
			r.leaks = append(r.leaks, Leak{p, match, locator.Span(match.Start, match.End)})
		}
		if len(matches) == 0 {
			matches = []secret.Match{{End: len(p.Text())}}
		}
		for _, match := range matches {
			for _, span := range locator.Spans(match.Start, match.End) {
				file := c.tree.FileOf(span)
				at := secret.Match{Start: span.Start - file.Base, End: span.End - file.Base}
				r.written[file] = append(r.written[file], at)
			}
		}
	}
	r.values = valueMasker(r.leaks)
	switch {
	case c.InCode():
		r.guess = redact.Source
	case c.tree.Root == nil:
		r.guess = redact.BrokenJSON
	default:
		r.guess = redact.Assigned
	}
	return r
}

// between returns a part of a file's text, masked. It looks further on both sides, to see whole credentials.
func (r *redactor) between(file *jsontree.File, from, to int) string {
	const reach = 4096
	text := file.Text
	if r.hides {
		if r.masked[file] == "" {
			r.masked[file] = r.maskValues(redact.Star(text, r.written[file]))
		}
		text = r.masked[file]
	}
	start := max(0, from-reach)
	return r.guess(text[start:min(len(text), to+reach)])[from-start : to-start]
}

// ShownBytes is enough of a value to fill any quote.
const ShownBytes = 1024

func valueMasker(leaks []Leak) *strings.Replacer {
	if len(leaks) == 0 {
		return nil
	}
	var values []string
	for _, l := range leaks {
		if value := l.Text()[l.Start:l.End]; len(value) >= 4 {
			encoded := jsontree.Compact(jsontree.NewString(value))
			values = append(values, value, value[:min(len(value), ShownBytes/2)], encoded[1:len(encoded)-1])
		}
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	for _, value := range slices.Compact(values) {
		pairs = append(pairs, value, strings.Repeat("*", len(value)))
	}
	return strings.NewReplacer(pairs...)
}

func (r *redactor) maskValues(text string) string {
	if r.values == nil {
		return text
	}
	return r.values.Replace(text)
}

// Leaks lists the card's credentials.
func (c *Card) Leaks() []Leak { return c.redacted().leaks }

// MayHoldCredential reports whether the card has a leak, or a value that may be a password.
func (c *Card) MayHoldCredential() bool { return c.redacted().hides }

// MaskValues hides the card's own credentials wherever they are in text. The length in bytes stays.
func (c *Card) MaskValues(text string) string { return c.redacted().maskValues(text) }

// Mask is MaskValues, and also hides all else that has the format of a credential.
func (c *Card) Mask(text string) string { return redact.Formats(c.MaskValues(text)) }

// Shorten fits card text for a message. It masks before it cuts, since half a credential matches nothing.
func (c *Card) Shorten(text string) string {
	return clip.Head(c.Mask(text[:min(len(text), ShownBytes)]), clip.QuoteWidth)
}

// Quote is Shorten in quotation marks.
func (c *Card) Quote(text string) string { return `"` + c.Shorten(text) + `"` }

// Label names a value by its place, as in skills[refund].description.
func (c *Card) Label(n *jsontree.Node) string { return a2a.Label(n, c.Shorten, 2*clip.QuoteWidth) }

// QuoteDecoded quotes the decoded form of a part of a passage. Decoding could change a credential past recognition,
// so a part that touches one is quoted as it stands.
func (c *Card) QuoteDecoded(text Passage, start, end int, decoded string) string {
	if len(c.Leaks()) > 0 {
		if masked := c.Mask(text.Text())[start:end]; masked != text.Text()[start:end] {
			decoded = masked
		}
	}
	return `"` + clip.Head(c.Mask(decoded), 2*clip.QuoteWidth) + `"`
}
