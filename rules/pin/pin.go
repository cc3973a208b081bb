// Package pin reads and writes the record of a reviewed card. Other programs use it through package rules.
package pin

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// MaxSize is the most bytes that a pin may have.
const MaxSize = 16 << 20

// pinLimits leaves room for the pin's own members beside the largest card.
var pinLimits = jsontree.Limits{Depth: a2a.MaxDepth + 1, Values: a2a.MaxValues + 100}

// Pin is the record of a reviewed card.
type Pin struct {
	Path     string // where the pin is kept
	Err      error  // why it cannot be trusted
	Digest   string
	CardPath string // the card's id; may be empty, like all that follows
	Reason   string
	Snapshot *card.Card

	isFormer bool // the first reader of code wrote it
}

// Parse reads a pin: a JSON object with a digest, or a bare digest. What is wrong with it is in Err.
func Parse(path string, data []byte) *Pin {
	pin := &Pin{Path: path}
	doc := jsontree.ReadWithin(data, pinLimits)
	pin.Digest = digestIn(strings.Trim(strings.TrimSpace(doc.Text), `"`))
	if pin.Digest != "" {
		return pin
	}
	root := doc.Root
	if !root.Is(jsontree.Object) || len(doc.Duplicates) > 0 {
		pin.Err = card.FromDocument(doc).Err()
		return pin
	}
	pin.Digest = digestIn(root.Get("digest").Str())
	pin.CardPath = root.Get("card").Str()
	pin.Reason = strings.TrimSpace(root.Get("reason").Str())
	pin.isFormer = root.Get("language") != nil && root.Get("reader") == nil
	version := root.Get("version")
	snapshot := root.Get("snapshot")
	switch {
	case pin.Digest == "":
		pin.Err = errors.New(`it has no "digest" of the form sha256: and 64 hex digits`)
	case version.Is(jsontree.Number) && !jsontree.Equal(version, jsontree.NewLiteral(jsontree.Number, "1")):
		pin.Err = fmt.Errorf("it has format version %s, and this cardscan reads version 1", clip.Head(version.Text, 20))
	case snapshot != nil && snapshot.Kind != jsontree.Null:
		pin.readSnapshot(doc.Text[snapshot.Span.Start:snapshot.Span.End], root.Get("language").Str())
	}
	return pin
}

// readSnapshot takes a language other than JSON to mean that the snapshot may hold records of unknown values.
func (p *Pin) readSnapshot(text, language string) {
	held := card.FromDocument(jsontree.Read([]byte(text), a2a.MaxDepth))
	isCode := language != "" && language != "json" && held.Tree().Root != nil
	digest := held.Digest()
	if isCode && !p.isFormer {
		digest = card.DigestOfSnapshot(held.Tree().Root)
	}
	if digest != p.Digest {
		p.Err = errors.New("its snapshot does not hash to its digest, so it shows reviewers another card than it pins")
		return
	}
	p.Snapshot = held
	if isCode {
		p.Snapshot = held.AsCode(language, digest)
	}
}

func digestIn(text string) string {
	const length = len("sha256:") + 64
	text = strings.TrimSpace(text)
	if len(text) != length {
		return ""
	}
	text = strings.ToLower(text)
	if digits, found := strings.CutPrefix(text, "sha256:"); found {
		if _, err := hex.DecodeString(digits); err == nil {
			return text
		}
	}
	return ""
}

// Matches reports whether the pin can be trusted, and records this card. For a card in code, use it and do not
// compare digests: a pin of an earlier release has another digest for the same source, and still matches.
func (p *Pin) Matches(c *card.Card) bool {
	switch {
	case p == nil || c == nil || p.Err != nil || c.Digest() == "" && !c.Lost():
		return false
	case p.Digest == c.Digest() && !c.Lost():
		return true
	}
	return p.isFormer && p.matchesAsWritten(c)
}

// Content returns the card that was pinned: the candidate if it is that card, else the snapshot, else nil.
func (p *Pin) Content(candidate *card.Card) *card.Card {
	if candidate != nil && candidate.Digest() != "" && (candidate.Digest() == p.Digest || p.Matches(candidate)) {
		return candidate
	}
	return p.Snapshot
}

// Encode writes the pin of a card, which must have no Err. cardPath is the card's id.
// A card that may hold a credential gets no snapshot, and neither does one whose pin would pass a limit.
func Encode(c *card.Card, cardPath, reason string) (data []byte, hasSnapshot bool) {
	pin := jsontree.NewObject(
		jsontree.NewLiteral(jsontree.Number, "1").As("version"),
		jsontree.NewString(c.Digest()).As("digest"),
		jsontree.NewString(cardPath).As("card"),
	)
	if c.InCode() {
		pin.Items = append(pin.Items, jsontree.NewString(c.Language()).As("language"),
			jsontree.NewLiteral(jsontree.Number, card.Reader).As("reader"))
	}
	if reason != "" {
		pin.Items = append(pin.Items, jsontree.NewString(c.Mask(reason)).As("reason"))
	}
	// Invisible characters are spelt out, since the snapshot is there to be reviewed.
	encode := func() []byte { return []byte(safetext.JSON(jsontree.Indented.Render(pin)) + "\n") }
	bare := encode()
	if c.Tree().Root == nil || c.MayHoldCredential() {
		return bare, false
	}
	snapshot := c.Snapshot()
	if values, margins := measure(snapshot, 2); values > a2a.MaxValues || margins > MaxSize {
		return bare, false
	}
	pin.Items = append(pin.Items, snapshot.As("snapshot"))
	data = encode()
	if len(data) > MaxSize {
		return bare, false
	}
	return data, true
}

// measure counts the values, and the bytes of their margins, which for a deep card can be a hundred times the card.
func measure(n *jsontree.Node, depth int) (values, margins int) {
	values = 1
	for _, item := range n.Items {
		inner, innerMargins := measure(item, depth+1)
		values += inner
		margins += 2*depth + innerMargins
	}
	return values, margins
}

// How a card compares with its pin.
const (
	None     = "none"
	Match    = "match"
	Mismatch = "mismatch" // also when the pin is broken, or is another card's too
)
