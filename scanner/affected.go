package scanner

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// markAffected picks the files that changed, and those whose link target, twin, pin, keys, baseline entries or
// configuration did. In the index it lists the root only if the change can reach past its own files.
func (h *history) markAffected(ctx context.Context, named []target, inIndex bool) error {
	for path := range h.changed {
		h.touched[path] = true
	}
	reaches := !inIndex || len(named) > 0
	if !reaches {
		var err error
		if reaches, err = h.mayReachOtherFiles(); err != nil {
			return err
		}
	}
	if reaches {
		if err := h.followLinks(named, inIndex); err != nil {
			return err
		}
	}
	for path := range h.touched {
		h.affected[path] = true
		if twin := config.TwinOf(path); twin != "" {
			h.affected[twin] = true
		}
	}
	if !reaches {
		return nil
	}
	return cmp.Or(h.findByBaseline(), h.findByPinAndKeys(named), h.findCodeCards(ctx), h.findUnseen())
}

// findByBaseline adds the files whose baseline entries the change adds or removes.
func (h *history) findByBaseline() error {
	touched, err := h.touches(policy.BaselineName)
	if !touched || err != nil {
		return err
	}
	earlier, _ := policy.ReadBaseline(h.before.files) // a broken one accepted nothing
	current, _ := policy.ReadBaseline(h.now.files)
	for _, id := range policy.ChangedCards(earlier, current) {
		h.affected[reader.ParseID(id).Path] = true
	}
	return nil
}

// pinTest returns a test of whether the change touches a pin. It follows links only if one may be on the way.
func (h *history) pinTest() (test func(pin string) (bool, error), mayTouchAny bool, err error) {
	linked := h.changesLink()
	for _, dir := range h.now.policy.Config.PinFolders() {
		trail, err := source.Trail(h.now.files, dir)
		if err != nil {
			return nil, false, err
		}
		const withoutLinks = 2 // the name itself, and where it leads
		linked = linked || len(trail) > withoutLinks
	}
	for _, change := range h.changed {
		linked = linked || change.Submodule
	}
	if linked {
		return h.touches, true, nil
	}
	for path := range h.touched {
		mayTouchAny = mayTouchAny || h.now.policy.Config.MayBePin(path) || h.before.policy.Config.MayBePin(path)
	}
	return func(pin string) (bool, error) { return h.touched[pin], nil }, mayTouchAny, nil
}

// findByPinAndKeys adds the JSON cards whose pin, key set or configuration changed.
func (h *history) findByPinAndKeys(named []target) error {
	p := h.now.policy
	changedKeys := map[string]bool{}
	for _, path := range p.Files() {
		touched, err := h.touches(path)
		if err != nil {
			return err
		}
		if touched && path != policy.BaselineName {
			changedKeys[path] = true
		}
	}
	touchesPin, mayTouchPins, err := h.pinTest()
	if err != nil || !mayTouchPins && !h.configChanged && len(changedKeys) == 0 {
		return err
	}
	cards, err := h.now.documents.paths(func(file source.File) bool {
		return p.IsCard(file.Path) || h.configChanged && h.before.policy.IsCard(file.Path)
	})
	if err != nil {
		return err
	}
	for _, t := range named {
		cards = append(cards, t.path)
	}
	for _, card := range cards {
		affected := h.configChanged || changedKeys[p.KeySetOf(card)]
		for _, version := range [...]*snapshot{h.now, h.before} {
			if !affected {
				if affected, err = touchesPin(version.pins.Path(reader.ID{Path: card})); err != nil {
					return err
				}
			}
		}
		if affected {
			h.affected[card] = true
		}
	}
	return nil
}

// findCodeCards adds the source files whose cards' pin or configuration changed.
func (h *history) findCodeCards(ctx context.Context) error {
	touchesPin, _, err := h.pinTest()
	if err != nil {
		return err
	}
	pins := slices.Sorted(maps.Keys(h.touched))
	listed, err := h.now.documents.paths(func(file source.File) bool {
		return h.now.policy.Config.MayBeCodePin(file.Path) || h.before.policy.Config.MayBeCodePin(file.Path)
	})
	if err != nil {
		return err
	}
	for _, pin := range listed {
		touched, err := touchesPin(pin)
		if err != nil {
			return err
		}
		if touched || h.configChanged {
			pins = append(pins, pin)
		}
	}
	for _, version := range [...]*snapshot{h.now, h.before} {
		files, err := version.pinnedSources(pins)
		if err != nil {
			return err
		}
		for _, file := range files {
			h.affected[file] = true
		}
	}

	search := h.now.search(func(string) bool { return true })
	if !h.configChanged || search == nil {
		return nil
	}
	query := source.Query{Suffixes: []string{".json"}, Search: search}
	return h.now.files.List(ctx, query, func(file source.File) {
		if file.Matched {
			h.affected[file.Path] = true
		}
	})
}

// findUnseen adds the pinned cards in a submodule that has changed and cannot be read. Their pins say where they are.
func (h *history) findUnseen() error {
	hidden, err := h.unseenSubmodules()
	if err != nil || len(hidden) == 0 {
		return err
	}
	h.mayHaveMoved = h.possiblyMovedSubmodules(hidden)
	maps.Copy(hidden, h.mayHaveMoved)
	pins, err := h.now.listedPins()
	if err != nil {
		return err
	}
	for _, path := range pins {
		pin, err := h.now.pins.Read(path)
		if err != nil {
			return err
		}
		if pin == nil {
			continue
		}
		file := reader.ParseID(pin.CardPath).Path
		for dir, why := range hidden {
			if isUnder(dir, file) {
				h.affected[file] = true
				h.unseen[file] = why
			}
		}
	}
	return nil
}

// unseenSubmodules gives the reason for each changed submodule whose new files cannot be read.
func (h *history) unseenSubmodules() (map[string]string, error) {
	hidden := map[string]string{}
	for path, change := range h.changed {
		if !change.Submodule {
			continue
		}
		now, nowErr := source.Unseen(h.now.files, path)
		before, beforeErr := source.Unseen(h.before.files, path)
		if err := cmp.Or(nowErr, beforeErr); err != nil {
			return nil, err
		}
		if now != "" || before == "" { // if both can be read, the checkout is still at the earlier commit
			hidden[path] = cmp.Or(now, change.Why)
		}
	}
	return hidden, nil
}
