package signature

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// MaxKeysSize is the most bytes that a key file may have.
const MaxKeysSize = 1 << 20

// Keys are the public keys that a card must verify against.
type Keys struct{ list []jose.JSONWebKey }

const usableKeys = "use P-256, P-384, P-521, Ed25519, or RSA of 2048 bits or more"

// ParseKeys reads a JSON Web Key Set, or one key.
// It skips keys that it cannot use, and refuses private and symmetric ones.
func ParseKeys(data []byte) (*Keys, error) {
	entries, err := publicEntries(data)
	if err != nil {
		return nil, err
	}
	keys := &Keys{}
	for _, entry := range entries {
		var key jose.JSONWebKey // read singly: one unsupported key would fail a whole set
		readable := key.UnmarshalJSON([]byte(jsontree.Compact(entry))) == nil
		if readable && isForVerifying(entry) && len(algorithmsOf(key)) > 0 {
			keys.list = append(keys.list, key)
		}
	}
	if len(keys.list) == 0 {
		return nil, errors.New("it holds no key that can verify: " + usableKeys)
	}
	return keys, nil
}

func isForVerifying(key *jsontree.Node) bool {
	operations := key.Get("key_ops").Elements()
	verifies := slices.ContainsFunc(operations, func(op *jsontree.Node) bool { return op.Str() == "verify" })
	return key.Get("use").Str() != "enc" && (verifies || len(operations) == 0)
}

// keyEntries returns the keys of a set, or the one key that the file is.
func keyEntries(doc *jsontree.Document) ([]*jsontree.Node, error) {
	switch root := doc.Root; {
	case strings.HasPrefix(doc.Text, "-----BEGIN"):
		return nil, errors.New(`it is PEM, not JSON; "cardscan sign --jwks-out" writes a key set`)
	case doc.Fault != nil || len(doc.Duplicates) > 0:
		return nil, card.FromDocument(doc).Err()
	case root.Get("keys").Is(jsontree.Array):
		return root.Get("keys").Items, nil
	case root.Get("kty") != nil:
		return []*jsontree.Node{root}, nil
	}
	return nil, errors.New(`it is no JSON Web Key Set: it has no "keys" list`)
}

func publicEntries(data []byte) ([]*jsontree.Node, error) {
	entries, err := keyEntries(jsontree.Read(data, a2a.MaxDepth))
	for i, entry := range entries {
		if entry.Get("kty").Str() == "oct" || entry.Get("k") != nil {
			return nil, fmt.Errorf(
				"key %d is symmetric, so whoever can verify can also sign; use a public key", i+1)
		}
		if entry.Get("d") != nil || entry.Get("p") != nil || entry.Get("priv") != nil {
			return nil, fmt.Errorf(
				"key %d is a private key; keep only its public half here, and replace it if it has been shared", i+1)
		}
	}
	return entries, err
}

// algorithmsOf lists what a key may be used with, the usual choice first. none and HS* are never among them.
func algorithmsOf(key jose.JSONWebKey) []jose.SignatureAlgorithm {
	var algorithms []jose.SignatureAlgorithm
	switch public := key.Public().Key.(type) {
	case ed25519.PublicKey:
		algorithms = []jose.SignatureAlgorithm{jose.EdDSA}
	case *ecdsa.PublicKey:
		bySize := map[int][]jose.SignatureAlgorithm{256: {jose.ES256}, 384: {jose.ES384}, 521: {jose.ES512}}
		algorithms = bySize[public.Params().BitSize]
	case *rsa.PublicKey:
		if bits := public.N.BitLen(); bits >= 2048 && bits <= 16384 {
			algorithms = []jose.SignatureAlgorithm{
				jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512,
			}
		}
	}
	return slices.DeleteFunc(algorithms, func(a jose.SignatureAlgorithm) bool {
		named := key.Algorithm == string(a) || key.Algorithm == algorithmEd25519 && a == jose.EdDSA
		return key.Algorithm != "" && !named
	})
}
