package scan

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/history"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// Find lists the files that a selection looks at, in order of path.
func Find(ctx context.Context, s *Selection) ([]snapshot.Target, error) {
	seen := map[string]bool{}
	var targets []snapshot.Target
	err := offerTargets(ctx, s.Now, s.Scope, s.History, func(t snapshot.Target) {
		if !seen[t.Path] {
			seen[t.Path] = true
			targets = append(targets, t)
		}
	})
	slices.SortFunc(targets, func(a, b snapshot.Target) int { return cmp.Compare(a.Path, b.Path) })
	return targets, err
}

func offerTargets(ctx context.Context, now *snapshot.Snapshot, scope *snapshot.Scope, h *history.History, offer func(snapshot.Target)) error {
	for _, t := range scope.Named {
		if !scope.OnlyAffected() || scope.Alone || h.Affected[t.Path] {
			offer(t)
		}
	}
	if h != nil {
		if err := findAffected(now, scope, h, offer); err != nil || scope.OnlyAffected() {
			return err
		}
	}
	for _, dir := range scope.Outside {
		if err := findOutside(ctx, now, scope, dir, offer); err != nil {
			return err
		}
	}
	if scope.Listing == nil {
		return nil
	}
	return findListed(ctx, now, scope, offer)
}

// findAffected follows a card that the change moves out of the scope, too: nothing else would look at it.
func findAffected(now *snapshot.Snapshot, scope *snapshot.Scope, h *history.History, offer func(snapshot.Target)) error {
	for _, file := range slices.Sorted(maps.Keys(h.Affected)) {
		if !scope.Holds(file) && !h.LeftScope[file] {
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

// findListed offers the JSON cards at once, and the other files when the listing has told which of them matter.
func findListed(ctx context.Context, now *snapshot.Snapshot, scope *snapshot.Scope, offer func(snapshot.Target)) error {
	c := now.Policy.Config
	var later []string
	var codePins []string
	files, err := scope.Listing()
	for _, file := range files {
		name := file.Path
		if !file.Matched && c.MayBeCodePin(name) {
			codePins = append(codePins, name)
		}
		switch isCard := now.Policy.IsCard(name); {
		case !scope.Holds(name):
		case isCard && !c.MayBePin(name):
			offer(snapshot.Target{Path: name, Interest: snapshot.CardFile, Files: now.Files, Local: name})
		case isCard, file.Matched:
			later = append(later, name)
		case snapshot.NamedLikeCard(name) && now.MayBeStrayJSON(name):
			offer(now.Target(name))
		}
	}
	if err == nil {
		err = snapshot.FallBackToCode(now, scope)
	}
	if err != nil {
		return err
	}
	for _, name := range later {
		offer(now.Target(name))
	}
	unlisted, err := unlistedCodePins(ctx, now, scope)
	if err != nil {
		return err
	}
	return findPinned(now, scope, append(codePins, unlisted...), later, offer)
}

// findPinned offers the source files that have a pinned card, beside those that the search has found.
func findPinned(now *snapshot.Snapshot, scope *snapshot.Scope, codePins, searched []string, offer func(snapshot.Target)) error {
	if len(codePins) == 0 || now.Code == snapshot.CodeOff {
		return nil
	}
	explained := map[string]bool{}
	for _, file := range searched {
		anchors, err := now.Pins.Anchors(file)
		if err != nil {
			return err
		}
		for _, anchor := range anchors {
			explained[now.Pins.Path(reader.ID{Path: file, Anchor: anchor})] = true
		}
	}
	files, err := now.PinnedSources(slices.DeleteFunc(codePins, func(pin string) bool { return explained[pin] }))
	for _, file := range files {
		if scope.Holds(file) {
			offer(now.Target(file))
		}
	}
	return err
}

// findOutside looks into a folder that is not under the root. Its cards have no pins.
func findOutside(ctx context.Context, now *snapshot.Snapshot, scope *snapshot.Scope, dir string, offer func(snapshot.Target)) error {
	prefix, _ := scope.Workdir.FromRoot(dir)
	folder := source.NewDisk(ctx, dir, nil)
	var targets []snapshot.Target
	query := source.Query{
		Suffixes: now.DocumentSuffixes(),
		Prune:    func(name string) bool { return now.Policy.Config.ExcludesAll(path.Join(prefix, name)) },
	}
	if now.Code >= snapshot.CodeFlagged {
		suffixes, words := rules.CodeSearch()
		skip := func(name string) bool { return !now.SearchesCode(name) }
		query.Search = &source.Search{Suffixes: suffixes, Words: words, Skip: skip}
	}
	hasJSON := false
	err := folder.List(ctx, query, func(file source.File) {
		name, inside := scope.Workdir.FromRoot(filepath.Join(dir, file.Path))
		t := now.Target(name)
		if !inside { // else the folder holds the root
			t.Files = folder
			t.Local = file.Path
		}
		hasJSON = hasJSON || t.Interest == snapshot.CardFile
		if t.Interest == snapshot.CardFile || file.Matched {
			targets = append(targets, t)
		}
	})
	onlyFolder := len(scope.Paths) == 1 && !scope.AllowEmpty
	for _, t := range targets {
		if t.Interest != snapshot.CardFile && (now.Code == snapshot.CodeChecked || onlyFolder && !hasJSON) {
			t.Interest = snapshot.AllCards
		}
		offer(t)
	}
	return err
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
