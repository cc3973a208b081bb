package source

import (
	"path/filepath"
	"sync"
	"sync/atomic"
)

// checkout is a repository whose work tree lies on a Disk: the root's, a submodule's or a nested one.
type checkout struct {
	disk          *Disk
	repo          *Repo
	dir           string // on the Disk
	hasSubmodules bool
	sparse        bool

	listed      atomic.Pointer[indexFacts] // set by a listing, which reads the index anyway
	index       func() (*indexFacts, error)
	linksAsText func() (bool, error)
}

// indexFacts is what the index knows of a work tree and the disk does not show. Its paths are the Disk's.
type indexFacts struct {
	submodules map[string]bool
	links      map[string]bool
	hidden     fileTree // the files that a sparse checkout keeps off the disk
}

// newCheckout returns nil for no repository.
func (d *Disk) newCheckout(repo *Repo, dir string) *checkout {
	if repo == nil {
		return nil
	}
	c := &checkout{
		disk:          d,
		repo:          repo,
		dir:           dir,
		hasSubmodules: existsOnDisk(filepath.Join(repo.Root, gitmodules)),
		sparse:        repo.isSparse(),
	}
	c.index = sync.OnceValues(func() (*indexFacts, error) {
		if facts := c.listed.Load(); facts != nil {
			return facts, nil
		}
		return c.readIndex(func(indexEntry) {})
	})
	c.linksAsText = sync.OnceValues(func() (bool, error) {
		value, err := repo.git(d.ctx, "config", "--type=bool", "--default=true", "core.symlinks")
		return value == "false", err
	})
	return c
}

// checkoutOf returns the checkout that holds name: the innermost submodule around it, or else the root's.
func (d *Disk) checkoutOf(name string) *checkout { return d.checkoutInside(parent(name)) }

// checkoutInside returns the checkout that holds the files of a folder.
func (d *Disk) checkoutInside(dir string) *checkout {
	for ; dir != "" && d.top.hasSubmodules; dir = parent(dir) {
		if inner := d.checkoutAt(dir); inner != nil {
			return inner
		}
	}
	return d.top
}

// readIndex also shows every entry to each.
func (c *checkout) readIndex(each func(indexEntry)) (*indexFacts, error) {
	facts := &indexFacts{submodules: map[string]bool{}, links: map[string]bool{}, hidden: newFileTree()}
	return facts, c.repo.listIndex(c.disk.ctx, func(e indexEntry) {
		switch string(e.mode) {
		case modeSubmodule:
			facts.submodules[join(c.dir, string(e.path))] = true
		case modeLink:
			facts.links[join(c.dir, string(e.path))] = true
		}
		if c.sparse && e.skipWorktree {
			path, stored := string(e.path), treeEntry{string(e.mode), string(e.hash)}
			facts.hidden.add(join(c.dir, path), c.disk.filters.entry(version{repo: c.repo}, path, stored))
		}
		each(e)
	})
}

// outsideSparse gives the files that are kept off the disk by the checkout of a folder.
func (d *Disk) outsideSparse(dir string) (fileTree, error) {
	if d.top == nil || !d.checkoutInside(dir).sparse {
		return fileTree{}, nil
	}
	facts, err := d.checkoutInside(dir).index()
	return facts.hidden, err
}

func (c *checkout) isLinkAsText(name string) (bool, error) {
	if asText, err := c.linksAsText(); !asText {
		return false, err
	}
	facts, err := c.index()
	return facts.links[name], err
}
