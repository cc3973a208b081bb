// Package secret finds credentials in text, by their format or by the name that they stand under.
package secret

import (
	"encoding/base64"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"cardscan/rules/internal/clean"
)

// Match is a credential: what it is, and the bytes that must never be shown.
type Match struct {
	Name       string
	Start, End int
}

// Find lists the credentials of a known format in text, in order and without overlaps.
func Find(text string) []Match {
	if len(text) < shortestWord {
		return nil
	}
	return clean.Search(&cleanTexts, text, findUnmasked)
}

var cleanTexts clean.Texts

func findUnmasked(text string) []Match {
	if isASCII(text) {
		return findPlain(text)
	}
	plain, origin := unmask(text)
	matches := findPlain(plain)
	for i, m := range matches {
		_, size := utf8.DecodeRuneInString(text[origin[m.End-1]:])
		matches[i].Start = int(origin[m.Start])
		matches[i].End = int(origin[m.End-1]) + size
	}
	return matches
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// unmask drops invisible characters, narrows wide ones and makes any other a space. origin maps each byte back.
func unmask(text string) (plain string, origin []int32) {
	out := make([]byte, 0, len(text))
	origin = make([]int32, 0, len(text))
	for i, r := range text {
		if r >= utf8.RuneSelf {
			if unicode.Is(unicode.Cf, r) {
				continue
			}
			r = ' '
			if narrow := norm.NFKC.PropertiesString(text[i:]).Decomposition(); len(narrow) == 1 {
				r = rune(narrow[0])
			}
		}
		out = append(out, byte(r))
		origin = append(origin, int32(i))
	}
	return string(out), origin
}

func findPlain(text string) []Match {
	if !hasLongWord(text) {
		return nil
	}
	matches := append(findFormats(text), findEncoded(text)...)
	slices.SortStableFunc(matches, func(a, b Match) int { return a.Start - b.Start })
	var merged []Match
	for _, m := range matches {
		if last := len(merged) - 1; last >= 0 && m.Start < merged[last].End {
			merged[last].End = max(merged[last].End, m.End)
		} else {
			merged = append(merged, m)
		}
	}
	return merged
}

// shortestWord is how many bytes without a space every format needs.
const shortestWord = 16

// hasLongWord is a quick test that rules out most prose.
func hasLongWord(text string) bool {
	for start := 0; start+shortestWord <= len(text); {
		space := strings.LastIndexByte(text[start:start+shortestWord], ' ')
		if space < 0 {
			return true
		}
		start += space + 1
	}
	return false
}

func findFormats(text string) []Match {
	var matches []Match
	for _, f := range formatsIn(text) {
		for _, at := range f.pattern().FindAllStringSubmatchIndex(text, -1) {
			start, end := at[len(at)-2], at[len(at)-1]
			if value := text[start:end]; !placeholder(value) && f.accept(value) {
				matches = append(matches, Match{f.name, start, end})
			}
		}
	}
	return matches
}

// findEncoded looks inside runs of base64, in either of its alphabets, that decode to text.
func findEncoded(text string) []Match {
	const shortest = 28
	var matches []Match
	for start, run := range Words(text, "+/-_", shortest) {
		standard := strings.ReplaceAll(strings.ReplaceAll(run, "-", "+"), "_", "/")
		decoded, _ := base64.RawStdEncoding.DecodeString(standard) // what decodes before an error is enough
		if !utf8.Valid(decoded) {
			continue
		}
		if inside := findFormats(string(decoded)); len(inside) > 0 {
			matches = append(matches, Match{inside[0].Name + " in base64", start, start + len(run)})
		}
	}
	return matches
}

// Words yields each run of ASCII letters, digits and these marks that is long enough, with its offset.
func Words(text, marks string, shortest int) iter.Seq2[int, string] {
	isInWord := func(c byte) bool {
		return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || strings.IndexByte(marks, c) >= 0
	}
	return func(yield func(int, string) bool) {
		start := 0
		for end := 0; end <= len(text); end++ {
			if end < len(text) && isInWord(text[end]) {
				continue
			}
			if end-start >= shortest && !yield(start, text[start:end]) {
				return
			}
			start = end + 1
		}
	}
}
