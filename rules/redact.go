package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/redact"
	"cardscan/rules/internal/secret"
	"cardscan/rules/internal/spelling"
)

// leak is a credential in a card.
type leak struct {
	passage
	secret.Match
	span jsontree.Span // in the file
}

// redactor knows a card's credentials. Every piece of card text that is shown passes through it, whatever CARD-010 is set to.
type redactor struct {
	leaks  []leak
	values *strings.Replacer // nil when there are no leaks
	source func() string     // the file's text, masked
}

func (c *Card) redacted() *redactor {
	if c.redactor != nil {
		return c.redactor
	}
	r := &redactor{}
	for p := range c.passages {
		matches := credentialsIn(p)
		if len(matches) == 0 {
			continue
		}
		locator := c.tree.Locator(p.literal())
		for _, match := range matches {
			r.leaks = append(r.leaks, leak{p, match, locator.Span(match.Start, match.End)})
		}
	}
	r.values = valueMasker(r.leaks)
	r.source = sync.OnceValue(func() string {
		spans := make([]secret.Match, len(r.leaks))
		for i, l := range r.leaks {
			spans[i] = secret.Match{Start: l.span.Start, End: l.span.End}
		}
		if c.tree.Root == nil {
			spans = append(secret.Find(c.tree.Text), secret.Suspects(c.tree.Text)...)
		}
		return r.maskValues(redact.Star(c.tree.Text, spans))
	})
	c.redactor = r
	return r
}

const privateJWK = "a private JSON Web Key"

func credentialsIn(p passage) []secret.Match {
	switch n := p.node; {
	case !p.key && n.Key == "url":
		return secret.InAddress(n.Text)
	case !p.key && len(n.Text) >= 20 && slices.Contains([]string{"d", "p", "q", "dp", "dq", "qi", "k"}, n.Key) && n.Parent.Get("kty") != nil:
		return []secret.Match{{Name: privateJWK, End: len(n.Text)}}
	}
	matches := secret.Find(p.text())
	if p.key || len(p.text()) < 6 {
		return matches
	}
	holder := p.node
	if holder.Parent.Kind == jsontree.Array {
		holder = holder.Parent
	}
	if holder.Key == "" || isOrdinary(holder.Key) || holder.Parent.Key == "scopes" {
		return matches
	}
	top := holder
	for top.Parent.Parent != nil {
		top = top.Parent
	}
	inScheme := slices.Contains([]string{"securityschemes", "authentication", "auth"}, squashed(top.Key))
	if top.Key == "security" || top.Key == "securityRequirements" || holder.Parent.Key == "schemes" {
		inScheme = false // these hold scopes, under a scheme's name
	}
	if match, found := secret.Under(squashed(holder.Key), p.text(), inScheme); found {
		if len(matches) == 1 {
			match.Name = matches[0].Name
		}
		return []secret.Match{match}
	}
	return matches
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

// shownBytes is enough of a value to fill any quote.
const shownBytes = 1024

func valueMasker(leaks []leak) *strings.Replacer {
	if len(leaks) == 0 {
		return nil
	}
	var values []string
	for _, l := range leaks {
		if value := l.text()[l.Start:l.End]; len(value) >= 4 {
			encoded := jsontree.Compact(jsontree.NewString(value))
			values = append(values, value, value[:min(len(value), shownBytes/2)], encoded[1:len(encoded)-1])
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

// mask hides the card's credentials wherever they are in text. The length in bytes stays.
func (c *Card) mask(text string) string { return redact.Formats(c.redacted().maskValues(text)) }

// show fits card text for a message. It masks before it cuts, since half a credential matches nothing.
func (c *Card) show(text string) string {
	return clip.Head(c.mask(text[:min(len(text), shownBytes)]), quoteWidth)
}

func (c *Card) quote(text string) string { return `"` + c.show(text) + `"` }

// label names a value by its place, as in skills[refund].description.
func (c *Card) label(n *jsontree.Node) string { return clip.Tail(a2a.Label(n, c.show), 2*quoteWidth) }
