package rules

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// MaxPinSize is the most bytes that a pin may have.
const MaxPinSize = 16 << 20

// Pin is the record of a reviewed card.
type Pin struct {
	Path     string // where the pin is kept
	Err      error  // why it cannot be trusted
	Digest   string
	CardPath string // may be empty, like all that follows
	Reason   string
	Snapshot *Card
}

// ParsePin reads a pin: a JSON object with a digest, or a bare digest. What is wrong with it is in Err.
func ParsePin(path string, data []byte) *Pin {
	pin := &Pin{Path: path}
	doc := jsontree.Read(data, a2a.MaxDepth+1)
	if pin.Digest = digestIn(strings.Trim(strings.TrimSpace(doc.Text), `"`)); pin.Digest != "" {
		return pin
	}
	if !doc.Root.Is(jsontree.Object) || len(doc.Duplicates) > 0 {
		pin.Err = wrap(a2a.FromDocument(doc)).Err()
		return pin
	}
	root := doc.Root
	pin.Digest, pin.CardPath, pin.Reason = digestIn(root.Get("digest").Str()), root.Get("card").Str(), strings.TrimSpace(root.Get("reason").Str())
	switch version, snapshot := root.Get("version"), root.Get("snapshot"); {
	case pin.Digest == "":
		pin.Err = errors.New(`it has no "digest" of the form sha256: and 64 hex digits`)
	case version.Is(jsontree.Number) && !jsontree.Equal(version, jsontree.NewLiteral(jsontree.Number, "1")):
		pin.Err = fmt.Errorf("it has format version %s, and this cardscan reads version 1", clip.Head(version.Text, 20))
	case snapshot != nil && snapshot.Kind != jsontree.Null:
		held := wrap(a2a.FromDocument(jsontree.Read([]byte(doc.Text[snapshot.Span.Start:snapshot.Span.End]), a2a.MaxDepth)))
		if held.Digest() == pin.Digest {
			pin.Snapshot = held
		} else {
			pin.Err = errors.New("its snapshot does not hash to its digest, so it shows reviewers another card than it pins")
		}
	}
	return pin
}

func digestIn(text string) string {
	const length = len("sha256:") + 64
	if text = strings.TrimSpace(text); len(text) != length {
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

// Matches reports whether the pin can be trusted, and is the pin of this card's content.
func (p *Pin) Matches(c *Card) bool {
	return p != nil && c != nil && p.Err == nil && p.Digest != "" && p.Digest == c.Digest()
}

// content returns the card that was pinned: the candidate if it is that card, else the snapshot, else nil.
func (p *Pin) content(candidate *Card) *Card {
	if candidate != nil && p.Digest != "" && candidate.Digest() == p.Digest {
		return candidate
	}
	return p.Snapshot
}

// indented is the layout of the files that cardscan makes.
var indented = jsontree.Layout{Newline: "\n", Indent: "  ", Space: " "}

// EncodePin writes the pin of a card, which must have no Err. A card that holds a credential gets no snapshot.
func EncodePin(c *Card, cardPath, reason string) (data []byte, hasSnapshot bool) {
	pin := jsontree.NewObject(
		jsontree.NewLiteral(jsontree.Number, "1").As("version"), jsontree.NewString(c.Digest()).As("digest"), jsontree.NewString(cardPath).As("card"))
	if reason != "" {
		pin.Items = append(pin.Items, jsontree.NewString(c.mask(reason)).As("reason"))
	}
	// Invisible characters are spelt out, since the snapshot is there to be reviewed.
	encode := func() []byte {
		return []byte(safetext.JSON(indented.Render(pin)) + "\n")
	}
	bare := encode()
	if len(c.redacted().leaks) > 0 || indentedSize(c.tree.Root, 2) > MaxPinSize {
		return bare, false
	}
	pin.Items = append(pin.Items, c.tree.Root.As("snapshot"))
	if data = encode(); len(data) > MaxPinSize {
		return bare, false
	}
	return data, true
}

// indentedSize counts the margins alone, which for a deep card can be a hundred times the card.
func indentedSize(n *jsontree.Node, depth int) int {
	size := 0
	for _, item := range n.Items {
		size += 2*depth + indentedSize(item, depth+1)
	}
	return size
}
