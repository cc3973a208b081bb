// Package signature signs cards and verifies their signatures. Other programs use it through package rules.
package signature

import (
	"cmp"
	"crypto/ed25519"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

// Entry is an element of a card's signatures.
type Entry struct {
	Node, Protected *jsontree.Node
	Header          *jsontree.Node // the protected header, decoded; nil if that fails
}

// Entries lists the signatures of a card.
func Entries(root *jsontree.Node) []Entry {
	var list []Entry
	for _, n := range root.Field("signatures").Elements() {
		s := Entry{Node: n, Protected: n.Field("protected")}
		doc := DecodeHeader(s.Protected)
		if doc.Root.Is(jsontree.Object) && len(doc.Duplicates) == 0 {
			s.Header = doc.Root
		}
		list = append(list, s)
	}
	return list
}

// DecodeHeader reads a protected header.
func DecodeHeader(protected *jsontree.Node) *jsontree.Document {
	return jsontree.ReadWithin(DecodeBase64URL(protected.Str()), jsontree.Small)
}

// DecodeBase64URL returns nil for anything but the one right spelling of some bytes, with or without padding.
func DecodeBase64URL(text string) []byte {
	decoded, err := base64.RawURLEncoding.Strict().DecodeString(strings.TrimRight(text, "="))
	if err != nil || strings.ContainsAny(text, "\r\n") {
		return nil
	}
	return decoded
}

// KeyID returns the name of the key in a header.
func KeyID(header *jsontree.Node) string {
	return cmp.Or(header.Get("kid").Str(), header.Get("keyid").Str())
}

// Verification is what a card's best signature proves.
type Verification struct {
	Status   string
	Failure  string // why the keys are not satisfied; empty if they are
	Gaps     map[a2a.Gap][]*jsontree.Node
	Signed   a2a.Payload   // the most complete form that verifies
	Rejected []a2a.Payload // the forms of the official SDKs that do not verify
}

// MaxAttempts bounds the pairs of a signature and a key that are tried, each of which hashes the card several times.
const MaxAttempts = 32

// Verify checks a card's signatures with the keys that it must be signed by, which may be nil.
func Verify(c *card.Card, keys *Keys) Verification {
	switch {
	case keys == nil && c.Signed():
		return Verification{Status: Unchecked}
	case keys == nil || c.InCode():
		return Verification{Status: None}
	case !c.Tree().Unambiguous():
		return invalid("the card must be signed, and no signature can vouch for a file that is not unambiguous JSON")
	case !c.Signed():
		return Verification{Status: None, Failure: "the card must be signed, and has no signature"}
	}
	payloads := c.Tree().Payloads()
	m := matcher{keys: keys.list, payloads: payloads}
	matched := make([]bool, len(payloads))
	entries := Entries(c.Tree().Root)
	for _, s := range entries {
		m.try(s, matched)
	}
	if m.attempts == 0 {
		kids := clip.List(entries, func(s Entry) string { return c.Quote(KeyID(s.Header)) })
		return invalid("no signature is by a configured key: the card names " + kids)
	}
	best := slices.Index(matched, true)
	if best < 0 {
		return invalid("no signature verifies: the card was changed after signing, or another key signed it")
	}
	v := Verification{Status: Verified, Signed: payloads[best], Gaps: c.Tree().Gaps(payloads[best])}
	if len(v.Gaps) > 0 {
		v.Status = Partial
	}
	for i, payload := range payloads {
		if payload.SDK != "" && !matched[i] {
			v.Rejected = append(v.Rejected, payload)
		}
	}
	return v
}

func invalid(failure string) Verification {
	return Verification{Status: Invalid, Failure: failure}
}

// matcher finds the forms of a card that its signatures are over.
type matcher struct {
	keys     []jose.JSONWebKey
	payloads []a2a.Payload
	attempts int
}

// try marks the payloads that s signs. It reports false if no key could be tried.
func (m *matcher) try(s Entry, matched []bool) bool {
	before := m.attempts
	kid := KeyID(s.Header)
	for _, key := range m.keys {
		named := kid == "" || key.KeyID == "" || kid == key.KeyID
		if s.Header == nil || !named || m.attempts == MaxAttempts {
			continue
		}
		m.attempts++
		verdicts := map[string]bool{} // most forms of a plain card are the same bytes
		for i, payload := range m.payloads {
			if _, tried := verdicts[payload.Bytes]; !tried {
				verdicts[payload.Bytes] = s.verifies(key, []byte(payload.Bytes))
			}
			matched[i] = matched[i] || verdicts[payload.Bytes]
		}
	}
	return m.attempts > before
}

// algorithmEd25519 is the name that RFC 9864 gives to EdDSA with this curve. go-jose knows only the older one.
const algorithmEd25519 = "Ed25519"

func (s Entry) verifies(key jose.JSONWebKey, payload []byte) bool {
	protected := strings.TrimRight(s.Protected.Text, "=")
	value := strings.TrimRight(s.Node.Field("signature").Str(), "=")
	if DecodeBase64URL(value) == nil {
		return false
	}
	if s.Header.Get("alg").Str() == algorithmEd25519 {
		public, fits := key.Key.(ed25519.PublicKey)
		extended := s.Header.Get("crit") != nil || s.Header.Get("b64") != nil // these change what is signed
		signed := protected + "." + base64.RawURLEncoding.EncodeToString(payload)
		return fits && !extended && ed25519.Verify(public, []byte(signed), DecodeBase64URL(value))
	}
	jws, err := jose.ParseDetached(protected+".."+value, payload, algorithmsOf(key))
	if err == nil {
		_, err = jws.Verify(key.Key)
	}
	return err == nil
}

// What a card's signatures prove.
const (
	None      = "none"
	Unchecked = "unchecked" // the card is signed, and no keys were given
	Verified  = "verified"
	Partial   = "partial" // a signature verifies, but leaves something out
	Invalid   = "invalid"
)
