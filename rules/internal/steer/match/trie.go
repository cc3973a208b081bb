package match

import (
	"bytes"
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

// A node of the trie that leads from folded text to the sets that list it. To build the whole trie would take
// longer than the rest of the hook, so a node keeps its phrases until a text first reaches it.
type node struct {
	once     sync.Once
	waiting  *phrase // not yet passed on to the children
	ending   *phrase // those that end here
	labels   []byte
	children []*node
}

// add must not be called once the node is open.
func (n *node) add(p *phrase) {
	p.next = n.waiting
	n.waiting = p
}

// child returns the node that c leads to, or nil.
func (n *node) child(c byte) *node {
	i := bytes.IndexByte(n.labels, c)
	if i < 0 {
		return nil
	}
	return n.children[i].open()
}

// open makes the node ready to be read. It is safe for concurrent use.
func (n *node) open() *node {
	n.once.Do(n.passOn)
	return n
}

func (n *node) passOn() {
	for n.waiting != nil {
		p := n.waiting
		n.waiting = p.next
		for p.rest != "" && isSeparator(p.rest[0]) {
			p.rest = p.rest[1:]
		}
		switch {
		case p.rest == "":
			p.next = n.ending
			n.ending = p
		case p.rest[0] == '(':
			n.addChoices(p)
		default:
			child := n.grow(p.rest[0])
			p.rest = p.rest[1:]
			child.add(p)
		}
	}
}

// isSeparator reports whether c is one of the characters that leave no token.
func isSeparator(c byte) bool { return c == ' ' || c == '-' || c == '_' || c == '\'' }

func (n *node) addChoices(p *phrase) {
	group, rest, _ := strings.Cut(p.rest[1:], ")")
	if !strings.Contains(group, "|") {
		n.add(&phrase{rest: rest, set: p.set})
	}
	for choice := range strings.SplitSeq(group, "|") {
		n.add(&phrase{rest: choice + rest, set: p.set})
	}
}

func (n *node) grow(c byte) *node {
	if i := bytes.IndexByte(n.labels, c); i >= 0 {
		return n.children[i]
	}
	child := new(node)
	n.labels = append(n.labels, c)
	n.children = append(n.children, child)
	return child
}
