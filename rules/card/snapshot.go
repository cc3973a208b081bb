package card

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract"
	"cardscan/rules/internal/jsontree"
)

// A card in code is pinned as a snapshot in which each value that is not known is a record:
//
//	{"$certainty": "partial", "$expression": "…", "$value": "https://${…}/a2a", "$texts": ["…"],
//	 "$code": ["main.py: …"], "$slice": "sha256:…"}
//
// A key of the card that starts with $ gets a second one.
const (
	certaintyKey  = "$certainty"
	expressionKey = "$expression"
	valueKey      = "$value" // what is known of the value
	textsKey      = "$texts" // other text that may flow into it, so that a reviewer sees it
	codeKey       = "$code"
	sliceKey      = "$slice"
	handlingKey   = "$handling" // of the root: a record for what the program does with the card
)

// Reader must go up whenever a release makes another digest from the same source, and that release needs a migration.
const Reader = "2"

// Unserved describes the handling of a card that no server is seen to get.
const Unserved = extract.Unserved

var certaintyNames = [...]string{jsontree.Default: "default", jsontree.Partial: "partial", jsontree.Unknown: "unknown"}

// Snapshot returns the card as a pin holds it.
func (c *Card) Snapshot() *jsontree.Node {
	if !c.InCode() {
		return c.tree.Root
	}
	snapshot := snapshotOf(c.tree.Root)
	if handling := c.tree.Root.Handling(); handling != nil {
		snapshot.Items = append(snapshot.Items, snapshotOf(handling).As(handlingKey))
	}
	return snapshot
}

// DigestOfSnapshot hashes all of a snapshot but its expressions and its code, whose names and layout may change freely.
func DigestOfSnapshot(snapshot *jsontree.Node) string {
	return jsontree.DigestOf([]byte(jsontree.Canonical(withoutCode(snapshot))))
}

func withoutCode(n *jsontree.Node) *jsontree.Node {
	kept := &jsontree.Node{Kind: n.Kind, Key: n.Key, Text: n.Text}
	for _, item := range n.Items {
		if item.Key != expressionKey && item.Key != codeKey {
			kept.Items = append(kept.Items, withoutCode(item))
		}
	}
	return kept
}

// AsCode takes a JSON card for the snapshot of a card in code, and returns that card.
func (c *Card) AsCode(language, digest string) *Card {
	root := fromSnapshot(c.tree.Root, jsontree.Known)
	if handling := c.tree.Root.Get(handlingKey); handling != nil {
		root.Origin.Handling = fromSnapshot(handling, jsontree.Known)
	}
	doc := jsontree.SourceCode(jsontree.File{}).WithRoot(root)
	return &Card{tree: a2a.FromCode(doc, false), inCode: true, language: language, digest: digest}
}

const pinnedHole = "${…}"

// snapshotOf returns a value of a card in code as plain JSON.
func snapshotOf(n *jsontree.Node) *jsontree.Node {
	value := &jsontree.Node{Kind: n.Kind, Text: n.Text}
	if n.Kind == jsontree.String {
		value.Text = n.TextWith(pinnedHole, jsontree.Unknown)
	}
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
	record := jsontree.NewObject(
		jsontree.NewString(certaintyNames[n.Certainty]).As(certaintyKey),
		jsontree.NewString(n.Origin.Expression).As(expressionKey))
	if n.Kind != jsontree.Opaque {
		record.Items = append(record.Items, value.As(valueKey))
	}
	addList(record, textsKey, TextsOf(n))
	addList(record, codeKey, n.Origin.Code)
	record.Items = append(record.Items, jsontree.NewString(n.Slice()).As(sliceKey))
	return record
}

func addList(record *jsontree.Node, key string, texts []string) {
	if len(texts) > 0 {
		list := jsontree.NewArray().As(key)
		for _, text := range texts {
			list.Items = append(list.Items, jsontree.NewString(text))
		}
		record.Items = append(record.Items, list)
	}
}

// TextsOf lists the other strings that may flow into a value, sorted, without those that are credentials.
func TextsOf(n *jsontree.Node) []string {
	if n == nil || n.Origin == nil {
		return nil
	}
	var texts []string
	for _, text := range n.Origin.Texts {
		written := text.TextWith(pinnedHole, jsontree.Unknown)
		if (text.Origin == nil || !text.Origin.IsSecret) && written != n.Text {
			texts = append(texts, strings.ToValidUTF8(written, "?"))
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// fromSnapshot is the reverse of snapshotOf. It takes any JSON, since a pin may be hostile.
func fromSnapshot(stored *jsontree.Node, bound jsontree.Certainty) *jsontree.Node {
	n := &jsontree.Node{Certainty: bound, Origin: &jsontree.Origin{}}
	if certainty := slices.Index(certaintyNames[:], stored.Get(certaintyKey).Str()); certainty > 0 {
		n.Certainty = jsontree.Certainty(certainty)
		n.Origin.Expression = stored.Get(expressionKey).Str()
		n.Origin.Slice = stored.Get(sliceKey).Str()
		for _, text := range stored.Get(textsKey).Elements() {
			n.Origin.Texts = append(n.Origin.Texts, jsontree.NewString(text.Str()))
		}
		for _, line := range stored.Get(codeKey).Elements() {
			n.Origin.Code = append(n.Origin.Code, line.Str())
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
		if member.Key != handlingKey {
			item := fromSnapshot(member, bound)
			item.Key = strings.TrimPrefix(member.Key, "$")
			n.Items = append(n.Items, item)
		}
	}
	n.Adopt()
	return n
}
