package rules

import (
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var unsignedContent = Rule{
	ID: "CARD-028", Name: "unsigned-content", Severity: High, Security: true,
	Summary: "A signature verifies, but leaves out an endpoint, a security scheme or text.",
	Why: "The JS and Python SDKs sign only the 1.0 fields that they know, and still say \"verified\" after somebody adds a top-level url. " +
		"Anyone could have written what is left out. Fields that only repeat signed ones do not count.",
	Remedy:      `remove what is not signed, or have the whole card signed, as "cardscan sign" does`,
	Hints:       "Only requirements with no scopes, numbers, flags or empty values are left out; the signature verifies, but not in every official SDK.",
	FalseAlarms: "Fields that the publisher's own server adds after signing. Pin the card, and add an `ignore` with the reason.",
	Bad:         "// as signed:\n" + `"version": "2.0.0"` + "\n// now:\n" + `"version": "2.0.0",` + "\n" + `"url": "https://other.example.com/a2a"`,
	Good:        "// as signed:\n" + `"version": "2.0.0"` + "\n// now:\n" + `"version": "2.0.0",` + "\n" + `"url": "https://ferry.example.com/a2a"`,
	needs:       needsJSONFile,
	run: func(p *pass) {
		v := p.verification()
		list := func(left []*jsontree.Node) (names, values string) {
			return listSome(left, p.label), jsontree.Canonical(jsontree.NewArray(left...))
		}
		if left := v.gaps[a2a.MajorGap]; len(left) > 0 {
			names, values := list(left)
			p.report(note{at: left[0], all: left, cause: values, message: "the signature does not cover " + names + "; anyone could have written that"})
		} else if left := v.gaps[a2a.MinorGap]; len(left) > 0 {
			names, values := list(left)
			p.report(note{at: left[0], all: left, cause: values, hint: true, message: "the signature does not cover " + names + ", which could be added or removed unseen"})
		}
		if len(v.rejecters) > 0 {
			p.hint(p.root.Field("signatures"), "sign a card that has no empty values and no fields outside 1.0",
				"the signature verifies here, but not in every official SDK: not in %s", strings.Join(v.rejecters, " or "))
		}
	},
}
