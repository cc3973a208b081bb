package checks

import (
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/signature"
)

var signatureHeader = analysis.Rule{
	ID: "CARD-007", Name: "signature-header", Severity: analysis.Med,
	Summary: "A signature is malformed, lacks alg or kid, or uses none or a shared secret.",
	Why: "A verifier picks the key by kid and the algorithm by alg. With none anybody can sign, " +
		"and with HS256 anybody who can verify.",
	Remedy: `sign the card again with "cardscan sign"`,
	Hints: "A header that an official SDK rejects: `keyid` in place of `kid`, no `typ`, or an algorithm that it " +
		"lacks. This is MED when that SDK is under `clients`.",
	FalseAlarms: "None known.",
	Bad:         `"signatures": [{"protected": "eyJhbGciOiJub25lIiwia2lkIjoiazEifQ", "signature": "c2lnbmF0dXJl"}]`,
	Good:        soundSignatures,
	Needs:       analysis.NeedsJSONCard,
	OwnsField:   func(f *a2a.Field) bool { return f.Name == "protected" || f.Name == "signature" },
	Run: func(p *analysis.Pass) {
		reportMissing(p, "no client can verify it")
		for _, s := range signatures.Of(p) {
			value := s.Node.Field("signature")
			if strings.TrimSpace(value.Str()) != "" && signature.DecodeBase64URL(value.Text) == nil {
				p.Flag(value, "%s is not base64url; no client can verify it", p.Label(value))
			}
			if strings.TrimSpace(s.Protected.Str()) != "" {
				checkHeader(p, s.Protected, s.Header)
			}
		}
	},
}

func checkHeader(p *analysis.Pass, protected, header *jsontree.Node) {
	switch alg := header.Get("alg").Str(); {
	case header == nil:
		p.Flag(protected, "%s is not a JSON object in base64url; no client can verify it", p.Label(protected))
	case alg == "":
		p.Flag(protected, `the protected header has no "alg"; no client can verify it`)
	case strings.EqualFold(alg, "none"):
		p.Flag(protected, `the algorithm is "none", which proves nothing`)
	case strings.HasPrefix(strings.ToUpper(alg), "HS"):
		p.Flag(protected, "the algorithm %s uses a shared secret, so whoever can verify can also forge", p.Quote(alg))
	case signature.KeyID(header) == "":
		p.Flag(protected, `the protected header has no "kid"; clients cannot pick the key`)
	case p.WantsHints() || len(p.Clients) > 0:
		checkHeaderForSDKs(p, protected, header)
	}
}

func checkHeaderForSDKs(p *analysis.Pass, protected, header *jsontree.Node) {
	if header.Get("kid").Str() == "" {
		n := analysis.HintNote(protected, "", `the protected header has "keyid" where the spec and the SDKs use "kid"`)
		reportRejection(p, n, a2a.GoSDK, a2a.JSSDK)
		return
	}
	if header.Get("typ").Empty() {
		n := analysis.HintNote(protected, "", `the protected header has no "typ", which should be "JOSE"`)
		reportRejection(p, n, a2a.JSSDK)
	}
	switch alg := header.Get("alg").Str(); alg {
	case "ES256", "ES384", "ES512", "RS256", "RS384", "RS512", "EdDSA":
	default:
		reportRejection(p, analysis.HintNote(protected, "", "the algorithm is %s", p.Quote(alg)), a2a.GoSDK)
	}
}

// reportRejection ends a hint with the SDKs that reject the signature. It is no hint if one of them is required.
func reportRejection(p *analysis.Pass, n analysis.Note, sdks ...a2a.SDK) {
	n.Message += "; " + a2a.NameSDKs(sdks...) + " will reject the signature"
	if requiresAny(p, sdks...) {
		n.Hint = false
		n.Cause = "required " + n.Cause
	}
	p.Report(n)
}
