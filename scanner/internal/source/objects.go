package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

const (
	maxTreeSize = 256 << 20 // and that of a commit

	// go-git loads every pack index whole before its first read from a pack, where git only maps them.
	maxPackIndexSize = 1 << 20
)

var errMissingObject = errors.New("is missing from the repository")

// objects reads a repository's objects by hash: with go-git, and with git cat-file whatever go-git cannot serve.
type objects struct {
	repo     *Repo
	slot     *batchSlot
	keepOpen bool // pack files stay open between reads; not for submodules, of which there may be thousands

	mu            sync.Mutex
	storage       *filesystem.Storage
	recent        cache.Object
	packIndexSize int64
}

// read returns an object's content. A missing object is a failure of the source, never fs.ErrNotExist.
func (o *objects) read(ctx context.Context, hash string, limit int) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if data, err := o.readWithGoGit(hash, limit); err == nil || isRefusal(err) {
		return data, err
	}
	return o.slot.read(ctx, o.repo, hash, limit)
}

func (o *objects) readWithGoGit(hash string, limit int) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.open()
	object, err := o.find(hash, limit)
	if err != nil {
		return nil, err
	}
	if object.Size() > int64(limit) {
		return nil, tooLarge(object.Size(), limit)
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	data := make([]byte, object.Size())
	_, err = io.ReadFull(reader, data)
	return data, cmp.Or(err, reader.Close())
}

// find loads no large object: go-git streams a loose one, and the size of a packed one is asked first.
func (o *objects) find(hash string, limit int) (plumbing.EncodedObject, error) {
	const sha1Digits = 40 // go-git knows no other hash
	if len(hash) != sha1Digits {
		return nil, plumbing.ErrObjectNotFound
	}
	id := plumbing.NewHash(hash)
	if object, cached := o.recent.Get(id); cached { // go-git would open its file before it looked there
		return object, nil
	}
	if existsOnDisk(filepath.Join(o.repo.commonDir, "objects", hash[:2], hash[2:])) { // it is loose
		return o.storage.EncodedObject(plumbing.AnyObject, id)
	}
	if o.packIndexSize >= maxPackIndexSize {
		return nil, plumbing.ErrObjectNotFound
	}
	size, err := o.storage.EncodedObjectSize(id)
	if err != nil {
		return nil, err
	}
	if size > int64(limit) {
		return nil, tooLarge(size, limit)
	}
	return o.storage.EncodedObject(plumbing.AnyObject, id)
}

func (o *objects) open() {
	if o.storage != nil {
		return
	}
	options := filesystem.Options{
		AlternatesFS:         osfs.New(string(filepath.Separator)),
		KeepDescriptors:      o.keepOpen,
		LargeObjectThreshold: 1 << 20,
	}
	o.recent = cache.NewObjectLRU(8 * cache.MiByte)
	o.storage = filesystem.NewStorageWithOptions(osfs.New(o.repo.commonDir), o.recent, options)
	for _, file := range o.packFiles(".idx") {
		if info, err := file.Info(); err == nil {
			o.packIndexSize += info.Size()
		}
	}
}

// packFiles lists the files of the packs that have the given extension.
func (o *objects) packFiles(extension string) []os.DirEntry {
	files, _ := os.ReadDir(filepath.Join(o.repo.commonDir, "objects", "pack")) // no folder means no packs
	return slices.DeleteFunc(files, func(file os.DirEntry) bool { return !strings.HasSuffix(file.Name(), extension) })
}

func (o *objects) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.storage != nil {
		_ = o.storage.Close() // it was only read
	}
}

// treeOf returns the hash of a commit's tree.
func (r *Repo) treeOf(ctx context.Context, commit string) (string, error) {
	data, err := r.objects.read(ctx, commit, maxTreeSize)
	if err != nil {
		return "", err
	}
	firstLine, _, _ := strings.Cut(string(data), "\n")
	tree, isCommit := strings.CutPrefix(firstLine, "tree ")
	if !isCommit {
		return "", errors.New("git object " + commit + " is not a commit")
	}
	return tree, nil
}

func (r *Repo) hasCommit(ctx context.Context, commit string) bool {
	_, err := r.treeOf(ctx, commit)
	return err == nil
}
