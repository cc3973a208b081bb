package match

import (
	"strings"
	"sync"
)

// A phrase is an entry of a set, or what is left of it below a node of the trie. In it "(a|b)" is a choice, "(a)"
// is optional and "*" is any ending.
type phrase struct {
	rest string
	set  Set
	next *phrase
}

type phraseList struct{ first *phrase }

func (l *phraseList) push(p *phrase) {
	p.next = l.first
	l.first = p
}

// pop returns nil if the list is empty.
func (l *phraseList) pop() *phrase {
	p := l.first
	if p != nil {
		l.first = p.next
	}
	return p
}

// A node of the trie that leads from folded text to the sets that list it. To build the whole trie would take
// longer than the rest of the hook, so a node keeps all its phrases until a text first reaches it. From then on it
// has only those that end at it.
type node struct {
	once     sync.Once
	phrases  phraseList
	labels   string // the byte that leads to each child
	children []node
}

// child returns the node that c leads to, or nil.
func (n *node) child(c byte) *node {
	i := 0
	if n.labels == "" || n.labels[0] != c { // most nodes have one child
		if i = strings.IndexByte(n.labels, c); i < 0 {
			return nil
		}
	}
	return n.children[i].open()
}

// open makes the node ready to be read. It is safe for concurrent use.
func (n *node) open() *node {
	n.once.Do(n.passOn)
	return n
}

// passOn makes the children, and gives each the phrases that go on with its label.
func (n *node) passOn() {
	var ending phraseList
	var goingOn [256]phraseList // by label
	labels := make([]byte, 0, 64)
	for p := n.phrases.pop(); p != nil; p = n.phrases.pop() {
		for p.rest != "" && isSeparator(p.rest[0]) {
			p.rest = p.rest[1:]
		}
		switch {
		case p.rest == "":
			ending.push(p)
		case p.rest[0] == '(':
			n.addChoices(p)
		default:
			label := p.rest[0]
			if goingOn[label].first == nil {
				labels = append(labels, label)
			}
			p.rest = p.rest[1:]
			goingOn[label].push(p)
		}
	}
	n.phrases = ending
	n.labels = string(labels)
	n.children = make([]node, len(labels))
	for i, label := range labels {
		n.children[i].phrases = goingOn[label]
	}
}

// isSeparator reports whether c is one of the characters that leave no token.
func isSeparator(c byte) bool { return c == ' ' || c == '-' || c == '_' || c == '\'' }

// addChoices adds a phrase for each reading of the group that opens p.
func (n *node) addChoices(p *phrase) {
	group, rest, _ := strings.Cut(p.rest[1:], ")")
	first, others, _ := strings.Cut(group, "|") // an optional part has one other choice: nothing
	for choice := range strings.SplitSeq(others, "|") {
		n.phrases.push(&phrase{rest: choice + rest, set: p.set})
	}
	p.rest = first + rest
	n.phrases.push(p)
}
