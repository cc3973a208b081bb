package scanner

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// versions holds the cards of some files, before and after a change.
type versions struct {
	before, after []changes.Card
	troubled      map[string]bool // the source files that may hold more cards than were read
	passedOver    []string        // the files that no scan checks on either side
}

// compare reads the cards of the affected files on both sides of the change, and works out their fates.
func (h *history) compare(ctx context.Context) error {
	var files []string
	for _, file := range slices.Sorted(maps.Keys(h.affected)) {
		interest := h.now.target(file).interest
		pinsDecide := interest == pinnedCards || interest == pinnedOrFlaggedCards
		if h.touched[file] || pinsDecide || h.before.target(file).interest > interest {
			files = append(files, file)
		}
	}
	if err := h.prefetch(ctx, h.likelyRead()); err != nil {
		return err
	}
	v := &versions{troubled: map[string]bool{}}
	if err := h.readVersions(ctx, v, files, false); err != nil {
		return err
	}
	if err := h.recoverEarlier(v); err != nil {
		return err
	}
	h.fates = changes.Compare(v.before, v.after)
	if slices.ContainsFunc(h.fates, func(c changes.Change) bool { return c.Kind == changes.Removed }) {
		// The card may have moved to where no scan looks.
		others := slices.DeleteFunc(v.passedOver, func(file string) bool { return h.changed[file].Deleted })
		if err := h.prefetch(ctx, others); err != nil {
			return err
		}
		if err := cmp.Or(h.readVersions(ctx, v, others, true), h.readRenamedSources(v, others)); err != nil {
			return err
		}
		h.fates = changes.Compare(v.before, v.after)
	}
	for i, fate := range h.fates {
		if fate.Kind == changes.Removed && v.troubled[reader.ParseID(fate.Before.ID).Path] { // it may still be there
			h.fates[i].Kind = changes.Changed
			h.fates[i].After = changes.Card{ID: fate.Before.ID, Stray: true}
		}
	}
	return nil
}

// likelyRead lists the affected files that may be cards, with their pins.
func (h *history) likelyRead() []string {
	var paths []string
	for file := range h.affected {
		if h.now.target(file).interest != noInterest {
			paths = append(paths, file, h.now.pins.Path(reader.ID{Path: file}))
		} else if reader.IsJSON(file) {
			paths = append(paths, file)
		}
	}
	return paths
}

// prefetch has a partial clone get both versions of the files in one go.
func (h *history) prefetch(ctx context.Context, paths []string) error {
	return cmp.Or(source.Prefetch(ctx, h.now.files, paths), source.Prefetch(ctx, h.before.files, paths))
}

func (h *history) readVersions(ctx context.Context, v *versions, files []string, uncheckedToo bool) error {
	var mu sync.Mutex
	var passedOver []string
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range files {
		group.Go(func() error {
			checked, err := h.checkedOnEitherSide(file)
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			var one versions
			if checked || uncheckedToo {
				one, err = h.readFile(file)
			}
			mu.Lock()
			defer mu.Unlock()
			if !checked {
				passedOver = append(passedOver, file)
			}
			v.before = append(v.before, one.before...)
			v.after = append(v.after, one.after...)
			maps.Copy(v.troubled, one.troubled)
			return err
		})
	}
	err := group.Wait()
	v.passedOver = passedOver
	return err
}

func (h *history) checkedOnEitherSide(file string) (bool, error) {
	checked, err := h.now.checksAnyOf(h.now.target(file))
	if checked || err != nil {
		return checked, err
	}
	return h.before.checksAnyOf(h.before.target(file))
}

// readFile gives the cards of one file that are checked on either side, and the new ones that are not.
func (h *history) readFile(file string) (versions, error) {
	change := h.changed[file]
	var was, is contents
	var err error
	if !change.Added {
		if was, err = h.before.read(h.before.target(file)); err != nil {
			return versions{}, err
		}
	}
	t := h.now.target(file)
	if change.Deleted { // whatever can still be read there, as through a linked folder, is not listed
		t.interest = noInterest
	}
	if is, err = h.now.read(t); err != nil {
		return versions{}, err
	}
	if h.onRead != nil {
		if err := h.onRead(h, file, was, is); err != nil {
			return versions{}, err
		}
	}

	v := versions{troubled: map[string]bool{file: is.trouble != ""}}
	has := func(list []entry, e entry) bool {
		return slices.ContainsFunc(list, func(other entry) bool { return other.id == e.id })
	}
	for _, e := range slices.Concat(was.checked, was.strays) {
		if has(was.checked, e) || has(is.checked, e) {
			v.before = append(v.before, traitsOf(e, false))
		}
	}
	for _, e := range is.checked {
		v.after = append(v.after, traitsOf(e, false))
	}
	for _, e := range is.strays {
		if has(was.checked, e) || e.card.IsCard() && !slices.ContainsFunc(was.strays, e.isSameAgent) {
			v.after = append(v.after, traitsOf(e, true))
		}
	}
	return v, nil
}

// isSameAgent reports whether other is a card of the same name in the same place.
func (e entry) isSameAgent(other entry) bool {
	name, _ := e.card.Name()
	otherName, _ := other.card.Name()
	return e.id == other.id && other.card.IsCard() && name == otherName
}

func traitsOf(e entry, stray bool) changes.Card {
	card := changes.Card{ID: e.id.String(), Digest: e.card.Digest(), Stray: stray}
	if !e.card.IsCard() {
		return card
	}
	card.Name, _ = e.card.Name()
	for _, endpoint := range e.card.Endpoints() {
		if endpoint.Public {
			card.Endpoints = append(card.Endpoints, strings.TrimRight(endpoint.URL, "/"))
		}
	}
	return card
}

// recordFates notes what the rules need to know of each card's fate.
func (h *history) recordFates(scope *scope) error {
	for _, fate := range h.fates {
		was, id := reader.ParseID(fate.Before.ID), reader.ParseID(fate.After.ID)
		switch fate.Kind {
		case changes.Added:
			h.added[id] = true
			continue
		case changes.Moved:
			h.origins[id] = was
			h.movedAway[was] = true
			if scope.selects(was.Path) && !scope.selects(id.Path) {
				h.leftScope[id.Path] = true
			}
		case changes.Changed:
			if !fate.After.Stray {
				continue
			}
		case changes.Removed:
		}
		if err := h.leavePin(was, id, fate.After.Stray); err != nil {
			return err
		}
	}
	return nil
}

// leavePin notes that a card has left its pin. If the card lives on unchecked, it is judged one last time.
func (h *history) leavePin(was, id reader.ID, unchecked bool) error {
	pin, err := h.before.pins.Of(was)
	if pin == nil || err != nil {
		return err
	}
	h.freedPins = append(h.freedPins, pin.Path)
	if !unchecked {
		return nil
	}
	if was == id && id.Anchor != "" && h.now.target(id.Path).interest != noInterest {
		if kept, err := h.now.pins.Of(id); kept != nil || err != nil { // its pin reports it as lost
			return err
		}
	}
	merged, err := h.unpinnedByMerge(was, id)
	if !merged {
		h.dropped[id.Path] = append(h.dropped[id.Path], id.Anchor)
	}
	return err
}

// removed returns the agents that the change removes from the scope's folders.
func (h *history) removed(scope *scope) ([]rules.RemovedCard, error) {
	var removed []rules.RemovedCard
	for _, fate := range h.fates {
		id := reader.ParseID(fate.Before.ID)
		if fate.Kind != changes.Removed || !scope.selects(id.Path) || h.unseen[id.Path] != "" {
			continue
		}
		card, err := h.before.card(id)
		if err != nil {
			return nil, err
		}
		merged, err := h.removedByMerge(id)
		if err != nil {
			return nil, err
		}
		if card != nil && card.IsCard() && !merged {
			name, _ := card.Name()
			removed = append(removed, rules.RemovedCard{Path: id.Path, Anchor: id.Anchor, Name: name})
		}
	}
	return removed, nil
}
