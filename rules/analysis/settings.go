package analysis

import (
	"cmp"
	"fmt"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/clients"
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

// Settings is what a configuration says about one card. The zero value is the default.
type Settings struct {
	Protocol   string              // the oldest generation allowed: "1.0", "0.3", "0.2" or "0.1"
	Levels     map[string]Severity // by rule id
	AllowHosts []Host
	Clients    []string // the ids of the clients and platforms that the card must suit
	Require    Requirements
}

// Level is the severity of a rule's findings.
func (s Settings) Level(rule *Rule) Severity { return cmp.Or(s.Levels[rule.ID], rule.Severity) }

// Host is an entry of allow-hosts.
type Host = address.Pattern

// ParseHost reads a host name, a name with * in it, an IP address or a CIDR range.
func ParseHost(text string) (Host, error) { return address.ParsePattern(text) }

// ParseClients returns the ids that an entry of a configuration's "clients" stands for.
// The entry is the id of a client or a platform, a language such as "go", or a generation such as "0.3".
func ParseClients(entry string) ([]string, error) {
	ids := clients.Select(strings.ToLower(strings.TrimSpace(entry)))
	if len(ids) == 0 {
		known := strings.Join(clients.Names(), ", ")
		return nil, fmt.Errorf("unknown client %s; use one of %s", safetext.Quote(entry), known)
	}
	return ids, nil
}
