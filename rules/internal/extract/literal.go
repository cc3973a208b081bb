package extract

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// locate splits text that was decoded from the source at an offset into pieces, by finding its words there.
func locate(text, source string, offset int) []Piece {
	const reach = 200
	var pieces []Piece
	for text != "" {
		first, size := utf8.DecodeRuneInString(text)
		if isNameRune(first) {
			size = len(text) - len(strings.TrimLeftFunc(text, isNameRune))
		}
		piece := Piece{Text: text[:size], Span: Span{offset, offset}}
		at := strings.Index(source[offset:min(len(source), offset+size+reach)], piece.Text)
		if at == 0 || at > 0 && !unicode.IsSpace(first) {
			size = sharedStart(text, source[offset+at:])
			piece = Piece{Text: text[:size], Span: Span{offset + at, offset + at + size}}
			offset = piece.Span.End
		}
		pieces = append(pieces, piece)
		text = text[size:]
	}
	return pieces
}

// sharedStart returns the length of the whole characters with which both texts start.
func sharedStart(text, other string) int {
	shared := 0
	for shared < len(text) {
		_, size := utf8.DecodeRuneInString(text[shared:])
		if !strings.HasPrefix(other[shared:], text[shared:shared+size]) {
			break
		}
		shared += size
	}
	return shared
}

// escape decodes the escape sequence with which text starts, and returns its length.
type escape func(text string) (decoded string, size int)

// unescape returns the pieces of the body of a string literal. A line break is "\n" however the file is saved.
func unescape(source string, body Span, decode escape) []Piece {
	var pieces []Piece
	for at := body.Start; at < body.End; {
		rest := source[at:body.End]
		size := strings.IndexAny(rest, "\\\r")
		decoded := ""
		switch {
		case size < 0:
			size = len(rest)
			decoded = rest
		case size > 0:
			decoded = rest[:size]
		case strings.HasPrefix(rest, "\r\n"):
			size = 2
			decoded = "\n"
		case rest[0] == '\r' || decode == nil || len(rest) == 1:
			size = 1
			decoded = rest[:1]
		default:
			decoded, size = decode(rest)
		}
		if decoded != "" {
			pieces = append(pieces, Piece{Text: decoded, Span: Span{at, at + size}})
		}
		at += size
	}
	return pieces
}

// commonEscape decodes the escapes that languages of the C family share. It returns a size of 0 for others.
func commonEscape(text string) (string, int) {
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
		return codePoint(digits, 8), 1 + len(digits)
	case c == 'u' && len(text) >= 6:
		return utf16Escape(text)
	}
	r, _, tail, err := strconv.UnquoteChar(text, 0)
	if err != nil {
		return "", 0
	}
	return string(r), len(text) - len(tail)
}

func codePoint(digits string, base int) string {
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

// placeholders lowers configuration text in which ${NAME}, ${NAME:-default}, ${name:default} and {{ name }} are
// filled in later.
func placeholders(literal *node) *node {
	whole := literal.text()
	joined := newNode(opConcat, literal.span)
	part := func(from, to int) *node {
		return &node{op: opString, span: literal.span, pieces: slicePieces(literal.pieces, from, to)}
	}
	offset := 0
	for i := 0; i+1 < len(whole) && len(joined.kids) < maxUnrolled; i++ {
		closer := "}}"
		if whole[i:i+2] == "${" && !strings.HasPrefix(whole[i:], "${{") {
			closer = "}"
		} else if whole[i:i+2] != "{{" {
			continue
		}
		inside, _, closed := strings.Cut(whole[i+2:], closer)
		if !closed {
			break
		}
		end := i + 2 + len(inside)
		setting := namedNode(opOther, "template", literal.span, part(i+2, end))
		if key, fallback, _ := strings.Cut(inside, ":"); closer == "}" && !containsAny(inside, "${", ":?") &&
			!strings.Contains(key, " ") {
			setting = namedNode(opSetting, key, literal.span)
			if fallback = strings.TrimPrefix(fallback, "-"); fallback != "" {
				setting.kids = []*node{part(end-len(fallback), end)}
			}
		}
		if i > offset {
			joined.kids = append(joined.kids, part(offset, i))
		}
		joined.kids = append(joined.kids, setting)
		offset = end + len(closer)
		i = offset - 1
	}
	if offset == 0 {
		return literal
	}
	if offset < len(whole) {
		joined.kids = append(joined.kids, part(offset, len(whole)))
	}
	return joined
}

func pythonEscape(text string) (string, int) {
	if decoded, size := commonEscape(text); size > 0 {
		return decoded, size
	}
	return `\`, 1
}

func scriptEscape(text string) (string, int) {
	if digits, _, closed := strings.Cut(text[:min(len(text), 12)], "}"); closed && strings.HasPrefix(text, `\u{`) {
		return codePoint(digits[3:], 16), len(digits) + 1
	}
	if decoded, size := commonEscape(text); size > 0 && text[1] != 'a' && text[1] != 'U' {
		return decoded, size
	}
	return "", 1
}

func javaEscape(text string) (string, int) {
	if text[1] == 's' {
		return " ", 2
	}
	return pythonEscape(text)
}

func goEscape(text string) (string, int) {
	r, isRune, tail, err := strconv.UnquoteChar(text, '"')
	switch {
	case err != nil:
		return `\`, 1
	case isRune:
		return string(r), len(text) - len(tail)
	}
	return string([]byte{byte(r)}), len(text) - len(tail)
}
