package rules

import "cardscan/rules/safetext"

// Printable makes untrusted text safe to print.
//
// Deprecated: use [safetext.Printable].
func Printable(text string) string { return safetext.Printable(text) }

// PrintableLine makes a whole line of output safe to print.
//
// Deprecated: use [safetext.Line].
func PrintableLine(line string) string { return safetext.Line(line) }

// PrintableJSON makes encoded JSON safe to print.
//
// Deprecated: use [safetext.JSON].
func PrintableJSON(encoded string) string { return safetext.JSON(encoded) }

// Quote puts untrusted text into a message.
//
// Deprecated: use [safetext.Quote].
func Quote(text string) string { return safetext.Quote(text) }

// Suggest completes an error about an unknown word.
//
// Deprecated: use [safetext.Suggest].
func Suggest(word string, valid []string) string { return safetext.Suggest(word, valid) }

// Traits lists the card's name and public endpoints, by which it can be recognized after a move.
//
// Deprecated: use [Card.Name] and [Card.Endpoints].
func (c *Card) Traits() []string {
	if !c.IsCard() {
		return nil
	}
	var traits []string
	if name := c.tree.Root.Field("name"); name.Str() != "" && name.Known() {
		traits = append(traits, "name "+name.Text)
	}
	for _, e := range endpointsOf(c.tree, nil) {
		if e.parsed.Host != "" && e.unroutable == "" && !e.unfilled && e.URL.Known() {
			traits = append(traits, "url "+e.Address())
		}
	}
	return traits
}
