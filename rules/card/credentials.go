package card

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/secret"
	"cardscan/rules/internal/spelling"
)

// PrivateJWK is the name of a leak that is a part of a private key.
const PrivateJWK = "a private JSON Web Key"

func credentialsIn(p Passage) []secret.Match {
	text := p.Text()
	switch {
	case p.Key:
		return secret.Find(text)
	case p.Node.Key == "url":
		return secret.InAddress(text)
	case len(text) >= 20 && isPrivateKeyPart(p.Node):
		return []secret.Match{{Name: PrivateJWK, End: len(text)}}
	}
	matches := secret.Find(text)
	holder := p.Node
	if holder.Parent.Is(jsontree.Array) {
		holder = holder.Parent
	}
	if len(text) < 6 || holder.Key == "" || isOrdinary(holder.Key) || holder.Parent.Key == "scopes" {
		return matches
	}
	match, found := credentialUnder(holder, text, p.flows)
	if found {
		if len(matches) == 1 {
			match.Name = matches[0].Name
		}
		return []secret.Match{match}
	}
	return matches
}

// credentialUnder judges a text by the member that holds it.
func credentialUnder(holder *jsontree.Node, text string, flows bool) (secret.Match, bool) {
	match, found := secret.Under(squashed(holder.Key), text, !flows && inScheme(holder))
	for _, name := range outerNames(holder) {
		if !found {
			match, found = secret.Under(name, text, false)
		}
	}
	// Where a name is expected, more is asked of a credential.
	switch outer := holder.Parent.Parent; {
	case !found:
	case flows: // it may be the name under which the value is looked up
		_, found = secret.Under("secret", text, false)
	case outer != nil && outer.Key == "security": // it may be a scope
		_, found = secret.Under("token", text, false)
	}
	return match, found
}

// outerNames lists what else says what a member holds, where its own key says little.
func outerNames(member *jsontree.Node) []string {
	if member.Parent.Key == "" && !strings.EqualFold(member.Key, "value") {
		return nil
	}
	key, parent := squashed(member.Key), squashed(member.Parent.Key)
	switch {
	case key == "value":
		return []string{squashed(nameOfPair(member.Parent)), parent}
	case key == "default" || key == "const":
		return []string{parent}
	case key == "key" && (strings.HasSuffix(parent, "auth") || secret.IsTelling(parent)):
		return []string{"authkey"}
	case (parent == "apikeys" || parent == "passwords") && !strings.HasSuffix(key, "id"): // one for each user or stage
		return []string{"secret"}
	}
	return nil
}

// mayBePassword reports whether a value is a string that is not to be shown, though it is too plain to report.
// It is hidden only in its own place: to mask its words everywhere would let a card hide any text from its reviewer.
func mayBePassword(n *jsontree.Node) bool {
	if n.Kind != jsontree.String || n.SchemaKey || n.Parent == nil || n.Parent.Key == "scopes" {
		return false
	}
	name := n.Key
	switch {
	case n.Parent.Key == "passwords":
		name = "password"
	case name == "default" || name == "const" || strings.EqualFold(name, "value"):
		name = cmp.Or(nameOfPair(n.Parent), n.Parent.Key)
	}
	return name != "" && !isOrdinary(name) && secret.MayBePassword(name, n.Text)
}

// nameOfPair returns the name of a header or a variable that is written as {"name": …, "value": …}.
func nameOfPair(pair *jsontree.Node) string {
	return cmp.Or(pair.Get("name"), pair.Get("Name"), pair.Get("key"), pair.Get("Key"), pair.Get("header")).Str()
}

func isPrivateKeyPart(n *jsontree.Node) bool {
	return slices.Contains([]string{"d", "p", "q", "dp", "dq", "qi", "k"}, n.Key) &&
		n.Parent.Get("kty") != nil && n.Certainty != jsontree.Partial
}

// inScheme reports whether a member describes how to authenticate.
func inScheme(member *jsontree.Node) bool {
	if member.Parent.Key == "schemes" {
		return false // it holds scopes, under a scheme's name
	}
	for member.Parent.Parent != nil {
		member = member.Parent
	}
	return slices.Contains([]string{"securityschemes", "authentication", "auth"}, squashed(member.Key))
}

// isOrdinary spares the commonest fields, none of which is a credential's place, the work of judging their names.
func isOrdinary(key string) bool {
	switch key {
	case "description", "name", "id", "tags", "examples", "protocolBinding", "protected", "signature":
		return true
	}
	return strings.HasSuffix(key, "Modes") || strings.HasSuffix(key, "Url")
}

// squashed is the end of a key, which says what the field is, in lower case without punctuation.
func squashed(key string) string { return spelling.Squash(key[max(0, len(key)-40):]) }
