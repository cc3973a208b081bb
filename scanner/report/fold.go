package report

import (
	"fmt"
	"slices"
	"strings"

	"cardscan/rules"
)

// Of more than foldAbove alike findings, the text report shows shownOfFolded and a count.
const (
	foldAbove     = 10
	shownOfFolded = 3
)

const (
	breakingChange = "CARD-029"
	pinChanged     = "CARD-033"
	uncheckedCard  = "CARD-034"
)

// likeness is equal for findings that say the same thing.
type likeness struct {
	rule  string
	level rules.Severity
	text  string
}

// findings writes the findings in order, and leaves out only those that are alike and harmless. Then it counts
// those, and writes each message about cards that are not checked once.
func (t textWriter) findings() {
	byID := map[string]rules.Rule{}
	for _, rule := range rulesOf(t.result) {
		byID[rule.ID] = rule
	}
	keys := make([]likeness, len(t.result.Findings))
	groups := map[likeness][]*rules.Finding{}
	for i := range keys {
		f := &t.result.Findings[i]
		if key, harmless := likenessOf(f, byID[f.Rule].Security); harmless && f.Severity < min(t.result.Block, rules.High) {
			keys[i], groups[key] = key, append(groups[key], f)
		}
	}
	var folded, unchecked [][]*rules.Finding
	for i, key := range keys {
		switch f, alike := &t.result.Findings[i], groups[key]; {
		case key.rule == uncheckedCard:
			if f == alike[0] {
				unchecked = append(unchecked, alike)
			}
		case len(alike) <= foldAbove || slices.Contains(alike[1:shownOfFolded], f):
			t.finding(f)
		case f == alike[0]:
			t.finding(f)
			folded = append(folded, alike)
		}
	}
	for _, alike := range folded {
		f := alike[0]
		fmt.Fprintf(t, "… and %d more %s (%s) like the one at %s; --format json lists them\n",
			len(alike)-shownOfFolded, f.Rule, byID[f.Rule].Name, t.place(f.Path, f.Line, f.Column))
	}
	for _, alike := range unchecked {
		t.finding(alike[0])
		t.otherPlaces(alike[1:])
	}
}

func (t textWriter) otherPlaces(findings []*rules.Finding) {
	const mostPlaces = 10
	var places []string
	for _, f := range findings[:min(len(findings), mostPlaces)] {
		places = append(places, t.place(f.Path, f.Line, f.Column))
	}
	list := strings.Join(places, ", ")
	if more := len(findings) - mostPlaces; more > 0 {
		list += fmt.Sprintf(" and %d more; --format json lists them", more)
	}
	if list != "" {
		fmt.Fprintln(t, "… and the same at", list)
	}
}

// likenessOf also says whether the finding is harmless if it does not block.
func likenessOf(f *rules.Finding, ofSecurity bool) (key likeness, harmless bool) {
	key = likeness{rule: f.Rule, level: f.Severity, text: f.Text()}
	switch {
	case f.Rule == uncheckedCard:
		return likeness{rule: f.Rule, text: f.Message}, true
	case f.Hint:
		return key, true
	case f.Rule == pinChanged:
		// Each message starts with its own pin's path. The rest gives the reason and the changes.
		_, key.text, _ = strings.Cut(key.text, " changed, ")
		return key, key.text != "" && onlyVersionAndSignatures(f.Details)
	}
	return key, !ofSecurity && f.Rule != breakingChange
}

// onlyVersionAndSignatures reports whether a list of changes is what a routine release makes.
func onlyVersionAndSignatures(changes []string) bool {
	for _, change := range changes {
		isVersion := strings.HasPrefix(change, "other: version: ")
		isSignature := strings.HasPrefix(change, "signatures: ") && !strings.Contains(change, " removed")
		if !isVersion && !isSignature {
			return false
		}
	}
	return len(changes) > 0
}
