package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cardscan/rules/safetext"
)

// Builtin returns cardscan's own rules.
func Builtin() *RuleSet { return builtin() }

// builtin has the rules in order of id.
var builtin = sync.OnceValue(func() *RuleSet {
	return newSet(
		&noInterfaces, &noProtocolVersion, &insecureURL, &unroutableURL, &generationsDisagree,
		&unsigned, &signatureHeader, &steeringText, &pinMismatch, &credential,
		&noSkills, &unreadableJSON, &missingEssential, &missingRequired, &wrongType,
		&misspeltField, &mixedGeneration, &misspeltBinding, &badVersion, &badMediaType,
		&duplicateEntry, &undefinedScheme, &weakAuth, &suspectEndpoint, &hiddenText,
		&suspectText, &signatureInvalid, &unsignedContent, &breakingChange, &unpinned,
		&stalePolicy, &twinDrift, &pinChanged, &uncheckedCard, &noClient,
		&requiredClient, &requirement, &badLink, &copiedPrompt,
	)
})

// RuleSet is a list of rules. It never changes, so goroutines can share one.
type RuleSet struct{ rules []*Rule }

// newSet returns the set of some rules, which run in that order.
func newSet(rules ...*Rule) *RuleSet { return &RuleSet{rules} }

// With returns a set that also has the custom rules. Their ids and names must be new, and not of the form CARD-nnn.
func (s *RuleSet) With(custom ...Rule) (*RuleSet, error) {
	wider := &RuleSet{rules: slices.Clone(s.rules)}
	for _, rule := range custom {
		rule.Name = cmp.Or(rule.Name, rule.ID)
		if err := wider.admits(rule); err != nil {
			return nil, err
		}
		wider.rules = append(wider.rules, &rule)
	}
	return wider, nil
}

func (s *RuleSet) admits(rule Rule) error {
	for _, name := range [...]string{rule.ID, rule.Name} {
		_, numbered := ruleNumber(name)
		switch {
		case strings.TrimSpace(name) == "":
			return errors.New("a rule needs an id")
		case numbered:
			return fmt.Errorf("%s is kept for cardscan's own rules", safetext.Quote(name))
		case s.find(name) != nil:
			return fmt.Errorf("another rule is already named %s", safetext.Quote(name))
		}
	}
	if rule.Severity < Off || rule.Severity == 0 || rule.Severity > High {
		return fmt.Errorf("the rule %s needs a level", safetext.Quote(rule.ID))
	}
	return nil
}

// Rules lists cardscan's own rules in order of id, and then the custom ones.
func (s *RuleSet) Rules() []Rule {
	list := make([]Rule, len(s.rules))
	for i, rule := range s.rules {
		list[i] = *rule
	}
	return list
}

// Lookup finds a rule by its id, its number or its name, in any letter case.
func (s *RuleSet) Lookup(name string) (Rule, error) {
	if rule := s.find(name); rule != nil {
		return *rule, nil
	}
	var names []string
	for _, rule := range s.rules {
		names = append(names, rule.Name, rule.ID)
	}
	return Rule{}, fmt.Errorf("unknown rule %s; %s", safetext.Quote(name), safetext.Suggest(name, names))
}

func (s *RuleSet) find(name string) *Rule {
	name = strings.TrimSpace(name)
	if number, ok := ruleNumber(name); ok {
		name = fmt.Sprintf("CARD-%03d", number)
	}
	for _, rule := range s.rules {
		if strings.EqualFold(rule.ID, name) || strings.EqualFold(rule.Name, name) {
			return rule
		}
	}
	return nil
}

// ruleNumber reads CARD-004, card4 or 4.
func ruleNumber(name string) (uint64, bool) {
	digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "card")
	number, err := strconv.ParseUint(strings.TrimPrefix(digits, "-"), 10, 32)
	return number, err == nil
}
