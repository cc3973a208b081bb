package source

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"cardscan/scanner/git"
)

func (r *Repo) command(ctx context.Context, args ...string) *git.Command {
	c := git.In(ctx, r.Root, args...)
	c.Env = r.env
	return c
}

// indexCommand is a command that loads the index.
//
// In a large repository, half of that time goes on page faults as git's heap grows. Asking glibc for huge pages
// saves most of them where Linux gives such pages only on request. Other systems ignore the setting.
func (r *Repo) indexCommand(ctx context.Context, args ...string) *git.Command {
	c := r.command(ctx, args...)
	c.Env = slices.Concat([]string{"GLIBC_TUNABLES=glibc.malloc.hugetlb=1"}, c.Env) // the user's own setting wins
	return c
}

func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.command(ctx, args...).Output()
}

// The modes that git gives its entries.
const (
	modeFolder    = "40000"
	modeLink      = "120000"
	modeSubmodule = "160000"
	modeNone      = "000000"
	modeConflict  = "conflict" // not git's own: the index has several entries for the path
)

func kindOf(mode string) kind {
	switch mode {
	case modeLink:
		return link
	case modeFolder, modeSubmodule:
		return folder
	case modeConflict:
		return conflicted
	}
	return regular
}

// indexEntry is a line of git ls-files. Its bytes are only valid during the call that it is passed to.
type indexEntry struct {
	mode, hash, path              []byte
	skipWorktree, assumeUnchanged bool // with either, git does not look at the copy on disk
}

// parseIndexEntry reads "H 100644 <hash> 0\t<path>", where the letter is the tag of ls-files -v.
func parseIndexEntry(line []byte) (e indexEntry, ok bool) {
	head, path, _ := bytes.Cut(line, []byte{'\t'})
	if len(head) <= len("H 100644  0") {
		return e, false
	}
	return indexEntry{
		mode:            head[2:8],
		hash:            head[9 : len(head)-2],
		path:            path,
		skipWorktree:    head[0] == 'S' || head[0] == 's',
		assumeUnchanged: head[0] >= 'a',
	}, true
}

// listIndex calls each once for every path in the index.
func (r *Repo) listIndex(ctx context.Context, each func(indexEntry), pathspec ...string) error {
	var previous []byte
	args := append([]string{"ls-files", "-z", "-v", "--stage", "--"}, pathspec...)
	return r.indexCommand(ctx, args...).Records(func(line []byte) {
		e, ok := parseIndexEntry(line)
		if ok && !bytes.Equal(e.path, previous) { // a conflict has several lines
			previous = append(previous[:0], e.path...)
			each(e)
		}
	})
}

// suffixPathspec has git keep only the names that end in one of the suffixes, in any case.
func suffixPathspec(suffixes []string) []string {
	escaper := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)
	var pathspec []string
	for _, suffix := range suffixes {
		pathspec = append(pathspec, ":(icase)*"+escaper.Replace(suffix))
	}
	return pathspec
}
