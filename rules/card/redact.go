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
	"cardscan/rules/internal/spelling"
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
	values  *strings.Replacer                 // nil when there are no leaks
	written map[*jsontree.File][]secret.Match // where the leaks are in each file
	masked  map[*jsontree.File]string         // the files' texts with the leaks masked, as far as they were needed
	guess   func(string) string               // masks what could be a credential in text that the tree does not cover; may be nil
}

func (c *Card) redacted() *redactor {
	c.redactorOnce.Do(func() { c.redactor = c.newRedactor() })
	return c.redactor
}

func (c *Card) newRedactor() *redactor {
	r := &redactor{written: map[*jsontree.File][]secret.Match{}, masked: map[*jsontree.File]string{}}
	for p := range c.Passages {
		p.hole = credentialHole
		matches := credentialsIn(p)
		if len(matches) == 0 {
			continue
		}
		locator := c.Locator(p)
		for _, match := range matches {
			r.leaks = append(r.leaks, Leak{p, match, locator.Span(match.Start, match.End)})
			for _, span := range locator.Spans(match.Start, match.End) {
				file := c.tree.FileOf(span)
				at := secret.Match{Start: span.Start - file.Base, End: span.End - file.Base}
				r.written[file] = append(r.written[file], at)
			}
		}
	}
	r.values = valueMasker(r.leaks)
	if c.InCode() {
		r.guess = redact.Source
	} else if c.tree.Root == nil {
		r.guess = redact.BrokenJSON
	}
	return r
}

// between returns a part of a file's text, masked. It looks further on both sides, to see whole credentials.
func (r *redactor) between(file *jsontree.File, from, to int) string {
	const reach = 4096
	text := file.Text
	if len(r.leaks) > 0 {
		if r.masked[file] == "" {
			r.masked[file] = r.maskValues(redact.Star(text, r.written[file]))
		}
		text = r.masked[file]
	}
	if r.guess == nil {
		return text[from:to]
	}
	start := max(0, from-reach)
	return r.guess(text[start:min(len(text), to+reach)])[from-start : to-start]
}

// PrivateJWK is the name of a leak that is a part of a private key.
const PrivateJWK = "a private JSON Web Key"

func credentialsIn(p Passage) []secret.Match {
	text := p.Text()
	switch {
	case p.Key:
		return secret.Find(text)
	case p.Node.Key == "url":
		return secret.InAddress(text)
	case len(text) >= 20 && isPrivateKeyPart(p.Node):
		return []secret.Match{{Name: PrivateJWK, End: len(text)}}
	}
	matches := secret.Find(text)
	holder := p.Node
	if holder.Parent.Is(jsontree.Array) {
		holder = holder.Parent
	}
	if len(text) < 6 || holder.Key == "" || isOrdinary(holder.Key) || holder.Parent.Key == "scopes" {
		return matches
	}
	// Text that only flows into a field may be the name under which its value is looked up.
	match, found := secret.Under(squashed(holder.Key), text, !p.flows && inScheme(holder))
	if !found && strings.EqualFold(holder.Key, "value") {
		match, found = secret.Under(squashed(nameOfPair(holder.Parent)), text, false)
	}
	if found {
		if len(matches) == 1 {
			match.Name = matches[0].Name
		}
		return []secret.Match{match}
	}
	return matches
}

// nameOfPair returns the name of a header or a variable that is written as {"name": …, "value": …}.
func nameOfPair(pair *jsontree.Node) string {
	return cmp.Or(pair.Get("name"), pair.Get("Name"), pair.Get("key"), pair.Get("Key"), pair.Get("header")).Str()
}

func isPrivateKeyPart(n *jsontree.Node) bool {
	return slices.Contains([]string{"d", "p", "q", "dp", "dq", "qi", "k"}, n.Key) &&
		n.Parent.Get("kty") != nil && n.Certainty != jsontree.Partial
}

// inScheme reports whether a member describes how to authenticate.
func inScheme(member *jsontree.Node) bool {
	if member.Parent.Key == "schemes" {
		return false // it holds scopes, under a scheme's name
	}
	for member.Parent.Parent != nil {
		member = member.Parent
	}
	return slices.Contains([]string{"securityschemes", "authentication", "auth"}, squashed(member.Key))
}

// isOrdinary spares the commonest fields, none of which is a credential's place, the work of judging their names.
func isOrdinary(key string) bool {
	switch key {
	case "description", "name", "id", "tags", "examples", "protocolBinding", "protected", "signature":
		return true
	}
	return strings.HasSuffix(key, "Modes") || strings.HasSuffix(key, "Url")
}

// squashed is the end of a key, which says what the field is, in lower case without punctuation.
func squashed(key string) string { return spelling.Squash(key[max(0, len(key)-40):]) }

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

// MaskValues hides the card's own credentials wherever they are in text. The length in bytes stays.
func (c *Card) MaskValues(text string) string { return c.redacted().maskValues(text) }

// Mask is maskValues, and also hides all else that has the format of a credential.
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
