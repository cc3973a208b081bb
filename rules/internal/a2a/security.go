package a2a

import (
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

// Form is the way a security scheme is written.
type Form uint8

// The forms.
const (
	Typed   Form = iota // 0.3: a "type" beside the fields
	Wrapped             // 1.0: the fields inside a member named for the type
	Cased               // the JS SDK's in-memory {"$case": …, "value": …}
)

// Scheme is a member of securitySchemes.
type Scheme struct {
	Node   *jsontree.Node
	Bodies []Body // wrapped ones first; a dual card has two, and a scheme of no known type none
}

// Body holds a scheme's fields in one form.
type Body struct {
	Type *SchemeType
	Form Form
	Node *jsontree.Node
}

// Schemes lists the security schemes that are objects.
func (c *Card) Schemes() []Scheme {
	if c.Generation == None {
		return nil
	}
	return SchemesIn(c.Root.Field("securitySchemes"))
}

// SchemesIn is Schemes for the members of a given object.
func SchemesIn(holder *jsontree.Node) []Scheme {
	var schemes []Scheme
	for _, n := range holder.Members() {
		if n.Is(jsontree.Object) {
			schemes = append(schemes, Scheme{n, bodiesOf(n)})
		}
	}
	return schemes
}

func bodiesOf(scheme *jsontree.Node) []Body {
	var bodies []Body
	cased := caseOf(scheme.Get("scheme"))
	for _, t := range SchemeTypes() {
		if body := scheme.Field(t.Wrapper); body != nil && body.Kind != jsontree.Null {
			bodies = append(bodies, Body{t, Wrapped, body})
		}
		if cased != nil && cased.Key == t.Wrapper {
			bodies = append(bodies, Body{t, Cased, scheme.Get("scheme").Get("value")})
		}
	}
	if t := typeNamed(scheme.Field("type").Str()); t != nil {
		bodies = append(bodies, Body{t, Typed, scheme})
	}
	return bodies
}

// In returns the scheme's body in the given form.
func (s Scheme) In(form Form) (Body, bool) {
	i := slices.IndexFunc(s.Bodies, func(b Body) bool { return b.Form == form })
	if i < 0 {
		return Body{}, false
	}
	return s.Bodies[i], true
}

// typeNamed also takes a near miss, such as "apikey" or "httpAuth".
func typeNamed(name string) *SchemeType {
	if name == "" || len(name) > 40 {
		return nil
	}
	name = spelling.Squash(name)
	for _, t := range SchemeTypes() {
		if strings.EqualFold(name, t.Type) || strings.EqualFold(name, strings.TrimSuffix(t.Wrapper, "SecurityScheme")) {
			return t
		}
	}
	return nil
}

// TypeOfOldScheme returns the 0.3 type that a name in 0.1's "authentication" stands for, or "".
func TypeOfOldScheme(name string) string {
	if strings.EqualFold(name, "bearer") || strings.EqualFold(name, "basic") {
		return "http"
	}
	if t := typeNamed(name); t != nil {
		return t.Type
	}
	return ""
}

// caseOf returns the value of a $case wrapper as the member that it stands for.
func caseOf(wrapper *jsontree.Node) *jsontree.Node {
	if name, value := wrapper.Get("$case").Str(), wrapper.Get("value"); name != "" && value.Is(jsontree.Object) {
		return value.As(name)
	}
	return nil
}

// Flows lists an OAuth scheme's flows; Name gives the kind of each.
func (b Body) Flows() []*jsontree.Node {
	if b.Type.Type != "oauth2" {
		return nil
	}
	holder := b.Node.Field("flows")
	if cased := caseOf(holder.Get("flow")); cased != nil {
		return []*jsontree.Node{cased}
	}
	known := b.Type.wrapped.field("flows").Shape
	var flows []*jsontree.Node
	for _, flow := range holder.Members() {
		if flow.Kind != jsontree.Null && known.field(flow.Name()) != nil {
			flows = append(flows, flow)
		}
	}
	return flows
}

// KeyPlace is where an API key is sent.
func (b Body) KeyPlace() *jsontree.Node {
	if b.Form == Typed {
		return b.Node.Field("in")
	}
	return b.Node.Field("location")
}

// NeedsAuthorizationHeader reports whether a client sends this scheme's credential in the Authorization header.
func (b Body) NeedsAuthorizationHeader() bool {
	if b.Type.Type != "apiKey" {
		return b.Type.Type != "mutualTLS"
	}
	is := func(n *jsontree.Node, text string) bool {
		return n.Known() && strings.EqualFold(strings.TrimSpace(n.Str()), text)
	}
	return is(b.KeyPlace(), "header") && is(b.Node.Field("name"), "Authorization")
}

// fields returns the members of the body that the spec defines, but for "type".
func (b Body) fields() []*jsontree.Node {
	shape := b.Type.wrapped
	if b.Form == Typed {
		shape = b.Type.typed
	}
	return slices.DeleteFunc(slices.Clone(b.Node.Members()), func(member *jsontree.Node) bool {
		return member.Key == "type" || shape.field(member.Key) == nil
	})
}

// wrappedWith writes the body in the 1.0 form, with the given flows in place of its own.
func (b Body) wrappedWith(flows ...*jsontree.Node) *jsontree.Node {
	members := b.Node.Members()
	if b.Form == Typed {
		members = b.fields()
	}
	body := jsontree.NewObject()
	for _, member := range members {
		switch {
		case member.Key == "flows" && len(flows) > 0:
			others := slices.DeleteFunc(slices.Clone(member.Members()), func(m *jsontree.Node) bool {
				isFlow := b.Type.wrapped.field("flows").Shape.field(m.Name()) != nil
				return isFlow || m.Key == "flow" && b.Form == Cased
			})
			member = jsontree.NewObject(slices.Concat(flows, others)...).As("flows")
		case b.Form == Typed:
			member = member.As(wrappedName(member.Key))
		}
		body.Items = append(body.Items, member)
	}
	return body.As(b.Type.Wrapper)
}

// typedMembers writes a wrapped body as the members of a scheme in the 0.3 form.
func (b Body) typedMembers() []*jsontree.Node {
	members := []*jsontree.Node{jsontree.NewString(b.Type.Type).As("type")}
	for _, member := range b.fields() {
		if member.Key == "location" {
			member = member.As("in")
		}
		members = append(members, member)
	}
	return members
}

// FormsAgree reports whether the 0.3 form of a scheme that has both asks for the same as its wrapper.
// A field that only one of them has, and the words that describe a scheme or a scope, make no difference.
func (s Scheme) FormsAgree() bool {
	typed, _ := s.In(Typed)
	wrapped, _ := s.In(Wrapped)
	if typed.Type != wrapped.Type {
		return false
	}
	old, current := typed.Flows(), wrapped.Flows()
	if len(old) == 1 && len(current) == 1 {
		return old[0].Name() == current[0].Name() && !conflictIn(old[0], current[0], "tokenUrl", "authorizationUrl")
	}
	return !conflict(typed.KeyPlace(), wrapped.KeyPlace()) &&
		!conflictIn(typed.Node, wrapped.Node, "name", "scheme", "openIdConnectUrl")
}

func conflictIn(a, b *jsontree.Node, fields ...string) bool {
	return slices.ContainsFunc(fields, func(name string) bool { return conflict(a.Field(name), b.Field(name)) })
}

func conflict(a, b *jsontree.Node) bool {
	return a.Str() != "" && b.Str() != "" && !strings.EqualFold(a.Text, b.Text)
}
