package rules

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"cardscan/rules/internal/a2a"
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
		doc := jsontree.ReadWithin(decodeBase64URL(s.protected.Str()), jsontree.Small)
		if doc.Root.Is(jsontree.Object) && len(doc.Duplicates) == 0 {
			s.header = doc.Root
		}
		list = append(list, s)
	}
	return list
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
	status    string
	failure   string // CARD-027's message
	gaps      map[a2a.Gap][]*jsontree.Node
	rejecters []string // the official SDKs that sign another form
}

func (p *pass) verification() *verification {
	if p.verified == nil {
		p.verified = p.verify()
	}
	return p.verified
}

// maxAttempts bounds the pairs of a signature and a key that are tried, each of which hashes the card several times.
const maxAttempts = 32

func (p *pass) verify() *verification {
	switch {
	case p.Keys == nil && p.Card.Signed():
		return &verification{status: SignatureUnchecked}
	case p.Keys == nil:
		return &verification{status: SignatureNone}
	case !p.tree.Unambiguous():
		return &verification{status: SignatureInvalid, failure: "the card must be signed, and no signature can vouch for a file that is not unambiguous JSON"}
	case !p.Card.Signed():
		return &verification{status: SignatureNone, failure: "the card must be signed, and has no signature"}
	}
	payloads := p.tree.Payloads()
	matched, attempts := make([]bool, len(payloads)), 0
	for _, s := range p.signatures {
		for _, key := range p.Keys.list {
			if kid := keyID(s.header); s.header != nil && (kid == "" || key.KeyID == "" || kid == key.KeyID) && attempts < maxAttempts {
				attempts++
				s.match(key, payloads, matched)
			}
		}
	}
	switch {
	case attempts == 0:
		return &verification{status: SignatureInvalid, failure: "no signature is by a configured key: the card names " +
			listSome(p.signatures, func(s signature) string { return p.quote(keyID(s.header)) })}
	case !slices.Contains(matched, true):
		return &verification{status: SignatureInvalid, failure: "no signature verifies: the card was changed after signing, or another key signed it"}
	}
	v := &verification{status: SignatureVerified, gaps: p.tree.Gaps(payloads[slices.Index(matched, true)])}
	if len(v.gaps) > 0 {
		v.status = SignaturePartial
	}
	for i, payload := range payloads {
		if payload.SDK != "" && !matched[i] {
			v.rejecters = append(v.rejecters, payload.SDK)
		}
	}
	return v
}

// match marks the payloads that the key signed in s.
func (s signature) match(key jose.JSONWebKey, payloads []a2a.Payload, matched []bool) {
	value := s.node.Field("signature").Str()
	if decodeBase64URL(value) == nil {
		return
	}
	detached := strings.TrimRight(s.protected.Text, "=") + ".." + strings.TrimRight(value, "=")
	verdicts := map[string]bool{} // most forms of a plain card are the same bytes
	for i, payload := range payloads {
		if _, tried := verdicts[payload.Bytes]; !tried {
			jws, err := jose.ParseDetached(detached, []byte(payload.Bytes), algorithmsOf(key))
			if err == nil {
				_, err = jws.Verify(key.Key)
			}
			verdicts[payload.Bytes] = err == nil
		}
		matched[i] = matched[i] || verdicts[payload.Bytes]
	}
}
