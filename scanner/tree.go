package scanner

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
)

// describeTree gathers what the rules about several cards read.
func (j *job) describeTree(ctx context.Context, all judged) (tree rules.Tree, err error) {
	var cards []*outcome
	for _, o := range all.outcomes {
		if o.isCard() {
			cards = append(cards, o)
			tree.Cards = append(tree.Cards, o.summary)
		}
	}
	tree.Mistakes = j.configWarnings(cards)
	if tree.Unchecked, err = dropLinkTargets(j.now.files, all.unchecked, tree.Cards); err != nil || j.alone {
		return tree, err
	}
	if tree.Sharers, err = j.sharers(cards); err != nil {
		return tree, err
	}
	if tree.OrphanPins, err = j.orphanPins(cards); err != nil {
		return tree, err
	}
	if tree.UnreadConfigs, err = j.unreadConfigs(cards); err != nil {
		return tree, err
	}
	if tree.GitIgnoredPins, err = j.gitIgnoredPins(ctx, cards); err != nil {
		return tree, err
	}
	if j.history != nil {
		err = j.describeChange(&tree)
	}
	return tree, err
}

func (j *job) describeChange(tree *rules.Tree) (err error) {
	hidden, err := j.history.unseenSubmodules()
	if err != nil {
		return err
	}
	for _, dir := range slices.Sorted(maps.Keys(hidden)) {
		if j.scope.holds(dir+"/") && !j.now.policy.Config.ExcludesAll(dir) {
			tree.Unchecked = append(tree.Unchecked, rules.UncheckedFile{Path: dir, Unchecked: unseenSubmodule(hidden[dir])})
		}
	}
	tree.Removed, err = j.history.removed(&j.scope)
	return err
}

// seesAll reports whether the job judges every card of the root.
func (j *job) seesAll() bool { return j.scope.whole && !j.options.onlyAffected() }

// configWarnings returns the likely mistakes in the configuration, unless the job has nothing to do with it.
func (j *job) configWarnings(cards []*outcome) []rules.ConfigMistake {
	var mistakes []rules.ConfigMistake
	for _, warning := range j.now.policy.Config.Warnings {
		relevant := j.seesAll() || len(cards) > 0 || j.history != nil && j.history.configChanged
		if j.alone {
			relevant = warning.File == j.scope.openFile
		}
		if relevant {
			mistakes = append(mistakes, rules.ConfigMistake{Path: warning.File, Line: warning.Line, Message: warning.Message})
		}
	}
	return mistakes
}

// sharers finds, for each card, the other cards that have the same pin.
func (j *job) sharers(cards []*outcome) (map[string][]string, error) {
	if j.pinned != nil {
		return nil, nil
	}
	byPin := map[string][]string{}
	for _, o := range cards {
		if pin := o.summary.PinPath; pin != "" {
			byPin[pin] = append(byPin[pin], o.summary.ID)
		}
	}
	sharers := map[string][]string{}
	for _, o := range cards {
		pin := o.summary.PinPath
		if pin == "" {
			continue
		}
		const enoughForAMessage = 9
		others := slices.Clone(byPin[pin][:min(len(byPin[pin]), enoughForAMessage)])
		others = slices.DeleteFunc(others, func(id string) bool { return id == o.summary.ID })
		// A card that is not judged can share the pin too. The root is listed for that only if it may be so.
		_, unique := j.now.policy.Config.PinOf(o.id.Path, o.id.Anchor)
		if len(others) == 0 && !j.seesAll() && (!unique || j.scope.whole) {
			owners, err := j.now.owners()
			if err != nil {
				return nil, err
			}
			if others, err = owners.Others(pin, o.id); err != nil {
				return nil, err
			}
		}
		if len(others) > 0 {
			sharers[o.summary.ID] = others
		}
	}
	return sharers, nil
}

// orphanPins finds the pins in the scope that have no card. Of a change, it takes only those that the change affects.
func (j *job) orphanPins(cards []*outcome) ([]rules.OrphanPin, error) {
	var pins []string
	var err error
	switch h := j.history; {
	case j.options.onlyAffected() && !h.configChanged:
		pins = slices.Concat(h.freedPins, slices.Collect(maps.Keys(h.touched)))
	case j.options.onlyAffected():
		pins, err = j.now.listedPins()
	case j.scope.listing != nil:
		pins, err = j.scope.listing.paths(func(file source.File) bool { return !file.Matched })
	}
	if err != nil {
		return nil, err
	}
	claimed := map[string]bool{}
	for _, o := range cards {
		claimed[o.id.Path] = o.id.Anchor == ""
		claimed[o.summary.PinPath] = true
	}
	pins = slices.DeleteFunc(pins, func(pin string) bool {
		return claimed[pin] || !j.scope.holds(pin) || !j.now.policy.Config.MayBePin(pin)
	})
	slices.Sort(pins)
	orphans, err := j.now.orphans(slices.Compact(pins))
	facts := make([]rules.OrphanPin, len(orphans))
	for i, o := range orphans {
		facts[i] = o.OrphanPin
	}
	return facts, err
}

// unreadConfigs finds the configurations that a reader may think apply: in the scope, or above a card.
func (j *job) unreadConfigs(cards []*outcome) ([]string, error) {
	folders := map[string]bool{}
	addFoldersOf := func(file string) {
		for dir := path.Dir(file); dir != "." && filepath.IsLocal(dir) && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	if !j.seesAll() || j.scope.listing == nil { // else the listing has every configuration
		for _, o := range cards {
			addFoldersOf(o.id.Path)
		}
	}
	if j.history != nil {
		for file := range j.history.changed {
			if path.Base(file) == config.Name && j.scope.holds(file) {
				folders[path.Dir(file)] = path.Dir(file) != "."
			}
		}
	}
	if j.scope.listing != nil && !j.options.onlyAffected() {
		listed, err := j.scope.listing.paths(isConfigFile)
		if err != nil {
			return nil, err
		}
		for _, file := range listed {
			if j.scope.holds(file) {
				addFoldersOf(file)
			}
		}
	}
	var unread []string
	for dir, wanted := range folders {
		file := dir + "/" + config.Name
		if !wanted || j.now.policy.IsPolicyFile(file) {
			continue
		}
		exists, err := source.Exists(j.now.files, file)
		if err != nil {
			return nil, err
		}
		if exists && !j.now.policy.Config.Excludes(file) {
			unread = append(unread, file)
		}
	}
	slices.Sort(unread)
	return unread, nil
}

// stalePolicyRule reports an idle ignore.
const stalePolicyRule = "CARD-031"

// idleIgnores finds the ignores that have expired, and after a scan of every card those that matched nothing.
func (j *job) idleIgnores(outcomes []*outcome) []rules.IdleIgnore {
	p := j.now.policy
	if len(p.Config.Ignores) == 0 {
		return nil
	}
	used, coversCard := map[int]bool{}, map[int]bool{}
	for _, o := range outcomes {
		for _, i := range o.UsedIgnores {
			used[i] = true
		}
		if o.isCard() && !j.alone {
			for _, i := range p.Config.IgnoresFor(o.id.Path, o.id.Anchor) {
				coversCard[i] = true
			}
		}
	}
	var idle []rules.IdleIgnore
	for i, ignore := range p.Config.Ignores {
		fact := rules.IdleIgnore{Path: ignore.File, Line: ignore.Line, Rule: ignore.Rule, Cards: ignore.Cards}
		couldMatch := len(ignore.Cards) > 0 && (j.history != nil || !needsHistory(ignore.Rule))
		switch expired := p.Expired(ignore); {
		case expired && (j.seesAll() || coversCard[i] || ignore.File == j.scope.openFile):
			fact.ExpiredOn = ignore.Until
			idle = append(idle, fact)
		case !expired && !used[i] && j.seesAll() && couldMatch:
			idle = append(idle, fact)
		}
	}
	return idle
}

// needsHistory reports whether a rule has nothing to say without an earlier version.
func needsHistory(rule string) bool { return rule == "CARD-029" || rule == "CARD-033" }

// cardsNotChecked ends the note about a submodule that a scan could not look into.
const cardsNotChecked = ", so any cards in it were not checked"
