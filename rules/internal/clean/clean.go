// Package clean remembers the texts in which a search found nothing.
// The cards of one repository share many strings, such as their modes, provider and security schemes.
package clean

import (
	"strings"
	"sync"
)

const (
	maxTexts    = 4096
	longestText = 1024 // bytes
)

// Texts belongs to one search. Its zero value is ready, and it is safe for concurrent use.
type Texts struct{ sets sync.Pool }

// Search returns search(text), unless that is known to be empty.
func Search[T any](known *Texts, text string, search func(string) []T) []T {
	if len(text) > longestText {
		return search(text)
	}
	set, isUsed := known.sets.Get().(map[string]bool)
	if !isUsed {
		set = map[string]bool{}
	}
	defer known.sets.Put(set)
	if set[text] {
		return nil
	}
	found := search(text)
	if len(found) == 0 {
		if len(set) == maxTexts {
			clear(set)
		}
		set[strings.Clone(text)] = true // a copy, so that the card is not kept
	}
	return found
}
