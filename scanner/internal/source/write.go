package source

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

const errOutsideSparse = Refusal("it is outside the sparse checkout")

// Write replaces or creates a file, as StreamFile does, with any folders that it needs.
// It writes through a link that stays under the root, and refuses one that does not.
func (d *Disk) Write(name string, data []byte) error { return d.Stream(name, Bytes(data)) }

// Content writes what a file is to hold. It may be called a second time, if the first file could not be used.
type Content func(io.Writer) error

// Bytes is content that is already in memory.
func Bytes(data []byte) Content {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Stream is Write for content that may be too large to hold.
func (d *Disk) Stream(name string, content Content) error {
	target, err := d.destination(newResolver(d), name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(d.native(target)), 0o777); err != nil {
		return withoutPath(err)
	}
	return StreamFile(d.native(target), content)
}

// destination resolves the links in name, of which only a part may exist.
func (d *Disk) destination(r *resolver, name string) (string, error) {
	found, err := newResolver(d).resolve(name)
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

// Remove deletes a file. It deletes a link itself, not the link's target. A missing file is no error.
func (d *Disk) Remove(name string) error {
	dir, err := newResolver(d).resolve(parent(name))
	var e entry
	if err == nil {
		name = join(dir.path, path.Base(name))
		e, err = d.stat(name)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case e.kind == folder:
		return errFolder
	case e.blob.repo != nil:
		return errOutsideSparse
	}
	return withoutPath(os.Remove(d.native(name)))
}

// StreamFile writes by rename, so that an interrupted run leaves the old file or the new one.
// It writes through a link, and an old file keeps its mode and owner. Its errors name no path.
func StreamFile(name string, content Content) error {
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return withoutPath(err)
	case name == os.DevNull:
		return nil
	case !old.Mode().IsRegular(): // a rename would put a file in a device's place
		return Refusal("it is not a regular file")
	}
	target, err := followLinks(name)
	if err != nil {
		return withoutPath(err)
	}
	defer holdSignals()()
	err = replace(target, content, old)
	if old != nil && errors.Is(err, fs.ErrPermission) {
		// The user may be allowed to change the file, but not its folder, or not to give a new file the same owner.
		err = overwrite(target, content)
	}
	return withoutPath(err)
}

func overwrite(name string, content Content) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	return cmp.Or(content(file), file.Close())
}

// followLinks is like filepath.EvalSymlinks, but the file at the end need not exist.
func followLinks(name string) (string, error) {
	for range maxLinks {
		dir, base := filepath.Split(name)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			return "", err
		}
		name = filepath.Join(dir, base)
		if !isSymlink(name) {
			return name, nil
		}
		name, err = os.Readlink(name)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(name) {
			name = dir + string(filepath.Separator) + name // Join would take ".." back over a link
		}
	}
	return "", errLoop
}

// replace puts a new file in the place of old, which is nil if there is none.
func replace(name string, content Content, old fs.FileInfo) error {
	mode := fs.FileMode(0o644)
	if old != nil {
		mode = old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(name), ".cardscan-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = cmp.Or(fill(file, content, old), file.Close())
	if err == nil {
		err = os.Rename(temporary, name)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to tell
	}
	return err
}

func fill(file *os.File, content Content, old fs.FileInfo) error {
	if old != nil {
		if err := cmp.Or(copyOwner(file, old), file.Chmod(old.Mode())); err != nil {
			return err
		}
	}
	if err := content(file); err != nil {
		return err
	}
	return file.Sync()
}
