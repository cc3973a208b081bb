package card

import (
	"cmp"
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// The bindings that plain HTTP requests can reach.
const (
	JSONRPC  = a2a.JSONRPC
	HTTPJSON = a2a.HTTPJSON
)

// Claims is what a JSON card says that its server does, in any generation's shape.
type Claims struct {
	Interfaces []Interface // the preferred one first; one that the card says twice is listed once

	// Each is the JSON pointer of the claim, or "" if the card does not make it.
	Streaming, Push, ExtendedCard string

	Access        Access
	AccessPointer string
}

// Interface is a way to call the agent. Its text is as the card has it, so it may hold a credential.
type Interface struct {
	Pointer              string // of its URL
	URL, Binding, Tenant string
	Version              string // Major.Minor, or "" if the card names none
	Legacy               bool   // from url or additionalInterfaces
}

// Access is what a card says about credentials.
type Access int

// The kinds of access.
const (
	Open                  Access = iota // the card does not speak of credentials
	CredentialsOptional                 // it defines a scheme, and does not require one of every caller
	SkillsNeedCredentials               // only skills require one
	NeedsCredentials
)

// TestedClaim is a claim with what the server's replies make of it. Its text is printable.
type TestedClaim struct {
	Claim   string       `json:"claim"`
	Outcome ClaimOutcome `json:"outcome"`
	Detail  string       `json:"detail"`
}

// ClaimOutcome says whether a claim is true.
type ClaimOutcome string

// The outcomes.
const (
	ClaimHolds      ClaimOutcome = "holds"
	ClaimFails      ClaimOutcome = "fails"
	ClaimNotChecked ClaimOutcome = "not checked"
)

// Claims lists what a server can be held to.
func (c *Card) Claims() Claims {
	root := c.tree.Root
	capabilities := root.Field("capabilities")
	claims := Claims{
		Interfaces: c.interfaces(),
		Streaming:  pointerIfTrue(capabilities.Field("streaming")),
		Push:       pointerIfTrue(capabilities.Field("pushNotifications")),
		ExtendedCard: cmp.Or(pointerIfTrue(capabilities.Field("extendedAgentCard")),
			pointerIfTrue(root.Field("supportsAuthenticatedExtendedCard"))),
	}
	access, at := c.access()
	claims.Access, claims.AccessPointer = access, at.Pointer()
	return claims
}

func pointerIfTrue(n *jsontree.Node) string {
	if !n.True() {
		return ""
	}
	return n.Pointer()
}

func (c *Card) interfaces() []Interface {
	var list []Interface
	seen := map[Interface]bool{}
	for _, e := range c.tree.Endpoints() {
		i := Interface{URL: e.URL.Str(), Binding: e.Protocol(), Version: e.Speaks()}
		if !e.Legacy {
			i.Tenant = e.Owner.Field("tenant").Str()
		}
		if i.URL == "" || seen[i] {
			continue
		}
		seen[i] = true
		i.Pointer, i.Legacy = e.URL.Pointer(), e.Legacy
		list = append(list, i)
	}
	return list
}

// access also returns the value that says so, or nil.
func (c *Card) access() (Access, *jsontree.Node) {
	root := c.tree.Root
	namesNone := func(way *jsontree.Node) bool { return !a2a.NamesScheme(way) }
	for _, list := range c.tree.RequirementLists() { // the card's own come first
		switch {
		case list.Parent != root && slices.ContainsFunc(list.Items, a2a.NamesScheme):
			return SkillsNeedCredentials, list
		case list.Parent != root || len(list.Items) == 0:
		case slices.ContainsFunc(list.Items, namesNone):
			return CredentialsOptional, list
		default:
			return NeedsCredentials, list
		}
	}
	if c.tree.Generation == a2a.V01 && len(c.Auth()) > 0 {
		return NeedsCredentials, root.Get("authentication")
	}
	for _, schemes := range [...]*jsontree.Node{root.Field("securitySchemes"), root.Get("authentication").Get("schemes")} {
		if schemes != nil && len(schemes.Items) > 0 {
			return CredentialsOptional, schemes
		}
	}
	return Open, nil
}
