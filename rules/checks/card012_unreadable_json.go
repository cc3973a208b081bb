package checks

import (
	"fmt"
	"math/big"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var unreadableJSON = analysis.Rule{
	ID: "CARD-012", Name: "unreadable-json", Severity: analysis.High,
	Summary: "The file is not one unambiguous JSON object, a YAML card has a key twice, or the card is past a limit " +
		"or cannot be read.",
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
	Needs: analysis.NeedsFile,
	Run: func(p *analysis.Pass) {
		if p.Tree.Fault != nil {
			reportFault(p, p.Tree.Fault)
			return
		}
		reportAmbiguousKeys(p)
		if p.WantsHints() {
			hintAtEncoding(p)
		}
	},
}

// wholeCard is the cause of these findings, so that a baseline cannot cover a later edit of any part of the card.
func wholeCard(p *analysis.Pass) string {
	if p.Card.InCode() && p.Root != nil {
		return p.Card.Digest()
	}
	id := analysis.Identify(strings.Join(strings.Fields(p.Tree.Text), ""))
	return string(id[:])
}

func reportFault(p *analysis.Pass, fault *jsontree.Fault) {
	n := analysis.Note{Span: fault.Span, Cause: fault.Cause + wholeCard(p)}
	n.Message = "the card cannot be read: " + fault.Cause
	switch {
	case p.Card.InCode():
		n.Span = p.Card.Declaration()
		n.Help = "make the card smaller, or add the path to exclude"
	case fault.PastLimit:
		n.Help = "make the card smaller, or add the path to exclude"
	case p.Tree.Text == "":
		n.Help = "put the card there as a regular file of at most 4 MiB, or add the path to exclude"
	}
	p.Report(n)
}

func reportAmbiguousKeys(p *analysis.Pass) {
	var cause, help string
	if p.Card.InCode() {
		help = "write each key once"
	}
	report := func(member *jsontree.Node, problem string) {
		if cause == "" {
			cause = wholeCard(p)
		}
		p.Report(analysis.Note{At: member, Span: member.KeySpan, Cause: cause, Message: problem, Help: help})
	}
	for _, member := range p.Tree.Duplicates {
		report(member, "the key "+p.Quote(member.Key)+" appears twice; clients disagree on which counts")
	}
	for _, issue := range p.Tree.Issues {
		if issue.Problem == a2a.CaseTwin {
			report(issue.Node, fmt.Sprintf("%s is %q again in another case; Go clients take the later one",
				p.Quote(issue.Node.Key), issue.Field.Name))
		}
	}
}

func hintAtEncoding(p *analysis.Pass) {
	if p.Tree.Marked() {
		n := analysis.HintNote(p.Root, card.SaveAsUTF8, "the file starts with a byte-order mark, which some clients refuse")
		n.About = analysis.Spots(p.Root)
		p.Report(n)
	}
	for n := range p.Root.All() {
		if n.Kind == jsontree.Number && tooLongForDouble(n.Text) {
			p.Hint(n, "write it as a string",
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
