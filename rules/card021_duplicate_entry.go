package rules

import "cardscan/rules/internal/jsontree"

const (
	bookSkill = `"skills": [{"id": "book", "name": "Book", "description": "Books a crossing.", "tags": ["ferry"]},` +
		"\n"
	cancelSkill = `"name": "Cancel", "description": "Cancels a booking.", "tags": ["ferry"]}]`
)

var duplicateEntry = Rule{
	ID: "CARD-021", Name: "duplicate-entry", Severity: Med,
	Summary: "Two skills share an id, or two interfaces are the same.",
	Why: "Clients look skills up by id and get only one of the two. " +
		"A repeated interface is usually a copy that was meant to be edited.",
	Remedy:      "remove one of them, or give it its own id or address",
	FalseAlarms: "None known. The top-level url may repeat an interface.",
	Bad:         bookSkill + `           {"id": "book", ` + cancelSkill,
	Good:        bookSkill + `           {"id": "cancel", ` + cancelSkill,
	run: func(p *pass) {
		ids := map[string]*jsontree.Node{}
		for _, skill := range p.tree.Skills() {
			id := skill.Field("id")
			if earlier := ids[id.Str()]; earlier != nil {
				p.reportRepeat(id, earlier,
					"two skills have the id "+p.quote(id.Text)+"; clients find only one of them")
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
				p.reportRepeat(e.Owner, earlier,
					p.label(e.Owner)+" repeats "+p.label(earlier)+"; it offers clients nothing new")
			} else {
				offers[key] = e.Owner
			}
		}
	},
}

func (p *pass) reportRepeat(repeat, earlier *jsontree.Node, message string) {
	p.report(note{
		at: repeat, message: message,
		given:   []*jsontree.Node{earlier},
		related: []relatedValue{{earlier, "the first one is here"}},
	})
}
