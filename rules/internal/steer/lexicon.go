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

// A lexicon is a trie from folded phrases to the sets that list them. Its edges are chained in one
// hash table, which is quick to fill: it is built anew in every run of the hook.
type lexicon struct {
	buckets  [1 << bucketBits]nodeID
	nodes    []node
	members  []member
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

// A hit is a phrase of a set, found in the tokens from index from up to index to.
type hit struct {
	from, to int
	set      setID
}

var (
	errLexiconFull = errors.New("too many phrases")
	errOpenGroup   = errors.New(`"(" without ")"`)
)

func bucket(parent nodeID, c rune) uint32 {
	return (uint32(parent)*0x9E3779B1 + uint32(c)*0x85EBCA6B) >> (32 - bucketBits)
}

func (l *lexicon) child(parent nodeID, c rune) nodeID {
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
	plain, rest, hasGroup := strings.Cut(phrase, "(")
	at = l.extend(at, plain)
	if !hasGroup {
		l.addMember(at, set)
		return nil
	}
	group, rest, closed := strings.Cut(rest, ")")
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
		l.nodes[parent].isStem = true
	}
	head := &l.buckets[bucket(parent, c)]
	l.nodes = append(l.nodes, node{char: c, parent: parent, next: *head})
	*head = nodeID(len(l.nodes) - 1)
	return *head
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

// appendHits appends every phrase in the text, ordered by where it starts. A phrase of the neutral
// set hides the phrases that start inside it.
func (l *lexicon) appendHits(hits []hit, r *reading) []hit {
	for i := 0; i < len(r.tokens); {
		first, next := len(hits), i+1
		if r.tokens[i].kind != number {
			hits = l.walk(hits, r, cursor{first: i, token: i, char: r.tokens[i].from})
		}
		for _, h := range hits[first:] {
			if h.set == neutralSet {
				hits, next = hits[:first], h.to
				break
			}
		}
		i = next
	}
	return hits
}

// A cursor is how far a phrase that starts at the token first has been followed.
type cursor struct {
	first, token, char int
	node               nodeID
}

func (l *lexicon) walk(hits []hit, r *reading, at cursor) []hit {
	for {
		end := r.tokens[at.token].to
		for ; at.char < end; at.char++ {
			c := r.chars[at.char]
			if c <= '@' {
				for _, meant := range leetLetters(c) {
					hits = l.branch(hits, r, at, meant, at.char+1)
				}
			}
			if at.node = l.child(at.node, l.standard(c)); at.node == 0 {
				return hits
			}
			if l.nodes[at.node].isStem {
				hits = l.branch(hits, r, at, '*', end)
			}
		}
		at.token++
		for m := l.nodes[at.node].member; m != 0; m = l.members[m].next {
			hits = append(hits, hit{from: at.first, to: at.token, set: l.members[m].set})
		}
		if at.token == len(r.tokens) || r.tokens[at.token].sentence != r.tokens[at.first].sentence {
			return hits
		}
	}
}

// branch follows the edge c, if there is one, and reads on from the character at index resume.
func (l *lexicon) branch(hits []hit, r *reading, at cursor, c rune, resume int) []hit {
	if at.node = l.child(at.node, c); at.node == 0 {
		return hits
	}
	at.char = resume
	return l.walk(hits, r, at)
}
