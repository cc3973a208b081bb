package rules

import (
	"fmt"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var badMediaType = Rule{
	ID: "CARD-020", Name: "bad-media-type", Severity: Med,
	Summary:     "An input or output mode is not a media type.",
	Why:         "Clients match modes against the media types that they can send and read.",
	Remedy:      "use a media type, such as text/plain or application/json",
	Hints:       "`text`, which official samples use.",
	FalseAlarms: "None known.",
	Bad:         `"defaultOutputModes": ["json"]`,
	Good:        `"defaultOutputModes": ["application/json"]`,
	run: func(p *pass) {
		lists := []*jsontree.Node{p.root.Field("defaultInputModes"), p.root.Field("defaultOutputModes")}
		for _, skill := range p.tree.Skills() {
			lists = append(lists, skill.Field("inputModes"), skill.Field("outputModes"))
		}
		for _, list := range lists {
			for _, mode := range list.Elements() {
				if mode.Kind != jsontree.String || isMediaType(mode.Text) || mode.Text == "text" && !p.wantsHints() {
					continue
				}
				n := note{at: mode, hint: mode.Text == "text", message: p.quote(mode.Text) + " is not a media type; clients cannot match it"}
				if meant := a2a.MediaType(mode.Text); meant != mode.Text {
					n.edits, n.help = p.replaceWith(mode, meant), fmt.Sprintf("write %q", meant)
				}
				p.report(n)
			}
		}
	},
}

// isMediaType takes type/subtype with any parameters, and * for either part.
func isMediaType(mode string) bool {
	mode, _, _ = strings.Cut(mode, ";")
	kind, subtype, _ := strings.Cut(strings.TrimRight(mode, " "), "/")
	return kind != "" && subtype != "" && !strings.ContainsFunc(kind, outsideToken) && !strings.ContainsFunc(subtype, outsideToken)
}

func outsideToken(r rune) bool {
	return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("!#$&^_.+-*", r)
}
