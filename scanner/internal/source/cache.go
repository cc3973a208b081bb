package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"
)

// A cache is a file in git's folder for this work tree. It only saves time, so it may be missing or damaged.

func checksum(seal string, data []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(seal))
	hash.Write(data)
	return hash.Sum(nil)
}

// Cached returns what was last given to Cache under the same name and seal, or nil.
func (r *Repo) Cached(name, seal string) []byte {
	const maxSize = 1 << 30
	data, err := ReadFile(filepath.Join(r.gitDir, name), maxSize)
	if err != nil || len(data) < sha256.Size || !bytes.Equal(data[:sha256.Size], checksum(seal, data[sha256.Size:])) {
		return nil
	}
	return data[sha256.Size:]
}

// Cache keeps data for later runs, if git's folder can be written.
func (r *Repo) Cache(name, seal string, data []byte) {
	file := filepath.Join(r.gitDir, name)
	_ = os.Remove(file) // so that no link is followed
	if f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil {
		_, _ = f.Write(append(checksum(seal, data), data...))
		_ = f.Close()
	}
}

// cachedSuffix is what nearly every scan that lists the index asks for.
const cachedSuffix = ".json"

const modesCache = "cardscan-files"

// modes holds the JSON files and the submodules of a version, by path.
type modes map[string]string

func (m modes) set(name, mode string) {
	if mode == modeSubmodule || mode != modeNone && hasSuffix(name, []string{cachedSuffix}) {
		m[name] = mode
	} else {
		delete(m, name)
	}
}

func (m modes) apply(changes []rawChange) {
	for _, change := range changes {
		m.set(change.path, change.after.mode)
	}
}

// modesAt starts from the commit that it was last asked for, so the work is as large as the difference between the two.
func (r *Repo) modesAt(ctx context.Context, commit string) (modes, error) {
	const format = "1"
	if commit == "" {
		return modes{}, nil
	}
	records := strings.Split(string(r.Cached(modesCache, format)), "\x00") // the commit, then each path and its mode
	found := make(modes, len(records)/2)
	for i := 1; i+1 < len(records); i += 2 {
		found[records[i]] = records[i+1]
	}
	if records[0] == commit {
		return found, nil
	}
	if !found.follow(ctx, r, records[0], commit) {
		clear(found)
		if err := r.listTree(ctx, commit, func(mode, name []byte) { found.set(string(name), string(mode)) }); err != nil {
			return nil, err
		}
	}
	data := []byte(commit)
	for name, mode := range found {
		data = append(data, "\x00"+name+"\x00"+mode...)
	}
	r.Cache(modesCache, format, data)
	return found, nil
}

// follow fails if there is no earlier commit, or git no longer has it.
func (m modes) follow(ctx context.Context, r *Repo, from, to string) bool {
	if from == "" {
		return false
	}
	changes, err := r.diff(ctx, "--ignore-submodules=none", from, to)
	m.apply(changes)
	return err == nil
}
