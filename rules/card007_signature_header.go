package rules

import (
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var signatureHeader = Rule{
	ID: "CARD-007", Name: "signature-header", Severity: Med,
	Summary: "A signature is malformed, lacks alg or kid, or uses none or a shared secret.",
	Why: "A verifier picks the key by kid and the algorithm by alg. With none anybody can sign, " +
		"and with HS256 anybody who can verify.",
	Remedy:       `sign the card again with "cardscan sign"`,
	Hints:        "`keyid` in place of `kid`; no `typ`.",
	FalseAlarms:  "None known.",
	Bad:          `"signatures": [{"protected": "eyJhbGciOiJub25lIiwia2lkIjoiazEifQ", "signature": "c2lnbmF0dXJl"}]`,
	Good:         `"signatures": [{"protected": "eyJhbGciOiJFUzI1NiIsImtpZCI6ImsxIiwidHlwIjoiSk9TRSJ9", "signature": "c2lnbmF0dXJl"}]`,
	needs:        needsJSONCard,
	supersededBy: []*Rule{&wrongType},
	ownsField:    func(f *a2a.Field) bool { return f.Name == "protected" || f.Name == "signature" },
	run: func(p *pass) {
		p.reportMissing("no client can verify it")
		for _, s := range p.signatures {
			if value := s.node.Field("signature"); strings.TrimSpace(value.Str()) != "" && decodeBase64URL(value.Text) == nil {
				p.flag(value, "%s is not base64url; no client can verify it", p.label(value))
			}
			if strings.TrimSpace(s.protected.Str()) != "" {
				p.checkHeader(s.protected, s.header)
			}
		}
	},
}

func (p *pass) checkHeader(protected, header *jsontree.Node) {
	switch alg := header.Get("alg").Str(); {
	case header == nil:
		p.flag(protected, "%s is not a JSON object in base64url; no client can verify it", p.label(protected))
	case alg == "":
		p.flag(protected, `the protected header has no "alg"; no client can verify it`)
	case strings.EqualFold(alg, "none"):
		p.flag(protected, `the algorithm is "none", which proves nothing`)
	case strings.HasPrefix(strings.ToUpper(alg), "HS"):
		p.flag(protected, "the algorithm %s uses a shared secret, so whoever can verify can also forge", p.quote(alg))
	case keyID(header) == "":
		p.flag(protected, `the protected header has no "kid"; clients cannot pick the key`)
	case header.Get("kid").Str() == "":
		p.hint(protected, "", `the protected header has "keyid" where the spec and the SDKs use "kid"`)
	case header.Get("typ") == nil:
		p.hint(protected, "", `the protected header has no "typ", which should be "JOSE"`)
	}
}
