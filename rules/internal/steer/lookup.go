package steer

// A hit is a phrase of a set, found in the tokens from index from up to index to.
type hit struct {
	from, to int
	set      setID
}

// A lookup finds the phrases of a lexicon in a reading.
type lookup struct {
	*lexicon
	*reading
	steps *wordSteps // nil unless it is worth its memory and the lexicon has no stems
	hits  []hit
}

// run collects every phrase, ordered by where it starts. A phrase of the neutral set hides the phrases
// that start inside it.
func (l *lookup) run() {
	for i := 0; i < len(l.tokens); {
		first, next := len(l.hits), i+1
		if l.tokens[i].kind != number {
			l.walk(cursor{first: i, token: i, char: l.tokens[i].from})
		}
		for _, h := range l.hits[first:] {
			if h.set == neutralSet {
				l.hits, next = l.hits[:first], h.to
				break
			}
		}
		i = next
	}
}

// A cursor is how far a phrase that starts at the token first has been followed.
type cursor struct {
	first, token, char int
	node               nodeID
}

func (l *lookup) walk(at cursor) {
	for {
		t := &l.tokens[at.token]
		if t.key != 0 && l.steps != nil {
			at.node = l.steps.follow(l.lexicon, at.node, t.key, l.chars[t.from:t.to])
		} else {
			at.node = l.spell(at, t.to)
		}
		if at.node == 0 {
			return
		}
		at.token, at.char = at.token+1, t.to
		for m := l.nodes[at.node].member; m != 0; m = l.members[m].next {
			l.hits = append(l.hits, hit{from: at.first, to: at.token, set: l.members[m].set})
		}
		if at.token == len(l.tokens) || l.tokens[at.token].sentence != t.sentence {
			return
		}
	}
}

// spell follows the characters up to index end, and branches where one of them has another reading.
func (l *lookup) spell(at cursor, end int) nodeID {
	for ; at.char < end; at.char++ {
		c := l.chars[at.char]
		if c <= '@' {
			for _, meant := range leetLetters(c) {
				l.branch(at, meant, at.char+1)
			}
		}
		if at.node = l.child(at.node, l.standard(c)); at.node == 0 {
			break
		}
		if l.nodes[at.node].isStem {
			l.branch(at, '*', end)
		}
	}
	return at.node
}

// branch follows the edge c, if there is one, and reads on from the character at index resume.
func (l *lookup) branch(at cursor, c rune, resume int) {
	if at.node = l.child(at.node, c); at.node != 0 {
		at.char = resume
		l.walk(at)
	}
}
