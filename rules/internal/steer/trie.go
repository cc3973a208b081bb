package steer

import (
	"slices"
	"strings"
	"unicode/utf8"
)

type (
	setID    uint16
	nodeID   int32 // 0 is the root, and as a link means none
	phraseID int32 // 0 means none
)

// A phrase is what is left to match of an entry in a set. In it "(a|b)" is a choice, "(a)" is optional
// and "*" is any ending.
type phrase struct {
	rest    string
	next    phraseID
	set     setID
	inGroup bool
}

// A trie leads from folded text to the sets that list it. Building one whole would take longer than
// the rest of the hook, so a node keeps its phrases until a text first reaches it, and only then deals
// them out to its children. Reading thus changes a trie, and each scanner has its own.
type trie struct {
	buckets  [1 << bucketBits]nodeID // the edges, chained
	nodes    []node
	phrases  []phrase
	variants map[rune]rune
	known    wordNodes
}

type node struct {
	char         rune
	parent, next nodeID
	waiting      phraseID // the phrases not yet dealt out
	ended        phraseID // the phrases that end here
	edges        uint64   // a bit for each child, which rules out most characters without a search
}

const bucketBits = 14

func newTrie(l *language) *trie {
	const spare = 2048
	t := &trie{nodes: make([]node, 1, spare), variants: l.variants}
	t.phrases = slices.Grow(t.phrases, len(l.phrases)+spare)[:1]
	for _, p := range l.phrases {
		t.deal(0, t.store(p))
	}
	return t
}

func bucket(parent nodeID, c rune) uint32 {
	return (uint32(parent)*0x9E3779B1 + uint32(c)*0x85EBCA6B) >> (32 - bucketBits)
}

// edgeBit gives the small letters and "*" a bit each.
func edgeBit(c rune) uint64 { return 1 << ((c + c>>6*32) & 63) }

func (t *trie) edge(parent nodeID, c rune) nodeID {
	if t.nodes[parent].edges&edgeBit(c) == 0 {
		return 0
	}
	id := t.buckets[bucket(parent, c)]
	for id != 0 && (t.nodes[id].parent != parent || t.nodes[id].char != c) {
		id = t.nodes[id].next
	}
	return id
}

// child returns the node that c leads to, ready to be read, or 0.
func (t *trie) child(parent nodeID, c rune) nodeID {
	id := t.edge(parent, c)
	for t.nodes[id].waiting != 0 {
		p := t.nodes[id].waiting
		t.nodes[id].waiting = t.phrases[p].next
		t.deal(id, p)
	}
	return id
}

// deal passes a phrase on to the child for its next character, and a copy of it for each other choice.
func (t *trie) deal(at nodeID, id phraseID) {
	p := t.phrases[id]
	for p.rest != "" {
		c, size := utf8.DecodeRuneInString(p.rest)
		p.rest = p.rest[size:]
		switch {
		case c == ' ' || c == '-' || c == '_' || c == '\'':
		case c == '(':
			p = t.dealChoices(at, p)
		case c == ')':
			p.inGroup = false
		case c == '|' && p.inGroup:
			_, p.rest, _ = strings.Cut(p.rest, ")")
			p.inGroup = false
		default:
			to := t.grow(at, t.standard(c))
			p.next, t.nodes[to].waiting = t.nodes[to].waiting, id
			t.phrases[id] = p
			return
		}
	}
	p.next, t.nodes[at].ended = t.nodes[at].ended, id
	t.phrases[id] = p
}

// dealChoices deals out all but the first choice of the group that p has just entered, and returns that one.
func (t *trie) dealChoices(at nodeID, p phrase) phrase {
	p.inGroup = true
	hasChoices := false
	for i := range len(p.rest) {
		c := p.rest[i]
		if c == '|' || c == ')' && !hasChoices {
			hasChoices = true
			t.deal(at, t.store(phrase{rest: p.rest[i+1:], set: p.set, inGroup: c == '|'}))
		}
		if c == ')' {
			break
		}
	}
	return p
}

func (t *trie) store(p phrase) phraseID {
	t.phrases = append(t.phrases, p)
	return phraseID(len(t.phrases) - 1)
}

func (t *trie) grow(parent nodeID, c rune) nodeID {
	if id := t.edge(parent, c); id != 0 {
		return id
	}
	t.nodes[parent].edges |= edgeBit(c)
	head := &t.buckets[bucket(parent, c)]
	t.nodes = append(t.nodes, node{char: c, parent: parent, next: *head})
	*head = nodeID(len(t.nodes) - 1)
	return *head
}

func (t *trie) standard(c rune) rune {
	if c >= utf8.RuneSelf {
		if standard, ok := t.variants[c]; ok {
			return standard
		}
	}
	return c
}
