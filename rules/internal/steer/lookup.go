package steer

// A hit is a phrase of a set, found in the tokens from index from up to index to.
type hit struct {
	from, to int
	set      setID
}

// A lookup finds the phrases of a trie in a reading.
type lookup struct {
	*trie
	*reading
	branches int // how many have been taken
	hits     []hit
}

// run collects every phrase, ordered by where it starts. A phrase of the neutral set hides the phrases
// that start inside it.
func (l *lookup) run() {
	for i := 0; i < len(l.tokens); {
		first, next := len(l.hits), i+1
		if l.tokens[i].kind == word || !l.isNumeral(i) {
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

// isNumeral reports whether the token is a number, and not a digit that opens spaced-out leetspeak.
func (r *reading) isNumeral(index int) bool {
	kind := r.tokens[index].kind
	return kind == number || kind == letter && r.isLone(index, isDigit) && !r.isLone(index+1, isLower|isUpper)
}

// isLone reports whether the token is one ASCII character of the class.
func (r *reading) isLone(index int, class uint8) bool {
	return index < len(r.tokens) && r.tokens[index].kind == letter && asciiClass(r.text[r.tokens[index].start])&class != 0
}

// A cursor is how far a phrase that starts at the token first has been followed.
type cursor struct {
	first, token, char int
	node               nodeID
}

func (l *lookup) walk(at cursor) {
	for {
		t := &l.tokens[at.token]
		if at.node == 0 && t.key != 0 {
			at.node = l.firstWord(at, t)
		} else {
			at.node = l.spell(at, t.to)
		}
		if at.node == 0 {
			return
		}
		at.token, at.char = at.token+1, t.to
		for p := l.nodes[at.node].ended; p != 0; p = l.phrases[p].next {
			l.hits = append(l.hits, hit{from: at.first, to: at.token, set: l.phrases[p].set})
		}
		if at.token == len(l.tokens) || l.tokens[at.token].sentence != t.sentence {
			return
		}
	}
}

// firstWord is spell from the root, remembered for each word that has only one reading.
func (l *lookup) firstWord(at cursor, t *token) nodeID {
	memo := l.known.slot(t.key)
	if memo.key == t.key {
		return memo.node
	}
	branches := l.branches
	end := l.spell(at, t.to)
	if l.branches == branches {
		*memo = wordNode{key: t.key, node: end}
	}
	return end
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
		if l.nodes[at.node].edges&edgeBit('*') != 0 {
			l.branch(at, '*', end)
		}
	}
	return at.node
}

// branch follows the edge c, if there is one, and reads on from the character at index resume.
func (l *lookup) branch(at cursor, c rune, resume int) {
	if at.node = l.child(at.node, c); at.node != 0 {
		at.char = resume
		l.branches++
		l.walk(at)
	}
}
