package checks

import (
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
)

var badLink = analysis.Rule{
	ID: "CARD-038", Name: "bad-link", Severity: analysis.Med,
	Summary:     "provider.url, iconUrl or documentationUrl is not an absolute URL.",
	Why:         "Registries validate these fields and refuse the card, and catalogues show a broken link or image.",
	Remedy:      "use an absolute https:// URL, or remove the field",
	FalseAlarms: "A template that is filled in at deployment: add an `ignore`, and scan the result too.",
	Bad:         `"iconUrl": "our logo"`,
	Good:        `"iconUrl": "https://ferry.example.com/logo.png"`,
	Run: func(p *analysis.Pass) {
		links := slices.Concat(a2a.BothSpellings(p.Root.Field("provider"), "url"),
			a2a.BothSpellings(p.Root, "iconUrl"), a2a.BothSpellings(p.Root, "documentationUrl"))
		for _, link := range links {
			if flaw := flawOfLink(link.Str()); flaw != "" {
				p.Flag(link, "%s is %s, which %s; nobody can follow it", p.Label(link), p.Quote(link.Text), flaw)
			}
		}
	},
}

// flawOfLink is empty for a usable link, and for none at all.
func flawOfLink(link string) string {
	if strings.TrimSpace(link) == "" {
		return ""
	}
	scheme, rest, _ := strings.Cut(link, ":")
	withoutHost := []string{"data", "mailto", "tel", "did", "urn", "ipfs", "ipns"}
	if rest != "" && slices.Contains(withoutHost, strings.ToLower(scheme)) {
		return ""
	}
	link, _, _ = strings.Cut(link, "#")
	switch a := address.Parse(link); {
	case a.Template:
		return "is an unfilled template"
	case a.Scheme == "":
		return "is not an absolute URL"
	case a.Scheme == "file" || a.Scheme == "javascript":
		return "is no address on the web"
	default:
		return a.Flaw
	}
}
