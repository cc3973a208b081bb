package analysis

import (
	"fmt"
	"strings"

	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/safetext"
)

// Rule is one check, with the text that explains it.
type Rule struct {
	ID       string
	Name     string
	Severity Severity // unless the configuration says otherwise
	Security bool     // its findings are security alerts
	Firm     bool     // its findings are never baselined

	Summary     string // one line: when it fires
	Why         string
	Remedy      string
	Hints       string // the advice that it gives at LOW; may be empty
	FalseAlarms string

	// Bad and Good show the members of a card that matter.
	// A line that starts with // says what the next lines stand for.
	Bad, Good string

	Needs      Need
	RunsIfGone bool                  // also for a pinned card that is lost or leaves the scans, which no other rule sees
	OwnsField  func(*a2a.Field) bool // the required fields that it reports as missing, if no earlier rule does

	Run     func(*Pass)     // for each card
	RunTree func(*TreePass) // once, after all cards
}

// Need is what a rule needs in order to run.
type Need uint8

// What a rule may need.
const (
	NeedsCard     Need = iota // an A2A card, in JSON or in code
	NeedsJSONCard             // an A2A card in JSON
	NeedsFile                 // a card in code, or a JSON file even if it is no card
	NeedsText                 // any text, even the skills of a source file that has no card
)

func (n Need) metBy(c *card.Card) bool {
	switch n {
	case NeedsCard:
		return c.IsCard()
	case NeedsJSONCard:
		return c.IsCard() && !c.InCode()
	case NeedsFile:
		return !c.SkillsOnly()
	}
	return true
}

// Severity is how severe a finding is. More severe ones compare greater, and the zero value is "not set".
type Severity int8

// The levels of a finding, and the two settings beyond them.
const (
	Off  Severity = -1 // as a rule's level: the rule does not run
	Low  Severity = 1
	Med  Severity = 2
	High Severity = 3
	None Severity = 4 // as a threshold: no finding reaches it
)

func (s Severity) String() string {
	if s < Off || s > None {
		return ""
	}
	return [...]string{"off", "", "LOW", "MED", "HIGH", "NONE"}[s-Off]
}

// ParseSeverity reads HIGH, MED or LOW in any letter case, or the name of beyond, which is Off or None.
func ParseSeverity(text string, beyond Severity) (Severity, error) {
	name := strings.TrimSpace(text)
	if strings.EqualFold(name, "medium") {
		return Med, nil
	}
	var names []string
	for _, level := range [...]Severity{High, Med, Low, beyond} {
		if strings.EqualFold(name, level.String()) {
			return level, nil
		}
		names = append(names, level.String())
	}
	return 0, fmt.Errorf("unknown level %s; %s", safetext.Quote(text), safetext.Suggest(text, names))
}
