package source

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

const errOutsideSparse = Refusal("it is outside the sparse checkout")

// Destination is where on the machine a file of that name would be written.
// It follows a link that stays under the root, and refuses one that does not.
func (d *Disk) Destination(name string) (string, error) {
	target, err := d.destination(&resolver{source: d}, name)
	return d.native(target), err
}

// destination resolves the links in name, of which only a part may exist.
func (d *Disk) destination(r *resolver, name string) (string, error) {
	found, err := resolve(d, name)
	switch {
	case err == nil && found.blob.repo != nil:
		return "", errOutsideSparse
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errDangling):
		return found.path, err
	case path.Base(name) == "..":
		return "", errDangling
	}
	dir, err := d.destination(r, parent(name))
	if err != nil {
		return "", err
	}
	name = join(dir, path.Base(name))
	e, err := d.stat(name)
	if err != nil || e.kind != link {
		return name, d.refuseUnseen(name)
	}
	from, target, err := r.target(resolved{e, name})
	if err != nil {
		return "", err
	}
	return d.destination(r, join(from, target))
}

// refuseUnseen keeps a new file out of a submodule that is not checked out, where git would never notice it.
func (d *Disk) refuseUnseen(name string) error {
	if strings.EqualFold(path.Base(name), ".git") {
		return errInGit
	}
	why, err := Unseen(d, name)
	if why != "" {
		return Refusal(why)
	}
	return err
}

// Location is where on the machine a file is. For a link, that is the link itself.
func (d *Disk) Location(name string) (string, error) {
	dir, err := resolve(d, parent(name))
	if err != nil {
		return "", err
	}
	name = join(dir.path, path.Base(name))
	e, err := d.stat(name)
	switch {
	case err != nil:
		return "", err
	case e.kind == folder:
		return "", errFolder
	case e.blob.repo != nil:
		return "", errOutsideSparse
	}
	return d.native(name), nil
}
