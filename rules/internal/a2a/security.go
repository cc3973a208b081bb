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
	var schemes []Scheme
	for _, n := range c.Root.Field("securitySchemes").Members() {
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
				return m.Key == "flow" && b.Form == Cased || b.Type.wrapped.field("flows").Shape.field(m.Name()) != nil
			})
			member = jsontree.NewObject(slices.Concat(flows, others)...).As("flows")
		case b.Form == Typed:
			member = member.As(wrappedName(member.Key))
		}
		body.Items = append(body.Items, member)
	}
	return body.As(b.Type.Wrapper)
}

// RequirementLists returns the security and securityRequirements members of the card and of its skills.
func (c *Card) RequirementLists() []*jsontree.Node {
	if c.Generation == None {
		return nil
	}
	var lists []*jsontree.Node
	for _, owner := range append([]*jsontree.Node{c.Root}, c.Skills()...) {
		for _, name := range [...]string{"securityRequirements", "security"} {
			if list := owner.Field(name); list.Is(jsontree.Array) {
				lists = append(lists, list)
			}
		}
	}
	return lists
}

// Nested reports whether a requirement is in the 1.0 form, with its names under "schemes".
func Nested(requirement *jsontree.Node) bool {
	schemes := requirement.Get("schemes")
	return schemes.Is(jsontree.Object) || schemes.Is(jsontree.Opaque)
}

// Demands lists the schemes that one requirement names, in either generation's form. Each one's Key is the name.
func Demands(requirement *jsontree.Node) []*jsontree.Node {
	if Nested(requirement) {
		return requirement.Get("schemes").Members()
	}
	return requirement.Members()
}

// Scopes lists the scopes of a demand.
func Scopes(demand *jsontree.Node) []*jsontree.Node {
	if demand.Is(jsontree.Object) {
		return demand.Field("list").Elements()
	}
	return demand.Elements()
}

// Bare reports whether a requirement has scope lists that 1.0 clients cannot read.
func Bare(requirement *jsontree.Node) bool {
	return slices.ContainsFunc(Demands(requirement), func(demand *jsontree.Node) bool { return demand.Is(jsontree.Array) })
}

// describeRequirements gives a list of requirements a text that is the same in every form and order.
func describeRequirements(list *jsontree.Node) string {
	return joinSorted(alternativesOf(list), " or ")
}

func alternativesOf(list *jsontree.Node) []string {
	var alternatives []string
	for _, requirement := range list.Elements() {
		var demands []string
		for _, demand := range Demands(requirement) {
			var scopes []string
			for _, scope := range Scopes(demand) {
				scopes = append(scopes, jsontree.Compact(scope))
			}
			demands = append(demands, jsontree.Compact(jsontree.NewString(demand.Key))+"["+joinSorted(scopes, ",")+"]")
		}
		if len(demands) == 0 {
			demands = []string{"anonymous"}
		}
		alternatives = append(alternatives, joinSorted(demands, " and "))
	}
	return alternatives
}

func joinSorted(words []string, separator string) string {
	slices.Sort(words)
	return strings.Join(slices.Compact(words), separator)
}
