package signature

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Signer holds a private key. No error or output of it contains the key.
type Signer struct{ key jose.JSONWebKey }

// NewSigner reads a PEM or JWK private key, to be named kid.
func NewSigner(data []byte, kid string) (*Signer, error) {
	key, err := privateKey(jsontree.Read(data, a2a.MaxDepth), kid)
	if err != nil {
		return nil, err
	}
	algorithms := algorithmsOf(key)
	if key.IsPublic() {
		return nil, errors.New("it is a public key; signing takes the private one")
	}
	if len(algorithms) == 0 {
		return nil, errors.New("it cannot sign cards: " + usableKeys)
	}
	return &Signer{jose.JSONWebKey{Key: key.Key, KeyID: kid, Algorithm: string(algorithms[0]), Use: "sig"}}, nil
}

func privateKey(doc *jsontree.Document, kid string) (key jose.JSONWebKey, err error) {
	if strings.HasPrefix(strings.TrimSpace(doc.Text), "{") {
		entries, err := keyEntries(doc)
		if err != nil {
			return key, err
		}
		i := slices.IndexFunc(entries, func(entry *jsontree.Node) bool {
			return len(entries) == 1 || entry.Get("kid").Str() == kid
		})
		if i < 0 || key.UnmarshalJSON([]byte(jsontree.Compact(entries[i]))) != nil {
			return key, fmt.Errorf("it holds no valid JSON Web Key for the kid %s", safetext.Quote(kid))
		}
		return key, nil
	}
	for block, rest := pem.Decode([]byte(doc.Text)); block != nil; block, rest = pem.Decode(rest) {
		switch {
		case strings.Contains(block.Type, "ENCRYPTED") || block.Headers["DEK-Info"] != "":
			return key, errors.New(`it is encrypted; decrypt it first, as with "openssl pkey"`)
		case block.Type == "PRIVATE KEY":
			key.Key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
		case block.Type == "EC PRIVATE KEY":
			key.Key, err = x509.ParseECPrivateKey(block.Bytes)
		case block.Type == "RSA PRIVATE KEY":
			key.Key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
		default:
			continue
		}
		if err != nil {
			return key, errors.New("its private key is damaged, or of an unsupported kind")
		}
		return key, nil
	}
	return key, errors.New("it holds no private key in PEM (PKCS #8, SEC 1, PKCS #1) or JWK form")
}

// Sign returns the card's file with a signature over the whole card, in place of any with the same kid.
// The warnings say which official SDKs will not verify it, and why.
func (s *Signer) Sign(c *card.Card) (data []byte, warnings []string, err error) {
	if err := c.Err(); err != nil {
		return nil, nil, err
	}
	if c.InCode() {
		return nil, nil, errors.New("it is a card in code, which only its server can sign")
	}
	tree := c.Tree()
	list := tree.Root.Field("signatures")
	if !c.IsCard() {
		return nil, nil, errors.New("it is not an A2A Agent Card")
	}
	if list != nil && (list.Key != "signatures" || list.Kind != jsontree.Array && list.Kind != jsontree.Null) {
		return nil, nil, errors.New(`its "signatures" is misspelt or not a list`)
	}
	payloads := tree.Payloads()
	entry, err := s.entry(payloads[0].Bytes)
	if err != nil {
		return nil, nil, err
	}
	var edits []jsontree.Edit
	switch older := signaturesBy(c, s.key.KeyID); {
	case list == nil:
		edits = append(edits, tree.Append(tree.Root, jsontree.NewArray(entry).As("signatures")))
	case len(list.Items) == 0:
		edits = append(edits, tree.Replace(list, jsontree.NewArray(entry)))
	case len(older) == 0:
		edits = append(edits, tree.Append(list, entry))
	default:
		edits = append(jsontree.Remove(older[1:]...), tree.Replace(older[0], entry))
	}
	data = tree.Apply(edits)
	if len(data) > card.MaxSize {
		return nil, nil, errors.New("with a signature it would be larger than the limit of a card")
	}
	return data, sdkWarnings(c, payloads), nil
}

func (s *Signer) entry(payload string) (*jsontree.Node, error) {
	key := jose.SigningKey{Algorithm: jose.SignatureAlgorithm(s.key.Algorithm), Key: s.key}
	signer, err := jose.NewSigner(key, new(jose.SignerOptions).WithType("JOSE"))
	if err != nil {
		return nil, err
	}
	jws, err := signer.Sign([]byte(payload))
	if err != nil {
		return nil, err
	}
	detached, err := jws.DetachedCompactSerialize()
	if err != nil {
		return nil, err
	}
	protected, value, _ := strings.Cut(detached, "..")
	return jsontree.NewObject(
		jsontree.NewString(protected).As("protected"),
		jsontree.NewString(value).As("signature"),
	), nil
}

func sdkWarnings(c *card.Card, payloads []a2a.Payload) []string {
	var warnings []string
	for _, payload := range payloads {
		if payload.SDK == "" || payload.Bytes == payloads[0].Bytes {
			continue
		}
		remedies := remediesFor(c, payload.LeftOut)
		warning := a2a.NameSDKs(payload.SDK) + " will not verify it: " + strings.Join(remedies, "; ")
		warnings = append(warnings, safetext.Printable(warning))
	}
	return warnings
}

// remediesFor says what to do about the values that an SDK leaves out of its form.
func remediesFor(c *card.Card, leftOut []*jsontree.Node) []string {
	var needless, needed []*jsontree.Node
	for _, n := range leftOut {
		if isAuthentication(n) {
			needed = append(needed, n)
		} else {
			needless = append(needless, n)
		}
	}
	var remedies []string
	if len(needless) > 0 {
		remedies = append(remedies, "remove "+clip.List(needless, c.Label))
	}
	if len(needed) > 0 {
		remedies = append(remedies, "it drops "+clip.List(needed, c.Label)+
			", which clients need, so give each requirement a scope and each scheme a description")
	}
	return remedies
}

// isAuthentication reports whether a value is, or holds, a 1.0 requirement or a scheme.
func isAuthentication(n *jsontree.Node) bool {
	holders := []string{"securityRequirements", "securitySchemes", "schemes"}
	return slices.Contains(holders, n.Parent.Key) || slices.Contains(holders, n.Key) && !n.Empty()
}

// AddPublicKey returns a key set with the signer's public key in it, in place of any with the same kid.
// The set may be empty. displaced reports whether that kid was another key's.
func (s *Signer) AddPublicKey(set []byte) (added []byte, displaced bool, err error) {
	var entries []*jsontree.Node
	if len(set) > 0 {
		entries, err = publicEntries(set)
		if err != nil {
			return nil, false, err
		}
	}
	text, err := s.key.Public().MarshalJSON()
	if err != nil {
		return nil, false, err
	}
	public := jsontree.Read(text, a2a.MaxDepth).Root
	material := func(key *jsontree.Node) string { return key.Get("x").Str() + key.Get("n").Str() }
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry *jsontree.Node) bool {
		sameName := entry.Get("kid").Str() == s.key.KeyID
		displaced = displaced || sameName && material(entry) != material(public)
		return sameName
	})
	file := jsontree.NewObject(jsontree.NewArray(append(entries, public)...).As("keys"))
	return []byte(jsontree.Indented.Render(file) + "\n"), displaced, nil
}
