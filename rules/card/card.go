// Package card reads an Agent Card from JSON, source code or YAML, says what it holds, and masks its credentials.
// Of its names, only those that package rules repeats are promised to stay.
package card

import (
	"fmt"
	"sync"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/endpoint"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// The limits of a card. One that is past a limit gets CARD-012.
const (
	MaxSize   = a2a.MaxSize   // in bytes
	MaxValues = a2a.MaxValues // strings, numbers, lists and other JSON values
)

// Card is an Agent Card, from a JSON file or from source code. One goroutine uses it at a time.
type Card struct {
	tree *a2a.Card

	// These are zero for a JSON file.
	inCode, skillsOnly, lost bool
	anchor, language         string
	span                     jsontree.Span // of its declaration
	asWritten                func() *AsWritten

	// Both are worked out on first use. A pin's snapshot is read by every goroutine that shares the pin.
	digestOnce   sync.Once
	digest       string
	redactorOnce sync.Once
	redactor     *redactor
}

// Parse reads a JSON card. It never fails: [Card.Err] says if it is not JSON, and the rules report
// what is wrong.
func Parse(data []byte) *Card { return &Card{tree: a2a.Parse(data)} }

// Unreadable stands for a card whose bytes could not be had. The cause reads like "it is a folder".
func Unreadable(cause string) *Card { return &Card{tree: a2a.Unreadable(cause)} }

// FromDocument takes JSON that is already read for a card.
func FromDocument(doc *jsontree.Document) *Card { return &Card{tree: a2a.FromDocument(doc)} }

// ID is the id of a card: its path, with #ANCHOR for a card in code.
func ID(path, anchor string) string {
	if anchor == "" {
		return path
	}
	return path + "#" + anchor
}

// Tree is the card as A2A reads it, with its source.
func (c *Card) Tree() *a2a.Card { return c.tree }

// Generation is Generation10, GenerationDual and so on, or GenerationNone for a file that is not a card.
func (c *Card) Generation() string { return c.tree.Generation.String() }

// IsCard reports whether the file is an A2A card of some generation.
func (c *Card) IsCard() bool { return c.tree.Generation != a2a.None }

// Signed reports whether the card carries a signature, valid or not. A card in code is never taken to be signed.
func (c *Card) Signed() bool { return !c.InCode() && len(c.tree.Root.Get("signatures").Elements()) > 0 }

// Digest is "sha256:" and the hash of the card's RFC 8785 form, or "" when Err is not nil.
// For a card in code, it covers all that the values which are not known depend on, and no name or layout of the code.
func (c *Card) Digest() string {
	c.digestOnce.Do(func() {
		switch {
		case c.digest != "" || c.tree.Root == nil:
		case c.InCode():
			c.digest = DigestOfSnapshot(c.Snapshot())
		default:
			c.digest = c.tree.Digest()
		}
	})
	return c.digest
}

// Err says why the file is not one unambiguous JSON object.
func (c *Card) Err() error {
	switch tree := c.tree; {
	case tree.Fault != nil && tree.Text == "":
		return tree.Fault
	case tree.Fault != nil:
		return errorAt(c, tree.Fault.Span, tree.Fault.Cause)
	case len(tree.Duplicates) > 0:
		return errorAt(c, tree.Duplicates[0].KeySpan, "the key "+c.Quote(tree.Duplicates[0].Key)+" appears twice")
	}
	return nil
}

func errorAt(c *Card, span jsontree.Span, message string) error {
	at := c.tree.Range(span)
	return fmt.Errorf("line %d, column %d: %s", at.Line, at.Column, safetext.Printable(message))
}

// PrivateHosts lists the endpoints' hosts that only clients on the same machine or network can reach.
func (c *Card) PrivateHosts() []string {
	var hosts []string
	for _, e := range endpoint.All(c.tree, nil) {
		if e.Unroutable != "" && !e.Parsed.IP.IsUnspecified() && !e.LoopbackByDefault() {
			hosts = append(hosts, e.Parsed.Host)
		}
	}
	return hosts
}

// The generations of A2A that a card can be written for.
const (
	Generation10   = "1.0"
	GenerationDual = "dual" // 1.0, with the fields of 0.3 beside it
	Generation03   = "0.3"
	Generation02   = "0.2"
	Generation01   = "0.1"
	GenerationNone = "none" // the file is not a card
)
