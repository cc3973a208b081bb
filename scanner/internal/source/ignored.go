package source

import (
	"context"
	"slices"
	"strings"

	"cardscan/scanner/git"
)

// Ignored returns those of the paths that git ignores and does not track, so that no commit will hold them.
// The files need not exist. A path in a submodule is judged by that submodule's rules.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	disk := NewDisk(ctx, r.Root, r)
	targets := map[string]string{} // git refuses a path that leads through a link
	asked := map[*checkout][]string{}
	for _, path := range paths {
		target, err := disk.destination(newResolver(disk), path)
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
