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
	Remedy: `sign the card again with "cardscan sign"`,
	Hints: "A header that an official SDK rejects: `keyid` in place of `kid`, no `typ`, or an algorithm that it " +
		"lacks. This is MED when that SDK is under `clients`.",
	FalseAlarms:  "None known.",
	Bad:          `"signatures": [{"protected": "eyJhbGciOiJub25lIiwia2lkIjoiazEifQ", "signature": "c2lnbmF0dXJl"}]`,
	Good:         soundSignatures,
	needs:        needsJSONCard,
	supersededBy: []*Rule{&wrongType},
	ownsField:    func(f *a2a.Field) bool { return f.Name == "protected" || f.Name == "signature" },
	run: func(p *pass) {
		p.reportMissing("no client can verify it")
		for _, s := range signatures.Of(p) {
			value := s.node.Field("signature")
			if strings.TrimSpace(value.Str()) != "" && decodeBase64URL(value.Text) == nil {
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
	case p.wantsHints() || len(p.Clients) > 0:
		p.checkHeaderForSDKs(protected, header)
	}
}

func (p *pass) checkHeaderForSDKs(protected, header *jsontree.Node) {
	if header.Get("kid").Str() == "" {
		n := hintNote(protected, "", `the protected header has "keyid" where the spec and the SDKs use "kid"`)
		p.reportRejection(n, a2a.GoSDK, a2a.JSSDK)
		return
	}
	if header.Get("typ").Empty() {
		n := hintNote(protected, "", `the protected header has no "typ", which should be "JOSE"`)
		p.reportRejection(n, a2a.JSSDK)
	}
	switch alg := header.Get("alg").Str(); alg {
	case "ES256", "ES384", "ES512", "RS256", "RS384", "RS512", "EdDSA":
	default:
		p.reportRejection(hintNote(protected, "", "the algorithm is %s", p.quote(alg)), a2a.GoSDK)
	}
}

// reportRejection ends a hint with the SDKs that reject the signature. It is no hint if one of them is required.
func (p *pass) reportRejection(n note, sdks ...a2a.SDK) {
	n.message += "; " + a2a.NameSDKs(sdks...) + " will reject the signature"
	if p.requiresAny(sdks...) {
		n.hint = false
		n.cause = "required " + n.cause
	}
	p.report(n)
}
