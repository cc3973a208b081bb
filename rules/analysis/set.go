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

// With returns a set that also has the custom rules. Their ids and names must be new, and not of the form CARD-nnn.
func (s *Set) With(custom ...Rule) (*Set, error) {
	wider := &Set{rules: slices.Clone(s.rules)}
	for _, rule := range custom {
		rule.Name = cmp.Or(rule.Name, rule.ID)
		if err := wider.admits(rule); err != nil {
			return nil, err
		}
		wider.rules = append(wider.rules, &rule)
	}
	return wider, nil
}

func (s *Set) admits(rule Rule) error {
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
