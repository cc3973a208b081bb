package hooks

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const marker = `# Written by "cardscan install"; "cardscan uninstall" removes it.`

// script is the hook. It uses only the shell's builtins, so it works with a bare PATH and in Git for Windows.
// The earlier hook goes first, since it may stage more changes.
func script(name, binary, shell string) string {
	return "#!/bin/sh\n" + marker + `
cardscan=` + quote(filepath.ToSlash(binary)) + `
shell=` + quote(shell) + `
earlier="${0%/*}/` + name + keptSuffix + `"

if [ -x "$earlier" ] && [ -n "$shell" ]; then
	# It goes by its own name, so it is run under the one that it had.
	earlier=$earlier $shell -c '. "$earlier"' "$0" "$@" || exit
elif [ -x "$earlier" ]; then
	"$earlier" "$@" || exit
fi

[ -x "$cardscan" ] || cardscan=$(command -v cardscan) || {
	echo 'cardscan: the binary is gone, so the commit is blocked. Install it and run "cardscan install" again, or delete' "$0" >&2
	exit 1
}
"$cardscan" --staged || exit
`
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// unedited reports whether text is the script but for its two settings.
func unedited(name, text string) bool {
	fixed := func(text string) []string {
		return slices.DeleteFunc(strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), func(line string) bool {
			return strings.HasPrefix(line, "cardscan='") || strings.HasPrefix(line, "shell='")
		})
	}
	return slices.Equal(fixed(text), fixed(script(name, "", "")))
}

// shellOf returns the interpreter of a shell script that chooses what to do by its own file name, else "".
// Under its new name such a hook would quietly do nothing.
func shellOf(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	interpreter, found := strings.CutPrefix(strings.TrimSpace(first), "#!")
	isShell := slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh"}, path.Base(word))
	})
	usesName := regexp.MustCompile(`basename +(-- +)?"?\$\{?0|\$\{0##`).MatchString(text)
	// Such a script would notice that it is sourced, or would start our hook again without end.
	needsOwnFile := regexp.MustCompile(`BASH_SOURCE|\bexec\b.* "?\$0"?(\s|$)`).MatchString(text)
	if found && isShell && usesName && !needsOwnFile {
		return strings.TrimSpace(interpreter)
	}
	return ""
}
