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
	readIndex   func() (*indexFacts, error)
	linksAsText func() (bool, error)
}

// indexFacts is what the index knows of a work tree and the disk does not show. Its paths are the Disk's.
type indexFacts struct {
	submodules map[string]bool
	links      map[string]bool
	hidden     fileTree // the files that a sparse checkout keeps off the disk
}

func newIndexFacts() *indexFacts {
	return &indexFacts{submodules: map[string]bool{}, links: map[string]bool{}, hidden: newFileTree()}
}

func (d *Disk) newCheckout(repo *Repo, dir string) *checkout {
	c := &checkout{
		disk:          d,
		repo:          repo,
		dir:           dir,
		hasSubmodules: existsOnDisk(filepath.Join(repo.Root, gitmodules)),
		sparse:        repo.isSparse(),
	}
	c.readIndex = sync.OnceValues(func() (*indexFacts, error) {
		facts := newIndexFacts()
		return facts, repo.listIndex(d.ctx, func(e indexEntry) { c.note(facts, e) })
	})
	c.linksAsText = sync.OnceValues(func() (bool, error) {
		value, err := repo.git(d.ctx, "config", "--type=bool", "--default=true", "core.symlinks")
		return value == "false", err
	})
	return c
}

// checkoutAt returns the checkout whose top is the folder dir, or nil. owner is the checkout around it.
func (d *Disk) checkoutAt(owner *checkout, dir string) *checkout {
	d.mu.Lock()
	defer d.mu.Unlock()
	c, known := d.checkouts[dir]
	if known {
		return c
	}
	if repo := owner.repo.checkedOut(relative(owner.dir, dir)); repo != nil {
		c = d.newCheckout(repo, dir)
	}
	d.checkouts[dir] = c
	return c
}

// checkoutOf returns the checkout that holds name: the innermost submodule around it, or else the root's.
func (d *Disk) checkoutOf(name string) *checkout { return d.checkoutInside(parent(name)) }

// checkoutInside returns the checkout that holds the files of a folder.
func (d *Disk) checkoutInside(dir string) *checkout {
	if dir == "" || !d.top.hasSubmodules {
		return d.top
	}
	owner := d.checkoutOf(dir)
	if inner := d.checkoutAt(owner, dir); inner != nil {
		return inner
	}
	return owner
}

func (c *checkout) note(facts *indexFacts, e indexEntry) {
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
}

func (c *checkout) index() (*indexFacts, error) {
	if facts := c.listed.Load(); facts != nil {
		return facts, nil
	}
	return c.readIndex()
}

func (c *checkout) outsideSparse() (fileTree, error) {
	if !c.sparse {
		return fileTree{}, nil
	}
	facts, err := c.index()
	return facts.hidden, err
}

func (c *checkout) isLinkAsText(name string) (bool, error) {
	if asText, err := c.linksAsText(); !asText {
		return false, err
	}
	facts, err := c.index()
	return facts.links[name], err
}
