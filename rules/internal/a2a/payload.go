package a2a

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/jsontree"
)

// SDK names an official SDK whose current release signs and verifies cards.
type SDK string

// The SDKs.
const (
	GoSDK     SDK = "Go"
	JSSDK     SDK = "JS"
	PythonSDK SDK = "Python"
)

// NameSDKs names one or two SDKs in a sentence.
func NameSDKs(sdks ...SDK) string {
	if len(sdks) == 1 {
		return "the " + string(sdks[0]) + " SDK"
	}
	return "the " + string(sdks[0]) + " and " + string(sdks[1]) + " SDKs"
}

// Payload is the card as one kind of signer serializes it (A2A §8.4). Signers disagree on what to drop.
type Payload struct {
	SDK     SDK // the one that signs and verifies this form, if any
	Bytes   string
	LeftOut []*jsontree.Node // the outermost values that it drops
}

// policy is what a signer drops.
type policy struct {
	sdk        SDK
	generation Generation // the shape that it knows; None keeps everything
	unknown    bool       // drops fields outside that shape
	empties    bool       // drops every empty value, however deep
	schemes    bool       // drops securitySchemes
	dumps      bool       // writes as Python's json.dumps does, and not by RFC 8785
}

// policies go from the most complete form down.
var policies = []policy{
	{sdk: GoSDK},
	// The spec, which is silent on unknown fields.
	{generation: V10},
	{generation: V10, unknown: true},
	{sdk: JSSDK, generation: V10, unknown: true, empties: true},
	{sdk: PythonSDK, generation: V10, unknown: true, empties: true},
	// Python before it moved to RFC 8785: its releases up to 1.1.2 at least, and 0.3.
	{generation: V10, unknown: true, empties: true, dumps: true},
	{generation: V03, unknown: true, empties: true, dumps: true},
	// JS, given a card in its in-memory form.
	{generation: V10, unknown: true, empties: true, schemes: true},
}

// LeftOutBeyond lists the values that this form drops and another keeps, whole or in part.
func (p Payload) LeftOutBeyond(other Payload) []*jsontree.Node {
	dropped := map[*jsontree.Node]bool{}
	for _, n := range other.LeftOut {
		dropped[n] = true
	}
	return slices.DeleteFunc(slices.Clone(p.LeftOut), func(n *jsontree.Node) bool {
		return slices.ContainsFunc(n.Trail(), func(step *jsontree.Node) bool { return dropped[step] })
	})
}

// Payloads returns every known form of the card, the whole card first.
func (c *Card) Payloads() []Payload {
	payloads := make([]Payload, len(policies))
	for i, policy := range policies {
		p := projection{policy: policy}
		kept := p.value(c.Root, shapes()[policy.generation])
		payloads[i] = Payload{policy.sdk, policy.encode(kept), p.leftOut}
	}
	return payloads
}

type projection struct {
	policy
	leftOut []*jsontree.Node
}

// value returns n as the signer keeps it, or nil. A nil shape is content that the spec leaves free.
func (p *projection) value(n *jsontree.Node, shape *Shape) *jsontree.Node {
	shape = p.shapeOf(n, shape)
	kept := *n
	mark := len(p.leftOut)
	kept.Items = nil
	for _, item := range n.Items {
		if n.Parent == nil && item.Key == "signatures" {
			continue
		}
		if item := p.item(item, shape); item != nil {
			kept.Items = append(kept.Items, item)
		}
	}
	if p.empties && kept.Empty() && n.Parent != nil {
		p.leftOut = append(p.leftOut[:mark], n)
		return nil
	}
	return &kept
}

// shapeOf holds a value with several forms to the one form that the signer knows.
func (p *projection) shapeOf(n *jsontree.Node, shape *Shape) *Shape {
	switch {
	case shape == nil || shape.pick == nil:
		return shape
	case n.Parent.Key == "securitySchemes" && p.generation == V10:
		return wrappedScheme()
	case n.Parent.Key == "securityRequirements":
		return requirement10
	}
	return shape.pick(n)
}

func (p *projection) item(item *jsontree.Node, owner *Shape) *jsontree.Node {
	if owner == nil {
		return p.value(item, nil)
	}
	if owner.Fields == nil || item.Parent.Kind != jsontree.Object {
		return p.value(item, owner.Elem)
	}
	f := owner.field(item.Key)
	switch {
	case f == nil && !p.unknown:
		return p.value(item, nil)
	case f != nil && p.generation == V03 && isPythonDefault(item):
		return nil // its absence says the same
	case f == nil,
		p.schemes && f.Name == "securitySchemes",
		p.generation == V10 && f.Need == Optional && isDefault(item, f):
		p.leftOut = append(p.leftOut, item)
		return nil
	}
	return p.value(item, f.Shape)
}

// isDefault reports whether protobuf's JSON would omit the value. It keeps an empty message.
func isDefault(n *jsontree.Node, f *Field) bool {
	switch {
	case n.Kind == jsontree.Null:
		return true
	case f.explicit || n.Kind != f.Shape.Kind:
		return false
	case n.Kind == jsontree.Object:
		return f.Shape.Elem != nil && n.Empty()
	}
	return n.Empty() || n.Kind == jsontree.Bool && !n.True()
}

func isPythonDefault(n *jsontree.Node) bool {
	switch n.Key {
	case "type":
		t := typeNamed(n.Str())
		return t != nil && t.Type == n.Text
	case "protocolVersion":
		return n.Str() == "0.3.0"
	}
	return n.Key == "preferredTransport" && n.Str() == JSONRPC
}

// encode writes a value as the signer does. json.dumps sorts the keys, is ASCII only, and spells floats its own way.
// Protobuf, in 1.0, holds every number as a float; pydantic keeps integers.
func (p policy) encode(n *jsontree.Node) string {
	if !p.dumps {
		return jsontree.Canonical(n)
	}
	text := jsontree.Compact(pythonValue(n, p.generation == V10))
	return jsontree.EscapeRunes(text, func(r rune) bool { return r > '~' })
}

func pythonValue(n *jsontree.Node, floats bool) *jsontree.Node {
	value := *n
	if n.Kind == jsontree.Number && (floats || strings.ContainsAny(n.Text, ".eE")) {
		value.Text = pythonFloat(n.Text)
	}
	value.Items = make([]*jsontree.Node, len(n.Items))
	for i, item := range n.Items {
		value.Items[i] = pythonValue(item, floats)
	}
	if n.Kind == jsontree.Object {
		slices.SortFunc(value.Items, func(a, b *jsontree.Node) int { return cmp.Compare(a.Key, b.Key) })
	}
	return &value
}

func pythonFloat(spelling string) string {
	f, _ := strconv.ParseFloat(spelling, 64) // the parser has checked it
	if size := max(f, -f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// Gap is how much it matters that a signature leaves a value out.
type Gap uint8

// The gaps, mildest first.
const (
	NoGap    Gap = iota // a default, or a repeat of what is signed
	MinorGap            // a requirement with no scopes, a number, a flag, an empty value
	MajorGap            // an endpoint, a security scheme or text
)

// Gaps sorts what a payload leaves out.
func (c *Card) Gaps(payload Payload) map[Gap][]*jsontree.Node {
	repeated := map[*jsontree.Node]bool{}
	foreign := map[*jsontree.Node]bool{}
	for _, field := range c.LegacyFields() {
		repeated[field.Node] = field.Repeated
		foreign[field.Node] = true
	}
	for _, issue := range c.Issues {
		if issue.Problem == Unknown || issue.Problem == Misspelt || issue.Problem == CaseTwin {
			foreign[issue.Node] = true
		}
	}
	gaps := map[Gap][]*jsontree.Node{}
	for _, n := range payload.LeftOut {
		if gap := gapOf(n, foreign); gap != NoGap && !repeated[n] {
			gaps[gap] = append(gaps[gap], n)
		}
	}
	return gaps
}

func gapOf(n *jsontree.Node, foreign map[*jsontree.Node]bool) Gap {
	gap := NoGap
	for value := range n.All() {
		holder := value.Parent
		if value.Str() != "" || holder.Key == "securitySchemes" && holder.Parent.Parent == nil {
			return MajorGap
		}
		// A name of the author's own, or a place in a list, says something even with no value under it.
		if value.Kind == jsontree.Number || value.True() || foreign[value] || holder.Kind == jsontree.Array ||
			slices.Contains([]string{"schemes", "scopes", "flows"}, holder.Key) ||
			slices.ContainsFunc(holder.Trail(), func(step *jsontree.Node) bool { return step.Key == "params" }) {
			gap = MinorGap
		}
	}
	return gap
}
