package a2a

import (
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

// Twin returns the member that repeats a field's name in snake_case, unless it is the one that stands for the field.
// Most clients ignore it. Python's protobuf reads both names and keeps the later value, so either may count.
func Twin(owner *jsontree.Node, name string) *jsontree.Node {
	isSnakeCase := func(member *jsontree.Node) bool { return strings.IndexByte(member.Key, '_') >= 0 }
	if members := owner.Members(); len(members) < 32 && !slices.ContainsFunc(members, isSnakeCase) {
		return nil // as in most cards
	}
	if twin := owner.Get(spelling.SnakeCase(name)); twin != owner.Field(name) {
		return twin
	}
	return nil
}

// BothSpellings lists a field and its twin, as far as they are there.
func BothSpellings(owner *jsontree.Node, name string) []*jsontree.Node {
	var members []*jsontree.Node
	for _, member := range [...]*jsontree.Node{owner.Field(name), Twin(owner, name)} {
		if member != nil {
			members = append(members, member)
		}
	}
	return members
}

// IsTwin reports whether a member repeats another of its object in snake_case.
func IsTwin(member *jsontree.Node) bool {
	if !strings.Contains(member.Key, "_") || member.Misspelt() {
		return false
	}
	name := spelling.CamelCase(member.Key)
	return member.Parent.Field(name) != nil && Twin(member.Parent, name) == member
}

// readTwin finds the fields inside a twin, as if it were the field. What is wrong with its shape is not reported.
func readTwin(member *jsontree.Node, shape *Shape) {
	name := spelling.CamelCase(member.Key)
	if member.Parent.Parent == nil {
		shape = shapes()[Dual] // Python reads the fields of 1.0 on an older card too
	}
	if field := shape.field(name); field != nil && Twin(member.Parent, name) == member {
		new(walker).value(member, field.Shape)
	}
}
