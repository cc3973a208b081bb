package jsontree

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/gowebpki/jcs"
)

// Unambiguous reports whether every reader gets the same value from the document.
func (d *Document) Unambiguous() bool { return d.Root != nil && len(d.Duplicates) == 0 }

// Digest is SHA-256 over the RFC 8785 form of the whole document, or "" when it has no such form.
func (d *Document) Digest() string {
	if !d.Unambiguous() {
		return ""
	}
	canonical, err := jcs.Transform([]byte(d.Text[d.Root.Span.Start:d.Root.Span.End]))
	if err != nil {
		return ""
	}
	return DigestOf(canonical)
}

// DigestOf is "sha256:" and the hash of some bytes.
func DigestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Canonical is the RFC 8785 form of a value. A value with duplicate keys has none, and stays in its own order.
func Canonical(n *Node) string {
	compact := Compact(n)
	if n.Kind == String {
		return compact
	}
	canonical, err := jcs.Transform([]byte(compact))
	if err != nil {
		return compact
	}
	return string(canonical)
}

// Equal reports whether two values, either of which may be absent, are the same JSON.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && Canonical(a) == Canonical(b)
}
