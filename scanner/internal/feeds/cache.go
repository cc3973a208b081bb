package feeds

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// cacheName is the file in git's folder that holds the graph of one commit. Without it, the graph is only made anew.
const cacheName = "cardscan-inputs"

const maxCacheSize = 1 << 30

// At returns the graph of a commit, and primes its snapshot. It starts from the graph of the commit that it was last
// asked for, so the work is as large as the difference between the two.
func At(ctx context.Context, repo *source.Repo, commit string, s *snapshot.Snapshot) (*Graph, error) {
	if commit == "" || !s.ChecksCode() {
		return empty(), nil
	}
	file, seal := repo.GitFile(cacheName), sealOf(s)
	kept := load(file, seal)
	changes, usable := kept.changesTo(ctx, repo, commit, s)
	if usable && kept.Commit == commit && len(changes) == 0 {
		kept.Graph.Prime(s)
		return kept.Graph, nil
	}
	var g *Graph
	var err error
	if usable {
		g, err = kept.Graph.advance(ctx, changes, s)
	} else {
		g, err = Build(ctx, s)
	}
	if err == nil && seal != nil {
		_ = safefile.Write(file, cache{commit, g}.content(seal)) // git's folder may be read-only
	}
	return g, err
}

// cache is what the file holds after its checksum.
type cache struct {
	Commit string
	Graph  *Graph
}

// sealOf covers what a graph depends on beside its commit: this very program, and the configuration.
// It returns nil if the program cannot be told from another.
func sealOf(s *snapshot.Snapshot) []byte {
	program, err := os.Executable()
	if err != nil {
		return nil
	}
	info, err := os.Stat(program)
	if err != nil {
		return nil
	}
	return fmt.Appendf(nil, "%d %d %q", info.Size(), info.ModTime().UnixNano(), s.Policy.ConfigText())
}

func checksum(seal, data []byte) []byte {
	hash := sha256.New()
	hash.Write(seal)
	hash.Write(data)
	return hash.Sum(nil)
}

func (c cache) content(seal []byte) safefile.Content {
	return func(w io.Writer) error {
		var data bytes.Buffer
		if err := gob.NewEncoder(&data).Encode(c); err != nil {
			return err
		}
		_, err := w.Write(append(checksum(seal, data.Bytes()), data.Bytes()...))
		return err
	}
}

// load returns the zero cache for a file that is missing, damaged or made under another seal.
func load(file string, seal []byte) cache {
	data, err := source.ReadFile(file, maxCacheSize)
	if err != nil || seal == nil || len(data) < sha256.Size {
		return cache{}
	}
	sum, data := data[:sha256.Size], data[sha256.Size:]
	c := cache{Graph: empty()}
	if !bytes.Equal(sum, checksum(seal, data)) || gob.NewDecoder(bytes.NewReader(data)).Decode(&c) != nil {
		return cache{}
	}
	return c
}

// changesTo lists what differs in a commit, and takes out of the graph's Unreadable what can be read by now.
// usable is false if the graph must be made anew, as when git no longer has its commit.
func (c cache) changesTo(
	ctx context.Context, repo *source.Repo, commit string, s *snapshot.Snapshot,
) (changes []source.Change, usable bool) {
	isUnseen := func(path string) bool {
		why, _ := source.Unseen(s.Files, path) // a failure shows again when the file is read
		return why != ""
	}
	if c.Graph == nil || slices.ContainsFunc(c.Graph.Unseen, func(dir string) bool { return !isUnseen(dir) }) {
		return nil, false
	}
	if c.Commit != commit {
		var err error
		if changes, err = repo.ChangesBetween(ctx, c.Commit, commit); err != nil || Reshapes(changes, s) {
			return nil, false
		}
	}
	c.Graph.Unreadable = slices.DeleteFunc(c.Graph.Unreadable, func(path string) bool {
		_, err := source.Read(s.Files, path, rules.MaxCardSize)
		if errors.As(err, new(source.Refusal)) || isUnseen(path) {
			return false
		}
		changes = append(changes, source.Change{Path: path, Added: true})
		return true
	})
	return changes, true
}
