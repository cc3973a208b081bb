package steer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	word     tokenKind = iota
	letter             // a word of one letter, which may be part of a spaced-out word
	number             // digits only
	syllable           // one character of Chinese, Japanese or Korean
	symbol
	pause // a comma, colon or the like
)

// Distances are counted in parts of a word, so that a gap in a rule spans about as much meaning
// whether the text is in words, in Chinese characters or spelt out letter by letter.
const (
	wordWidth = 6
	gapSlack  = 2 // lets a quotation mark or a possessive "s" stand between neighbours
)

var tokenWidths = [...]int{word: wordWidth, letter: 1, number: wordWidth / 2, syllable: wordWidth / 2, symbol: 1, pause: wordWidth}

type token struct {
	start, end  int // bytes in the text
	from, to    int // its folded characters
	position    int // the total width of the tokens before it
	key         wordKey
	sentence    int32
	kind        tokenKind
	opensClause bool
}

// A reading is a text cut into folded tokens. Spaces, hyphens, underscores and apostrophes leave no
// token, and a phrase may span any number of tokens, so it does not matter where a word was split.
type reading struct {
	text    string
	chars   []rune
	tokens  []token
	words   int    // the tokens that are not punctuation
	foreign []rune // the letters that are not ASCII, as written

	position    int
	sentence    int32
	opensClause bool
}

const (
	isLower uint8 = 1 << iota
	isUpper
	isDigit
	isOther
)

// asciiClass has no branches, since it is asked of every byte.
func asciiClass(c byte) uint8 {
	return bit(c-'a' < 26)*isLower | bit(c-'A' < 26)*isUpper | bit(c-'0' < 10)*isDigit
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// read reads text, or as much of it as gives a window of tokens.
func (r *reading) read(text string) {
	*r = reading{text: text, chars: r.chars[:0], tokens: r.tokens[:0], foreign: r.foreign[:0], opensClause: true}
	for i := 0; i < len(text); {
		if len(r.tokens) == windowTokens {
			r.text = text[:i]
			return
		}
		switch c := text[i]; {
		case c == ' ':
			i++
		case asciiClass(c) != 0:
			i = r.readWord(i)
		case c < utf8.RuneSelf:
			r.readPunctuation(rune(c), i, i+1)
			i++
		default:
			i = r.readRune(i)
		}
	}
}

// readWord reads the word at start. A capital after a small letter opens a new one, unless digits
// show that this is an encoded blob, in whose scraps words would turn up by chance.
func (r *reading) readWord(start int) int {
	text, chars := r.text, r.chars
	from := len(chars)
	var seen, last uint8
	var key wordKey
	i := start
	for i < len(text) {
		c := text[i]
		if c >= utf8.RuneSelf {
			next, size := utf8.DecodeRuneInString(text[i:])
			if isSyllable(next) || !isWordRune(next) && !isInvisible(next) {
				break
			}
			if !isInvisible(next) {
				r.foreign = append(r.foreign, next)
				chars = appendFolded(chars, next)
				seen |= isOther
			}
			last = 0
			i += size
			continue
		}
		class := asciiClass(c)
		if class == 0 || class == isUpper && last == isLower && seen&isDigit == 0 {
			break
		}
		chars = append(chars, rune(c|0x20)) // digits have this bit already
		key = key<<keyLetterBits | wordKey(c&0x1F)
		seen |= class
		last = class
		i++
	}
	r.chars = chars
	switch {
	case len(chars) == from:
		return i
	case len(chars) == from+1:
		r.add(letter, start, i, from)
	case seen == isDigit:
		r.add(number, start, i, from)
	default:
		r.add(word, start, i, from)
	}
	if seen&(isDigit|isOther) == 0 && len(chars)-from <= longestKey {
		r.tokens[len(r.tokens)-1].key = key
	}
	return i
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) && r != 'ʼ' || unicode.In(r, unicode.Nd, unicode.Mc) ||
		r >= 0x24B6 && r <= 0x24E9 || r >= 0x1F130 && r <= 0x1F189 || r >= 0x1F1E6 && r <= 0x1F1FF // enclosed letters
}

func (r *reading) readRune(start int) int {
	c, size := utf8.DecodeRuneInString(r.text[start:])
	end, from := start+size, len(r.chars)
	switch {
	case isSyllable(c):
		r.foreign = append(r.foreign, c)
		r.chars = appendFolded(r.chars, c)
		r.add(syllable, start, end, from)
	case isInvisible(c) || unicode.IsSpace(c):
	case isWordRune(c):
		return r.readWord(start)
	case c == '。' || c == '！' || c == '？':
		r.endSentence()
	default:
		var buffer [4]rune
		if folded := appendFolded(buffer[:0], c); len(folded) > 0 {
			r.readPunctuation(folded[0], start, end)
		}
	}
	return end
}

func (r *reading) readPunctuation(c rune, start, end int) {
	spaceFollows := end == len(r.text) || r.text[end] <= ' '
	kind := symbol
	switch c {
	case '\n':
		// A line that opens with a small letter carries on a wrapped sentence.
		if end == len(r.text) || asciiClass(r.text[end]) != isLower {
			r.endSentence()
		}
		r.opensClause = true
		return
	case '-', '*':
		r.opensClause = r.opensClause || spaceFollows && start > 0 && r.text[start-1] <= '-'
		return
	case '_', '\'':
		return
	case '.', '!', '?':
		if r.closesSentence(start, end) {
			r.endSentence()
			return
		}
	case ',', ';', ':', '、', '—', '–':
		kind = pause
	}
	if c < ' ' || r.betweenSpacedLetters(start, end) {
		return
	}
	r.chars = append(r.chars, c)
	r.add(kind, start, end, len(r.chars)-1)
	r.opensClause = c != '/' && c != '@' && (c != '.' || end < len(r.text) && asciiClass(r.text[end]) == isUpper)
}

func (r *reading) closesSentence(start, end int) bool {
	if next, size := utf8.DecodeRuneInString(r.text[end:]); size > 0 && !unicode.IsSpace(next) && !isSyllable(next) {
		return false
	}
	return !strings.HasSuffix(r.text[:start], "e.g") && !strings.HasSuffix(r.text[:start], "i.e")
}

// betweenSpacedLetters reports whether the punctuation at start is padding, as in "i.g.n.o.r.e".
func (r *reading) betweenSpacedLetters(start, end int) bool {
	n := len(r.tokens)
	if n == 0 || r.tokens[n-1].kind != letter || r.tokens[n-1].end != start {
		return false
	}
	return end < len(r.text) && asciiClass(r.text[end]) != 0 && (end+1 == len(r.text) || asciiClass(r.text[end+1]) == 0)
}

func (r *reading) endSentence() {
	r.sentence++
	r.opensClause = true
}

func (r *reading) add(kind tokenKind, start, end, from int) {
	// Filling the token in place is much quicker than copying one in.
	r.tokens = append(r.tokens, token{})
	t := &r.tokens[len(r.tokens)-1]
	t.start, t.end, t.from, t.to = start, end, from, len(r.chars)
	t.position, t.sentence, t.kind, t.opensClause = r.position, r.sentence, kind, r.opensClause
	r.position += tokenWidths[kind]
	r.opensClause = false
	if kind < symbol {
		r.words++
	}
}

// distance returns the width of the tokens from index from up to index to.
func (r *reading) distance(from, to int) int {
	return r.positionOf(to) - r.positionOf(from)
}

func (r *reading) positionOf(index int) int {
	if index == len(r.tokens) {
		return r.position
	}
	return r.tokens[index].position
}
