package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"cardscan/rules/internal/extract/ir"
)

// Escape decodes the escape sequence with which text starts, and returns its length.
type Escape func(text string) (decoded string, size int)

// Unescape returns the pieces of the body of a string literal. A line break is "\n" however the file is saved.
func Unescape(body ir.Span, decode Escape) []ir.Piece {
	var pieces []ir.Piece
	for at := body.Start; at < body.End; {
		rest := body.File.Text[at:body.End]
		decoded, size := rest, len(rest)
		switch special := strings.IndexAny(rest, "\\\r"); {
		case special < 0:
		case special > 0:
			decoded, size = rest[:special], special
		case strings.HasPrefix(rest, "\r\n"):
			decoded, size = "\n", 2
		case rest[0] == '\r' || decode == nil || len(rest) == 1:
			decoded, size = rest[:1], 1
		default:
			decoded, size = decode(rest)
		}
		if decoded != "" {
			pieces = append(pieces, ir.Piece{Text: decoded, Span: body.Part(at, at+size)})
		}
		at += size
	}
	return pieces
}

// CommonEscape decodes the escapes that languages of the C family share. It returns a size of 0 for others.
func CommonEscape(text string) (string, int) {
	switch c := text[1]; {
	case c == '\n':
		return "", 2
	case strings.HasPrefix(text[1:], "\r\n"):
		return "", 3
	case c == '\'' || c == '"':
		return text[1:2], 2
	case c >= '0' && c <= '7':
		digits := text[1:min(4, len(text))]
		digits = digits[:len(digits)-len(strings.TrimLeft(digits, "01234567"))]
		return CodePoint(digits, 8), 1 + len(digits)
	case c == 'u' && len(text) >= 6:
		return utf16Escape(text)
	}
	r, _, tail, err := strconv.UnquoteChar(text, 0)
	if err != nil {
		return "", 0
	}
	return string(r), len(text) - len(tail)
}

// CodePoint returns the character with a number.
func CodePoint(digits string, base int) string {
	value, err := strconv.ParseInt(digits, base, 32)
	if err != nil {
		return string(utf8.RuneError)
	}
	return string(rune(value))
}

// utf16Escape decodes \uXXXX, or two of them that are a surrogate pair.
func utf16Escape(text string) (string, int) {
	high, err := strconv.ParseUint(text[2:6], 16, 16)
	if err != nil {
		return "", 0
	}
	if len(text) >= 12 && text[6:8] == `\u` {
		low, _ := strconv.ParseUint(text[8:12], 16, 16)
		if r := utf16.DecodeRune(rune(high), rune(low)); r != utf8.RuneError {
			return string(r), 12
		}
	}
	return string(rune(high)), 6
}

// LenientEscape is CommonEscape, where a backslash before anything else stands for itself.
func LenientEscape(text string) (string, int) {
	if decoded, size := CommonEscape(text); size > 0 {
		return decoded, size
	}
	return `\`, 1
}
