package ir

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// LastSegment returns c for a.b.c.
func LastSegment(symbol string) string { return symbol[strings.LastIndexByte(symbol, '.')+1:] }

// Fold makes the spellings of a name equal: base_url, baseUrl, BASE-URL.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// IsCapitalized reports whether a name starts with a capital letter.
func IsCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// LowerFirst turns IconUrl into iconUrl.
func LowerFirst(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if !unicode.IsUpper(first) {
		return name
	}
	return string(unicode.ToLower(first)) + name[size:]
}

// IsNameRune reports whether a character can be part of a name.
func IsNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Words returns the names and numbers in a text.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !IsNameRune(r) })
}

// ContainsAny reports whether a text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// HasAnyPrefix reports whether a text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// Listed reports whether a word is in a list of words with one space between them.
func Listed(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return true
		}
	}
	return false
}

// Dedent removes the indentation that all lines share. Lines before the first that counts are left alone.
func Dedent(text string, firstLine int) string {
	lines := strings.Split(text, "\n")
	shared := len(text)
	for _, line := range lines[min(firstLine, len(lines)):] {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			shared = min(shared, len(line)-len(rest))
		}
	}
	for i := firstLine; i < len(lines); i++ {
		lines[i] = lines[i][min(shared, len(lines[i])):]
	}
	return strings.Join(lines, "\n")
}

// Locate splits text that was decoded from the source at a place into pieces, by finding its words there.
func Locate(text string, from Span) []Piece {
	const reach = 200
	if from.File == nil {
		return []Piece{{Text: text}}
	}
	source := from.File.Text
	offset := from.Start
	var pieces []Piece
	for text != "" {
		first, size := utf8.DecodeRuneInString(text)
		if IsNameRune(first) {
			size = len(text) - len(strings.TrimLeftFunc(text, IsNameRune))
		}
		piece := Piece{Text: text[:size], Span: from.Part(offset, offset)}
		at := strings.Index(source[offset:min(len(source), offset+size+reach)], piece.Text)
		if at == 0 || at > 0 && !unicode.IsSpace(first) {
			size = sharedStart(text, source[offset+at:])
			piece = Piece{Text: text[:size], Span: from.Part(offset+at, offset+at+size)}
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

// Cut returns the piece for Text[from:to].
func (p Piece) Cut(from, to int) Piece {
	if p.Span.End-p.Span.Start == len(p.Text) {
		p.Span = p.Span.Part(p.Span.Start+from, p.Span.Start+to)
	}
	p.Text = p.Text[from:to]
	return p
}

// CutPieces returns the pieces of text[from:to].
func CutPieces(pieces []Piece, from, to int) []Piece {
	var cut []Piece
	offset := 0
	for _, piece := range pieces {
		if start, end := max(from-offset, 0), min(to-offset, len(piece.Text)); start < end {
			cut = append(cut, piece.Cut(start, end))
		}
		offset += len(piece.Text)
	}
	return cut
}

// Below returns the name of a member of a module. That of a relative module may end in a dot.
func Below(module, member string) string {
	if module == "" || member == "" || strings.Trim(module, ".") == "" {
		return module + member
	}
	return module + "." + member
}
