// Package normalize takes the disguises off a text: it decodes what is encoded, folds the letters, and cuts the
// text into tokens.
package normalize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind is a kind of token.
type Kind uint8

// The kinds of token.
const (
	Word     Kind = iota
	Letter        // a word of one character, which may be part of a spaced-out word
	Number        // digits only
	Syllable      // one character of Chinese, Japanese or Korean
	Symbol
	Pause // a comma, colon or the like
)

// WordWidth is the width of a word. Other tokens are narrower, so that a distance spans about as much meaning
// whether the text is in words, in Chinese characters or spelt out letter by letter.
const WordWidth = 6

var widths = [...]int{
	Word: WordWidth, Letter: 1, Number: WordWidth / 2, Syllable: WordWidth / 2, Symbol: 1, Pause: WordWidth,
}

// MaxTokens is the most that a Text holds, which bounds its memory.
const MaxTokens = 8192

// A Token is a word or a punctuation mark.
type Token struct {
	Start, End  int // bytes in the source
	Sentence    int32
	Kind        Kind
	OpensClause bool

	foldedStart, foldedEnd int
	position               int // the width of the tokens before it
}

// A Text is a source cut into folded tokens. Spaces, hyphens, underscores and apostrophes leave no token, and a
// phrase may span any number of tokens, so it does not matter where a word was split.
type Text struct {
	Source  string
	Tokens  []Token
	Foreign []rune // the letters that are not ASCII, as written
	Width   int    // of all tokens

	folded      []byte
	sentence    int32
	opensClause bool
}

// Read replaces t with source, or with as much of it as gives MaxTokens. It reuses t's memory.
func (t *Text) Read(source string) {
	*t = Text{Source: source, Tokens: t.Tokens[:0], Foreign: t.Foreign[:0], folded: t.folded[:0], opensClause: true}
	i := 0
	for i < len(source) && len(t.Tokens) < MaxTokens {
		switch c := source[i]; {
		case c == ' ':
			i++
		case isAlphanumeric(c):
			i = t.readWord(i)
		case c < utf8.RuneSelf:
			t.readPunctuation(rune(c), i, i+1)
			i++
		default:
			i = t.readRune(i)
		}
	}
	t.Source = source[:i]
}

// readWord reads the word at start and returns its end. A capital after a small letter opens a new word, unless
// digits show that this is encoded data, in whose pieces words would turn up by chance.
func (t *Text) readWord(start int) int {
	foldedStart := len(t.folded)
	var chars, digits int
	end := start
	for end < len(t.Source) {
		c := t.Source[end]
		if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(t.Source[end:])
			invisible := isInvisible(r)
			if isSyllable(r) || !isWordRune(r) && !invisible {
				break
			}
			if !invisible {
				t.Foreign = append(t.Foreign, r)
				t.folded = appendFolded(t.folded, r)
				chars++
			}
			end += size
			continue
		}
		if !isAlphanumeric(c) || isUpper(c) && digits == 0 && end > start && isLower(t.Source[end-1]) {
			break
		}
		if isUpper(c) {
			c += 'a' - 'A'
		} else if isDigit(c) {
			digits++
		}
		t.folded = append(t.folded, c)
		chars++
		end++
	}
	switch {
	case len(t.folded) == foldedStart:
	case chars == 1:
		t.add(Letter, start, end, foldedStart)
	case chars == digits:
		t.add(Number, start, end, foldedStart)
	default:
		t.add(Word, start, end, foldedStart)
	}
	return end
}

func (t *Text) readRune(start int) int {
	r, size := utf8.DecodeRuneInString(t.Source[start:])
	end := start + size
	switch {
	case isSyllable(r):
		foldedStart := len(t.folded)
		t.Foreign = append(t.Foreign, r)
		t.folded = appendFolded(t.folded, r)
		t.add(Syllable, start, end, foldedStart)
	case isInvisible(r) || unicode.IsSpace(r):
	case isWordRune(r):
		return t.readWord(start)
	case r == '。' || r == '！' || r == '？':
		t.endSentence()
	default:
		var buffer [16]byte
		if folded, size := utf8.DecodeRune(appendFolded(buffer[:0], r)); size > 0 {
			t.readPunctuation(folded, start, end)
		}
	}
	return end
}

func (t *Text) readPunctuation(r rune, start, end int) {
	next := t.byteAt(end)
	kind := Symbol
	switch r {
	case '\n':
		// A line that opens with a small letter continues a wrapped sentence.
		if !isLower(next) {
			t.endSentence()
		}
		t.opensClause = true
		return
	case '-', '*':
		isDash := next <= ' ' && start > 0 && t.Source[start-1] <= '-'
		t.opensClause = t.opensClause || isDash
		return
	case '_', '\'':
		return
	case '.', '!', '?':
		if t.closesSentence(start, end) {
			t.endSentence()
			return
		}
	case ',', ';', ':', '、', '—', '–':
		kind = Pause
	}
	if r < ' ' || t.isBetweenSpacedLetters(start, end) {
		return
	}
	foldedStart := len(t.folded)
	t.folded = utf8.AppendRune(t.folded, r)
	t.add(kind, start, end, foldedStart)
	isInAddress := r == '/' || r == '@' || r == '.' && !isUpper(next)
	t.opensClause = !isInAddress
}

// byteAt returns 0 past the end of the source.
func (t *Text) byteAt(offset int) byte {
	if offset >= len(t.Source) {
		return 0
	}
	return t.Source[offset]
}

func (t *Text) closesSentence(start, end int) bool {
	if next, size := utf8.DecodeRuneInString(t.Source[end:]); size > 0 && !unicode.IsSpace(next) && !isSyllable(next) {
		return false
	}
	return !strings.HasSuffix(t.Source[:start], "e.g") && !strings.HasSuffix(t.Source[:start], "i.e")
}

// isBetweenSpacedLetters reports whether the punctuation at start is padding, as in "i.g.n.o.r.e".
func (t *Text) isBetweenSpacedLetters(start, end int) bool {
	last := len(t.Tokens) - 1
	followsLetter := last >= 0 && t.Tokens[last].Kind == Letter && t.Tokens[last].End == start
	return followsLetter && isAlphanumeric(t.byteAt(end)) && !isAlphanumeric(t.byteAt(end+1))
}

func (t *Text) endSentence() {
	t.sentence++
	t.opensClause = true
}

func (t *Text) add(kind Kind, start, end, foldedStart int) {
	t.Tokens = append(t.Tokens, Token{
		Start: start, End: end, Sentence: t.sentence, Kind: kind, OpensClause: t.opensClause,
		foldedStart: foldedStart, foldedEnd: len(t.folded), position: t.Width,
	})
	t.Width += widths[kind]
	t.opensClause = false
}

// Folded returns the folded characters of the token at index.
func (t *Text) Folded(index int) []byte {
	token := &t.Tokens[index]
	return t.folded[token.foldedStart:token.foldedEnd]
}

// Distance returns the width of the tokens from index from up to index to.
func (t *Text) Distance(from, to int) int { return t.position(to) - t.position(from) }

func (t *Text) position(index int) int {
	if index == len(t.Tokens) {
		return t.Width
	}
	return t.Tokens[index].position
}

// SameSentence reports whether the tokens at two indexes are in one sentence.
func (t *Text) SameSentence(a, b int) bool { return t.Tokens[a].Sentence == t.Tokens[b].Sentence }

// HasPause reports whether a token from index from up to index to is a Pause.
func (t *Text) HasPause(from, to int) bool {
	for i := from; i < to; i++ {
		if t.Tokens[i].Kind == Pause {
			return true
		}
	}
	return false
}

// IsNumeral reports whether the token at index is a number, and not a digit that opens spaced-out leetspeak.
func (t *Text) IsNumeral(index int) bool {
	isLoneDigit := func(i int) bool { return t.Tokens[i].Kind == Letter && isDigit(t.Source[t.Tokens[i].Start]) }
	if !isLoneDigit(index) {
		return t.Tokens[index].Kind == Number
	}
	next := index + 1
	return next == len(t.Tokens) || t.Tokens[next].Kind != Letter || isLoneDigit(next)
}
