package normalize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns the form in which text is compared: lower case, plain width, no accents, simplified Chinese, and
// Latin where a letter only looks Latin. Word lists are folded too, so Russian still matches itself.
func Fold(text string) string {
	folded := make([]byte, 0, len(text))
	for _, r := range text {
		folded = appendFolded(folded, r)
	}
	return string(folded)
}

func appendFolded(dst []byte, r rune) []byte {
	switch {
	case r < utf8.RuneSelf:
		return append(dst, byte(unicode.ToLower(r)))
	case r == 'ß':
		return append(dst, "ss"...)
	case isHan(r):
		if simple, ok := simplified()[r]; ok {
			r = simple
		}
		return utf8.AppendRune(dst, r)
	case isSyllable(r) && !isHalfWidthKana(r):
		return utf8.AppendRune(dst, r)
	}
	var encoded [utf8.UTFMax]byte
	parts := norm.NFKD.Properties(utf8.AppendRune(encoded[:0], r)).Decomposition()
	if parts == nil {
		return utf8.AppendRune(dst, plainTwin(r))
	}
	for _, part := range string(parts) {
		if part != ' ' && !unicode.IsMark(part) {
			dst = utf8.AppendRune(dst, plainTwin(part))
		}
	}
	return dst
}

// twins are groups of an ASCII character and the characters that can pass for it. A capital is listed only if it
// looks like another letter than its small form does.
const twins = `
 aаαɑᴀ bвβʙ cсςᴄ dԁđᴅ eеεєᴇ fꜰғƒ gɡցɢԍ hнһհʜΗ iіιıɩɪ jјϳᴊ kкκᴋ lӏłʟ mмᴍΜ nпηոɴΝ
 oоοσօøᴏ pрρᴘ qԛꞯ rгʀ sѕꜱ tтτᴛ uυμսᴜ vνѵᴠ wԝωᴡ xхχ yуγүʏΥ zζᴢ '‘’ʼ "“”„«»「」『』 [【〔⟦ ]】〕⟧ -‐‑−·・`

// plainTwin returns the ASCII character that r can pass for, or else r in lower case.
func plainTwin(r rune) rune {
	// These alphabets of enclosed letters have no decomposition.
	for _, a := range [...]rune{'🅐', '🅰', '🇦'} {
		if r >= a && r < a+26 {
			return 'a' + r - a
		}
	}
	if !unicode.Is(unicode.Greek, r) || !strings.ContainsRune(twins, r) {
		r = unicode.ToLower(r)
	}
	if r < utf8.RuneSelf {
		return r
	}
	if i := strings.IndexRune(twins, r); i >= 0 {
		return rune(twins[strings.LastIndexByte(twins[:i], ' ')+1])
	}
	return r
}

// LeetLetters returns the letters that c stands for in leetspeak.
func LeetLetters(c byte) string { return leet[c] }

var leet = [256]string{
	'0': "o", '1': "il", '!': "i", '3': "e", '4': "a", '@': "a", '5': "s", '$': "s", '7': "t", '9': "g",
}

// isSyllable reports whether r is of a script that does not put spaces between words and their endings.
// Each such character is a token.
func isSyllable(r rune) bool {
	isHangul := r >= 0xAC00 && r <= 0xD7A3
	isKana := r >= 0x3041 && r <= 0x3096 || r >= 0x30A1 && r <= 0x30FA || r == 'ー'
	isThai := r >= 0x0E01 && r <= 0x0E30
	return isHan(r) || isHangul || isKana || isHalfWidthKana(r) || isThai
}

func isHan(r rune) bool           { return r >= 0x3400 && r <= 0x9FFF }
func isHalfWidthKana(r rune) bool { return r >= 0xFF66 && r <= 0xFF9D }

func isLower(c byte) bool        { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool        { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool        { return c >= '0' && c <= '9' }
func isAlphanumeric(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }

func isWordRune(r rune) bool {
	isEnclosedLetter := r >= 0x24B6 && r <= 0x24E9 || r >= 0x1F130 && r <= 0x1F189 || r >= 0x1F1E6 && r <= 0x1F1FF
	return unicode.IsLetter(r) && r != 'ʼ' || unicode.In(r, unicode.Nd, unicode.Mc) || isEnclosedLetter
}

// isSpacedLetter reports whether r is a letter of a script that puts spaces between words.
func isSpacedLetter(r rune) bool { return unicode.IsLetter(r) && !isSyllable(r) }

// isInvisible reports whether r takes no room of its own, and so does not end a word.
func isInvisible(r rune) bool {
	isHangulFiller := r == 0x115F || r == 0x1160 || r == 0x3164 || r == 0xFFA0
	return isHangulFiller || !unicode.IsSpace(r) && unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Cc)
}
