package rules

import (
	"fmt"
	"sync"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// The limits of a card. One that is past a limit gets CARD-012.
const (
	MaxCardSize   = a2a.MaxSize   // in bytes
	MaxCardValues = a2a.MaxValues // strings, numbers, lists and other JSON values
)

// Card is a file read as an Agent Card. One goroutine uses it at a time.
type Card struct {
	tree     *a2a.Card
	code     *declared // nil for a JSON file
	digest   func() string
	redactor *redactor
}

// Parse reads a card. It never fails: Check reports what is wrong.
func Parse(data []byte) *Card { return wrap(a2a.Parse(data)) }

// Unreadable stands for a card whose bytes could not be had. The cause reads like "it is a folder".
func Unreadable(cause string) *Card { return wrap(a2a.Unreadable(cause)) }

func wrap(tree *a2a.Card) *Card { return &Card{tree: tree, digest: sync.OnceValue(tree.Digest)} }

// Generation is "1.0", "dual", "0.3", "0.2", "0.1", or "none" for a file that is no card.
func (c *Card) Generation() string { return c.tree.Generation.String() }

// IsCard reports whether the file is an A2A card of some generation.
func (c *Card) IsCard() bool { return c.tree.Generation != a2a.None }

// Signed reports whether the card carries a signature, valid or not.
func (c *Card) Signed() bool { return len(c.tree.Root.Get("signatures").Elements()) > 0 }

// Digest is "sha256:" and the hash of the card's RFC 8785 form, or "" when Err is not nil.
func (c *Card) Digest() string { return c.digest() }

// Err says why the file is not one unambiguous JSON object.
func (c *Card) Err() error {
	switch tree := c.tree; {
	case tree.Fault != nil && tree.Text == "":
		return tree.Fault
	case tree.Fault != nil:
		return c.errorAt(tree.Fault.Span, tree.Fault.Cause)
	case len(tree.Duplicates) > 0:
		return c.errorAt(tree.Duplicates[0].KeySpan, "the key "+c.quote(tree.Duplicates[0].Key)+" appears twice")
	}
	return nil
}

func (c *Card) errorAt(span jsontree.Span, message string) error {
	at := c.tree.Position(span.Start)
	return fmt.Errorf("line %d, column %d: %s", at.Line, at.Column, safetext.Printable(message))
}

// Traits lists what makes the card this agent's, so that it can be recognized after a move: its name and its endpoints.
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

// PrivateHosts lists the endpoints' hosts that only clients on the same machine or network can reach.
func (c *Card) PrivateHosts() []string {
	var hosts []string
	for _, e := range endpointsOf(c.tree, nil) {
		if e.unroutable != "" && !e.parsed.IP.IsUnspecified() && !e.loopbackByDefault() {
			hosts = append(hosts, e.parsed.Host)
		}
	}
	return hosts
}
