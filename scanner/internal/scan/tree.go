package scan

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"cardscan/rules/analysis"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// describeTree gathers what the rules about several cards read.
func (s *Selection) describeTree(ctx context.Context, all judged) (tree analysis.Tree, err error) {
	now, scope, h := s.Now, s.Scope, s.History
	tree.Cards = all.cards()
	tree.Mistakes = s.configWarnings(tree.Cards)
	if tree.Unchecked, err = snapshot.DropLinkTargets(now.Files, all.unchecked, tree.Cards); err != nil || scope.Alone {
		return tree, err
	}
	if s.Request.Pinned == "" {
		if tree.Sharers, err = Sharers(now, scope, tree.Cards); err != nil {
			return tree, err
		}
		if tree.GitIgnoredPins, err = s.gitIgnoredPins(ctx, tree.Cards); err != nil {
			return tree, err
		}
	}
	if tree.UnreadConfigs, err = s.unreadConfigs(tree.Cards); err != nil || h == nil {
		return tree, err
	}
	for _, dir := range slices.Sorted(maps.Keys(h.UnseenSubmodules)) {
		if scope.Holds(dir+"/") && !now.Policy.Config.ExcludesAll(dir) {
			file := analysis.UncheckedFile{Path: dir, Unchecked: snapshot.UnseenSubmodule(h.UnseenSubmodules[dir])}
			tree.Unchecked = append(tree.Unchecked, file)
		}
	}
	tree.Removed, err = h.Removed(scope)
	return tree, err
}

// configWarnings returns the likely mistakes in the configuration, unless the scan has nothing to do with it.
func (s *Selection) configWarnings(cards []analysis.Summary) (mistakes []analysis.ConfigMistake) {
	for _, warning := range s.Now.Policy.Config.Warnings {
		relevant := s.Scope.SeesAll() || len(cards) > 0 || s.History != nil && s.History.ConfigChanged
		if s.Scope.Alone {
			relevant = warning.File == s.Scope.OpenFile
		}
		if relevant {
			mistakes = append(mistakes, analysis.ConfigMistake{Path: warning.File, Line: warning.Line, Message: warning.Message})
		}
	}
	return mistakes
}

// Sharers finds, for each card, the other cards that have the same pin.
func Sharers(now *snapshot.Snapshot, scope *snapshot.Scope, cards []analysis.Summary) (map[string][]string, error) {
	byPin := map[string][]string{}
	for _, card := range cards {
		if pin := card.PinPath; pin != "" {
			byPin[pin] = append(byPin[pin], card.ID)
		}
	}
	sharers := map[string][]string{}
	for _, card := range cards {
		pin := card.PinPath
		if pin == "" {
			continue
		}
		const enoughForAMessage = 9
		others := slices.Clone(byPin[pin][:min(len(byPin[pin]), enoughForAMessage)])
		others = slices.DeleteFunc(others, func(id string) bool { return id == card.ID })
		// A card that is not judged can share the pin too. The root is listed for that only if it may be so.
		id := reader.IDIn(card.Path, card.ID)
		_, unique := now.Policy.Config.PinOf(id.Path, id.Anchor)
		if len(others) == 0 && !scope.SeesAll() && (!unique || scope.Whole) {
			var err error
			if others, err = now.Owners(pin, id); err != nil {
				return nil, err
			}
		}
		if len(others) > 0 {
			sharers[card.ID] = others
		}
	}
	return sharers, nil
}

// orphanPins finds the pins in the scope that have no card. Of a change, it takes only those that the change affects.
func (s *Selection) orphanPins(cards []analysis.Summary) (_ []snapshot.Orphan, err error) {
	now, scope, h := s.Now, s.Scope, s.History
	var pins []string
	switch {
	case scope.Alone:
	case scope.OnlyAffected() && !h.ConfigChanged:
		pins = slices.Concat(h.FreedPins, slices.Collect(maps.Keys(h.Touched)))
	case scope.OnlyAffected():
		pins, err = now.ListedPins()
	case scope.Listing != nil:
		pins, err = scope.Listing.Paths(func(file source.File) bool { return !file.Matched })
	}
	if err != nil {
		return nil, err
	}
	claimed := map[string]bool{}
	for _, card := range cards {
		claimed[card.Path] = card.ID == card.Path
		claimed[card.PinPath] = true
	}
	pins = slices.DeleteFunc(pins, func(pin string) bool {
		return claimed[pin] || !scope.Holds(pin) || !now.Policy.Config.MayBePin(pin)
	})
	slices.Sort(pins)
	return now.Orphans(slices.Compact(pins))
}

// unreadConfigs finds the configurations that a reader may think apply: in the scope, or above a card.
func (s *Selection) unreadConfigs(cards []analysis.Summary) ([]string, error) {
	now, scope, h := s.Now, s.Scope, s.History
	folders := map[string]bool{}
	addFoldersOf := func(file string) {
		for dir := path.Dir(file); dir != "." && filepath.IsLocal(dir) && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	if !scope.SeesAll() || scope.Listing == nil { // else the listing has every configuration
		for _, card := range cards {
			addFoldersOf(card.Path)
		}
	}
	if h != nil {
		for file := range h.Changed {
			if path.Base(file) == config.Name && scope.Holds(file) {
				folders[path.Dir(file)] = path.Dir(file) != "."
			}
		}
	}
	if scope.Listing != nil && !scope.OnlyAffected() {
		listed, err := scope.Listing.Paths(snapshot.IsConfigFile)
		if err != nil {
			return nil, err
		}
		for _, file := range listed {
			if scope.Holds(file) {
				addFoldersOf(file)
			}
		}
	}
	var unread []string
	for dir, wanted := range folders {
		file := dir + "/" + config.Name
		if !wanted || now.Policy.IsPolicyFile(file) {
			continue
		}
		exists, err := source.Exists(now.Files, file)
		if err != nil {
			return nil, err
		}
		if exists && !now.Policy.Config.Excludes(file) {
			unread = append(unread, file)
		}
	}
	slices.Sort(unread)
	return unread, nil
}

// stalePolicyRule reports an idle ignore.
const stalePolicyRule = "CARD-031"

// idleIgnores finds the ignores that have expired, and after a scan of every card those that matched nothing.
func (s *Selection) idleIgnores(outcomes []*Outcome) []analysis.IdleIgnore {
	p, scope := s.Now.Policy, s.Scope
	if len(p.Config.Ignores) == 0 {
		return nil
	}
	used, coversCard := map[int]bool{}, map[int]bool{}
	for _, o := range outcomes {
		for _, i := range o.UsedIgnores {
			used[i] = true
		}
		if o.IsCard() && !scope.Alone {
			for _, i := range p.Config.IgnoresFor(o.ID.Path, o.ID.Anchor) {
				coversCard[i] = true
			}
		}
	}
	var idle []analysis.IdleIgnore
	for i, ignore := range p.Config.Ignores {
		fact := analysis.IdleIgnore{Path: ignore.File, Line: ignore.Line, Rule: ignore.Rule, Cards: ignore.Cards}
		couldMatch := len(ignore.Cards) > 0 && (s.History != nil || !needsHistory(ignore.Rule))
		switch expired := p.Expired(ignore); {
		case expired && (scope.SeesAll() || coversCard[i] || ignore.File == scope.OpenFile):
			fact.ExpiredOn = ignore.Until
			idle = append(idle, fact)
		case !expired && !used[i] && scope.SeesAll() && couldMatch:
			idle = append(idle, fact)
		}
	}
	return idle
}

// needsHistory reports whether a rule has nothing to say without an earlier version.
func needsHistory(rule string) bool { return rule == "CARD-029" || rule == "CARD-033" }
