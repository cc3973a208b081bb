package report

import (
	"strings"

	"cardscan/rules"
	"cardscan/scanner"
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

// fold is a group of alike findings.
type fold struct {
	first        *rules.Finding
	total, shown int
}

// folder decides which findings the text report leaves out: only those that are alike and harmless.
type folder struct {
	block  rules.Severity
	rules  map[string]rules.Rule
	groups map[likeness]*fold
	folded []*fold // the groups that lost findings, in the order of the report
}

func newFolder(result *scanner.Result) *folder {
	f := &folder{block: result.Block, rules: map[string]rules.Rule{}, groups: map[likeness]*fold{}}
	for _, rule := range rulesOf(result) {
		f.rules[rule.ID] = rule
	}
	for i := range result.Findings {
		finding := &result.Findings[i]
		key, harmless := f.likeness(finding)
		if !harmless {
			continue
		}
		if f.groups[key] == nil {
			f.groups[key] = &fold{first: finding}
		}
		f.groups[key].total++
	}
	return f
}

// hides must be called once for each finding, in order.
func (f *folder) hides(finding *rules.Finding) bool {
	key, harmless := f.likeness(finding)
	group := f.groups[key]
	if !harmless || group == nil || group.total <= foldAbove {
		return false
	}
	if group.shown == shownOfFolded {
		return true
	}
	if group.shown == 0 {
		f.folded = append(f.folded, group)
	}
	group.shown++
	return false
}

func (f *folder) likeness(finding *rules.Finding) (key likeness, harmless bool) {
	key = likeness{rule: finding.Rule, level: finding.Severity, text: finding.Text()}
	switch {
	case finding.Severity >= min(f.block, rules.High):
		return key, false
	case finding.Hint:
		return key, true
	case finding.Rule == pinChanged:
		// Each message starts with its own pin's path. The rest gives the reason and the changes.
		_, key.text, _ = strings.Cut(key.text, " changed, ")
		return key, key.text != "" && onlyVersionAndSignatures(finding.Details)
	}
	mayHarm := f.rules[finding.Rule].Security || finding.Rule == breakingChange || finding.Rule == uncheckedCard
	return key, !mayHarm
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
