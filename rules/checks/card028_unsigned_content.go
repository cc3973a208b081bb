package checks

import (
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
	"cardscan/rules/signature"
)

var unsignedContent = analysis.Rule{
	ID: "CARD-028", Name: "unsigned-content", Severity: analysis.High, Security: true,
	Summary: "A signature verifies, but leaves out an endpoint, a security scheme or text.",
	Why: "The JS and Python SDKs sign only the 1.0 fields that they know, and still say \"verified\" after somebody " +
		"adds a top-level url. Anyone could have written what is left out. Fields that only repeat signed ones do " +
		"not count.",
	Remedy: `remove what is not signed, or have the whole card signed, as "cardscan sign" does`,
	Hints: "Only requirements with no scopes, numbers, flags or empty values are left out. An official SDK signs " +
		"another form of the card, and so will reject the signature; this is MED when that SDK is under `clients`.",
	FalseAlarms: "Fields that the publisher's own server adds after signing. " +
		"Pin the card, and add an `ignore` with the reason.",
	Bad:   signedExample + `"version": "2.0.0",` + "\n" + `"url": "https://other.example.com/a2a"`,
	Good:  signedExample + `"version": "2.0.0",` + "\n" + `"url": "https://ferry.example.com/a2a"`,
	Needs: analysis.NeedsFile,
	Run: func(p *analysis.Pass) {
		v := analysis.Verification.Of(p)
		if left := v.Gaps[a2a.MajorGap]; len(left) > 0 {
			p.Report(noteOnGap(p, left, "; anyone could have written that"))
		} else if left := v.Gaps[a2a.MinorGap]; len(left) > 0 {
			n := noteOnGap(p, left, ", which could be added or removed unseen")
			n.Hint = true
			p.Report(n)
		}
		if len(v.Rejected) > 0 {
			reportRejectedForms(p, v)
		}
		oneUnchecked := v.Status == signature.Unchecked && len(signatures.Of(p)) == 1
		if oneUnchecked && len(p.Clients) > 1 && p.WantsHints() && p.Tree.Unambiguous() {
			hintIfRequiredSDKsDisagree(p)
		}
	},
}

func noteOnGap(p *analysis.Pass, left []*jsontree.Node, ending string) analysis.Note {
	return analysis.Note{
		At: left[0], All: left, Cause: jsontree.Canonical(jsontree.NewArray(left...)),
		Message: "the signature does not cover " + clip.List(left, p.Label) + ending,
	}
}

const signPlainCard = "with a current SDK, sign a card that has no empty or default values, and no fields outside 1.0"

// reportRejectedForms gives one finding for the SDKs that the configuration requires, and one hint for the others.
func reportRejectedForms(p *analysis.Pass, v signature.Verification) {
	for _, required := range []bool{true, false} {
		var names, reasons []string
		for _, form := range v.Rejected {
			if requiresAny(p, form.SDK) == required {
				names = append(names, string(form.SDK))
				reasons = append(reasons, safetext.Printable(explainForm(p.Card, form, v.Signed)))
			}
		}
		if len(names) == 0 {
			continue
		}
		n := analysis.HintNote(p.Root.Field("signatures"), signPlainCard,
			"the signature verifies here, but not in every official SDK: not in %s", strings.Join(names, " or "))
		n.Details = reasons
		if required {
			n.Hint, n.Limit = false, analysis.Med
			n.Cause = "required " + strings.Join(names, " ")
		}
		p.Report(n)
	}
}

// hintIfRequiredSDKsDisagree needs no key: one signature cannot be over two different forms.
// Without a key it is not known which SDK fails, so this stays a hint.
func hintIfRequiredSDKsDisagree(p *analysis.Pass) {
	forms := slices.DeleteFunc(p.Tree.Payloads(), func(form a2a.Payload) bool {
		return !requiresAny(p, form.SDK)
	})
	for _, form := range forms {
		if first := forms[0]; form.Bytes != first.Bytes {
			p.Report(analysis.Note{
				At: p.Root.Field("signatures"), Cause: "forms differ", Hint: true, Help: signPlainCard,
				Message: a2a.NameSDKs(first.SDK, form.SDK) +
					" sign different forms of the card, so one of them will reject its signature",
				Details: []string{safetext.Printable(explainForm(p.Card, form, first))},
			})
			return
		}
	}
}

// explainForm says why an SDK's form of the card is not the signed one.
func explainForm(c *card.Card, form, signed a2a.Payload) string {
	subject := a2a.NameSDKs(form.SDK)
	if dropped := form.LeftOutBeyond(signed); len(dropped) > 0 {
		return subject + " drops " + clip.List(dropped, c.Label)
	}
	if kept := signed.LeftOutBeyond(form); len(kept) > 0 {
		return subject + " keeps " + clip.List(kept, c.Label)
	}
	return subject + " follows RFC 8785, and the signer did not; old releases of the Python SDK sign so"
}

// requiresAny reports whether the configuration lists the 1.0 client of one of the SDKs.
func requiresAny(p *analysis.Pass, sdks ...a2a.SDK) bool {
	return slices.ContainsFunc(p.Clients, func(id string) bool {
		return slices.ContainsFunc(sdks, func(sdk a2a.SDK) bool {
			return strings.HasPrefix(id, strings.ToLower(string(sdk))+"-1.0")
		})
	})
}
