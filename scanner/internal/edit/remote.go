package edit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/pin"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// Remote is a card that is published somewhere else. This package never downloads it.
type Remote struct {
	URL     string
	Headers []string // as in "Authorization: Bearer ${CARDSCAN_TOKEN}"
	Path    string   // of its copy, as it is reached from Options.Dir
}

// Remotes lists the configuration's remote cards whose copies are at or under the paths, or all of them.
func Remotes(ctx context.Context, w *workspace.Workspace, options policy.Options, paths []string) ([]Remote, error) {
	p, err := w.Policy(ctx, w.Disk(ctx), options.ConfigOnly())
	if err != nil {
		return nil, err
	}
	chosen := map[string]bool{}
	for _, arg := range paths {
		path, _ := w.Paths.FromRoot(arg)
		found := false
		for _, remote := range p.Config.Remotes {
			if path == "" || remote.Card == path || strings.HasPrefix(remote.Card, path+"/") {
				chosen[remote.Card] = true
				found = true
			}
		}
		if !found {
			return nil, fmt.Errorf(`the config's "remote" has no card at %s`, safetext.Printable(arg))
		}
	}
	var remotes []Remote
	for _, remote := range p.Config.Remotes {
		if len(paths) == 0 || chosen[remote.Card] {
			remotes = append(remotes, Remote{remote.URL, remote.Headers, w.Paths.Local(remote.Card)})
		}
	}
	return remotes, nil
}

// SavedCard is what SaveCards did with one card.
type SavedCard struct {
	Path    string // as it was given
	Written bool   // false if the file had these bytes already, or if Err is set
	New     bool   // there was no readable card to compare with
	Changes []rules.Change
	Err     error
}

// SaveCards writes downloaded cards byte for byte, in order of path. One that fails does not stop the others.
// It writes only where scans take a file for a card, so never over a pin or one of the policy's files.
func SaveCards(ctx context.Context, s *scan.Selection, cards map[string][]byte) []SavedCard {
	writer := cardWriter{Selection: s, disk: s.Workspace.Disk(ctx), reserved: reservedPaths(s.Now.Policy)}
	results := make([]SavedCard, len(cards))
	for i, path := range slices.Sorted(maps.Keys(cards)) {
		results[i].Path = path
		results[i].Err = writer.save(&results[i], cards[path])
	}
	return results
}

// reservedPaths are in lower case, since another letter case is the same file on macOS and Windows.
func reservedPaths(p *policy.Policy) map[string]bool {
	reserved := map[string]bool{config.Name: true, policy.BaselineName: true}
	for _, path := range p.Files() {
		reserved[strings.ToLower(path)] = true
	}
	for _, set := range p.Config.Keys {
		reserved[strings.ToLower(set.JWKS)] = true
	}
	return reserved
}

type cardWriter struct {
	*scan.Selection
	disk     *source.Disk
	reserved map[string]bool
}

func (w cardWriter) save(result *SavedCard, data []byte) error {
	path, inside := w.Scope.Workdir.FromRoot(result.Path)
	if !inside {
		return errors.New("it is outside the root")
	}
	old, err := source.Read(w.disk, path, pin.MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	before := rules.Parse(old)
	if err := w.checkPlace(path, old, before.IsCard()); err != nil || bytes.Equal(old, data) {
		return err
	}
	if err := safefile.Under(w.disk).Write(path, data); err != nil {
		return err
	}
	result.Written, result.New = true, !before.IsCard()
	if before.IsCard() {
		result.Changes = rules.Diff(before, rules.Parse(data))
	}
	return nil
}

// checkPlace looks at the path and at all that its links lead to. old is what the file holds.
func (w cardWriter) checkPlace(path string, old []byte, holdsCard bool) error {
	c := w.Now.Policy.Config
	trail, err := source.Trail(w.disk, path)
	if err != nil {
		return err
	}
	holdsOther := len(old) > 0 && !holdsCard
	isPin := func(name string) bool {
		isInside := func(dir string) bool { return strings.HasPrefix(name, dir+"/") }
		return c.MayBePin(name) && (holdsOther || slices.ContainsFunc(c.PinFolders(), isInside))
	}
	isReserved := func(name string) bool { return w.reserved[strings.ToLower(name)] }
	isLinked := len(trail) > 2
	switch {
	case slices.ContainsFunc(trail, isReserved):
		return errors.New("it is the config, the baseline or a key set")
	case slices.ContainsFunc(trail, isPin), holdsOther && rules.ParsePin(path, old).Digest != "":
		return errors.New("it is the place of a pin")
	case !c.Includes(path) && (holdsOther || w.Now.Target(path).Interest != snapshot.AllCards || !reader.IsJSON(path)):
		return errors.New(`scans would not take it for a card; name it agent-card.json, or add it to "include"`)
	case isLinked && !holdsCard && !c.Includes(trail[len(trail)-1]):
		return errors.New("it is a link to a file that is no card")
	}
	return nil
}
