package source

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"cardscan/scanner/git"
)

// Ignored returns those of the paths that git ignores and does not track, so that no commit will hold them.
// The files need not exist. A path in a submodule is judged by that submodule's rules.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	disk := NewDisk(ctx, r.Root, r)
	targets := map[string]string{} // git refuses a path that leads through a link
	asked := map[*checkout][]string{}
	for _, path := range paths {
		target, err := disk.destination(&resolver{source: disk}, path)
		if err := sourceFailure(err); err != nil {
			return nil, err
		}
		if err == nil && target != "" {
			targets[path] = target
			owner := disk.checkoutOf(target)
			asked[owner] = append(asked[owner], "./"+relative(owner.dir, target)) // a leading ":" would be magic
		}
	}
	ignored := map[string]bool{}
	for owner, names := range asked {
		if err := owner.findIgnored(ctx, names, ignored); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !ignored[targets[path]] }), nil
}

// findIgnored adds to ignored. It takes the tracked files out itself: git would search the index once for each name.
func (c *checkout) findIgnored(ctx context.Context, names []string, ignored map[string]bool) error {
	check := c.repo.command(ctx, "check-ignore", "-z", "--no-index", "--stdin").Reading(names, "\x00")
	err := check.Records(func(name []byte) {
		ignored[join(c.dir, strings.TrimPrefix(string(name), "./"))] = true
	})
	if git.AnsweredNo(err) { // none is ignored
		return nil
	}
	if err != nil {
		return err
	}
	return c.repo.listIndex(ctx, func(e indexEntry) { delete(ignored, join(c.dir, string(e.path))) })
}

// IsIgnored reports whether a file is on disk only, because git ignores it. That is never so in another source.
// To spare a process for each file, git is asked only about those that the repository's own patterns match.
func IsIgnored(s Source, name string) (bool, error) {
	if o, isOverlay := s.(*overlay); isOverlay {
		return IsIgnored(o.Source, name)
	}
	d, onDisk := s.(*Disk)
	if !onDisk || d.top == nil ||
		!gitignore.NewMatcher(d.patternsIn(parent(name))).Match(strings.Split(name, "/"), false) {
		return false, nil
	}
	return d.gitIgnores(name)
}

// readPatterns leaves out the patterns that take a file back in, since git has the last word.
func (d *Disk) readPatterns(dir string) (patterns []gitignore.Pattern) {
	files := []string{d.native(join(dir, ".gitignore"))}
	var domain []string
	if dir == "" {
		files = append(files, filepath.Join(d.repo.commonDir, "info", "exclude"))
	} else {
		patterns, domain = slices.Clip(d.patternsIn(parent(dir))), strings.Split(dir, "/")
	}
	for _, file := range files {
		const limit = 1 << 20
		text, _ := ReadFile(file, limit) // most folders have none
		for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
			if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' && line[0] != '!' {
				patterns = append(patterns, gitignore.ParsePattern(line, domain))
			}
		}
	}
	return patterns
}
