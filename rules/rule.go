// Package rules judges one Agent Card. It does no I/O: the caller loads the card and what goes with it.
//
// Most programs want the scanner package, which does that loading and applies a configuration.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/safetext"
)

// all is the list of rules, in order of id.
var all = [...]*Rule{
	&noInterfaces, &noProtocolVersion, &insecureURL, &unroutableURL, &generationsDisagree, &unsigned,
	&signatureHeader, &steeringText, &pinMismatch, &credential, &noSkills, &unreadableJSON,
	&missingEssential, &missingRequired, &wrongType, &misspeltField, &mixedGeneration, &misspeltBinding,
	&badVersion, &badMediaType, &duplicateEntry, &undefinedScheme, &weakAuth, &suspectEndpoint,
	&hiddenText, &suspectText, &signatureInvalid, &unsignedContent, &breakingChange, &unpinned,
	&stalePolicy, &twinDrift, &pinChanged,
}

// Rule is one check, with the text that explains it.
type Rule struct {
	ID       string
	Name     string
	Severity Severity // unless the configuration says otherwise
	Security bool     // its findings are security alerts
	Firm     bool     // a baseline cannot excuse its findings

	Summary     string // one line: when it fires
	Why         string
	Remedy      string
	Hints       string // the advice that it gives at LOW; may be empty
	FalseAlarms string

	// Bad and Good show the members of a card that matter. A line that starts with // says what the next lines stand for.
	Bad, Good string

	anyFile bool // it also runs on a file that is no card
	run     func(*pass)
}

// All lists the rules in order of id.
func All() []Rule {
	list := make([]Rule, len(all))
	for i, rule := range all {
		list[i] = *rule
	}
	return list
}

// Lookup finds a rule by its id, its number or its name, in any letter case.
func Lookup(name string) (Rule, error) {
	wanted := strings.ToLower(strings.TrimSpace(name))
	number := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(wanted, "card"), "-"), "0")
	if i := slices.IndexFunc(all[:], func(r *Rule) bool { return r.Name == wanted || strings.TrimLeft(r.ID, "CARD-0") == number }); i >= 0 {
		return *all[i], nil
	}
	var names []string
	for _, rule := range all {
		names = append(names, rule.Name, rule.ID)
	}
	return Rule{}, fmt.Errorf("unknown rule %s; %s", safetext.Quote(name), safetext.Suggest(name, names))
}

// Severity is how grave a finding is. Graver ones compare greater, and the zero value is "not set".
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
