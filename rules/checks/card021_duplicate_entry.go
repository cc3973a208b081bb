package checks

import (
	"cardscan/rules/analysis"
	"cardscan/rules/internal/jsontree"
)

const (
	bookSkill = `"skills": [{"id": "book", "name": "Book", "description": "Books a crossing.", "tags": ["ferry"]},` +
		"\n"
	cancelSkill = `"name": "Cancel", "description": "Cancels a booking.", "tags": ["ferry"]}]`
)

var duplicateEntry = analysis.Rule{
	ID: "CARD-021", Name: "duplicate-entry", Severity: analysis.Med,
	Summary: "Two skills share an id, or two interfaces are the same.",
	Why: "Clients look skills up by id and get only one of the two. " +
		"A repeated interface is usually a copy that was meant to be edited.",
	Remedy:      "remove one of them, or give it its own id or address",
	FalseAlarms: "None known. The top-level url may repeat an interface.",
	Bad:         bookSkill + `           {"id": "book", ` + cancelSkill,
	Good:        bookSkill + `           {"id": "cancel", ` + cancelSkill,
	Run: func(p *analysis.Pass) {
		ids := map[string]*jsontree.Node{}
		for _, skill := range p.Tree.Skills() {
			id := skill.Field("id")
			if earlier := ids[id.Str()]; earlier != nil {
				reportRepeat(p, id, earlier,
					"two skills have the id "+p.Quote(id.Text)+"; clients find only one of them")
			} else if id.Str() != "" {
				ids[id.Str()] = id
			}
		}
		type offer struct {
			list                              *jsontree.Node
			address, binding, version, tenant string
		}
		offers := map[offer]*jsontree.Node{}
		for _, e := range endpoints.Of(p) {
			key := offer{e.Owner.Parent, e.Address(), e.Protocol(), e.Speaks(), e.Owner.Field("tenant").Str()}
			if earlier := offers[key]; earlier != nil {
				reportRepeat(p, e.Owner, earlier,
					p.Label(e.Owner)+" repeats "+p.Label(earlier)+"; it offers clients nothing new")
			} else {
				offers[key] = e.Owner
			}
		}
	},
}

func reportRepeat(p *analysis.Pass, repeat, earlier *jsontree.Node, message string) {
	p.Report(analysis.Note{
		At: repeat, Message: message,
		Given:   []*jsontree.Node{earlier},
		Related: []analysis.RelatedValue{{At: earlier, Message: "the first one is here"}},
	})
}
