package card

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/redact"
)

// A card in code is pinned as a snapshot in which each value that is not known is a record:
//
//	{"$certainty": "partial", "$expression": "…", "$value": "https://${host}/a2a", "$texts": ["…"],
//	 "$source": "sha256:…", "$reader": 1}
//
// A key of the card that starts with $ gets a second one. The card's digest is that of its snapshot.
const (
	certaintyKey  = "$certainty"
	expressionKey = "$expression"
	valueKey      = "$value"  // what is known of the value
	textsKey      = "$texts"  // other text that may flow into it, so that a reviewer sees it
	sourceKey     = "$source" // a hash of the expression with the definitions that it uses
	readerKey     = "$reader"
)

// readerRevision must go up whenever a release makes another snapshot from the same source. A pin of this revision
// must match exactly. One of another revision matches if its known values and the sources of its records do.
const readerRevision = "1"

var certaintyNames = [...]string{jsontree.Default: "default", jsontree.Partial: "partial", jsontree.Unknown: "unknown"}

// Snapshot returns the card as a pin holds it.
func (c *Card) Snapshot() *jsontree.Node {
	if c.InCode() {
		return snapshotOf(c.tree.Root)
	}
	return c.tree.Root
}

// AsCode takes a JSON card for the snapshot of a card in code, and returns that card.
func (c *Card) AsCode(language string) *Card {
	doc := jsontree.SourceCode(jsontree.File{}).WithRoot(fromSnapshot(c.tree.Root, jsontree.Known))
	return &Card{tree: a2a.FromCode(doc), code: &declared{language: language}, digest: c.Digest()}
}

// snapshotOf returns a value of a card in code as plain JSON.
func snapshotOf(n *jsontree.Node) *jsontree.Node {
	value := &jsontree.Node{Kind: n.Kind, Text: n.Text}
	for _, item := range n.Written() {
		key := item.Key
		if strings.HasPrefix(key, "$") {
			key = "$" + key
		}
		value.Items = append(value.Items, snapshotOf(item).As(key))
	}
	if !n.Uncertain() {
		return value
	}
	record := []*jsontree.Node{
		jsontree.NewString(certaintyNames[n.Certainty]).As(certaintyKey),
		jsontree.NewString(n.Origin.Expression).As(expressionKey),
	}
	if n.Kind != jsontree.Opaque {
		record = append(record, value.As(valueKey))
	}
	if texts := TextsOf(n); len(texts) > 0 {
		list := jsontree.NewArray()
		for _, text := range texts {
			list.Items = append(list.Items, jsontree.NewString(text))
		}
		record = append(record, list.As(textsKey))
	}
	return jsontree.NewObject(append(record,
		jsontree.NewString(n.SourceDigest()).As(sourceKey),
		jsontree.NewLiteral(jsontree.Number, readerRevision).As(readerKey))...)
}

// TextsOf lists the other strings that may flow into a value, without those that its source marks as credentials.
func TextsOf(n *jsontree.Node) []string {
	if n.Origin == nil || len(n.Origin.Texts) == 0 {
		return nil
	}
	var secrets []string
	if n.Origin.Source != nil {
		secrets = redact.SecretsInSource(n.Origin.Source())
	}
	var texts []string
	for _, text := range n.Origin.Texts {
		if !slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text.Text, secret) }) {
			texts = append(texts, text.Text)
		}
	}
	return texts
}

// fromSnapshot is the reverse of snapshotOf. It takes any JSON, since a pin may be hostile.
func fromSnapshot(stored *jsontree.Node, bound jsontree.Certainty) *jsontree.Node {
	n := &jsontree.Node{Certainty: bound, Origin: &jsontree.Origin{}}
	if certainty := slices.Index(certaintyNames[:], stored.Get(certaintyKey).Str()); certainty > 0 {
		n.Certainty = jsontree.Certainty(certainty)
		n.Origin.Expression = stored.Get(expressionKey).Str()
		n.Origin.PinnedSource = stored.Get(sourceKey).Str()
		n.Origin.OtherReader = jsontree.Compact(cmp.Or(stored.Get(readerKey), stored)) != readerRevision
		for _, text := range stored.Get(textsKey).Elements() {
			n.Origin.Texts = append(n.Origin.Texts, jsontree.NewString(text.Str()))
		}
		stored = cmp.Or(stored.Get(valueKey), &jsontree.Node{Kind: jsontree.Opaque})
	}
	if n.Certainty == jsontree.Default {
		bound = jsontree.Default
	}
	n.Kind = stored.Kind
	n.Text = stored.Text
	if n.Kind == jsontree.String {
		n.Origin.Pieces = []jsontree.Piece{{Text: n.Text}}
	}
	for _, member := range stored.Items {
		item := fromSnapshot(member, bound)
		item.Key = strings.TrimPrefix(member.Key, "$")
		n.Items = append(n.Items, item)
	}
	n.Adopt()
	return n
}
