package source

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// objects reads a repository's objects by hash: blobs with go-git, and with git cat-file whatever go-git cannot serve.
type objects struct {
	repo *Repo
	dir  string // the common git folder

	mu         sync.Mutex
	storage    *filesystem.Storage
	smallPacks bool
	batch      *batch
}

var errMissingObject = errors.New("is missing from the repository")

func (o *objects) blob(hash string, limit int) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if data, err := o.stored(hash, limit); err == nil || errors.As(err, new(Refusal)) {
		return data, err
	}
	return o.catFile(hash, limit)
}

func (o *objects) tree(treeish string) ([]byte, error) {
	const limit = 256 << 20
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.catFile(treeish+"^{tree}", limit)
}

func (o *objects) stored(hash string, limit int) ([]byte, error) {
	if o.storage == nil {
		o.storage = filesystem.NewStorageWithOptions(osfs.New(o.dir), cache.NewObjectLRU(8*cache.MiByte), filesystem.Options{
			AlternatesFS: osfs.New(string(filepath.Separator)), KeepDescriptors: true, LargeObjectThreshold: 1 << 20,
		})
		o.smallPacks = packIndexSize(o.dir) < 1<<20
	}
	// go-git knows only SHA-1, and loads every pack index whole before its first packed read; git maps them.
	_, packed := os.Lstat(filepath.Join(o.dir, "objects", hash[:2], hash[2:]))
	if len(hash) != 40 || packed != nil && !o.smallPacks {
		return nil, plumbing.ErrObjectNotFound
	}
	id := plumbing.NewHash(hash)
	size, err := o.storage.EncodedObjectSize(id)
	if err != nil {
		return nil, err
	}
	if size > int64(limit) {
		return nil, tooLarge(size, limit)
	}
	object, err := o.storage.EncodedObject(plumbing.BlobObject, id)
	if err != nil {
		return nil, err
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = io.ReadFull(reader, data)
	return data, cmp.Or(err, reader.Close())
}

func packIndexSize(gitDir string) (total int64) {
	files, _ := os.ReadDir(filepath.Join(gitDir, "objects", "pack")) // none is no packs
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasSuffix(file.Name(), ".idx") {
			total += info.Size()
		}
	}
	return total
}

// batch is a running git cat-file --batch.
type batch struct {
	cmd    *exec.Cmd
	stderr *bytes.Buffer
	in     io.WriteCloser
	out    *bufio.Reader
}

func (o *objects) startBatch() error {
	b := &batch{}
	b.cmd, b.stderr = o.repo.command("cat-file", "--batch")
	in, inErr := b.cmd.StdinPipe()
	out, outErr := b.cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, b.cmd.Start()); err != nil {
		return gitError(b.cmd.Args[1:], b.stderr, err)
	}
	b.in, b.out, o.batch = in, bufio.NewReader(out), b
	return nil
}

func (o *objects) catFile(name string, limit int) ([]byte, error) {
	if o.batch == nil {
		if err := o.startBatch(); err != nil {
			return nil, err
		}
	}
	b := o.batch
	data, err := b.request(name, limit)
	if err == nil || errors.Is(err, errMissingObject) {
		return data, err
	}
	o.stopBatch() // it has died, or is in the middle of an object that is too large
	if errors.As(err, new(Refusal)) {
		return nil, err
	}
	return nil, gitError(b.cmd.Args[1:], b.stderr, err)
}

func (b *batch) request(name string, limit int) ([]byte, error) {
	if _, err := io.WriteString(b.in, name+"\n"); err != nil {
		return nil, err
	}
	header, err := b.out.ReadString('\n') // "<hash> <type> <size>", or "<name> missing"
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil {
		return nil, fmt.Errorf("git object %s %w", name, errMissingObject)
	}
	if size > limit {
		return nil, tooLarge(int64(size), limit)
	}
	data := make([]byte, size+1) // and a line end
	_, err = io.ReadFull(b.out, data)
	return data[:size], err
}

func (o *objects) stopBatch() {
	if o.batch != nil {
		_ = o.batch.cmd.Process.Kill()
		_ = o.batch.cmd.Wait() // only to reap it
		o.batch = nil
	}
}

func (o *objects) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stopBatch()
	if o.storage != nil {
		_ = o.storage.Close() // it was only read
	}
}
