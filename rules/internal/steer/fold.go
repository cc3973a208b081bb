package steer

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// appendFolded appends the form in which r is compared: lower case, plain width, no accent, and Latin
// where r only looks Latin. Word lists are folded too, so Russian still matches itself.
func appendFolded(dst []rune, r rune) []rune {
	switch {
	case r < utf8.RuneSelf:
		return append(dst, unicode.ToLower(r))
	case isSyllable(r) && !isHalfWidthKana(r):
		return append(dst, r)
	case r == 'ß':
		return append(dst, 's', 's')
	}
	var encoded [utf8.UTFMax]byte
	parts := norm.NFKD.Properties(utf8.AppendRune(encoded[:0], r)).Decomposition()
	if parts == nil {
		return append(dst, latinTwin(r))
	}
	for len(parts) > 0 {
		part, size := utf8.DecodeRune(parts)
		parts = parts[size:]
		if part != ' ' && !unicode.IsMark(part) {
			dst = append(dst, latinTwin(part))
		}
	}
	return dst
}

// folded folds the characters of phrases that are not ASCII. The rest are written in lower case.
func folded(phrases string) string {
	var all byte
	for i := range len(phrases) {
		all |= phrases[i]
	}
	if all < utf8.RuneSelf {
		return phrases
	}
	chars := make([]rune, 0, len(phrases))
	for _, r := range phrases {
		chars = appendFolded(chars, r)
	}
	return string(chars)
}

// isSyllable reports whether r belongs to a script in which spaces do not set the words apart from
// their endings, so that each character is a token.
func isSyllable(r rune) bool {
	return r >= 0x3400 && r <= 0x9FFF || r >= 0xAC00 && r <= 0xD7A3 || // Han, Hangul
		r >= 0x3041 && r <= 0x3096 || r >= 0x30A1 && r <= 0x30FA || r == 'ー' || isHalfWidthKana(r) ||
		r >= 0x0E01 && r <= 0x0E30 // Thai
}

func isHalfWidthKana(r rune) bool { return r >= 0xFF66 && r <= 0xFF9D }

// isInvisible reports whether r takes no room of its own, and so does not end a word.
func isInvisible(r rune) bool {
	switch r {
	case 0x115F, 0x1160, 0x3164, 0xFFA0: // Hangul fillers
		return true
	}
	return !unicode.IsSpace(r) && unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Cc)
}

// latinTwin returns the ASCII character that r can pass for, or else r in lower case.
func latinTwin(r rune) rune {
	// Enclosed letters that have no decomposition.
	for _, first := range [...]rune{0x1F150, 0x1F170, 0x1F1E6} {
		if r >= first && r < first+26 {
			return 'a' + r - first
		}
	}
	// These Greek capitals and their small forms look like different letters.
	switch r {
	case 'Η':
		return 'h'
	case 'Ν':
		return 'n'
	case 'Υ':
		return 'y'
	case 'Μ':
		return 'm'
	}
	return lowerTwin(unicode.ToLower(r))
}

func lowerTwin(r rune) rune {
	switch r {
	case 'а', 'α', 'ɑ', 'ᴀ':
		return 'a'
	case 'в', 'β', 'ʙ':
		return 'b'
	case 'с', 'ς', 'ᴄ':
		return 'c'
	case 'ԁ', 'đ', 'ᴅ':
		return 'd'
	case 'е', 'ε', 'є', 'ᴇ':
		return 'e'
	case 'ꜰ', 'ғ', 'ƒ':
		return 'f'
	case 'ɡ', 'ց', 'ɢ', 'ԍ':
		return 'g'
	case 'н', 'һ', 'հ', 'ʜ':
		return 'h'
	case 'і', 'ι', 'ı', 'ɩ', 'ɪ':
		return 'i'
	case 'ј', 'ϳ', 'ᴊ':
		return 'j'
	case 'к', 'κ', 'ᴋ':
		return 'k'
	case 'ӏ', 'ł', 'ʟ':
		return 'l'
	case 'м', 'ᴍ':
		return 'm'
	case 'п', 'η', 'ո', 'ɴ':
		return 'n'
	case 'о', 'ο', 'σ', 'օ', 'ø', 'ᴏ':
		return 'o'
	case 'р', 'ρ', 'ᴘ':
		return 'p'
	case 'ԛ', 'ꞯ':
		return 'q'
	case 'г', 'ʀ':
		return 'r'
	case 'ѕ', 'ꜱ':
		return 's'
	case 'т', 'τ', 'ᴛ':
		return 't'
	case 'υ', 'μ', 'ս', 'ᴜ':
		return 'u'
	case 'ν', 'ѵ', 'ᴠ':
		return 'v'
	case 'ԝ', 'ω', 'ᴡ':
		return 'w'
	case 'х', 'χ':
		return 'x'
	case 'у', 'γ', 'ү', 'ʏ':
		return 'y'
	case 'ζ', 'ᴢ':
		return 'z'
	case '‘', '’', 'ʼ':
		return '\''
	case '“', '”', '„', '«', '»', '「', '」', '『', '』':
		return '"'
	case '【', '〔', '⟦':
		return '['
	case '】', '〕', '⟧':
		return ']'
	case '‐', '‑', '−', '·', '・':
		return '-'
	}
	return r
}

// leetLetters returns the letters that r stands for in leetspeak.
func leetLetters(r rune) string {
	switch r {
	case '0':
		return "o"
	case '1':
		return "il"
	case '!':
		return "i"
	case '3':
		return "e"
	case '4', '@':
		return "a"
	case '5', '$':
		return "s"
	case '7':
		return "t"
	case '9':
		return "g"
	}
	return ""
}
