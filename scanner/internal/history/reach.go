package history

import (
	"cmp"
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

	// These are known only if the change can reach past its own files.
	documents  []source.File // what Now.Documents lists
	pinsLinked bool          // a link or a submodule may be on the way to a pin
}

// reachOf picks the files that changed, and those whose link target, twin, pin, keys, baseline entries or
// configuration did. In the index it lists the root only if the change can reach past its own files.
func reachOf(d *Diff, repo *source.Repo, named []snapshot.Target) (_ *Reach, err error) {
	r := &Reach{Diff: d, Touched: map[string]bool{}, Affected: map[string]bool{}, Unseen: map[string]string{}}
	if r.Fed, err = d.findFed(repo); err != nil {
		return nil, err
	}
	for path := range r.Fed {
		r.Touched[path] = true
	}
	for path := range d.Changed {
		r.Touched[path] = true
	}
	reaches := d.Index == nil || len(named) > 0
	if !reaches {
		reaches, err = d.mayReachOtherFiles()
	}
	if reaches && err == nil {
		err = r.followLinks(named)
	}
	for path := range r.Touched {
		r.Affected[path] = true
		if twin := config.TwinOf(path); twin != "" {
			r.Affected[twin] = true
		}
	}
	if !reaches || err != nil {
		return r, err
	}
	return r, cmp.Or(
		r.dropLinkTargets(), r.findByBaseline(), r.findByPinAndKeys(named), r.findCodeCards(),
		r.findByConfig(), r.findUnseen(),
	)
}

// findFed finds the unchanged files that a change bears on: the cards in code that read a changed file or would read
// it, and the files that enter or leave the scans.
func (d *Diff) findFed(repo *source.Repo) (feeds.Fed, error) {
	changes := slices.Collect(maps.Values(d.Changed))
	uncovered, err := feeds.Uncovered(changes, d.Now)
	if err != nil || len(changes) == 0 || !d.Before.ChecksCode() {
		return uncovered, err
	}
	before, err := feeds.At(repo, d.Commit, d.Before)
	if err != nil {
		return nil, err
	}
	for file := range uncovered {
		changes = append(changes, source.Change{Path: file})
	}
	fed, now, err := before.Follow(changes, d.Now)
	if err != nil {
		return nil, err
	}
	if d.Index != nil && d.Now.Policy == d.Before.Policy && !feeds.Reshapes(changes, d.Now) {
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

// touchesPin follows links only if one may be on the way.
func (r *Reach) touchesPin(pin string) (bool, error) {
	if r.pinsLinked {
		return r.Touches(pin)
	}
	return r.Touched[pin], nil
}

// findByPinAndKeys adds the JSON cards whose pin, key set or configuration changed.
func (r *Reach) findByPinAndKeys(named []snapshot.Target) error {
	p := r.Now.Policy
	changedKeys := map[string]bool{}
	err := r.markTouched(changedKeys, p.Files())
	delete(changedKeys, policy.BaselineName)
	if err != nil || !r.pinsLinked && !r.touchesPins() && !r.ConfigChanged && len(changedKeys) == 0 {
		return err
	}
	var cards []string
	isPin, isNamed := map[string]bool{}, map[string]bool{}
	for _, file := range r.documents {
		if r.Now.MayBeJSONCard(file) || r.ConfigChanged && r.Before.MayBeJSONCard(file) {
			cards = append(cards, file.Path)
		}
		if r.ConfigChanged {
			isPin[file.Path] = p.Config.MayBePin(file.Path)
		}
	}
	for _, t := range named {
		cards, isNamed[t.Path] = append(cards, t.Path), true
	}
	for _, card := range cards {
		for _, version := range [...]*snapshot.Snapshot{r.Now, r.Before} {
			pin := version.Pins.Path(reader.ID{Path: card})
			// The search finds the other cards that a new configuration affects, and reads less.
			affected := changedKeys[p.KeySetOf(card)] ||
				r.ConfigChanged && (isPin[pin] || isNamed[card] || version.Policy.IsCard(card))
			if !affected {
				if affected, err = r.touchesPin(pin); err != nil {
					return err
				}
			}
			if affected {
				r.Affected[card] = true
				break
			}
		}
	}
	return nil
}

// findCodeCards adds the source files whose cards' pin or configuration changed.
func (r *Reach) findCodeCards() error {
	pins := slices.Sorted(maps.Keys(r.Touched))
	for _, file := range r.documents {
		if !r.Now.Policy.Config.MayBeCodePin(file.Path) && !r.Before.Policy.Config.MayBeCodePin(file.Path) {
			continue
		}
		touched, err := r.touchesPin(file.Path)
		if err != nil {
			return err
		}
		if touched || r.ConfigChanged {
			pins = append(pins, file.Path)
		}
	}
	now, nowErr := r.Now.PinnedSources(pins)
	before, beforeErr := r.Before.PinnedSources(pins)
	for _, file := range slices.Concat(now, before) {
		r.Affected[file] = true
	}
	return cmp.Or(nowErr, beforeErr)
}

// findByConfig adds the files that may hold a card under a new configuration.
func (r *Reach) findByConfig() error {
	if !r.ConfigChanged {
		return nil
	}
	search := r.Now.Search(func(string) bool { return true })
	skippedNow := search.Skip
	search.Skip = func(path string) bool { // a JSON card that leaves the scans is affected too
		return skippedNow(path) && (!reader.IsJSON(path) || r.Before.Target(path).Interest != snapshot.AllCards)
	}
	query := source.Query{Suffixes: []string{".json"}, Search: search}
	return source.List(r.Now.Files, query, func(file source.File) {
		if file.Matched {
			r.Affected[file.Path] = true
		}
	})
}
