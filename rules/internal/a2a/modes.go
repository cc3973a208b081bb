package a2a

import (
	"strings"

	"cardscan/rules/internal/jsontree"
)

// ModeLists returns the lists of input and output modes of the card and its skills. An absent one is nil.
func (c *Card) ModeLists() []*jsontree.Node {
	lists := []*jsontree.Node{c.Root.Field("defaultInputModes"), c.Root.Field("defaultOutputModes")}
	for _, skill := range c.Skills() {
		lists = append(lists, skill.Field("inputModes"), skill.Field("outputModes"))
	}
	return lists
}

// IsMediaType takes type/subtype with any parameters, and * for either part.
func IsMediaType(mode string) bool {
	mode, _, _ = strings.Cut(mode, ";")
	kind, subtype, _ := strings.Cut(strings.TrimRight(mode, " "), "/")
	return isToken(kind) && isToken(subtype)
}

func isToken(text string) bool { return text != "" && !strings.ContainsFunc(text, outsideToken) }

func outsideToken(r rune) bool {
	return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("!#$&^_.+-*", r)
}
