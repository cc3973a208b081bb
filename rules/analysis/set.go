package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/safetext"
)

// Set is a list of rules. It never changes, so goroutines can share one.
type Set struct{ rules []*Rule }

// NewSet returns the set of some rules, which run in that order.
func NewSet(rules ...*Rule) *Set { return &Set{rules} }

// With returns a set that also has a custom rule. Its id and name must be new, and not of the form CARD-nnn.
func (s *Set) With(rule Rule) (*Set, error) {
	rule.Name = cmp.Or(rule.Name, rule.ID)
	for _, name := range [...]string{rule.ID, rule.Name} {
		_, numbered := ruleNumber(name)
		switch {
		case strings.TrimSpace(name) == "":
			return nil, errors.New("a rule needs an id")
		case numbered:
			return nil, fmt.Errorf("%s is kept for cardscan's own rules", safetext.Quote(name))
		case s.find(name) != nil:
			return nil, fmt.Errorf("another rule is already named %s", safetext.Quote(name))
		}
	}
	if rule.Severity < Off || rule.Severity == 0 || rule.Severity > High {
		return nil, fmt.Errorf("the rule %s needs a level", safetext.Quote(rule.ID))
	}
	return &Set{append(slices.Clip(s.rules), &rule)}, nil
}

// Rules lists cardscan's own rules in order of id, and then the custom ones.
func (s *Set) Rules() []Rule {
	list := make([]Rule, len(s.rules))
	for i, rule := range s.rules {
		list[i] = *rule
	}
	return list
}

// Lookup finds a rule by its id, its number or its name, in any letter case.
func (s *Set) Lookup(name string) (Rule, error) {
	if rule := s.find(name); rule != nil {
		return *rule, nil
	}
	var names []string
	for _, rule := range s.rules {
		names = append(names, rule.Name, rule.ID)
	}
	return Rule{}, fmt.Errorf("unknown rule %s; %s", safetext.Quote(name), safetext.Suggest(name, names))
}

func (s *Set) find(name string) *Rule {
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
