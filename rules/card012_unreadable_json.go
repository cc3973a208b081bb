package rules

import (
	"fmt"
	"math/big"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var unreadableJSON = Rule{
	ID: "CARD-012", Name: "unreadable-json", Severity: High,
	Summary: "The file is not one unambiguous JSON object, is past a limit, or cannot be read.",
	Why: "Clients refuse what is not JSON. With a key twice, or a field in two letter cases, they disagree on which " +
		"counts, so a reviewer and a client can see different cards. The limits are 4 MiB, 100 levels and " +
		"100,000 values. In a source file they hold for all its cards together, with 48 levels.",
	Remedy: "make the file plain JSON, with each key once",
	Hints: "A byte-order mark or UTF-16, which are read like the plain file; " +
		"an integer that a double cannot hold.",
	FalseAlarms: "A template that becomes JSON in a build step: add it to `exclude`, and scan the result.",
	Bad: `"iconUrl": "https://ferry.example.com/a.png",
"iconUrl": "https://ferry.example.com/b.png"`,
	Good:  `"iconUrl": "https://ferry.example.com/b.png"`,
	needs: needsFile,
	run: func(p *pass) {
		if p.tree.Fault != nil && p.Dropped { // it is leaving the scans, so it need not be readable
			return
		}
		if p.tree.Fault != nil {
			p.reportFault(p.tree.Fault)
			return
		}
		p.reportAmbiguousKeys()
		if p.wantsHints() {
			p.hintAtEncoding()
		}
	},
}

// wholeCard is the cause of these findings, so that a baseline cannot cover a later edit of any part of the card.
func (p *pass) wholeCard() string {
	if p.Card.inCode() && p.root != nil {
		return p.Card.Digest()
	}
	id := identify(strings.Join(strings.Fields(p.tree.Text), ""))
	return string(id[:])
}

func (p *pass) reportFault(fault *jsontree.Fault) {
	n := note{span: fault.Span, cause: fault.Cause + p.wholeCard(), message: "the card cannot be read: " + fault.Cause}
	switch {
	case p.Card.inCode():
		n.span = p.Card.declaration()
		n.help = "make the card smaller, or add the path to exclude"
	case fault.PastLimit:
		n.help = "make the card smaller, or add the path to exclude"
	case p.tree.Text == "":
		n.help = "put the card there as a regular file of at most 4 MiB, or add the path to exclude"
	}
	p.report(n)
}

func (p *pass) reportAmbiguousKeys() {
	var cause string
	report := func(member *jsontree.Node, problem string) {
		if cause == "" {
			cause = p.wholeCard()
		}
		p.report(note{at: member, span: member.KeySpan, cause: cause, message: problem})
	}
	for _, member := range p.tree.Duplicates {
		report(member, "the key "+p.quote(member.Key)+" appears twice; clients disagree on which counts")
	}
	for _, issue := range p.tree.Issues {
		if issue.Problem == a2a.CaseTwin {
			report(issue.Node, fmt.Sprintf("%s is %q again in another case; Go clients take the later one",
				p.quote(issue.Node.Key), issue.Field.Name))
		}
	}
}

func (p *pass) hintAtEncoding() {
	if p.tree.Marked() {
		n := hintNote(p.root, saveAsUTF8, "the file starts with a byte-order mark, which some clients refuse")
		n.about = spots(p.root)
		p.report(n)
	}
	for n := range p.root.All() {
		if n.Kind == jsontree.Number && tooLongForDouble(n.Text) {
			p.hint(n, "write it as a string",
				"a double cannot hold this integer, so clients, digests and signatures round it")
		}
	}
}

func tooLongForDouble(number string) bool {
	if len(number) < 16 {
		return false
	}
	integer, ok := new(big.Int).SetString(number, 10)
	if !ok {
		return false
	}
	_, accuracy := integer.Float64()
	return accuracy != big.Exact
}
