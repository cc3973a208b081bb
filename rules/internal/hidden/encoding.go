package hidden

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A Misreading is text that was decoded with the wrong encoding, which leaves control characters but hides nothing.
type Misreading struct {
	Cause string // as in "UTF-8 that was read as Latin-1"
	Meant string // the whole text, as it should have been read
}

// Misread returns the wrong encoding that accounts for every hidden run in text, if there is one.
func Misread(text string) (Misreading, bool) {
	readAs := "Latin-1"
	if strings.ContainsAny(text, "€‚„™œ") {
		readAs = "Windows-1252"
	}
	for _, m := range []Misreading{
		{"UTF-8 that was read as " + readAs, asUTF8(asUTF8(text))}, // it often happens twice
		{"Windows-1252 that was read as Latin-1", asWindows1252(text)},
		{"UTF-16 that was read as UTF-8", asUTF16(text)},
	} {
		if m.Meant == text {
			continue
		}
		if len(Find(m.Meant)) > 0 {
			break
		}
		return m, true
	}
	return Misreading{}, false
}

// asUTF8 joins the characters whose bytes in Latin-1 or Windows-1252 spell one character of UTF-8.
func asUTF8(text string) string {
	var meant strings.Builder
	for chars := []rune(text); len(chars) > 0; {
		encoded := make([]byte, 0, utf8.UTFMax)
		for _, r := range chars[:min(len(chars), utf8.UTFMax)] {
			b, ok := charmap.Windows1252.EncodeRune(r)
			if !ok && r <= 0xFF {
				b = byte(r)
			}
			encoded = append(encoded, b)
		}
		r, size := utf8.DecodeRune(encoded)
		if size == 1 {
			r = chars[0]
		}
		meant.WriteRune(r)
		chars = chars[size:]
	}
	return meant.String()
}

// asWindows1252 reads control characters as the punctuation that Windows has in their place. It leaves the one that
// opens a terminal's commands, and a row long enough to carry data.
func asWindows1252(text string) string {
	const terminalCommand, longestRow = 0x9B, 2
	row := 0
	return strings.Map(func(r rune) rune {
		if r < 0x80 || r > 0x9F {
			row = 0
			return r
		}
		row++
		meant := charmap.Windows1252.DecodeByte(byte(r))
		if meant == utf8.RuneError || r == terminalCommand || row > longestRow {
			return r
		}
		return meant
	}, text)
}

// asUTF16 drops the zero byte that each ASCII character has in UTF-16.
func asUTF16(text string) string {
	meant := strings.ReplaceAll(text, "\x00", "")
	spaced := strings.Join(strings.Split(meant, ""), "\x00")
	if utf8.RuneCountInString(meant) < 3 || strings.TrimSuffix(strings.TrimPrefix(text, "\x00"), "\x00") != spaced {
		return text
	}
	return meant
}
