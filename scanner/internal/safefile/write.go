// Package safefile writes files so that nothing is lost: whole or not at all, and one run at a time.
package safefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"cardscan/scanner/internal/source"
)

// ErrChanged is why Replace leaves a file alone.
var ErrChanged = errors.New("it changed while cardscan ran, so it was left alone; run the command again")

// Content writes what a file is to hold. It may be called a second time, if the first file could not be used.
type Content func(io.Writer) error

// Bytes is content that is already in memory.
func Bytes(data []byte) Content {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Write writes by rename, so that an interrupted run leaves the old file or the new one.
// It writes through a link, and an old file keeps its mode and owner. Its errors name no path.
func Write(name string, content Content) error {
	return write(name, content, func() bool { return true })
}

// write asks isAsRead just before the old file is lost.
func write(name string, content Content, isAsRead func() bool) error {
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return source.WithoutPath(err)
	case name == os.DevNull:
		return nil
	case !old.Mode().IsRegular(): // a rename would put a file in a device's place
		return errors.New("it is not a regular file")
	}
	target, err := followLinks(name)
	if err != nil {
		return source.WithoutPath(err)
	}
	defer holdSignals()()
	err = replace(target, content, old, isAsRead)
	if old != nil && errors.Is(err, fs.ErrPermission) {
		// The user may be allowed to change the file, but not its folder, or not to give a new file the same owner.
		err = overwrite(target, content, isAsRead)
	}
	return source.WithoutPath(err)
}

func overwrite(name string, content Content, isAsRead func() bool) error {
	if !isAsRead() {
		return ErrChanged
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	return cmp.Or(content(file), file.Close())
}

// followLinks is like filepath.EvalSymlinks, but the file at the end need not exist.
func followLinks(name string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		dir, base := filepath.Split(name)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			return "", err
		}
		name = filepath.Join(dir, base)
		target, err := os.Readlink(name)
		if err != nil { // it is no link
			return name, nil
		}
		name = target
		if !filepath.IsAbs(name) {
			name = dir + string(filepath.Separator) + name // Join would take ".." back over a link
		}
	}
	return "", syscall.ELOOP
}

// replace puts a new file in the place of old, which is nil if there is none.
func replace(name string, content Content, old fs.FileInfo, isAsRead func() bool) error {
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
	if err == nil && !isAsRead() {
		err = ErrChanged
	}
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
