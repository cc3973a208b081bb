package rules

import (
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

var unsignedContent = Rule{
	ID: "CARD-028", Name: "unsigned-content", Severity: High, Security: true,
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
	needs: needsJSONFile,
	run: func(p *pass) {
		v := verified.Of(p)
		if left := v.gaps[a2a.MajorGap]; len(left) > 0 {
			p.report(p.noteOnGap(left, "; anyone could have written that"))
		} else if left := v.gaps[a2a.MinorGap]; len(left) > 0 {
			n := p.noteOnGap(left, ", which could be added or removed unseen")
			n.hint = true
			p.report(n)
		}
		if len(v.rejected) > 0 {
			p.reportRejectedForms(v)
		}
		oneUnchecked := v.status == SignatureUnchecked && len(signatures.Of(p)) == 1
		if oneUnchecked && len(p.Clients) > 1 && p.wantsHints() && p.tree.Unambiguous() {
			p.hintIfRequiredSDKsDisagree()
		}
	},
}

func (p *pass) noteOnGap(left []*jsontree.Node, ending string) note {
	return note{
		at: left[0], all: left, cause: jsontree.Canonical(jsontree.NewArray(left...)),
		message: "the signature does not cover " + clip.List(left, p.label) + ending,
	}
}

const signPlainCard = "sign a card that has only ASCII text, no empty or default values, and no fields outside 1.0"

// reportRejectedForms gives one finding for the SDKs that the configuration requires, and one hint for the others.
func (p *pass) reportRejectedForms(v verification) {
	for _, required := range []bool{true, false} {
		var names, reasons []string
		for _, form := range v.rejected {
			if p.requiresAny(form.SDK) == required {
				names = append(names, string(form.SDK))
				reasons = append(reasons, safetext.Printable(p.Card.explainForm(form, v.signed)))
			}
		}
		if len(names) == 0 {
			continue
		}
		n := hintNote(p.root.Field("signatures"), signPlainCard,
			"the signature verifies here, but not in every official SDK: not in %s", strings.Join(names, " or "))
		n.details = reasons
		if required {
			n.hint = false
			n.cause = "required " + strings.Join(names, " ")
			p.reportAtMost(Med, n)
		} else {
			p.report(n)
		}
	}
}

// hintIfRequiredSDKsDisagree needs no key: one signature cannot be over two different forms.
// Without a key it is not known which SDK fails, so this stays a hint.
func (p *pass) hintIfRequiredSDKsDisagree() {
	forms := slices.DeleteFunc(p.tree.Payloads(), func(form a2a.Payload) bool {
		return !p.requiresAny(form.SDK)
	})
	for _, form := range forms {
		if first := forms[0]; form.Bytes != first.Bytes {
			p.report(note{
				at: p.root.Field("signatures"), cause: "forms differ", hint: true, help: signPlainCard,
				message: a2a.NameSDKs(first.SDK, form.SDK) +
					" sign different forms of the card, so one of them will reject its signature",
				details: []string{safetext.Printable(p.Card.explainForm(form, first))},
			})
			return
		}
	}
}

// explainForm says why an SDK's form of the card is not the signed one.
func (c *Card) explainForm(form, signed a2a.Payload) string {
	subject := a2a.NameSDKs(form.SDK)
	if dropped := form.LeftOutBeyond(signed); len(dropped) > 0 {
		return subject + " drops " + clip.List(dropped, c.label)
	}
	if kept := signed.LeftOutBeyond(form); len(kept) > 0 {
		return subject + " keeps " + clip.List(kept, c.label)
	}
	if form.SDK == a2a.PythonSDK {
		return subject + ` departs from RFC 8785: it escapes non-ASCII text, and writes 1 as 1.0`
	}
	return subject + " follows RFC 8785, and the signer did not"
}

// requiresAny reports whether the configuration lists the 1.0 client of one of the SDKs.
func (p *pass) requiresAny(sdks ...a2a.SDK) bool {
	return slices.ContainsFunc(p.Clients, func(id string) bool {
		return slices.ContainsFunc(sdks, func(sdk a2a.SDK) bool {
			return strings.HasPrefix(id, strings.ToLower(string(sdk))+"-1.0")
		})
	})
}
