package steer

import "hash/maphash"

// Cards repeat themselves: the same keys, media types and tags, and the same few thousand words. Each
// scanner remembers what it has met, in tables where a new entry simply replaces an old one.
const memoBits = 12

// cleanTexts holds the hashes of texts in which nothing was found. The seed is random, so nobody can
// write an order that has the hash of a clean text.
type cleanTexts struct {
	seed   maphash.Seed
	hashes [1 << memoBits]uint64
}

// slot returns the hash of text, and where it is kept if the text is known to be clean.
func (c *cleanTexts) slot(text string) (hash uint64, kept *uint64) {
	hash = maphash.String(c.seed, text)
	return hash, &c.hashes[hash>>(64-memoBits)]
}

// A wordKey is a word of plain ASCII letters, five bits to a letter, or 0 for any other token.
type wordKey uint64

const (
	keyLetterBits = 5
	longestKey    = 64 / keyLetterBits
)

// wordNodes holds where in a trie a whole word leads, which saves following it letter by letter.
type wordNodes [1 << (memoBits - 1)]wordNode

type wordNode struct {
	key  wordKey
	node nodeID
}

func (w *wordNodes) slot(key wordKey) *wordNode {
	return &w[uint64(key)*0x9E3779B97F4A7C15>>32%uint64(len(w))]
}
