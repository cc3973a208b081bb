package scan

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"cardscan/rules/card"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// Find lists the files that a selection looks at, in order of path.
func Find(ctx context.Context, s *Selection) ([]snapshot.Target, error) {
	seen := map[string]bool{}
	var targets []snapshot.Target
	err := s.offerTargets(ctx, func(t snapshot.Target) {
		if !seen[t.Path] {
			seen[t.Path] = true
			targets = append(targets, t)
		}
	})
	if err == nil && !s.Scope.Whole && !s.Scope.Alone && !s.Scope.OnlyAffected() {
		targets, err = withRelated(ctx, s.Now, targets)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(targets, func(a, b snapshot.Target) int { return cmp.Compare(a.Path, b.Path) })
	return s.Now.WithoutLinkTargets(targets)
}

func (s *Selection) offerTargets(ctx context.Context, offer func(snapshot.Target)) error {
	scope, h := s.Scope, s.History
	for _, t := range scope.Named {
		if !scope.OnlyAffected() || scope.Alone || h.Affected[t.Path] {
			offer(t)
		}
	}
	if h != nil {
		if err := s.findAffected(offer); err != nil || scope.OnlyAffected() {
			return err
		}
	}
	for _, dir := range scope.Outside {
		if err := s.findOutside(ctx, dir, offer); err != nil {
			return err
		}
	}
	if scope.Listing == nil {
		return nil
	}
	return s.findListed(ctx, offer)
}

// findAffected follows a card that the change moves out of the scope, too: nothing else would look at it.
func (s *Selection) findAffected(offer func(snapshot.Target)) error {
	now, scope, h := s.Now, s.Scope, s.History
	for _, file := range slices.Sorted(maps.Keys(h.Affected)) {
		if !scope.Holds(file) && !h.LeftScope[file] && !slices.ContainsFunc(h.Fed[file], scope.Selects) {
			continue
		}
		t := now.Target(file)
		if unseen, found := h.Unseen[file]; found {
			t.Refusal = unseen + `; run "git submodule update --init"`
		}
		wanted, err := now.ChecksAnyOf(t)
		if err != nil {
			return err
		}
		if wanted || len(h.Dropped[file]) > 0 || h.Touched[file] && now.MayBeStrayJSON(file) {
			offer(t)
		}
	}
	return nil
}

// findListed offers the cards that are known by their name, their content or their pin.
func (s *Selection) findListed(ctx context.Context, offer func(snapshot.Target)) error {
	now, scope := s.Now, s.Scope
	pins := map[string]bool{} // those for which no card has been found yet
	files, err := scope.Listing()
	if err == nil && now.ChecksCode() {
		err = s.addUnlistedCodePins(ctx, pins, files)
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		if now.Policy.Config.MayBePin(file.Path) {
			pins[file.Path] = true
		}
	}
	for _, file := range files {
		hasPin := len(pins) > 0 && pins[now.Pins.Path(reader.ID{Path: file.Path})] && now.MayBeJSONCard(file)
		if !scope.Holds(file.Path) || !file.Matched && !hasPin && !now.Policy.IsCard(file.Path) {
			continue
		}
		t := now.Target(file.Path)
		offer(t)
		if card.IsSource(t.Path) && len(pins) > 0 {
			explained, err := snapshot.PinPaths(now.Pins, t)
			if err != nil {
				return err
			}
			for _, pin := range explained {
				delete(pins, pin)
			}
		}
	}
	if !now.ChecksCode() {
		return nil
	}
	sources, err := now.PinnedSources(slices.Collect(maps.Keys(pins)))
	for _, file := range sources {
		if scope.Holds(file) {
			offer(now.Target(file))
		}
	}
	return err
}

// findOutside looks into a folder that is not under the root. Its cards have no pins.
func (s *Selection) findOutside(ctx context.Context, dir string, offer func(snapshot.Target)) error {
	now, paths := s.Now, s.Scope.Workdir
	prefix, _ := paths.FromRoot(dir)
	folder := snapshot.New(source.NewDisk(ctx, dir, nil), now.Policy)
	query := source.Query{
		Suffixes: now.DocumentSuffixes(),
		Search:   folder.Search(func(string) bool { return true }),
		Prune:    func(name string) bool { return now.Policy.Config.ExcludesAll(path.Join(prefix, name)) },
	}
	return source.List(folder.Files, query, func(file source.File) {
		name, inside := paths.FromRoot(filepath.Join(dir, file.Path))
		t := now.Target(name)
		if !inside { // else the folder holds the root
			t.Files, t.Local = folder.Files, file.Path
			t.Interest = max(t.Interest, min(folder.Target(file.Path).Interest, snapshot.AllCards))
		}
		if t.Interest == snapshot.CardFile || file.Matched {
			offer(t)
		}
	})
}

// EachCard passes the checked cards to visit, in order of path. It is for the commands that do not judge.
func EachCard(ctx context.Context, s *Selection, visit func(snapshot.Target, snapshot.Entry) error) error {
	found := false
	var unchecked []string
	err := EachFile(ctx, s, func(t snapshot.Target, c snapshot.Contents) error {
		unchecked = append(unchecked, c.DescribeUnchecked(s.Scope.Workdir.Show(t.Path))...)
		for _, e := range c.Checked {
			found = true
			if err := visit(t, e); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && !found && !s.Scope.AllowEmpty && !s.Scope.OnlyAffected() {
		return snapshot.NoCardsError(unchecked)
	}
	return err
}

// EachFile passes what each file holds to visit, in order of path.
func EachFile(ctx context.Context, s *Selection, visit func(snapshot.Target, snapshot.Contents) error) error {
	targets, err := Find(ctx, s)
	if err != nil {
		return err
	}
	for _, t := range targets {
		c, err := s.Now.Read(t)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if err := visit(t, c); err != nil {
			return err
		}
	}
	return nil
}
