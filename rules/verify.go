package rules

import (
	"cmp"
	"crypto/ed25519"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

// signature is an element of a card's signatures.
type signature struct {
	node, protected *jsontree.Node
	header          *jsontree.Node // the protected header, decoded; nil if that fails
}

func signaturesOf(root *jsontree.Node) []signature {
	var list []signature
	for _, n := range root.Field("signatures").Elements() {
		s := signature{node: n, protected: n.Field("protected")}
		doc := decodeHeader(s.protected)
		if doc.Root.Is(jsontree.Object) && len(doc.Duplicates) == 0 {
			s.header = doc.Root
		}
		list = append(list, s)
	}
	return list
}

func decodeHeader(protected *jsontree.Node) *jsontree.Document {
	return jsontree.ReadWithin(decodeBase64URL(protected.Str()), jsontree.Small)
}

// decodeBase64URL returns nil for anything but the one right spelling of some bytes, with or without padding.
func decodeBase64URL(text string) []byte {
	decoded, err := base64.RawURLEncoding.Strict().DecodeString(strings.TrimRight(text, "="))
	if err != nil || strings.ContainsAny(text, "\r\n") {
		return nil
	}
	return decoded
}

func keyID(header *jsontree.Node) string {
	return cmp.Or(header.Get("kid").Str(), header.Get("keyid").Str())
}

// verification is what a card's best signature proves.
type verification struct {
	status   string
	failure  string // why the keys are not satisfied; empty if they are
	gaps     map[a2a.Gap][]*jsontree.Node
	signed   a2a.Payload   // the most complete form that verifies
	rejected []a2a.Payload // the forms of the official SDKs that do not verify
}

// maxAttempts bounds the pairs of a signature and a key that are tried, each of which hashes the card several times.
const maxAttempts = 32

// verify checks a card's signatures with the keys that it must be signed by, which may be nil.
func verify(c *Card, keys *Keys) verification {
	switch {
	case keys == nil && c.Signed():
		return verification{status: SignatureUnchecked}
	case keys == nil || c.inCode():
		return verification{status: SignatureNone}
	case !c.tree.Unambiguous():
		return invalid("the card must be signed, and no signature can vouch for a file that is not unambiguous JSON")
	case !c.Signed():
		return verification{status: SignatureNone, failure: "the card must be signed, and has no signature"}
	}
	payloads := c.tree.Payloads()
	m := matcher{keys: keys.list, payloads: payloads}
	matched := make([]bool, len(payloads))
	entries := signaturesOf(c.tree.Root)
	for _, s := range entries {
		m.try(s, matched)
	}
	if m.attempts == 0 {
		kids := clip.List(entries, func(s signature) string { return c.quote(keyID(s.header)) })
		return invalid("no signature is by a configured key: the card names " + kids)
	}
	best := slices.Index(matched, true)
	if best < 0 {
		return invalid("no signature verifies: the card was changed after signing, or another key signed it")
	}
	v := verification{status: SignatureVerified, signed: payloads[best], gaps: c.tree.Gaps(payloads[best])}
	if len(v.gaps) > 0 {
		v.status = SignaturePartial
	}
	for i, payload := range payloads {
		if payload.SDK != "" && !matched[i] {
			v.rejected = append(v.rejected, payload)
		}
	}
	return v
}

func invalid(failure string) verification {
	return verification{status: SignatureInvalid, failure: failure}
}

// matcher finds the forms of a card that its signatures are over.
type matcher struct {
	keys     []jose.JSONWebKey
	payloads []a2a.Payload
	attempts int
}

// try marks the payloads that s signs. It reports false if no key could be tried.
func (m *matcher) try(s signature, matched []bool) bool {
	before := m.attempts
	kid := keyID(s.header)
	for _, key := range m.keys {
		named := kid == "" || key.KeyID == "" || kid == key.KeyID
		if s.header != nil && named && m.attempts < maxAttempts {
			m.attempts++
			s.match(key, m.payloads, matched)
		}
	}
	return m.attempts > before
}

// match marks the payloads that the key signed in s.
func (s signature) match(key jose.JSONWebKey, payloads []a2a.Payload, matched []bool) {
	verdicts := map[string]bool{} // most forms of a plain card are the same bytes
	for i, payload := range payloads {
		if _, tried := verdicts[payload.Bytes]; !tried {
			verdicts[payload.Bytes] = s.verifies(key, []byte(payload.Bytes))
		}
		matched[i] = matched[i] || verdicts[payload.Bytes]
	}
}

// algorithmEd25519 is the name that RFC 9864 gives to EdDSA with this curve. go-jose knows only the older one.
const algorithmEd25519 = "Ed25519"

func (s signature) verifies(key jose.JSONWebKey, payload []byte) bool {
	protected := strings.TrimRight(s.protected.Text, "=")
	value := strings.TrimRight(s.node.Field("signature").Str(), "=")
	if decodeBase64URL(value) == nil {
		return false
	}
	if s.header.Get("alg").Str() == algorithmEd25519 {
		public, fits := key.Key.(ed25519.PublicKey)
		extended := s.header.Get("crit") != nil || s.header.Get("b64") != nil // these change what is signed
		signed := protected + "." + base64.RawURLEncoding.EncodeToString(payload)
		return fits && !extended && ed25519.Verify(public, []byte(signed), decodeBase64URL(value))
	}
	jws, err := jose.ParseDetached(protected+".."+value, payload, algorithmsOf(key))
	if err == nil {
		_, err = jws.Verify(key.Key)
	}
	return err == nil
}
