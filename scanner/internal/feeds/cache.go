package feeds

import (
	"bytes"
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
func At(repo *source.Repo, commit string, s *snapshot.Snapshot) (g *Graph, err error) {
	if commit == "" {
		return empty(), nil
	}
	g, seal := empty(), sealOf(s)
	var changes []source.Change
	usable := seal != "" && gob.NewDecoder(bytes.NewReader(repo.Cached(cacheName, seal))).Decode(g) == nil
	if usable {
		changes, usable = g.changesTo(repo, commit, s)
	}
	switch {
	case !usable:
		g, err = Build(s)
	case g.Commit != commit || len(changes) > 0:
		g, err = g.advance(changes, s)
	default:
		g.Prime(s)
		return g, nil
	}
	if err != nil {
		return nil, err
	}
	g.Commit = commit
	if data := new(bytes.Buffer); seal != "" && gob.NewEncoder(data).Encode(g) == nil {
		repo.Cache(cacheName, seal, data.Bytes())
	}
	return g, nil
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
// ok is false if the graph must be made anew, as when git no longer has its commit.
func (g *Graph) changesTo(repo *source.Repo, commit string, s *snapshot.Snapshot) (changes []source.Change, ok bool) {
	isUnseen := func(path string) bool {
		why, _ := source.Unseen(s.Files, path) // a failure shows again when the file is read
		return why != ""
	}
	if slices.ContainsFunc(g.Unseen, func(dir string) bool { return !isUnseen(dir) }) {
		return nil, false
	}
	if g.Commit != commit {
		var err error
		changes, err = repo.ChangesBetween(source.Context(s.Files), g.Commit, commit)
		if err != nil || Reshapes(changes, s) {
			return nil, false
		}
	}
	g.Unreadable = slices.DeleteFunc(g.Unreadable, func(path string) bool {
		_, err := source.Read(s.Files, path, rules.MaxCardSize)
		if errors.As(err, new(source.Refusal)) || isUnseen(path) {
			return false
		}
		changes = append(changes, source.Change{Path: path, Added: true})
		return true
	})
	return changes, true
}
