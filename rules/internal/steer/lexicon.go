package steer

import (
	"errors"
	"math"
	"strings"
	"unicode/utf8"
)

type (
	setID  uint16
	nodeID uint16 // 0 is the root, and as a link means none
)

const bucketBits = 14

// A lexicon is a trie from folded phrases to the sets that list them. It is built anew in every run of
// the hook, so it is made to fill quickly: a child that directly follows its parent in nodes needs no
// edge, and the other edges are chained in one hash table.
type lexicon struct {
	buckets  [1 << bucketBits]nodeID
	nodes    []node
	members  []member
	hasStems bool
	variants map[rune]rune // such as traditional Chinese characters to simplified
}

type node struct {
	char         rune
	parent, next nodeID
	member       uint16 // the first of the sets whose phrase ends here, or 0
	isStem       bool   // has a '*' edge
}

type member struct {
	set  setID
	next uint16
}

var (
	errLexiconFull = errors.New("too many phrases")
	errOpenGroup   = errors.New(`"(" without ")"`)
)

func bucket(parent nodeID, c rune) uint32 {
	return (uint32(parent)*0x9E3779B1 + uint32(c)*0x85EBCA6B) >> (32 - bucketBits)
}

func (l *lexicon) child(parent nodeID, c rune) nodeID {
	if next := int(parent) + 1; next == len(l.nodes) {
		return 0
	} else if l.nodes[next].parent == parent && l.nodes[next].char == c {
		return nodeID(next)
	}
	id := l.buckets[bucket(parent, c)]
	for id != 0 && (l.nodes[id].parent != parent || l.nodes[id].char != c) {
		id = l.nodes[id].next
	}
	return id
}

// insert adds phrase below the node at. "(a|b)" is a choice, "(a)" is optional and "*" is any ending.
func (l *lexicon) insert(at nodeID, phrase string, set setID) error {
	if len(l.nodes)+len(phrase) > math.MaxUint16 || len(l.members) == math.MaxUint16 {
		return errLexiconFull
	}
	open := strings.IndexByte(phrase, '(')
	if open < 0 {
		l.addMember(l.extend(at, phrase), set)
		return nil
	}
	at = l.extend(at, phrase[:open])
	group, rest, closed := strings.Cut(phrase[open+1:], ")")
	if !closed {
		return errOpenGroup
	}
	if !strings.Contains(group, "|") {
		if err := l.insert(at, rest, set); err != nil {
			return err
		}
	}
	for choice := range strings.SplitSeq(group, "|") {
		if err := l.insert(l.extend(at, choice), rest, set); err != nil {
			return err
		}
	}
	return nil
}

func (l *lexicon) extend(at nodeID, text string) nodeID {
	for _, c := range text {
		switch {
		case c == ' ' || c == '-' || c == '_' || c == '\'':
		case c < utf8.RuneSelf:
			at = l.grow(at, c)
		default:
			var buffer [4]rune
			for _, folded := range appendFolded(buffer[:0], c) {
				at = l.grow(at, l.standard(folded))
			}
		}
	}
	return at
}

func (l *lexicon) grow(parent nodeID, c rune) nodeID {
	if id := l.child(parent, c); id != 0 {
		return id
	}
	if c == '*' {
		l.nodes[parent].isStem, l.hasStems = true, true
	}
	id := nodeID(len(l.nodes))
	l.nodes = append(l.nodes, node{char: c, parent: parent})
	if id != parent+1 {
		head := &l.buckets[bucket(parent, c)]
		l.nodes[id].next, *head = *head, id
	}
	return id
}

func (l *lexicon) addMember(at nodeID, set setID) {
	l.members = append(l.members, member{set: set, next: l.nodes[at].member})
	l.nodes[at].member = uint16(len(l.members) - 1)
}

func (l *lexicon) standard(c rune) rune {
	if c >= utf8.RuneSelf {
		if standard, ok := l.variants[c]; ok {
			return standard
		}
	}
	return c
}
