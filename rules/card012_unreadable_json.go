package rules

import (
	"fmt"
	"math/big"
	"strings"
	"sync"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var unreadableJSON = Rule{
	ID: "CARD-012", Name: "unreadable-json", Severity: High,
	Summary: "The file is not one unambiguous JSON object, is past a limit, or cannot be read.",
	Why: "Clients refuse what is not JSON. With a key twice, or a field in two letter cases, they disagree on which counts, " +
		"so a reviewer and a client can see different cards.",
	Remedy:      "make the file plain JSON, with each key once",
	Hints:       "A byte-order mark or UTF-16, which are read like the plain file; an integer that a double cannot hold.",
	FalseAlarms: "A template that becomes JSON in a build step: add it to `exclude`, and scan the result.",
	Bad:         `"iconUrl": "https://ferry.example.com/a.png",` + "\n" + `"iconUrl": "https://ferry.example.com/b.png"`,
	Good:        `"iconUrl": "https://ferry.example.com/b.png"`,
	needs:       needsFile,
	run: func(p *pass) {
		// The fingerprint follows the whole file, so that a baseline cannot cover a later edit.
		whole := func() string {
			if p.Card.inCode() {
				return p.Card.Digest()
			}
			id := identify(strings.Join(strings.Fields(p.tree.Text), ""))
			return string(id[:])
		}
		if fault := p.tree.Fault; fault != nil {
			n := note{span: fault.Span, cause: fault.Cause + whole(), message: "the card cannot be read: " + fault.Cause}
			if p.Card.inCode() {
				n.span = p.Card.declaration()
				n.help = "make the card smaller, or add the path to exclude"
			} else if p.tree.Text == "" {
				n.help = "put the card there as a regular file of at most 4 MiB, or add the path to exclude"
			}
			p.report(n)
			return
		}
		file := sync.OnceValue(whole)
		for _, member := range p.tree.Duplicates {
			p.report(note{at: member, span: member.KeySpan, cause: file(),
				message: fmt.Sprintf("the key %s appears twice; clients disagree on which counts", p.quote(member.Key))})
		}
		for _, issue := range p.tree.Issues {
			if issue.Problem == a2a.CaseTwin {
				p.report(note{at: issue.Node, span: issue.Node.KeySpan, cause: file(),
					message: fmt.Sprintf("%s is %q again in another case; Go clients take the later one", p.quote(issue.Node.Key), issue.Field.Name)})
			}
		}
		if p.wantsHints() {
			p.hintAtEncoding()
		}
	},
}

func (p *pass) hintAtEncoding() {
	if p.tree.Marked() {
		p.hint(p.root, "save it as UTF-8 without a byte-order mark", "the file starts with a byte-order mark, which some clients refuse")
	}
	for n := range p.root.All() {
		if n.Kind != jsontree.Number || len(n.Text) < 16 {
			continue
		}
		if integer, ok := new(big.Int).SetString(n.Text, 10); ok {
			if _, accuracy := integer.Float64(); accuracy != big.Exact {
				p.hint(n, "write it as a string", "a double cannot hold this integer, so clients, digests and signatures round it")
			}
		}
	}
}
