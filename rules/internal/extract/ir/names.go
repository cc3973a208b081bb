package ir

import (
	"regexp"
	"sync"
)

// Pattern returns a regular expression that is compiled when it is first used.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// ImportedName returns the name that a function or a class has in its own module.
func (n *Node) ImportedName() string {
	if imported := n.Imported(); imported != nil && imported.Member != "" {
		return imported.Member
	}
	return n.LastName()
}
