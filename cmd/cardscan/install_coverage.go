package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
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

	unchecked, err := uncheckedCode(ctx, session.Root(), result)
	if err != nil {
		p.say("the hook will not check all cards in code: %v", err)
	}
	if len(unchecked) > 0 {
		why := `.cardlint.yaml does not turn that on; set "code: true" there`
		if _, err := os.Lstat(filepath.Join(session.Root(), ".cardlint.yaml")); err != nil {
			why = `there is no config; "cardscan init" turns that on`
		}
		p.say("the hook will not check %s in code (%s), because %s",
			count(len(unchecked), "card"), someFiles(unchecked), why)
	}
	var others []string
	for _, f := range result.Findings {
		if _, said := slices.BinarySearch(unchecked, f.Path); f.Rule == "CARD-034" && !said {
			others = append(others, f.Path)
		}
	}
	if len(others) > 0 {
		p.say(`the hook will not check a card in %s; "cardscan --allow-empty" says why`, someFiles(others))
	}
}

func describeChecked(result *scanner.Result) string {
	if len(result.Cards) == 0 {
		return `found 0 cards to check; "cardscan init" looks for cards under other names and in code`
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

// uncheckedCode gives the path of each card in code that a scan passed over, in order.
func uncheckedCode(ctx context.Context, root string, scanned *scanner.Result) (paths []string, err error) {
	checked := map[string]bool{}
	for _, card := range scanned.Cards {
		checked[card.ID] = true
	}
	session, err := scanner.Open(ctx, scanner.Options{Dir: root, Code: true})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	err = session.Cards(ctx, nil, func(card scanner.Entry) error {
		if !checked[card.ID] {
			paths = append(paths, card.Path)
		}
		return nil
	})
	if errors.Is(err, scanner.ErrNoCards) {
		return nil, nil
	}
	return paths, err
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
