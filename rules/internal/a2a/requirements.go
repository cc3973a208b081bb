package a2a

import (
	"slices"
	"strings"
	"unicode"

	"cardscan/rules/internal/jsontree"
)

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
func Nested(requirement *jsontree.Node) bool { return requirement.Get("schemes").Is(jsontree.Object) }

// Demands lists the schemes that one requirement names, in either generation's form. Each one's Key is the name.
func Demands(requirement *jsontree.Node) []*jsontree.Node {
	if Nested(requirement) {
		return requirement.Get("schemes").Members()
	}
	return requirement.Members()
}

// NamesScheme reports whether a requirement asks for anything. An empty one allows anonymous access.
func NamesScheme(requirement *jsontree.Node) bool { return len(Demands(requirement)) > 0 }

// Scopes lists the scopes of a demand.
func Scopes(demand *jsontree.Node) []*jsontree.Node {
	if demand.Is(jsontree.Object) {
		return demand.Field("list").Elements()
	}
	return demand.Elements()
}

// Bare reports whether a requirement has scope lists that 1.0 clients cannot read.
func Bare(requirement *jsontree.Node) bool {
	return slices.ContainsFunc(Demands(requirement), func(demand *jsontree.Node) bool {
		return demand.Is(jsontree.Array)
	})
}

// Includes reports whether a list of requirements has every alternative of another, in any form.
func Includes(list, other *jsontree.Node) bool {
	offered := alternativesOf(list)
	slices.Sort(offered)
	return !slices.ContainsFunc(alternativesOf(other), func(alternative string) bool {
		_, found := slices.BinarySearch(offered, alternative)
		return !found
	})
}

// describeRequirements words a list of requirements, as in "api-key or oauth (read, write)".
// Two lists get the same text exactly if they mean the same, whatever their form and order.
func describeRequirements(list *jsontree.Node) string {
	return joinSorted(alternativesOf(list), " or ")
}

func alternativesOf(list *jsontree.Node) []string {
	var alternatives []string
	for _, requirement := range list.Elements() {
		var demands []string
		for _, demand := range Demands(requirement) {
			demands = append(demands, describeDemand(demand))
		}
		if len(demands) == 0 {
			demands = []string{"anonymous access"}
		}
		alternatives = append(alternatives, joinSorted(demands, " and "))
	}
	return alternatives
}

func describeDemand(demand *jsontree.Node) string {
	name := asWord(jsontree.NewString(demand.Key))
	var scopes []string
	for _, scope := range Scopes(demand) {
		scopes = append(scopes, asWord(scope))
	}
	if len(scopes) == 0 {
		return name
	}
	return name + " (" + joinSorted(scopes, ", ") + ")"
}

// asWord writes a value as JSON, unless it is a string that cannot be mistaken for the text around it.
func asWord(value *jsontree.Node) string {
	isSpecial := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"(),`, r) }
	if value.Str() == "" || strings.ContainsFunc(value.Text, isSpecial) {
		return jsontree.Compact(value)
	}
	return value.Text
}

func joinSorted(words []string, separator string) string {
	slices.Sort(words)
	return strings.Join(slices.Compact(words), separator)
}

// convertible reports whether a list of requirements holds nothing but names and scopes.
func convertible(list *jsontree.Node) bool {
	return list.Is(jsontree.Array) && !slices.ContainsFunc(list.Items, func(requirement *jsontree.Node) bool {
		return !requirement.Is(jsontree.Object) || Nested(requirement) && len(requirement.Items) > 1 ||
			slices.ContainsFunc(Demands(requirement), holdsMoreThanScopes)
	})
}

func holdsMoreThanScopes(demand *jsontree.Node) bool {
	if demand.Is(jsontree.Object) {
		return len(demand.Items) > 1 || len(demand.Items) == 1 && !demand.Get("list").Is(jsontree.Array)
	}
	return !demand.Is(jsontree.Array)
}

// nestRequirements writes requirements in the 1.0 form.
func nestRequirements(requirements []*jsontree.Node) *jsontree.Node {
	list := jsontree.NewArray()
	for _, requirement := range requirements {
		list.Items = append(list.Items, nestRequirement(requirement))
	}
	return list
}

func nestRequirement(requirement *jsontree.Node) *jsontree.Node {
	schemes := jsontree.NewObject()
	for _, demand := range Demands(requirement) {
		scopes := jsontree.NewArray(Scopes(demand)...).As("list")
		schemes.Items = append(schemes.Items, jsontree.NewObject(scopes).As(demand.Key))
	}
	return jsontree.NewObject(schemes.As("schemes"))
}

// flattenRequirements writes requirements in the 0.3 form.
func flattenRequirements(requirements []*jsontree.Node) *jsontree.Node {
	list := jsontree.NewArray()
	for _, requirement := range requirements {
		flat := jsontree.NewObject()
		for _, demand := range Demands(requirement) {
			flat.Items = append(flat.Items, jsontree.NewArray(Scopes(demand)...).As(demand.Key))
		}
		list.Items = append(list.Items, flat)
	}
	return list
}
