package rules

import (
	"fmt"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/spelling"
	"cardscan/rules/safetext"
)

// Requirements is what a configuration's "require" asks of a card. An empty list asks nothing.
type Requirements struct {
	Hosts  []Host   // every endpoint is on one of these
	Auth   []string // there is no way in without a scheme of one of these types; see [ParseAuth]
	Fields []Field  // each of these has a value
}

// Field is an entry of require's fields.
type Field = a2a.FieldPath

// ParseField reads a path such as provider.organization or skills[].examples, in the names of any generation.
func ParseField(text string) (Field, error) { return a2a.ParseFieldPath(text) }

// ParseAuth returns the types of security scheme that an entry of require's auth stands for, spelt as in A2A 0.3.
// The entry is one type in any letter case, or "any".
func ParseAuth(entry string) ([]string, error) {
	var types []string
	for _, schemeType := range a2a.SchemeTypes() {
		if spelling.Squash(entry) == spelling.Squash(schemeType.Type) {
			return []string{schemeType.Type}, nil
		}
		types = append(types, schemeType.Type)
	}
	if strings.EqualFold(entry, "any") {
		return types, nil
	}
	advice := safetext.Suggest(entry, types)
	return nil, fmt.Errorf("unknown type of authentication %s; %s", safetext.Quote(entry), advice)
}
