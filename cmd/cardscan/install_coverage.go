package main

import (
	"context"
	"slices"
	"strings"

	"cardscan/scanner"
)

// sayCoverage says what a new hook will and will not check. The hook is in place whatever the scan says.
func (p *printer) sayCoverage(ctx context.Context, session *scanner.Session) {
	result, err := session.Scan(ctx)
	if err != nil {
		p.say("warning: the hook may block commits until this is fixed: %s", withAdvice(err))
		return
	}
	p.say("%s", describeChecked(result))
	var others []string
	for _, f := range result.Findings {
		if f.Rule == "CARD-034" {
			others = append(others, f.Path)
		}
	}
	if len(others) > 0 {
		p.say(`the hook will not check a card in %s; "cardscan --allow-empty" says why`, someFiles(others))
	}
}

func describeChecked(result *scanner.Result) string {
	if len(result.Cards) == 0 {
		return "found 0 cards to check"
	}
	text := "found " + count(len(result.Cards), "card")
	inCode := 0
	for _, card := range result.Cards {
		if card.ID != card.Path {
			inCode++
		}
	}
	if inCode > 0 {
		text += ", including " + count(inCode, "card") + " in code"
	}
	if result.Verdict == scanner.Fail {
		text += `; "cardscan" lists findings that would block a commit, and "cardscan baseline" accepts them`
	}
	return text
}

// someFiles names the first few of a sorted list of paths.
func someFiles(paths []string) string {
	const few = 3
	paths = slices.Compact(slices.Clone(paths))
	if len(paths) <= few {
		return strings.Join(paths, ", ")
	}
	return strings.Join(paths[:few], ", ") + " and " + count(len(paths)-few, "more file")
}
