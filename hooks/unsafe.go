package hooks

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"cardscan/rules/safetext"
)

// lineToAdd runs cardscan from a shell script that somebody else owns.
const lineToAdd = "cardscan --staged || exit"

// refuseIfUnsafe makes sure, before anything is written, that each earlier hook will work as it did.
// A hook that cannot be moved but has the line that the refusal asks for is marked as edited.
func (r *repository) refuseIfUnsafe(ctx context.Context, hooks []*hook) error {
	for _, h := range hooks {
		path := safetext.Printable(h.path)
		if h.state == foreign && h.hasKept {
			return fmt.Errorf("%s has been replaced since the last install, and %s is still there; merge or remove one",
				path, safetext.Printable(h.keptPath()))
		}
		obstacle, err := r.obstacleToMoving(ctx, h)
		switch {
		case err != nil:
			return err
		case obstacle == "":
			continue
		case h.state == foreign && hasWords(h.text, "cardscan", "--staged"):
			h.state = edited
			continue
		}
		remedy := "add this line to it, before any exit or exec, and install again"
		if h.state != foreign {
			remedy = `run "cardscan uninstall", and then ` + remedy
		}
		return refusal("your own "+path+" might stop working if it were moved, since "+obstacle, remedy, lineToAdd)
	}
	return nil
}

// obstacleToMoving says why an earlier hook might behave differently in the mirror, or returns "".
// There it has its name, its depth and links to the files beside it. Its text is read only to refuse more.
func (r *repository) obstacleToMoving(ctx context.Context, h *hook) (string, error) {
	earlier := h.earlierToAdopt()
	if earlier == "" {
		return "", nil
	}
	if r.tracks(ctx, earlier) {
		return "git tracks it", nil
	}
	text := readStart(earlier)
	folder := strings.TrimSuffix(filepath.Base(r.mirror), keptSuffix)
	if hasWords(text, folder) {
		return "it names its own folder, " + safetext.Quote(folder), nil
	}
	entries, err := os.ReadDir(r.folder)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(r.folder, name)
		isGuarded := slices.Contains(guardedHooks[:], strings.TrimSuffix(name, keptSuffix))
		switch {
		case isGuarded || name == temporaryName || name == lockName || strings.HasSuffix(name, ".sample"):
		case isLinkThrough(path, h.name):
			return safetext.Printable(name) + " is a link to it", nil
		case slices.Contains(strings.Fields(otherGitHooks), name):
		case isRunnable(path) || hasWords(text, "find"): // a search such as "find -type f" passes over links
			return "it may look for " + safetext.Printable(name) + " beside itself", nil
		}
	}
	return "", nil
}

const otherGitHooks = `applypatch-msg commit-msg fsmonitor-watchman p4-changelist p4-post-changelist
	p4-pre-submit p4-prepare-changelist post-applypatch post-checkout post-commit post-index-change post-merge
	post-receive post-rewrite post-update pre-applypatch pre-auto-gc pre-push pre-rebase pre-receive
	prepare-commit-msg proc-receive push-to-checkout reference-transaction sendemail-validate update`

// hasWords reports whether a line that is no comment has all the words. A slash ends a word, and a dot does not.
func hasWords(script string, words ...string) bool {
	endsWord := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	}
	for line := range strings.Lines(script) {
		found := strings.FieldsFunc(line, endsWord)
		isComment := strings.HasPrefix(strings.TrimSpace(line), "#")
		lacksOne := slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(found, word) })
		if !isComment && !lacksOne {
			return true
		}
	}
	return false
}

// isLinkThrough reports whether path is a link to the entry of that name in its own folder.
func isLinkThrough(path, name string) bool {
	target, err := os.Readlink(path)
	if err != nil || filepath.Base(target) != name {
		return false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(path), target)
	}
	targetFolder, targetErr := os.Stat(filepath.Dir(target))
	ownFolder, ownErr := os.Stat(filepath.Dir(path))
	return targetErr == nil && ownErr == nil && os.SameFile(targetFolder, ownFolder)
}

// isRunnable is true of a program, and of a folder, which may hold some.
func isRunnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.IsDir() || info.Mode()&0o111 != 0)
}
