// Package spelling tells when one name is another with a typing mistake.
package spelling

import (
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Squash lowers a name and drops its punctuation, so that snake_case and camelCase compare equal.
func Squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Near reports whether got is want in another case or punctuation, or with a typing mistake.
func Near(got, want string) bool {
	if len(got) > 2*len(want)+8 {
		return false
	}
	got = Squash(got)
	want = Squash(want)
	switch {
	case got == want || swapped(got, want):
		return true
	case len(want) < 6: // one letter makes another word of a short name
		return got+"s" == want
	}
	mistakes := 1
	if len(want) >= 14 {
		mistakes = 2
	}
	// "defaultInputModes" is three edits from "defaultOutputModes", so two is the most.
	return max(len(got)-len(want), len(want)-len(got)) <= mistakes &&
		levenshtein.ComputeDistance(got, want) <= mistakes
}

// swapped reports whether a is b with two neighbouring letters swapped.
func swapped(a, b string) bool {
	if len(a) != len(b) || len(a) < 3 {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// CamelCase is the reverse of SnakeCase.
func CamelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// SnakeCase turns a camelCase name into snake_case.
func SnakeCase(name string) string {
	var snake strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
