package interop

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2acrypto"
	"github.com/go-jose/go-jose/v4"
)

const kid = "ferry-1"

type key struct {
	private crypto.Signer
	alg     string
	pemFile string
}

func newKey(t *testing.T, alg string) key {
	t.Helper()
	var private crypto.Signer
	var err error
	switch alg {
	case "ES256":
		private, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	case "RS256":
		private, err = rsa.GenerateKey(rand.Reader, 2048)
	case "EdDSA":
		_, private, err = ed25519.GenerateKey(rand.Reader)
	}
	check(t, err)
	der, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	return key{private, alg, tempFile(t, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))}
}

// publicSet returns the path of a key set that cardscan had no hand in.
func (k key) publicSet(t *testing.T) string {
	t.Helper()
	set := jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: k.private.Public(), KeyID: kid}}}
	return tempFile(t, "jwks.json", encode(t, set))
}

// eachKeyAndCard runs a test for each algorithm, on a card with security schemes and on one without.
func eachKeyAndCard(t *testing.T, test func(t *testing.T, k key, card string)) {
	t.Helper()
	for _, alg := range []string{"ES256", "RS256", "EdDSA"} {
		k := newKey(t, alg)
		for _, name := range []string{"open.json", "secured.json"} {
			t.Run(alg+"/"+name, func(t *testing.T) { test(t, k, copyCard(t, name)) })
		}
	}
}

// sign signs with cardscan. It returns the key set that cardscan wrote, and its warning about the JS SDK, if any.
func sign(t *testing.T, card string, k key) (jwks, warning string) {
	t.Helper()
	jwks = filepath.Join(filepath.Dir(card), "jwks.json")
	out := cardscan(t, card, "sign", "--key", k.pemFile, "--kid", kid, "--jwks-out", jwks)
	return jwks, string(regexp.MustCompile(`JS SDK will not verify.*`).Find(out))
}

func goVerifier(t *testing.T, jwks string) *a2acrypto.Verifier {
	t.Helper()
	set := decode[jose.JSONWebKeySet](t, readFile(t, jwks))
	resolve := func(_ context.Context, id string) (crypto.PublicKey, error) {
		if keys := set.Key(id); len(keys) == 1 {
			return keys[0].Key, nil
		}
		return nil, errors.New("not once in the key set")
	}
	return a2acrypto.NewVerifier(a2acrypto.VerifierConfig{KeyResolver: a2acrypto.KeyResolverFunc(resolve)})
}

func moveEndpoint(t *testing.T, card string) {
	t.Helper()
	edit(t, card, "https://ferry.example.com/a2a", "https://ferry.example.com/other")
}

func TestSDKsVerifyServedCardUntilEdited(t *testing.T) {
	type resolved struct {
		Card     json.RawMessage
		Verified bool
	}
	eachKeyAndCard(t, func(t *testing.T, k key, card string) {
		want := decode[access](t, readFile(t, card))
		jwks, warning := sign(t, card, k)
		if warning != "" {
			t.Errorf("needless warning: %s", warning)
		}
		url, resolver := serve(t, card), agentcard.Resolver{Verifier: goVerifier(t, jwks)}

		inGo, err := resolver.Resolve(t.Context(), url)
		check(t, err)
		expectAccess(t, "the Go SDK", encode(t, inGo), want)
		if len(inGo.Signatures) != 1 { // the resolver passes an unsigned card
			t.Errorf("the Go SDK found %d signatures, want 1", len(inGo.Signatures))
		}
		inJS := decode[resolved](t, js(t, "resolve", url, jwks))
		expectAccess(t, "the JS SDK", inJS.Card, want)
		if !inJS.Verified {
			t.Error("the JS SDK rejects the signature")
		}

		moveEndpoint(t, card)
		if _, err := resolver.Resolve(t.Context(), url); !errors.Is(err, a2acrypto.ErrVerificationFailed) {
			t.Errorf("after an edit the Go SDK gives %v, want a failed verification", err)
		}
		if decode[resolved](t, js(t, "resolve", url, jwks)).Verified {
			t.Error("after an edit the JS SDK still verifies")
		}
	})
}

func TestSignWarnsOfWhatTheJSSDKRejects(t *testing.T) {
	k := newKey(t, "ES256")
	for _, test := range []struct{ named, card, after, added string }{
		{"harbour", "open.json", `"version": "2.1.0"`, `, "harbour": "Bergen"`},
		{"url", "open.json", `"version": "2.1.0"`, `, "url": "https://ferry.example.com/a2a"`},
		{"documentationUrl", "open.json", `"version": "2.1.0"`, `, "documentationUrl": ""`},
		{"supportedInterfaces[0].tenant", "open.json", `"protocolVersion": "1.0"`, `, "tenant": ""`},
		{"capabilities.extensions[0].required", "open.json", `/fares/v1"`, `, "required": false`},
		{"capabilities.extensions[0].params.cabins", "open.json", `"pets": false`, `, "cabins": null`},
		{"skills[sailings].examples", "open.json", `"tags": ["ferry"]`, `, "examples": []`},
		{"securitySchemes.cert", "secured.json", `"securitySchemes": {`, `"cert": {"mtlsSecurityScheme": {}},`},
		{"securityRequirements[1]", "secured.json", `["read"]}}}`, `, {"schemes": {"oauth": {"list": []}}}`},
	} {
		t.Run(test.named, func(t *testing.T) {
			card := copyCard(t, test.card)
			edit(t, card, test.after, test.after+test.added)
			jwks, warning := sign(t, card, k)
			if !strings.Contains(warning, test.named) {
				t.Errorf("the warning %q does not name %s", warning, test.named)
			}
			if decode[bool](t, js(t, "verify", card, jwks)) {
				t.Error("the JS SDK verifies in spite of the warning")
			}
			signed := readFile(t, card)
			check(t, goVerifier(t, jwks).Verify(t.Context(), signed, &decode[a2a.AgentCard](t, signed).Signatures[0]))

			edit(t, card, test.after+test.added, test.after)
			if _, warning := sign(t, card, k); warning != "" {
				t.Errorf("the warning outlasts its cause: %s", warning)
			}
			if !decode[bool](t, js(t, "verify", card, jwks)) {
				t.Error("the JS SDK rejects the mended card")
			}
		})
	}
}

// signInGo signs the card as a Go server would serve it, with the SDK's default values written out.
func signInGo(t *testing.T, path string, k key) []byte {
	t.Helper()
	card := decode[a2a.AgentCard](t, readFile(t, path))
	signer, err := a2acrypto.NewSigner(a2acrypto.SignerConfig{PrivateKey: k.private, KeyID: kid, Algorithm: k.alg})
	check(t, err)
	signature, err := signer.Sign(t.Context(), encode(t, card))
	check(t, err)
	card.Signatures = append(card.Signatures, *signature)
	return encode(t, card)
}

func signInJS(t *testing.T, path string, k key) []byte {
	t.Helper()
	return js(t, "sign", path, k.pemFile, k.alg, kid)
}

func expectSignature(t *testing.T, card string, k key, want string) {
	t.Helper()
	out := cardscan(t, card, "--jwks", k.publicSet(t), "--format", "json", "--block", "NONE")
	report := decode[struct{ Cards []struct{ Signature string } }](t, out)
	if len(report.Cards) != 1 || report.Cards[0].Signature != want {
		t.Errorf("want one card whose signature is %q, got\n%s", want, out)
	}
}

func TestCardscanVerifiesWhatSDKsSignUntilEdited(t *testing.T) {
	eachKeyAndCard(t, func(t *testing.T, k key, unsigned string) {
		for sdk, signed := range map[string][]byte{"Go": signInGo(t, unsigned, k), "JS": signInJS(t, unsigned, k)} {
			t.Run(sdk, func(t *testing.T) {
				card := tempFile(t, "card.json", signed)
				expectSignature(t, card, k, "verified")
				moveEndpoint(t, card)
				expectSignature(t, card, k, "invalid")
			})
		}
	})
}

func TestEndpointAddedPastAJSSignatureIsPartial(t *testing.T) {
	k := newKey(t, "ES256")
	card := tempFile(t, "card.json", signInJS(t, copyCard(t, "open.json"), k))
	edit(t, card, `"version":`, `"url":"https://ferry.example.com/other","version":`)
	if !decode[bool](t, js(t, "verify", card, k.publicSet(t))) {
		t.Error("the JS SDK now notices an added url")
	}
	expectSignature(t, card, k, "partial")
}
