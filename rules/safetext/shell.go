package safetext

import (
	"strings"
	"unicode"
)

// ShellWord writes a path for a command that the user may paste: one word that is no flag and does not expand.
func ShellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+@", r)
	}
	if strings.ContainsFunc(path, special) {
		path = "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return Printable(path)
}
