package reader

import (
	"strings"

	"cardscan/rules"
)

// ID names a card: its file, and for a card in code the variable or function that holds it.
type ID struct {
	Path   string // from the root
	Anchor string // empty for a JSON file
}

func (id ID) String() string {
	if id.Anchor == "" {
		return id.Path
	}
	return id.Path + "#" + id.Anchor
}

// ParseID reverses ID.String. A "#" starts an anchor only after the name of a source file.
func ParseID(text string) ID {
	mark := strings.LastIndexByte(text, '#')
	if mark < 0 {
		return ID{Path: text}
	}
	id := ID{text[:mark], text[mark+1:]}
	if !rules.IsSource(id.Path) || id.Anchor == "" || strings.Contains(id.Anchor, "/") {
		return ID{Path: text}
	}
	return id
}
