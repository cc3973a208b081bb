package reader

import (
	"strings"

	"cardscan/rules"
	"cardscan/rules/card"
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

// ParseID reverses ID.String. A "#" starts an anchor only after the name of a source file, and not after that of
// a folder. An anchor in YAML can be any text.
func ParseID(text string) ID {
	for i, r := range text {
		if r != '#' || !card.IsSource(text[:i]) {
			continue
		}
		anchor := text[i+1:]
		isPath := strings.Contains(anchor, "/") && (IsJSON(anchor) || card.IsSource(anchor))
		if anchor != "" && !isPath {
			return ID{text[:i], anchor}
		}
	}
	return ID{Path: text}
}

// IDIn takes apart an id whose file is known.
func IDIn(path, id string) ID { return ID{path, strings.TrimPrefix(id[len(path):], "#")} }

// IDOf is a finding's card, or else its file.
func IDOf(f rules.Finding) ID { return IDIn(f.CardPath(), f.CardID()) }
