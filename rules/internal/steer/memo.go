package steer

// Cards repeat themselves: the same keys, media types and tags, and the same few thousand words. Each
// scanner remembers what it has met, in tables where a new entry simply replaces an old one.

import "hash/maphash"

// cleanTexts holds short texts in which nothing was found.
type cleanTexts struct {
	seed    maphash.Seed
	entries [1 << 10]cleanText
}

// A cleanText is a copy, so that it does not keep a whole file alive.
type cleanText struct {
	length uint8
	bytes  [31]byte
}

// slot returns where text would be held, or nil if it is too long.
func (c *cleanTexts) slot(text string) *cleanText {
	if len(text) > len(cleanText{}.bytes) {
		return nil
	}
	return &c.entries[maphash.String(c.seed, text)%uint64(len(c.entries))]
}

func (c *cleanText) holds(text string) bool { return string(c.bytes[:c.length]) == text }

func (c *cleanText) store(text string) { c.length = uint8(copy(c.bytes[:], text)) }

// A wordKey is a word of plain ASCII letters, five bits to a letter, or 0 for any other token.
type wordKey uint64

const (
	keyLetterBits = 5
	longestKey    = 64 / keyLetterBits
	stepBits      = 12
)

// wordSteps holds where in one lexicon a whole word leads, which saves following it letter by letter.
type wordSteps [1 << stepBits]struct {
	key      wordKey
	from, to nodeID
}

// follow returns the node that the word leads to from the node from, or 0. It knows nothing of stems.
func (s *wordSteps) follow(l *lexicon, from nodeID, key wordKey, chars []rune) nodeID {
	entry := &s[(uint64(key)+uint64(from)<<40)*0x9E3779B97F4A7C15>>(64-stepBits)]
	if entry.key != key || entry.from != from {
		to := from
		for _, c := range chars {
			if to = l.child(to, c); to == 0 {
				break
			}
		}
		entry.key, entry.from, entry.to = key, from, to
	}
	return entry.to
}
