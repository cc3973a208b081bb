package sdk

import (
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// The steps that several SDKs take when they serve a card.

// imply adds a member that a library fills in, unless the object has it or may have it.
func imply(n *jsontree.Node, key string, value *jsontree.Node) {
	if !n.Open() {
		implyEvenIfOpen(n, key, value)
	}
}

func implyEvenIfOpen(n *jsontree.Node, key string, value *jsontree.Node) {
	if n.Get(key) != nil {
		return
	}
	value.Key = key
	for part := range value.All() {
		place(part, n.Span)
		part.Origin.Implied = true
	}
	n.Items = append(n.Items, value)
}

// place makes a value that is in no document one that is written at a span.
func place(n *jsontree.Node, span jsontree.Span) *jsontree.Node {
	n.Span, n.KeySpan, n.Origin = span, span, &jsontree.Origin{}
	if n.Kind == jsontree.String {
		n.Origin.Pieces = []jsontree.Piece{{Text: n.Text, Span: span}}
	}
	return n
}

// serve03 is what the models of 0.3 fill in.
func serve03(n *jsontree.Node, at Site) {
	if at.Model == Card && at.IsSDK && n.Get("authentication") == nil && (!n.Open() || n.Get("url") != nil) {
		implyEvenIfOpen(n, "protocolVersion", jsontree.NewString("0.3.0"))
		implyEvenIfOpen(n, "preferredTransport", jsontree.NewString("JSONRPC"))
	}
	addSchemeType(n, at)
}

// schemeOf returns the kind of security scheme that an object is by its type, or nil.
func schemeOf(at Site) *a2a.SchemeType {
	if at.IsSDK && at.ParentKey == "securitySchemes" {
		for _, scheme := range a2a.SchemeTypes() {
			if strings.EqualFold(scheme.Wrapper, at.Model) ||
				strings.EqualFold(scheme.Type+"SecurityScheme", at.Model) {
				return scheme
			}
		}
	}
	return nil
}

// addSchemeType gives a security scheme the type that its constructor stands for.
func addSchemeType(n *jsontree.Node, at Site) {
	if scheme := schemeOf(at); scheme != nil && n.Get("type") == nil {
		n.Items = slices.Insert(n.Items, 0, place(jsontree.NewString(scheme.Type).As("type"), n.Span))
	}
}

func wrapScheme(n *jsontree.Node, at Site) {
	if scheme := schemeOf(at); scheme != nil {
		wrap(n, scheme.Wrapper)
	}
}

// wrap replaces a value with an object that holds it under a key.
func wrap(n *jsontree.Node, key string) {
	inner := n.As(key)
	inner.KeySpan = n.Span
	*n = jsontree.Node{Kind: jsontree.Object, Key: n.Key, Span: n.Span, KeySpan: n.KeySpan, Origin: &jsontree.Origin{}}
	n.Items = []*jsontree.Node{inner}
	if inner.Certainty == jsontree.Default {
		n.Certainty, *n.Origin = jsontree.Default, *inner.Origin
	}
}

// wrapScopes turns each list of scopes into {"list": [...]}.
func wrapScopes(schemes *jsontree.Node) {
	for _, scopes := range schemes.Items {
		if scopes.Empty() {
			scopes.Kind, scopes.Text = jsontree.Object, ""
		} else if scopes.Kind != jsontree.Object {
			wrap(scopes, "list")
		}
	}
}
