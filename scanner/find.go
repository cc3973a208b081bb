package scanner

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// planListing chooses one listing that serves the whole job, if it can. Nothing is listed yet.
func (j *job) planListing(ctx context.Context) {
	if j.index != nil { // its listing of JSON files has already started
		return
	}
	now, c := j.now, j.now.policy.Config
	query := source.Query{Suffixes: now.documentSuffixes()}
	if query.Suffixes != nil {
		query.Suffixes = append(query.Suffixes, config.Name)
	}
	if !j.options.onlyAffected() {
		j.scope.unseen = map[string]string{}
		query.Unseen = func(dir, why string) {
			if j.scope.holds(dir+"/") && !c.ExcludesAll(dir) {
				j.scope.unseen[dir] = why
			}
		}
		query.Search = now.search(j.scope.holds)
		query.WillRead = func(path string) bool {
			return now.policy.IsCard(path) || c.MayBePin(path) || namedLikeCard(path) && now.mayBeStrayJSON(path)
		}
	}
	switch pinFolders := c.PinFolders(); {
	case j.options.comparesVersions():
		j.scope.listing = listChangesToo(ctx, now.files, query)
		now.documents = j.scope.listing
	case j.scope.whole:
		query.Prune = pruner(c.ExcludesAll, pinFolders)
		j.scope.listing = newListing(ctx, now.files, query)
		now.documents = j.scope.listing
	case len(j.scope.folders) > 0:
		query.Prune = pruner(c.ExcludesAll, pinFolders)
		query.Under = slices.Clone(j.scope.folders)
		for _, dir := range pinFolders { // a pin tells that a card in code is to be checked
			if source.IsFolder(now.files, dir) {
				query.Under = append(query.Under, source.Unlinked(now.files, dir))
			}
		}
		j.scope.listing = newListing(ctx, now.files, query)
	}
}

func pruner(excluded func(dir string) bool, pinFolders []string) func(dir string) bool {
	return func(dir string) bool {
		return excluded(dir) && !slices.ContainsFunc(pinFolders, func(pins string) bool {
			return pins == dir || isUnder(dir, pins) || isUnder(pins, dir)
		})
	}
}

// listChangesToo adds the links and the untracked files of any name, which git's list of changes lacks.
func listChangesToo(ctx context.Context, files source.Source, query source.Query) *listing {
	everyName := query.Suffixes == nil
	query.Suffixes = nil
	return &listing{list: func(found func(source.File)) error {
		return files.List(ctx, query, func(file source.File) {
			byName := everyName || reader.IsJSON(file.Path) || isConfigFile(file)
			if byName || file.Link || file.Untracked || file.Matched {
				found(file)
			}
		})
	}}
}

func isConfigFile(file source.File) bool { return path.Base(file.Path) == config.Name }

// findTargets passes each file that the job looks at to found, once, as soon as it is known.
func (j *job) findTargets(ctx context.Context, found func(target)) error {
	seen := map[string]bool{}
	offer := func(t target) {
		if !seen[t.path] {
			seen[t.path] = true
			found(t)
		}
	}
	for _, t := range j.scope.named {
		if !j.options.onlyAffected() || j.alone || j.history.affected[t.path] {
			offer(t)
		}
	}
	if j.history != nil {
		if err := j.findAffected(offer); err != nil || j.options.onlyAffected() {
			return err
		}
	}
	for _, dir := range j.scope.outside {
		if err := j.findOutside(ctx, dir, offer); err != nil {
			return err
		}
	}
	if j.scope.listing == nil {
		return nil
	}
	return j.findListed(ctx, offer)
}

// findAffected follows a card that the change moves out of the scope, too: nothing else would look at it.
func (j *job) findAffected(offer func(target)) error {
	h := j.history
	for _, file := range slices.Sorted(maps.Keys(h.affected)) {
		if !j.scope.holds(file) && !h.leftScope[file] {
			continue
		}
		t := j.now.target(file)
		if unseen, found := h.unseen[file]; found {
			t.refusal = unseen + `; run "git submodule update --init"`
		}
		wanted, err := j.now.checksAnyOf(t)
		if err != nil {
			return err
		}
		if wanted || len(h.dropped[file]) > 0 || h.touched[file] && j.now.mayBeStrayJSON(file) {
			offer(t)
		}
	}
	return nil
}

// findListed offers the JSON cards at once, and the other files when the listing has told which of them matter.
func (j *job) findListed(ctx context.Context, offer func(target)) error {
	now, c := j.now, j.now.policy.Config
	var later []string
	var codePins []string
	err := j.scope.listing.each(func(file source.File) {
		name := file.Path
		if !file.Matched && c.MayBeCodePin(name) {
			codePins = append(codePins, name)
		}
		switch isCard := now.policy.IsCard(name); {
		case !j.scope.holds(name):
		case isCard && !c.MayBePin(name):
			offer(target{path: name, interest: cardFile, files: now.files, local: name})
		case isCard, file.Matched:
			later = append(later, name)
		case namedLikeCard(name) && now.mayBeStrayJSON(name):
			offer(now.target(name))
		}
	})
	if err == nil {
		err = j.fallBackToCode()
	}
	if err != nil {
		return err
	}
	for _, name := range later {
		offer(now.target(name))
	}
	unlisted, err := j.unlistedCodePins(ctx)
	if err != nil {
		return err
	}
	return j.findPinned(append(codePins, unlisted...), later, offer)
}

// findPinned offers the source files that have a pinned card, beside those that the search has found.
func (j *job) findPinned(codePins, searched []string, offer func(target)) error {
	if len(codePins) == 0 || j.now.code == codeOff {
		return nil
	}
	explained := map[string]bool{}
	for _, file := range searched {
		anchors, err := j.now.pins.Anchors(file)
		if err != nil {
			return err
		}
		for _, anchor := range anchors {
			explained[j.now.pins.Path(reader.ID{Path: file, Anchor: anchor})] = true
		}
	}
	files, err := j.now.pinnedSources(slices.DeleteFunc(codePins, func(pin string) bool { return explained[pin] }))
	for _, file := range files {
		if j.scope.holds(file) {
			offer(j.now.target(file))
		}
	}
	return err
}

// fallBackToCode checks the cards in code when there is no configuration, and the scan would otherwise find no card.
func (j *job) fallBackToCode() error {
	o := j.options
	if j.now.code != codeFlagged || o.AllowEmpty || o.onlyAffected() || len(j.scope.named) > 0 {
		return nil
	}
	files, err := j.scope.listing.all()
	if err != nil {
		return err
	}
	for _, file := range files {
		if !j.scope.holds(file.Path) || !j.now.policy.IsCard(file.Path) {
			continue
		}
		if exists, err := source.Exists(j.now.files, file.Path); exists || err != nil {
			return err
		}
	}
	if len(j.scope.outside) == 0 {
		j.now.code = codeChecked
	}
	return nil
}

// findOutside looks into a folder that is not under the root. Its cards have no pins.
func (j *job) findOutside(ctx context.Context, dir string, offer func(target)) error {
	prefix, _ := j.paths.FromRoot(dir)
	folder := source.NewDisk(ctx, dir, nil)
	var targets []target
	query := source.Query{
		Suffixes: j.now.documentSuffixes(),
		Prune:    func(name string) bool { return j.now.policy.Config.ExcludesAll(path.Join(prefix, name)) },
	}
	if j.now.code >= codeFlagged {
		suffixes, words := rules.CodeSearch()
		skip := func(name string) bool { return !j.now.searchesCode(name) }
		query.Search = &source.Search{Suffixes: suffixes, Words: words, Skip: skip}
	}
	hasJSON := false
	err := folder.List(ctx, query, func(file source.File) {
		name, inside := j.paths.FromRoot(filepath.Join(dir, file.Path))
		t := j.now.target(name)
		if !inside { // else the folder holds the root
			t.files = folder
			t.local = file.Path
		}
		hasJSON = hasJSON || t.interest == cardFile
		if t.interest == cardFile || file.Matched {
			targets = append(targets, t)
		}
	})
	onlyFolder := len(j.options.Paths) == 1 && !j.options.AllowEmpty
	for _, t := range targets {
		if t.interest != cardFile && (j.now.code == codeChecked || onlyFolder && !hasJSON) {
			t.interest = allCards
		}
		offer(t)
	}
	return err
}

// eachCard passes the checked cards to visit, in order of path. It is for the commands that do not judge.
func (j *job) eachCard(ctx context.Context, visit func(target, entry) error) error {
	found := false
	var unchecked []string
	err := j.eachFile(ctx, func(t target, c contents) error {
		unchecked = append(unchecked, j.describeUnchecked(t, c)...)
		for _, e := range c.checked {
			found = true
			if err := visit(t, e); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && !found && !j.options.AllowEmpty && !j.options.onlyAffected() {
		return noCardsError(unchecked)
	}
	return err
}

func (j *job) eachFile(ctx context.Context, visit func(target, contents) error) error {
	targets, err := j.sortedTargets(ctx)
	if err != nil {
		return err
	}
	for _, t := range targets {
		c, err := j.now.read(t)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if err := visit(t, c); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) sortedTargets(ctx context.Context) ([]target, error) {
	var targets []target
	err := j.findTargets(ctx, func(t target) { targets = append(targets, t) })
	slices.SortFunc(targets, func(a, b target) int { return cmp.Compare(a.path, b.path) })
	return targets, err
}
