package history

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/feeds"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// Reach is the files that a change affects.
type Reach struct {
	*Diff
	Fed      feeds.Fed
	Touched  map[string]bool   // the changed paths, the links that lead to them, and the source files that they feed
	Affected map[string]bool   // those, and the files whose cards' pin, twin, keys or settings changed
	Unseen   map[string]string // the files of pinned cards in a changed submodule that cannot be read, and why

	mayHaveMoved map[string]string // the removed submodules that may have moved to where they cannot be read, and why
}

// reachOf picks the files that changed, and those whose link target, twin, pin, keys, baseline entries or
// configuration did. In the index it lists the root only if the change can reach past its own files.
func reachOf(
	ctx context.Context, d *Diff, fed feeds.Fed, named []snapshot.Target, inIndex bool,
) (_ *Reach, err error) {
	r := &Reach{
		Diff: d, Fed: fed, Touched: map[string]bool{}, Affected: map[string]bool{}, Unseen: map[string]string{},
	}
	for path := range fed {
		r.Touched[path] = true
	}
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
	return r, cmp.Or(
		r.dropLinkTargets(), r.findByBaseline(), r.findByPinAndKeys(named), r.findCodeCards(),
		r.findByConfig(ctx), r.findUnseen(),
	)
}

// fedBy finds the unchanged files that a change bears on: the cards in code that read a changed file or would read it,
// and the files that enter or leave the scans.
func fedBy(ctx context.Context, repo *source.Repo, d *Diff, inIndex bool) (feeds.Fed, error) {
	changes := slices.Collect(maps.Values(d.Changed))
	uncovered, err := feeds.Uncovered(changes, d.Now)
	if err != nil || len(changes) == 0 || !d.Before.ChecksCode() {
		return uncovered, err
	}
	before, err := feeds.At(ctx, repo, d.Commit, d.Before)
	if err != nil {
		return nil, err
	}
	for file := range uncovered {
		changes = append(changes, source.Change{Path: file})
	}
	fed, now, err := before.Follow(ctx, changes, d.Now)
	if err != nil {
		return nil, err
	}
	if inIndex && d.Now.Policy == d.Before.Policy && !feeds.Reshapes(changes, d.Now) {
		now.Prime(d.Now)
	}
	maps.Copy(fed, uncovered)
	return fed, nil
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
		return r.Now.MayBeJSONCard(file) || r.ConfigChanged && r.Before.MayBeJSONCard(file)
	})
	if err != nil {
		return err
	}
	pins, err := r.Now.ListedPins()
	if err != nil {
		return err
	}
	slices.Sort(pins)
	isNamed := map[string]bool{}
	for _, t := range named {
		cards, isNamed[t.Path] = append(cards, t.Path), true
	}
	for _, card := range cards {
		affected := changedKeys[p.KeySetOf(card)]
		for _, version := range [...]*snapshot.Snapshot{r.Now, r.Before} {
			pin := version.Pins.Path(reader.ID{Path: card})
			_, isPinned := slices.BinarySearch(pins, pin)
			// The search finds the other cards that a new configuration affects, and reads less.
			affected = affected || r.ConfigChanged && (isPinned || isNamed[card] || version.Policy.IsCard(card))
			if !affected {
				if affected, err = touchesPin(pin); err != nil {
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
func (r *Reach) findCodeCards() error {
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
	return nil
}

// findByConfig adds the files that may hold a card under a new configuration.
func (r *Reach) findByConfig(ctx context.Context) error {
	if !r.ConfigChanged {
		return nil
	}
	search := r.Now.Search(func(string) bool { return true })
	skippedNow := search.Skip
	search.Skip = func(path string) bool { // a JSON card that leaves the scans is affected too
		return skippedNow(path) && (!reader.IsJSON(path) || r.Before.Target(path).Interest != snapshot.AllCards)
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
