package hooks

import (
	"path"
	"path/filepath"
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
	usesName := strings.Contains(text, "$0") || strings.Contains(text, "${0")
	if found && isShell && usesName && !strings.Contains(text, "BASH_SOURCE") {
		return strings.TrimSpace(interpreter)
	}
	return ""
}
