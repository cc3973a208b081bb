package a2a

import (
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
)

// FormerPlace is where a value may have been before Migrate repeated it in the 1.0 shape.
type FormerPlace struct {
	Steps  []string          // keys, and for a list's element its Identity
	Fields map[string]string // the former names of the value's own fields, where they differ
}

// InMigratedPart reports whether a value lies in a member that Migrate writes.
func InMigratedPart(n *jsontree.Node) bool {
	for ; n.Parent != nil; n = n.Parent {
		if n.Key == "supportedInterfaces" || n.Key == "securitySchemes" || n.Key == "securityRequirements" {
			return true
		}
	}
	return false
}

// FormerPlaces lists where the value at the given steps may have come from.
func FormerPlaces(steps []string) []FormerPlace {
	owner := 0
	if steps[0] == "skills" && len(steps) > 2 {
		owner = 2
	}
	switch {
	case steps[0] == "supportedInterfaces" && len(steps) == 3:
		return formerEndpointPlaces(steps[2])
	case steps[0] == "securitySchemes" && len(steps) >= 2:
		return formerSchemePlaces(steps[1], steps[2:])
	case steps[owner] == "securityRequirements":
		return []FormerPlace{{Steps: slices.Concat(steps[:owner], formerRequirementSteps(steps[owner+1:]))}}
	}
	return nil
}

func formerEndpointPlaces(field string) (places []FormerPlace) {
	for _, names := range renamedFields {
		if names.current == "supportedInterfaces[]."+field { // an interface has no Identity, so its step is empty
			places = append(places, FormerPlace{Steps: strings.Split(strings.ReplaceAll(names.older, EachItem, "."), ".")})
		}
	}
	return places
}

// formerSchemePlaces takes a value out of its wrapper, and back to the scheme that its flow was split from.
func formerSchemePlaces(name string, below []string) []FormerPlace {
	var names []string
	if len(below) > 0 && wrappedScheme().field(below[0]) != nil {
		names = append(names, name)
		if below = slices.Clone(below[1:]); len(below) > 0 && below[0] == "location" {
			below[0] = "in"
		}
	}
	for _, flow := range [...]string{"authorizationCode", "clientCredentials", "implicit", "password", "deviceCode"} {
		if at := strings.LastIndex(name, "-"+flow); at >= 0 {
			names = append(names, name[:at])
		}
	}
	var places []FormerPlace
	for _, name := range names {
		places = append(places, FormerPlace{
			Steps:  slices.Concat([]string{"securitySchemes", name}, below),
			Fields: map[string]string{"location": "in"},
		})
	}
	return places
}

// formerRequirementSteps turns ELEMENT/schemes/NAME/list/SCOPE into security/ELEMENT/NAME/SCOPE.
func formerRequirementSteps(below []string) []string {
	steps := []string{"security"}
	for i, step := range below {
		if nesting := i == 1 && step == "schemes" || i == 3 && step == "list"; !nesting {
			steps = append(steps, step)
		}
	}
	return steps
}
