package hooks

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
)

const marker = `# Written by "cardscan install"; "cardscan uninstall" removes it.`

// scriptBody needs nothing from PATH. The earlier hook goes first, since it may stage more changes.
// The mirror is as deep as the hooks folder, so relative links and paths with ".." lead where they did.
const scriptBody = `
# The hook that was here runs under its own name, from a folder of links that mirrors this one as it was.
if [ -e "${0%/*}/HOOK.before-cardscan" ]; then
	here=$(CDPATH='' cd -- "${0%/*}" && pwd) || exit
	mirror=$here.before-cardscan
	[ -d "$mirror" ] || command -p mkdir -p "$mirror" || exit
	for link in "$mirror"/* "$mirror"/.[!.]*; do
		if [ -L "$link" ] && [ ! -e "$link" ]; then command -p rm -f "$link"; fi
	done
	for file in "$here"/* "$here"/.[!.]*; do
		name=${file##*/}
		link=$mirror/${name%.before-cardscan}
		if [ ! -e "$file" ] || [ "$file" -ef "$link" ]; then continue; fi
		case $name in
		pre-commit | pre-merge-commit | *.sample) ;;
		pre-commit.before-cardscan | pre-merge-commit.before-cardscan)
			command -p rm -f "$link"
			{ [ ! -L "$file" ] && command -p ln "$file" "$link" 2>/dev/null; } || command -p cp -pP "$file" "$link" ;;
		*) [ -e "$link" ] || command -p ln -sf "../${here##*/}/$name" "$mirror" ;;
		esac || exit
	done
	if [ -x "$here/HOOK.before-cardscan" ]; then
		"$mirror/HOOK" "$@" || exit
	fi
fi

[ -x "$cardscan" ] || cardscan=$(command -v cardscan) || {
	echo 'cardscan: the binary is gone, so the commit is blocked.' \
		'Install it and run "cardscan install" again, or delete' "$0" >&2
	exit 1
}
"$cardscan" --staged || exit
`

// script runs the binary from the first of the places that has it.
func script(name string, places ...string) string {
	var settings []string
	for _, place := range places {
		settings = append(settings, "cardscan="+shellQuote(filepath.ToSlash(place)))
	}
	return "#!/bin/sh\n" + marker + "\n" + strings.Join(settings, `; [ -x "$cardscan" ] || `) + "\n" +
		strings.ReplaceAll(scriptBody, "HOOK", name)
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// firstReleaseScript is the SHA-256 of the first release's pre-commit script, without its settings.
const firstReleaseScript = "58cdc720c4e38e11ea1b1c3824d9ff706dd4f73f9d9eac9e022fbceef838eae5"

// stateOf tells whose script a hook is.
func stateOf(name, text string) state {
	fixed := withoutSettings(text)
	asPreCommit := strings.Replace(fixed, name+keptSuffix, "pre-commit"+keptSuffix, 1)
	switch {
	case !strings.Contains(text, marker):
		return foreign
	case fixed == withoutSettings(script(name, "")):
		return current
	case fmt.Sprintf("%x", sha256.Sum256([]byte(asPreCommit))) == firstReleaseScript:
		return outdated
	}
	return edited
}

// withoutSettings drops the lines that differ from one machine to another.
func withoutSettings(text string) string {
	var fixed strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		if !strings.HasPrefix(line, "cardscan='") && !strings.HasPrefix(line, "shell='") {
			fixed.WriteString(line)
		}
	}
	return fixed.String()
}
