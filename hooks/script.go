package hooks

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
)

const marker = `# Written by "cardscan install"; "cardscan uninstall" removes it.`

// runEarlier runs the earlier hook. It goes first, since it may stage more changes.
// Its folder is as deep as the hooks folder, so that its links and its paths with ".." lead where they did.
const runEarlier = `
# The hook that was here is kept under its own name, among links to the other files of this folder.
here=$(CDPATH='' cd -- "${0%/*}" && pwd) || exit
kept=$here` + keptSuffix + `
[ -e "$kept/HOOK" ] || [ -L "$kept/HOOK" ] || {
	echo "cardscan: $kept/HOOK is gone, so the commit is blocked." 'Put it back, or run "cardscan install" again.' >&2
	exit 1
}
for file in "$here"/* "$here"/.[!.]* "$kept"/* "$kept"/.[!.]*; do
	name=${file##*/}
	case $name in pre-commit | pre-merge-commit | *.sample) continue ;; esac
	if [ -e "$kept/$name" ]; then
		continue
	elif [ -e "$here/$name" ]; then
		command -p ln -sf "../${here##*/}/$name" "$kept" || exit
	elif [ -L "$kept/$name" ]; then
		command -p rm -f "$kept/$name"
	fi
done
if [ -x "$kept/HOOK" ]; then
	"$kept/HOOK" "$@" || exit
fi
`

const runCardscan = `
[ -x "$cardscan" ] || cardscan=$(command -v cardscan) || {
	echo 'cardscan: the binary is gone, so the commit is blocked.' \
		'Install it and run "cardscan install" again, or delete' "$0" >&2
	exit 1
}
"$cardscan" --staged || exit
`

// script is the hook. It needs nothing from PATH.
func script(name, binary string, hasEarlier bool) string {
	text := "#!/bin/sh\n" + marker + "\ncardscan=" + shellQuote(filepath.ToSlash(binary)) + "\n"
	if hasEarlier {
		text += strings.ReplaceAll(runEarlier, "HOOK", name)
	}
	return text + runCardscan
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// firstReleaseScript is the SHA-256 of the first release's pre-commit script, without its settings.
const firstReleaseScript = "58cdc720c4e38e11ea1b1c3824d9ff706dd4f73f9d9eac9e022fbceef838eae5"

// isUnedited reports whether text is a script as this release or the first one writes it.
func isUnedited(name, text string) bool {
	text = withoutSettings(text)
	if text == withoutSettings(script(name, "", false)) || text == withoutSettings(script(name, "", true)) {
		return true
	}
	asPreCommit := strings.Replace(text, name+keptSuffix, "pre-commit"+keptSuffix, 1)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(asPreCommit))) == firstReleaseScript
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
