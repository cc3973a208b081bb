package source

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/natefinch/atomic"
)

// Disk is the files under a folder. With a repository, git says which of them count.
type Disk struct {
	dir    string
	repo   *Repo
	sparse func() (map[string]entry, error)

	mu      sync.Mutex
	folders map[string]bool // the paths known to be real folders; a sync.Map this large slows the collector
}

// NewDisk reads the folder dir, whose path has no links in it. repo may be nil.
func NewDisk(dir string, repo *Repo) *Disk {
	d := &Disk{dir: dir, repo: repo, folders: map[string]bool{}}
	if repo != nil {
		d.sparse = sync.OnceValues(repo.outsideCheckout)
	}
	return d
}

func (d *Disk) root() string { return d.dir }

func (d *Disk) native(name string) string {
	return d.dir + string(filepath.Separator) + filepath.FromSlash(name)
}

// List implements Source.
func (d *Disk) List(query Query, found func(File)) error {
	if d.repo != nil {
		return d.repo.listWorktree("", query, found)
	}
	if len(query.Under) == 0 {
		return d.walk("", query, found)
	}
	for _, dir := range query.Under {
		if err := d.walk(dir, query, found); err != nil {
			return err
		}
	}
	return nil
}

func (d *Disk) walk(dir string, query Query, found func(File)) error {
	children, err := os.ReadDir(d.native(dir))
	d.noteFolder(dir)
	for _, child := range children {
		name := join(dir, child.Name())
		switch {
		case err != nil || child.Name() == ".git":
		case child.IsDir() && !query.Prune(name):
			err = d.walk(name, query, found)
		case !child.IsDir() && mayEndIn([]byte(name), query.Suffix):
			found(File{Path: name, Link: child.Type()&fs.ModeSymlink != 0})
		}
	}
	return err
}

func (d *Disk) noteFolder(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.folders[name] = true
}

func (d *Disk) knownFolder(name string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.folders[name]
}

func (d *Disk) stat(name string) (entry, error) {
	if d.knownFolder(name) {
		return entry{kind: folder}, nil
	}
	e := entry{file: d.native(name), kind: special}
	info, err := os.Lstat(e.file)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG):
		return d.statSparse(name)
	case err != nil:
		return e, refuse(err)
	case info.IsDir():
		e.kind = folder
		d.noteFolder(name)
	case info.Mode()&fs.ModeSymlink != 0:
		e.kind = link
	case info.Mode().IsRegular():
		e.kind, e.size = regular, info.Size()
	}
	return e, nil
}

func (d *Disk) statSparse(name string) (entry, error) {
	if d.sparse == nil {
		return entry{}, fs.ErrNotExist
	}
	hidden, err := d.sparse()
	if e, found := hidden[name]; found || err != nil {
		return e, err
	}
	return entry{}, fs.ErrNotExist
}

func (d *Disk) load(e entry, limit int) ([]byte, error) {
	switch {
	case e.objects != nil:
		return e.objects.blob(e.hash, limit)
	case e.kind == link:
		target, err := os.Readlink(e.file)
		return []byte(target), refuse(err)
	}
	return readRegular(e.file, e.size, limit)
}

// ReadFile reads a file that the user named, wherever it is, with the refusals of Read.
func ReadFile(name string, limit int) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, refuse(err)
	case info.IsDir():
		return nil, Refusal("it is a folder")
	case !info.Mode().IsRegular():
		return nil, errSpecial
	}
	return readRegular(name, info.Size(), limit)
}

func readRegular(name string, size int64, limit int) ([]byte, error) {
	if size > int64(limit) {
		return nil, tooLarge(size, limit)
	}
	// Not blocking: the name may have become a pipe since it was looked at.
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, refuse(err)
	}
	defer func() { _ = file.Close() }()
	data, err := readAll(file, int(size), limit)
	return data, refuse(err)
}

// ReadStream reads at most limit bytes from standard input or the like.
func ReadStream(stream io.Reader, limit int) ([]byte, error) { return readAll(stream, 0, limit) }

func readAll(stream io.Reader, expected, limit int) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(stream, int64(limit)+1)); err != nil {
		return nil, err
	}
	if buffer.Len() > limit {
		return nil, tooLarge(0, limit)
	}
	return buffer.Bytes(), nil
}

// refuse makes the system's error the file's own fault, without the machine's path in it.
func refuse(err error) error {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		return Refusal(pathErr.Err.Error())
	}
	return err
}

// Write replaces or creates a file. A link is written through while it stays under the root, and refused otherwise.
func (d *Disk) Write(name string, data []byte) error {
	target, err := d.destination(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(d.native(target)), 0o777); err != nil {
		return err
	}
	return WriteFile(d.native(target), data)
}

// destination resolves the part of name that exists.
func (d *Disk) destination(name string) (string, error) {
	target, e, err := (&resolver{Source: d}).walk("", name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		dir, err := d.destination(parent(name))
		return join(dir, path.Base(name)), err
	case e.objects != nil:
		return "", cmp.Or(err, error(Refusal("it is outside the sparse checkout")))
	}
	return target, err
}

// WriteFile writes by rename, so that an interrupted run leaves the old file or the new one. An old file keeps its mode.
func WriteFile(name string, data []byte) error {
	info, missing := os.Stat(name)
	switch {
	case missing == nil && name == os.DevNull:
		return nil
	case missing == nil && !info.Mode().IsRegular(): // a rename would put a file in a device's place
		return Refusal("it is not a regular file")
	}
	if err := atomic.WriteFile(name, bytes.NewReader(data)); err != nil || missing == nil {
		return err
	}
	return os.Chmod(name, 0o644) // a temporary file is private
}
