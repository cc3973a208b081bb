package rules_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"pgregory.net/rapid"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/rules/signature"
	"cardscan/testdata/cardtest"
)

func TestMain(m *testing.M) {
	must(0, flag.Set("rapid.seed", "1")) // the command line wins
	must(0, flag.Set("rapid.nofailfile", "true"))
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func keySetOf(signer *signature.Signer) []byte {
	set, _, err := signer.AddPublicKey(nil)
	return must(set, err)
}

func pemOf(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

func keySet(keys ...jose.JSONWebKey) *rules.Keys {
	return must(rules.ParseKeys(must(json.Marshal(jose.JSONWebKeySet{Keys: keys}))))
}

// verify returns the status, and the signature rules that fired, hints in brackets.
func verify(card []byte, keys *rules.Keys) string {
	var fired []string
	status := checks.Builtin().Check(analysis.Input{Card: rules.Parse(card), Keys: keys}, func(f rules.Finding) {
		switch {
		case f.Rule != "CARD-027" && f.Rule != "CARD-028" || strings.Contains(f.Message, "every official SDK"):
		case f.Hint:
			fired = append(fired, "("+f.Rule+")")
		default:
			fired = append(fired, f.Rule)
		}
	})
	return strings.TrimSpace(status.Signature + " " + strings.Join(fired, " "))
}

// signedOver gives a card a signature over any payload, as another signer would.
func signedOver(card []byte, payload string, key jose.SigningKey) []byte {
	options := new(jose.SignerOptions).WithHeader("kid", "k").WithHeader("jku", "https://keys.example.com/k")
	signer := must(jose.NewSigner(key, options))
	protected, value, _ := strings.Cut(must(must(signer.Sign([]byte(payload))).DetachedCompactSerialize()), "..")
	return cardtest.Change(card, fmt.Sprintf(`/signatures=[{"protected":%q,"signature":%q}]`, protected, value))
}

const offer = `"supportedInterfaces":` +
	`[{"protocolBinding":"JSONRPC","protocolVersion":"0.3","url":"https://f.example.com/a"}]`

func TestEverySignersFormVerifies(t *testing.T) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	keys := keySet(jose.JSONWebKey{Key: key.Public(), KeyID: "k"})
	const (
		basic    = `"securitySchemes":{"b":{"httpAuthSecurityScheme":{"scheme":"basic"}}},`
		url      = `"url":"https://f.example.com/a",`
		verified = "verified"
		partial  = "partial CARD-028"
	)
	typedAs := func(scheme string) string {
		return strings.Replace(basic, `{"http`, `{"type":"http","scheme":"`+scheme+`","http`, 1)
	}
	for _, c := range []struct{ name, card, payload, want string }{
		{"whole", `"x-own":"a","skills":[],` + offer, `"skills":[],` + offer + `,"x-own":"a"`, verified},
		{
			"the spec keeps what is required",
			`"name":"","iconUrl":"","securityRequirements":[],` + offer, `"iconUrl":"","name":"",` + offer, verified,
		},
		{"JS drops what is empty", `"name":"","capabilities":{"extensions":[]},` + offer, offer, verified},
		{"an optional false stays", `"capabilities":{"streaming":false},` + offer, offer, "invalid CARD-027"},
		{
			"an old Python escapes", `"name":"渡🚢","capabilities":{"extensions":[{"params":{"a":2,"b":1e-7}}]},` + offer,
			`"capabilities":{"extensions":[{"params":{"a":2.0,"b":1e-07}}]},"name":"\u6e21\ud83d\udea2",` + offer,
			verified,
		},
		{
			"Python 0.3 drops its defaults",
			`"url":"u","protocolVersion":"0.3.0","securitySchemes":{"b":{"type":"http","scheme":"basic"}}`,
			`"securitySchemes":{"b":{"scheme":"basic"}},"url":"u"`, verified,
		},
		{"repeats", url + `"protocolVersion":"0.3.0","preferredTransport":"JSONRPC",` + offer, offer, verified},
		{"a repeated scheme", url + typedAs("basic") + offer, basic + offer, verified},
		{"another endpoint", `"url":"https://g.example.com/a",` + offer, offer, partial},
		{"another binding", url + `"preferredTransport":"GRPC",` + offer, offer, partial},
		{"another scheme for old clients", url + typedAs("bearer") + offer, basic + offer, partial},
		{"an empty scheme", `"securitySchemes":{"m":{"mtlsSecurityScheme":{}}},` + offer, offer, partial},
		{"JS loses the schemes of a parsed card", basic + offer, offer, partial},
		{"text", `"x-note":["a"],` + offer, offer, partial},
		{"an anonymous requirement", `"securityRequirements":[{}],` + offer, offer, "partial (CARD-028)"},
		{"a number", `"x-price":3,` + offer, offer, "partial (CARD-028)"},
		{"a known field", `"name":"F",` + offer, offer, "invalid CARD-027"},
	} {
		card := signedOver([]byte("{"+c.card+"}"), "{"+c.payload+"}", jose.SigningKey{Algorithm: jose.ES256, Key: key})
		if got := verify(card, keys); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestOnlyConfiguredKeysAndRealAlgorithmsVerify(t *testing.T) {
	const payload = `{"supportedInterfaces":[]}`
	key := must(rsa.GenerateKey(rand.Reader, 2048))
	other := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	public := must(json.Marshal(jose.JSONWebKey{Key: key.Public(), KeyID: "k"}))
	const unusable = `{"kty": "AKP", "kid": "k"}, {"kty": "EC", "crv": "secp256k1"}, `
	keys := must(rules.ParseKeys([]byte("\uFEFF" + `{"keys": [` + unusable + string(public) + `]}`)))
	signed := func(alg jose.SignatureAlgorithm, key crypto.PrivateKey) []byte {
		return signedOver([]byte(payload), payload, jose.SigningKey{Algorithm: alg, Key: key})
	}
	const algNone = `/signatures=[{"protected":"eyJhbGciOiJub25lIiwia2lkIjoiayJ9","signature":""}]`
	duplicate := append([]byte(`{"supportedInterfaces":[1],`), signed(jose.RS256, key)[1:]...)
	for name, c := range map[string]struct {
		card []byte
		want string
	}{
		"PS384":                    {signed(jose.PS384, key), "verified"},
		"another key":              {signed(jose.ES256, other), "invalid CARD-027"},
		"the public key as secret": {signed(jose.HS256, public), "invalid CARD-027"},
		"none":                     {cardtest.Change([]byte(payload), algNone), "invalid CARD-027"},
		"a duplicate key":          {duplicate, "invalid CARD-027"},
		"unsigned":                 {[]byte(payload), "none CARD-027"},
	} {
		if got := verify(c.card, keys); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	for set, want := range map[string]string{
		string(must(json.Marshal(jose.JSONWebKey{Key: other}))): "private",
		`{"keys": []}`: "no key",
		`[]`:           `no "keys"`,
		strings.Replace(string(public), "{", `{"use":"enc",`, 1): "no key",
	} {
		if _, err := rules.ParseKeys([]byte(set)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEd25519VerifiesUnderItsOwnName(t *testing.T) {
	const payload = `{"supportedInterfaces":[]}`
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	encode := base64.RawURLEncoding.EncodeToString
	signed := func(header string) []byte {
		protected := encode([]byte(header))
		value := encode(ed25519.Sign(key, []byte(protected+"."+encode([]byte(payload)))))
		entry := fmt.Sprintf(`/signatures=[{"protected":%q,"signature":%q}]`, protected, value)
		return cardtest.Change([]byte(payload), entry)
	}
	card := signed(`{"alg":"Ed25519","kid":"k"}`)
	own := keySet(jose.JSONWebKey{Key: key.Public(), KeyID: "k"})
	namedEdDSA := keySet(jose.JSONWebKey{Key: key.Public(), KeyID: "k", Algorithm: "EdDSA"})
	other := keySet(jose.JSONWebKey{Key: must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)).Public(), KeyID: "k"})
	for name, c := range map[string]struct {
		card     []byte
		keys     *rules.Keys
		verifies bool
	}{
		"its key":               {card, own, true},
		"a key for EdDSA":       {card, namedEdDSA, true},
		"a key of another kind": {card, other, false},
		"an edit":               {cardtest.Change(card, "/name=F"), own, false},
		"a critical extension":  {signed(`{"alg":"Ed25519","kid":"k","crit":["x"],"x":1}`), own, false},
	} {
		if got := verify(c.card, c.keys); (got == "verified") != c.verifies {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestARejectingSDKIsNamedWithItsReason(t *testing.T) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	keys := keySet(jose.JSONWebKey{Key: key.Public(), KeyID: "k"})
	const (
		chinese  = `"name":"渡",` + offer
		optional = `"capabilities":{"extensions":[{"required":false,"uri":"u"}]},` + offer
		dropped  = `"capabilities":{"extensions":[{"uri":"u"}]},` + offer
		place    = "capabilities.extensions[0].required"
	)
	for _, c := range []struct {
		card, payload, client, says string
		level                       rules.Severity
	}{
		{chinese, `"name":"\u6e21",` + offer, "python-1.0", "the Python SDK follows RFC 8785", rules.Med},
		{chinese, `"name":"\u6e21",` + offer, "js-1.0", "the Python SDK follows RFC 8785", rules.Low},
		{chinese, `"name":"\u6e21",` + offer, "go-1.0-compat", "the Go SDK follows RFC 8785", rules.Med},
		{optional, optional, "js-1.0", "the JS SDK drops " + place, rules.Med},
		{optional, dropped, "go-1.0", "the Go SDK keeps " + place, rules.Med},
		{optional, dropped, "go-0.3", "the Go SDK keeps " + place, rules.Low},
	} {
		card := signedOver([]byte("{"+c.card+"}"), "{"+c.payload+"}", jose.SigningKey{Algorithm: jose.ES256, Key: key})
		in := analysis.Input{Card: rules.Parse(card), Keys: keys, Settings: rules.Settings{Clients: []string{c.client}}}
		var levels []rules.Severity
		checks.Builtin().Check(in, func(f rules.Finding) {
			if f.Rule == "CARD-028" && strings.Contains(f.Text(), c.says) {
				levels = append(levels, f.Severity)
			}
		})
		if !slices.Equal(levels, []rules.Severity{c.level}) {
			t.Errorf("with %s, %q is said at %v, want %s", c.client, c.says, levels, c.level)
		}
	}
}

func TestSignWithEachKindOfKey(t *testing.T) {
	ec := must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader))
	rs := must(rsa.GenerateKey(rand.Reader, 2048))
	sec1 := pemOf("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(ec)))
	pkcs1 := pemOf("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rs))
	ed := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	for alg, key := range map[string][]byte{
		"ES384": append(pemOf("EC PARAMETERS", []byte{6}), sec1...),
		"RS256": []byte(strings.ReplaceAll(string(pkcs1), "\n", "\r\n")),
		"EdDSA": append([]byte("\uFEFF"), pemOf("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(ed)))...),
		"PS512": must(json.Marshal(jose.JSONWebKey{Key: rs, Algorithm: "PS512"})),
	} {
		signer := must(signature.NewSigner(key, "k"))
		card := cardtest.Card("@bare", "/name=渡轮")
		signed, warnings, err := signer.Sign(rules.Parse(card))
		set := keySetOf(signer)
		status := verify(signed, must(rules.ParseKeys(set)))
		if err != nil || status != "verified" || !strings.Contains(string(set), alg) {
			t.Errorf("%s: %v\n%s\n%s", alg, err, signed, set)
		}
		if !strings.HasPrefix(string(signed), strings.TrimSuffix(string(card), "\n}\n")) {
			t.Errorf("%s: the rest of the file changed:\n%s", alg, signed)
		}
		if len(warnings) != 0 {
			t.Errorf("%s: warnings %q", alg, warnings)
		}
	}
}

// leaves maps the pointer of each scalar that is not empty to another value of its type.
func leaves(pointer string, value any, into map[string]string) map[string]string {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			leaves(pointer+"/"+key, member, into)
		}
	case []any:
		for i, element := range value {
			leaves(fmt.Sprint(pointer, "/", i), element, into)
		}
	case string:
		if value != "" {
			into[pointer] = fmt.Sprintf("%q", value+"A")
		}
	case bool:
		into[pointer] = fmt.Sprint(!value)
	case float64:
		into[pointer] = fmt.Sprint(value + 1)
	}
	return into
}

func TestAChangedValueIsNeverVerified(t *testing.T) {
	key := jose.JSONWebKey{Key: ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))}
	signer := must(signature.NewSigner(must(json.Marshal(key)), "k"))
	keys := must(rules.ParseKeys(keySetOf(signer)))
	extras := rapid.SliceOf(rapid.SampledFrom([]string{
		"/x-own=1", "/iconUrl=", "/skills/0/examples=[]", "IF/tenant=a", "/capabilities/pushNotifications=false",
		"/name=渡轮",
		`/capabilities/extensions=[{"uri":"urn:x","required":true,"params":{"n":0,"s":"a"}}]`,
		`/securitySchemes/b/httpAuthSecurityScheme/scheme=basic`,
		`/securityRequirements=[{"schemes":{"b":{"list":["a"]}}}]`,
	}))
	rapid.Check(t, func(r *rapid.T) {
		signed, _, err := signer.Sign(rules.Parse(cardtest.Card(append(extras.Draw(r, "extras"), "@bare")...)))
		if err != nil || verify(signed, keys) != "verified" {
			r.Fatalf("%v: %s", err, signed)
		}
		// A server may add these after signing; they verify while they only repeat what is signed.
		if dual := cardtest.Change(signed, "@dual", "/preferredTransport=JSONRPC"); verify(dual, keys) == "verified" {
			signed = dual
		}
		var root any
		must(0, json.Unmarshal(signed, &root))
		changes := leaves("", root, map[string]string{})
		for _, pointer := range slices.Sorted(maps.Keys(changes)) {
			edited := cardtest.Change(signed, pointer+"="+changes[pointer])
			if strings.HasPrefix(verify(edited, keys), "verified") {
				r.Fatalf("still verified with %s changed:\n%s", pointer, edited)
			}
		}
	})
}
