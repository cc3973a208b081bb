package a2a

import (
	"cmp"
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
	return firstLost(alternativesOf(other), alternativesOf(list)) == ""
}

// describeRequirements words a list of requirements, as in "api-key or oauth (read, write)".
// Two lists get the same text exactly if they mean the same, whatever their form and order.
func describeRequirements(list *jsontree.Node) string {
	return strings.Join(alternativesOf(list), " or ")
}

func alternativesOf(list *jsontree.Node) []string {
	var alternatives []string
	for _, requirement := range list.Elements() {
		var demands []string
		for _, demand := range Demands(requirement) {
			demands = append(demands, describeDemand(demand))
		}
		alternatives = append(alternatives, cmp.Or(strings.Join(asSet(demands), " and "), "anonymous access"))
	}
	return asSet(alternatives)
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
	return name + " (" + strings.Join(asSet(scopes), ", ") + ")"
}

// asWord writes a value as JSON, unless it is a string that cannot be mistaken for the text around it.
func asWord(value *jsontree.Node) string {
	isSpecial := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"(),`, r) }
	if value.Str() == "" || strings.ContainsFunc(value.Text, isSpecial) {
		return jsontree.Compact(value)
	}
	return value.Text
}

// asSet sorts words in place, and drops the repeats.
func asSet(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}

// firstLost returns the first word of one set that another lacks, or "".
func firstLost(before, after []string) string {
	for _, word := range before {
		if _, found := slices.BinarySearch(after, word); !found {
			return word
		}
	}
	return ""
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

// inForm writes each requirement as form does, which is nested or flat.
func inForm(form func(*jsontree.Node) *jsontree.Node, requirements []*jsontree.Node) *jsontree.Node {
	list := jsontree.NewArray()
	for _, requirement := range requirements {
		list.Items = append(list.Items, form(requirement))
	}
	return list
}

// flat writes a requirement in the 0.3 form.
func flat(requirement *jsontree.Node) *jsontree.Node {
	schemes := jsontree.NewObject()
	for _, demand := range Demands(requirement) {
		schemes.Items = append(schemes.Items, jsontree.NewArray(Scopes(demand)...).As(demand.Key))
	}
	return schemes
}

// nested writes a requirement in the 1.0 form.
func nested(requirement *jsontree.Node) *jsontree.Node {
	schemes := flat(requirement)
	for i, scopes := range schemes.Items {
		schemes.Items[i] = jsontree.NewObject(scopes.As("list")).As(scopes.Key)
	}
	return jsontree.NewObject(schemes.As("schemes"))
}
