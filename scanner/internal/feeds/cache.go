package feeds

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// cacheName is the file in git's folder that holds the graph of one commit. Without it, the graph is only made anew.
const cacheName = "cardscan-inputs"

// At returns the graph of a commit, and primes its snapshot. It starts from the graph of the commit that it was last
// asked for, so the work is as large as the difference between the two.
func At(ctx context.Context, repo *source.Repo, commit string, s *snapshot.Snapshot) (*Graph, error) {
	if commit == "" || !s.ChecksCode() {
		return empty(), nil
	}
	seal := sealOf(s)
	var kept cache
	if data := repo.Cached(cacheName, seal); data != nil && seal != "" {
		if kept.Graph = empty(); gob.NewDecoder(bytes.NewReader(data)).Decode(&kept) != nil {
			kept = cache{}
		}
	}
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
	if data := new(bytes.Buffer); err == nil && seal != "" && gob.NewEncoder(data).Encode(cache{commit, g}) == nil {
		repo.Cache(cacheName, seal, data.Bytes())
	}
	return g, err
}

// cache is what the file holds.
type cache struct {
	Commit string
	Graph  *Graph
}

// sealOf covers what a graph depends on beside its commit: this very program, and the configuration.
// It returns "" if the program cannot be told from another.
func sealOf(s *snapshot.Snapshot) string {
	program, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d %d %q", info.Size(), info.ModTime().UnixNano(), s.Policy.ConfigText())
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
