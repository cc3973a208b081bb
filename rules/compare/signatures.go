package compare

import (
	"fmt"
	"slices"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
	"cardscan/rules/signature"
)

// describeSignatures names the signatures that are new or gone, by their keys. It returns nil if anything else
// has changed under "signatures", such as text, which must then be shown as it is.
func (p Pair) describeSignatures() []string {
	const few = 4
	before := p.Old.Tree().Root.Get("signatures")
	after := p.Current.Tree().Root.Get("signatures")
	if !isShortList(before) || !isShortList(after) {
		return nil
	}
	added, areAddedPlain := plainHeaders(entriesOnlyIn(after, before))
	removed, areRemovedPlain := plainHeaders(entriesOnlyIn(before, after))
	if !areAddedPlain || !areRemovedPlain {
		return nil
	}
	var lines []string
	for _, header := range added[:min(len(added), few)] {
		line := "a new signature by the key " + p.Quote(signature.KeyID(header))
		if jku := header.Get("jku").Str(); jku != "" {
			line += " from " + p.Quote(jku)
		}
		lines = append(lines, safetext.Printable(line))
	}
	if more := len(added) - few; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more new signatures", more))
	}
	for _, header := range removed {
		isRenewal := func(other *jsontree.Node) bool { return signature.KeyID(other) == signature.KeyID(header) }
		if !slices.ContainsFunc(added, isRenewal) {
			lines = append(lines, safetext.Printable("the signature by the key "+p.Quote(signature.KeyID(header))+" removed"))
		}
	}
	return lines
}

// isShortList takes an absent list for an empty one.
func isShortList(list *jsontree.Node) bool {
	return list == nil || list.Is(jsontree.Array) && list.Known() && len(list.Items) <= signature.MaxAttempts
}

// entriesOnlyIn returns the entries of a list that have no equal in another. Each equal is used once.
func entriesOnlyIn(list, other *jsontree.Node) []*jsontree.Node {
	only := slices.Clone(list.Elements())
	for _, entry := range other.Elements() {
		if i := slices.IndexFunc(only, func(own *jsontree.Node) bool { return jsontree.Equal(own, entry) }); i >= 0 {
			only = slices.Delete(only, i, i+1)
		}
	}
	return only
}

// plainHeaders reports false if an entry has anything but a well-formed header and signature.
func plainHeaders(entries []*jsontree.Node) (headers []*jsontree.Node, arePlain bool) {
	for _, entry := range entries {
		header := signature.DecodeHeader(entry.Get("protected")).Root
		value := signature.DecodeBase64URL(entry.Get("signature").Str())
		if len(entry.Items) != 2 || !header.Is(jsontree.Object) || len(value) == 0 {
			return nil, false
		}
		headers = append(headers, header)
	}
	return headers, true
}
