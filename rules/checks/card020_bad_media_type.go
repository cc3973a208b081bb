package checks

import (
	"fmt"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var badMediaType = analysis.Rule{
	ID: "CARD-020", Name: "bad-media-type", Severity: analysis.Med,
	Summary:     "An input or output mode is not a media type.",
	Why:         "Clients match modes against the media types that they can send and read.",
	Remedy:      "use a media type, such as text/plain or application/json",
	Hints:       "`text`, which official samples use.",
	FalseAlarms: "None known.",
	Bad:         `"defaultOutputModes": ["json"]`,
	Good:        `"defaultOutputModes": ["application/json"]`,
	Run: func(p *analysis.Pass) {
		for _, list := range p.Tree.ModeLists() {
			checkModes(p, list)
		}
	},
}

func checkModes(p *analysis.Pass, list *jsontree.Node) {
	var listed map[string]bool // the modes that the list has once it is fixed
	for _, mode := range list.Elements() {
		if mode.Kind != jsontree.String || a2a.IsMediaType(mode.Text) || mode.Text == "text" && !p.WantsHints() {
			continue
		}
		if listed == nil {
			listed = map[string]bool{}
			for _, other := range list.Items {
				listed[strings.ToLower(other.Str())] = true
			}
		}
		n := analysis.Note{
			At: mode, Hint: mode.Text == "text",
			Message: p.Quote(mode.Text) + " is not a media type; clients cannot match it",
		}
		switch meant := a2a.MediaType(mode.Text); {
		case meant == mode.Text:
		case listed[meant]:
			n.Edits = []jsontree.Edit{removeElement(mode)}
			n.Help = fmt.Sprintf("remove it, since the list has %q", meant)
		default:
			listed[meant] = true
			n.Edits = replaceWith(p, mode, meant)
			n.Help = fmt.Sprintf("write %q", meant)
		}
		p.Report(n)
	}
}

// removeElement deletes an element, with one comma, from a list that has others. Unlike jsontree.Remove,
// it does not go through the list, which may be long.
func removeElement(n *jsontree.Node) jsontree.Edit {
	siblings := n.Parent.Items
	if n.Index == 0 {
		return jsontree.Edit{Span: jsontree.Span{Start: n.Span.Start, End: siblings[1].Span.Start}}
	}
	return jsontree.Edit{Span: jsontree.Span{Start: siblings[n.Index-1].Span.End, End: n.Span.End}}
}
