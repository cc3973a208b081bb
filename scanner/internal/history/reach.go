package history

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// Reach is the files that a change affects.
type Reach struct {
	*Diff
	Touched  map[string]bool   // the changed paths, and the links that lead to them
	Affected map[string]bool   // those, and the files whose cards' pin, twin, keys or settings changed
	Unseen   map[string]string // the files of pinned cards in a changed submodule that cannot be read, and why

	mayHaveMoved map[string]string // the removed submodules that may have moved to where they cannot be read, and why
}

// reachOf picks the files that changed, and those whose link target, twin, pin, keys, baseline entries or
// configuration did. In the index it lists the root only if the change can reach past its own files.
func reachOf(ctx context.Context, d *Diff, named []snapshot.Target, inIndex bool) (_ *Reach, err error) {
	r := &Reach{Diff: d, Touched: map[string]bool{}, Affected: map[string]bool{}, Unseen: map[string]string{}}
	for path := range d.Changed {
		r.Touched[path] = true
	}
	reaches := !inIndex || len(named) > 0
	if !reaches {
		if reaches, err = d.mayReachOtherFiles(); err != nil {
			return nil, err
		}
	}
	if reaches {
		if err := r.followLinks(named, inIndex); err != nil {
			return nil, err
		}
	}
	for path := range r.Touched {
		r.Affected[path] = true
		if twin := config.TwinOf(path); twin != "" {
			r.Affected[twin] = true
		}
	}
	if !reaches {
		return r, nil
	}
	return r, cmp.Or(r.findByBaseline(), r.findByPinAndKeys(named), r.findCodeCards(ctx), r.findUnseen())
}

// findByBaseline adds the files whose baseline entries the change adds or removes.
func (r *Reach) findByBaseline() error {
	touched, err := r.Touches(policy.BaselineName)
	if !touched || err != nil {
		return err
	}
	earlier, _ := policy.ReadBaseline(r.Before.Files) // a broken one accepted nothing
	current, _ := policy.ReadBaseline(r.Now.Files)
	for _, id := range policy.ChangedCards(earlier, current) {
		r.Affected[reader.ParseID(id).Path] = true
	}
	return nil
}

// pinTest returns a test of whether the change touches a pin. It follows links only if one may be on the way.
func (r *Reach) pinTest() (test func(pin string) (bool, error), mayTouchAny bool, err error) {
	linked := r.changesLink()
	for _, dir := range r.Now.Policy.Config.PinFolders() {
		trail, err := source.Trail(r.Now.Files, dir)
		if err != nil {
			return nil, false, err
		}
		const withoutLinks = 2 // the name itself, and where it leads
		linked = linked || len(trail) > withoutLinks
	}
	for _, change := range r.Changed {
		linked = linked || change.Submodule
	}
	if linked {
		return r.Touches, true, nil
	}
	for path := range r.Touched {
		mayTouchAny = mayTouchAny || r.Now.Policy.Config.MayBePin(path) || r.Before.Policy.Config.MayBePin(path)
	}
	return func(pin string) (bool, error) { return r.Touched[pin], nil }, mayTouchAny, nil
}

// findByPinAndKeys adds the JSON cards whose pin, key set or configuration changed.
func (r *Reach) findByPinAndKeys(named []snapshot.Target) error {
	p := r.Now.Policy
	changedKeys := map[string]bool{}
	for _, path := range p.Files() {
		touched, err := r.Touches(path)
		if err != nil {
			return err
		}
		if touched && path != policy.BaselineName {
			changedKeys[path] = true
		}
	}
	touchesPin, mayTouchPins, err := r.pinTest()
	if err != nil || !mayTouchPins && !r.ConfigChanged && len(changedKeys) == 0 {
		return err
	}
	cards, err := r.Now.Documents.Paths(func(file source.File) bool {
		return p.IsCard(file.Path) || r.ConfigChanged && r.Before.Policy.IsCard(file.Path)
	})
	if err != nil {
		return err
	}
	for _, t := range named {
		cards = append(cards, t.Path)
	}
	for _, card := range cards {
		affected := r.ConfigChanged || changedKeys[p.KeySetOf(card)]
		for _, version := range [...]*snapshot.Snapshot{r.Now, r.Before} {
			if !affected {
				if affected, err = touchesPin(version.Pins.Path(reader.ID{Path: card})); err != nil {
					return err
				}
			}
		}
		if affected {
			r.Affected[card] = true
		}
	}
	return nil
}

// findCodeCards adds the source files whose cards' pin or configuration changed.
func (r *Reach) findCodeCards(ctx context.Context) error {
	touchesPin, _, err := r.pinTest()
	if err != nil {
		return err
	}
	pins := slices.Sorted(maps.Keys(r.Touched))
	listed, err := r.Now.Documents.Paths(func(file source.File) bool {
		return r.Now.Policy.Config.MayBeCodePin(file.Path) || r.Before.Policy.Config.MayBeCodePin(file.Path)
	})
	if err != nil {
		return err
	}
	for _, pin := range listed {
		touched, err := touchesPin(pin)
		if err != nil {
			return err
		}
		if touched || r.ConfigChanged {
			pins = append(pins, pin)
		}
	}
	for _, version := range [...]*snapshot.Snapshot{r.Now, r.Before} {
		files, err := version.PinnedSources(pins)
		if err != nil {
			return err
		}
		for _, file := range files {
			r.Affected[file] = true
		}
	}

	search := r.Now.Search(func(string) bool { return true })
	if !r.ConfigChanged || search == nil {
		return nil
	}
	query := source.Query{Suffixes: []string{".json"}, Search: search}
	return r.Now.Files.List(ctx, query, func(file source.File) {
		if file.Matched {
			r.Affected[file.Path] = true
		}
	})
}

// findUnseen adds the pinned cards in a submodule that has changed and cannot be read. Their pins say where they are.
func (r *Reach) findUnseen() error {
	hidden, err := r.UnseenSubmodules()
	if err != nil || len(hidden) == 0 {
		return err
	}
	r.mayHaveMoved = r.possiblyMovedSubmodules(hidden)
	maps.Copy(hidden, r.mayHaveMoved)
	pins, err := r.Now.ListedPins()
	if err != nil {
		return err
	}
	for _, path := range pins {
		pin, err := r.Now.Pins.Read(path)
		if err != nil {
			return err
		}
		if pin == nil {
			continue
		}
		file := reader.ParseID(pin.CardPath).Path
		for dir, why := range hidden {
			if snapshot.IsUnder(dir, file) {
				r.Affected[file] = true
				r.Unseen[file] = why
			}
		}
	}
	return nil
}
