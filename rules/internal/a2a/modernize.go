package a2a

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// The edits that put security into the form that a card's generation reads.
// Each function returns none when there is more than one way, or when a value would be lost.

// Rewrap rewrites a type-style or $case scheme in the 1.0 form.
func (c *Card) Rewrap(scheme Scheme) []jsontree.Edit {
	if !scheme.hasOnePlainBody() || scheme.Node.Get(scheme.Bodies[0].Type.Wrapper) != nil {
		return nil
	}
	body := scheme.Bodies[0]
	moved := []*jsontree.Node{scheme.Node.Get("scheme")}
	if body.Form == Typed {
		moved = append(body.fields(), scheme.Node.Field("type"))
	}
	members := []*jsontree.Node{body.wrappedWith(body.Flows()...)}
	for _, member := range scheme.Node.Items {
		if !slices.Contains(moved, member) {
			members = append(members, member)
		}
	}
	if slices.ContainsFunc(members, (*jsontree.Node).Misspelt) {
		return nil // the name is fixed first
	}
	return []jsontree.Edit{c.Replace(scheme.Node, jsontree.NewObject(members...))}
}

func (s Scheme) hasOnePlainBody() bool { return len(s.Bodies) == 1 && len(s.Bodies[0].Flows()) <= 1 }

// AddOtherForm gives a scheme of a dual card the form that it lacks.
func (c *Card) AddOtherForm(scheme Scheme) []jsontree.Edit {
	if !scheme.hasOnePlainBody() {
		return nil
	}
	body := scheme.Bodies[0]
	if !body.Node.Is(jsontree.Object) || slices.ContainsFunc(body.Node.Items, (*jsontree.Node).Misspelt) {
		return nil
	}
	added := []*jsontree.Node{body.wrappedWith(body.Flows()...)}
	if body.Form == Wrapped {
		added = body.typedMembers()
	}
	if slices.ContainsFunc(added, func(member *jsontree.Node) bool { return scheme.Node.Get(member.Key) != nil }) {
		return nil
	}
	return []jsontree.Edit{c.Append(scheme.Node, added...)}
}

// Renest rewrites a list of requirements in the 1.0 form.
func (c *Card) Renest(list *jsontree.Node) []jsontree.Edit {
	if !convertible(list) {
		return nil
	}
	var edits []jsontree.Edit
	if list.Key == "security" {
		if current := list.Parent.Field("securityRequirements"); current != nil {
			if describeRequirements(current) != describeRequirements(list) {
				return nil
			}
			return jsontree.Remove(list)
		}
		edits = append(edits, jsontree.Rename(list, "securityRequirements"))
	}
	for _, requirement := range list.Items {
		if Bare(requirement) {
			edits = append(edits, c.Replace(requirement, nested(requirement)))
		}
	}
	return edits
}

// AddOtherList repeats a list of requirements of a dual card under the other generation's name.
func (c *Card) AddOtherList(list *jsontree.Node) []jsontree.Edit {
	other := inForm(flat, list.Items).As("security")
	if list.Name() == "security" {
		other = inForm(nested, list.Items).As("securityRequirements")
	}
	if !convertible(list) || list.Parent.Field(other.Key) != nil {
		return nil
	}
	return []jsontree.Edit{c.InsertAfter(list, other)}
}
