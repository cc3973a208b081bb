package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"cardscan/scanner/internal/source"
)

// Root writes the files under one folder. No link can lead a write out of it.
type Root struct{ disk *source.Disk }

// Under takes the folder that a disk reads.
func Under(disk *source.Disk) Root { return Root{disk} }

// Write replaces or creates a file, with any folders that it needs.
func (r Root) Write(name string, data []byte) error { return r.Stream(name, Bytes(data)) }

// Stream is Write for content that may be too large to hold.
func (r Root) Stream(name string, content Content) error {
	target, err := r.disk.Destination(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return source.WithoutPath(err)
	}
	return Write(target, content)
}

// Replace writes a new version of a file, unless the file is no longer as it was read. An editor takes no lock,
// so isAsRead is asked at the last moment.
func (r Root) Replace(name string, data []byte, isAsRead func() bool) error {
	target, err := r.disk.Destination(name)
	if err != nil {
		return err
	}
	return write(target, Bytes(data), isAsRead)
}

// Remove deletes a file. It deletes a link itself, not the link's target. A missing file is no error.
func (r Root) Remove(name string) error {
	place, err := r.disk.Location(name)
	if err == nil {
		err = os.Remove(place)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return source.WithoutPath(err)
}
