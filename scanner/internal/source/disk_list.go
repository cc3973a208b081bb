package source

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"strings"
	"sync"
)

// diskListing is one call of List.
type diskListing struct {
	disk   *Disk
	query  Query
	search *diskSearch // nil without Query.Search

	mu    sync.Mutex // held while found runs
	found func(File)
}

// list takes, in git, tracked files, untracked ones that are not ignored,
// and those of checked-out submodules and nested repositories.
func (d *Disk) list(query Query, found func(File)) error {
	l := &diskListing{disk: d, query: query, found: found}
	if query.Search != nil {
		l.search = startSearch(d, query.Search, l.report)
	}
	var err error
	if d.top != nil {
		err = l.listCheckout(d.top, false)
	} else {
		err = l.walk("")
	}
	if l.search != nil {
		err = cmp.Or(err, l.search.finish())
	}
	return cmp.Or(err, d.ctx.Err())
}

// offer takes a file that passed Query.mayList. offDisk says that a sparse checkout may keep it off the disk.
func (l *diskListing) offer(file File, offDisk bool) {
	switch {
	case !l.query.covers(file.Path):
	case !l.query.maySearch(file.Path):
		l.report(file)
	default:
		l.search.add(file, offDisk)
	}
}

// report takes a file that needs no search, or has had it.
func (l *diskListing) report(file File) {
	if l.query.selects(file) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.found(file)
	}
}

// walk lists a folder outside git.
func (l *diskListing) walk(dir string) error {
	children, err := l.disk.readDir(dir)
	if err := cmp.Or(err, l.disk.ctx.Err()); err != nil {
		return err
	}
	for _, child := range children {
		name := join(dir, child.Name())
		switch {
		case child.IsDir() && l.query.enters(name):
			l.disk.noteFolder(name)
			if err := l.walk(name); err != nil {
				return err
			}
		case !child.IsDir() && l.query.mayList([]byte(name)):
			l.offer(File{Path: name, Link: child.Type()&fs.ModeSymlink != 0}, false)
		}
	}
	return nil
}

// listCheckout lists the tracked files while git still looks for untracked ones, which takes it far longer.
// nested says that the root's repository does not track this one, and so none of its files.
func (l *diskListing) listCheckout(c *checkout, nested bool) error {
	var untracked []string
	var untrackedErr error
	var looking sync.WaitGroup
	looking.Go(func() { untracked, untrackedErr = l.untracked(c) })

	facts, err := c.readIndex(func(e indexEntry) {
		if string(e.mode) != modeSubmodule && l.query.mayList(e.path) {
			file := File{Path: join(c.dir, string(e.path)), Link: string(e.mode) == modeLink, Untracked: nested}
			l.offer(file, c.sparse && e.skipWorktree)
		}
	})
	if err == nil {
		c.listed.Store(facts)
	}
	looking.Wait()
	if err := cmp.Or(err, untrackedErr); err != nil {
		return err
	}

	for _, name := range untracked {
		if dir, isRepo := strings.CutSuffix(name, "/"); !isRepo {
			l.offer(File{Path: name, Link: isSymlink(l.disk.native(name)), Untracked: true}, false)
		} else if err := l.listInner(dir, true); err != nil {
			return err
		}
	}
	for dir := range facts.submodules {
		if err := l.listInner(dir, nested); err != nil {
			return err
		}
	}
	return nil
}

func (l *diskListing) listInner(dir string, nested bool) error {
	if !l.query.enters(dir) {
		return nil
	}
	if inner := l.disk.checkoutAt(dir); inner != nil {
		return l.listCheckout(inner, nested)
	}
	if l.query.Unseen != nil && !nested {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.query.Unseen(dir, notCheckedOut(dir))
	}
	return nil
}

// untracked lists the files that git neither tracks nor ignores. A nested repository is one name that ends in "/".
func (l *diskListing) untracked(c *checkout) (names []string, err error) {
	args := []string{"ls-files", "-z", "--others", "--exclude-standard", "--"}
	if c.dir == "" {
		for _, dir := range l.query.Under {
			args = append(args, ":(literal)"+dir)
		}
	}
	err = c.repo.indexCommand(l.disk.ctx, args...).Records(func(path []byte) {
		if l.query.mayList(path) || bytes.HasSuffix(path, []byte{'/'}) {
			names = append(names, join(c.dir, string(path)))
		}
	})
	return names, err
}

func isSymlink(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
