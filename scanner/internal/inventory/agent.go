package inventory

import (
	"cmp"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
)

// Agent is what is kept of a card for an inventory or a review. Its text has credentials masked, but is not escaped.
type Agent struct {
	ID  string // the path from the root, with #ANCHOR for a card in code
	Err error  // why the card cannot be read; then it has no name, endpoints, authentication or skills

	Name, Version string
	Generation    string   // rules.Generation10 and so on
	URLs          []string // of the endpoints, with ${expression} for what is not known
	Hosts         []string // of the endpoints
	Auth          []string // see rules.Card.Auth
	Anonymous     bool     // a client can get in with no authentication
	Skills        []string // the ids

	Reads []string // in an inventory, the other files from which the cards of its source file are read

	// Unknown says which facts a card in code does not wholly show. A list then has the items that are known.
	Unknown struct{ Name, Version, Hosts, Auth, Skills bool }

	Pin       string   // rules.PinNone and so on
	Signature string   // rules.SignatureNone and so on
	KeyIDs    []string // of the signatures that verify, or of all if none does
}

// DescribeAgent leaves the signatures unchecked. pin may be nil.
func DescribeAgent(e snapshot.Entry, pin *rules.Pin) *Agent {
	card := e.Card
	a := &Agent{ID: e.ID.String(), Generation: card.Generation(), Pin: rules.PinNone, Signature: rules.SignatureNone}
	if pin.Matches(card) {
		a.Pin = rules.PinMatch
	} else if pin != nil {
		a.Pin = rules.PinMismatch
	}
	if card.Signed() {
		a.Signature = rules.SignatureUnchecked
	}
	if a.Err = card.Err(); a.Err == nil && !card.IsCard() {
		a.Err = errNotACard
	}
	if a.Err != nil {
		return a
	}

	unknown := card.Unknown()
	mayHold := func(pointer string) bool { return slices.Contains(unknown, pointer) || slices.Contains(unknown, "") }
	var known bool
	a.Name, known = card.Name()
	a.Unknown.Name = !known && mayHold("/name")
	a.Version, known = card.Version()
	a.Unknown.Version = !known && mayHold("/version")
	a.Auth = card.Auth()
	a.Anonymous, known = card.Anonymous()
	a.Unknown.Auth = !known
	if a.Skills, known = card.SkillIDs(); !known {
		a.Unknown.Skills = true
		for _, skill := range card.Skills() {
			if skill.ID != "" {
				a.Skills = append(a.Skills, skill.ID)
			}
		}
	}
	a.URLs, a.Hosts = EndpointsOf(card)
	a.Unknown.Hosts = scan.NotCheckedIn(card).Endpoint
	return a
}

// EndpointsOf gives Agent.URLs and Agent.Hosts.
func EndpointsOf(card *rules.Card) (urls, hosts []string) {
	for _, endpoint := range card.Endpoints() {
		urls = append(urls, cmp.Or(endpoint.URL, endpoint.Expression))
		hosts = append(hosts, endpoint.Host)
	}
	return Distinct(urls), Distinct(hosts)
}

// Distinct drops the empty and the repeated texts, and keeps the order.
func Distinct(texts []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
