package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/history"
	"cardscan/scanner/internal/inventory"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
)

// reviewedFile is what one affected file adds to a review.
type reviewedFile struct {
	agents []AgentChange
	files  []FileChange
	pins   []string // where its cards' pins are, on either side
}

// fileReview compares the two versions of one file.
type fileReview struct {
	*history.Reach
	reviewedFile
	path    string
	fates   []changes.Change // of the cards that were seen last in this file
	was, is snapshot.Contents
	sources map[string]snapshot.Contents // the earlier file from which a card has last moved here
}

// side is a card before or after the change.
type side struct {
	snapshot.Entry
	checked bool
}

func sideIn(c snapshot.Contents, id reader.ID) *side {
	e, checked := c.Find(id)
	return &side{e, checked}
}

// editedFiles holds the reviews of the files that have the same checked cards on both sides. They are made while the
// history has the file in memory: to read it again would nearly double the time when many cards change.
type editedFiles struct {
	mu     sync.Mutex
	byPath map[string]reviewedFile
}

func (e *editedFiles) review(reach *history.Reach, path string, was, is snapshot.Contents) error {
	sameID := func(a, b snapshot.Entry) bool { return a.ID == b.ID }
	if len(is.Checked) == 0 || !slices.EqualFunc(was.Checked, is.Checked, sameID) {
		return nil
	}
	file, err := (&fileReview{Reach: reach, path: path, was: was, is: is}).describeAll()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.byPath[path] = file
	return err
}

// reviewAffected reviews each affected file that has none of the policy's roles.
func reviewAffected(
	ctx context.Context, h *history.History, roles map[string]string, edited map[string]reviewedFile,
) ([]reviewedFile, error) {
	fatesIn := map[string][]changes.Change{}
	for _, fate := range h.Fates {
		file := reader.ParseID(fate.ID()).Path
		fatesIn[file] = append(fatesIn[file], fate)
		if fate.Kind != changes.Changed { // a card has moved in, which that review did not know
			delete(edited, file)
		}
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(h.Affected)), func(path string) bool { return roles[path] != "" })
	return parallel.Map(ctx, paths, func(path string) (reviewedFile, error) {
		if done, found := edited[path]; found {
			return done, nil
		}
		f := fileReview{Reach: h.Reach, path: path, fates: fatesIn[path]}
		if matters, err := f.matters(); !matters || err != nil {
			return reviewedFile{}, err
		}
		if err := f.read(); err != nil {
			return reviewedFile{}, err
		}
		return f.describeAll()
	})
}

func (f *fileReview) describeAll() (reviewedFile, error) {
	hasFate := map[string]bool{}
	for _, fate := range f.fates {
		hasFate[fate.ID()] = true
		if err := f.describeFate(fate); err != nil {
			return reviewedFile{}, err
		}
	}
	for i, e := range slices.Concat(f.is.Checked, f.is.Strays) {
		earlier, current := sideIn(f.was, e.ID), &side{e, i < len(f.is.Checked)}
		if hasFate[e.ID.String()] || !earlier.checked && !current.checked {
			continue
		}
		if err := f.describe(earlier, current); err != nil {
			return reviewedFile{}, err
		}
	}
	f.describeRest()
	return f.reviewedFile, nil
}

// matters reports, without reading the file, whether the change may do something to a card in it.
func (f *fileReview) matters() (bool, error) {
	if len(f.fates) > 0 || f.Touched[f.path] && f.Now.MayBeStrayJSON(f.path) {
		return true, nil
	}
	checked, err := f.CheckedOnEitherSide(f.path)
	if !checked || err != nil || f.Touched[f.path] {
		return checked, err
	}
	earlier := f.Before.Target(f.path)
	current := f.Now.Target(f.path)
	if earlier.Interest != current.Interest {
		return true, nil
	}
	pinsBefore, err := snapshot.PinPaths(f.Before.Pins, earlier)
	if err != nil {
		return false, err
	}
	pinsNow, err := snapshot.PinPaths(f.Now.Pins, current)
	if err != nil || !slices.Equal(pinsBefore, pinsNow) {
		return true, err
	}
	return f.TouchesAny(pinsNow)
}

func (f *fileReview) read() (err error) {
	change := f.Changed[f.path]
	if !change.Added {
		if f.was, err = f.Before.Read(f.Before.Target(f.path)); err != nil {
			return err
		}
	}
	if !change.Deleted {
		t := f.Now.Target(f.path)
		t.Refusal = f.Unseen[f.path]
		f.is, err = f.Now.Read(t)
	}
	return err
}

func (f *fileReview) describeFate(fate changes.Change) error {
	current := sideIn(f.is, reader.ParseID(fate.ID()))
	if fate.Kind == changes.Added {
		return f.describe(nil, current)
	}
	earlier, err := f.earlier(reader.ParseID(fate.Before.ID))
	if err != nil {
		return err
	}
	if fate.Kind == changes.Removed && f.Unseen[f.path] == "" {
		return f.describe(earlier, nil)
	}
	if overwritten := sideIn(f.was, current.ID); fate.Kind == changes.Moved && overwritten.checked {
		if err := f.describe(overwritten, nil); err != nil {
			return err
		}
	}
	return f.describe(earlier, current)
}

// earlier finds a card before the change, in any file.
func (f *fileReview) earlier(id reader.ID) (_ *side, err error) {
	c, isRead := f.sources[id.Path]
	if id.Path == f.path {
		c = f.was
	} else if !isRead {
		if c, err = f.Before.Apart().Read(f.Before.Target(id.Path)); err != nil {
			return nil, err
		}
		f.sources = map[string]snapshot.Contents{id.Path: c}
	}
	return sideIn(c, id), nil
}

// describe adds a card, if anything about it differs. One side is nil if the card is added or removed.
func (f *fileReview) describe(earlier, current *side) error {
	pinBefore, pinNow, err := f.pinsOf(earlier, current)
	if err != nil {
		return err
	}
	change := comparePins(pinBefore, pinNow)
	switch {
	case earlier == nil:
		change.After = inventory.DescribeAgent(current.Entry, pinNow)
	case current == nil:
		change.Before = inventory.DescribeAgent(earlier.Entry, pinBefore)
	default:
		// A card that cannot be read counts as neither checked nor unchecked.
		if earlier.checked != current.checked && earlier.Card.IsCard() && current.Card.IsCard() {
			change.Checked = changeOf(earlier.checked, current.checked)
		}
		if earlier.ID == current.ID && f.isSame(earlier.Card, current.Card) && change.Pin == "" && change.Checked == "" {
			return nil
		}
		change.Before = inventory.DescribeAgent(earlier.Entry, pinBefore)
		change.After = inventory.DescribeAgent(current.Entry, pinNow)
		if change.Before.Err == nil && change.After.Err == nil {
			change.Changes = diffCards(earlier.Card, current.Card)
		}
		pinsMatch := change.Before.Pin == rules.PinMatch && change.After.Pin == rules.PinMatch
		if !pinsMatch && change.Pin == wasChanged && pinBefore.Snapshot != nil && pinNow.Snapshot != nil {
			change.PinChanges = diffCards(pinBefore.Snapshot, pinNow.Snapshot)
		}
	}
	f.agents = append(f.agents, change)
	return nil
}

// isSame takes a file that has changed and cannot be read for one that differs.
func (f *fileReview) isSame(earlier, current *rules.Card) bool {
	return earlier.Digest() == current.Digest() && (current.Digest() != "" || !f.Touched[f.path])
}

func diffCards(earlier, current *rules.Card) []rules.Change {
	if earlier.Digest() == current.Digest() {
		return nil
	}
	if list := rules.Diff(earlier, current); len(list) > 0 {
		return list
	}
	return []rules.Change{{Class: "contract", Text: "the code that makes the card changed"}}
}

// describeRest adds what a changed file holds beside its checked cards.
func (f *fileReview) describeRest() {
	if !f.Touched[f.path] {
		return
	}
	change := f.Changed[f.path]
	add := func(role string, details []string) {
		f.files = append(f.files, FileChange{f.path, role, changeOf(!change.Added, !change.Deleted), details})
	}
	if details := diffSkills(f.was.Skills, f.is.Skills); len(details) > 0 {
		add("skills", details)
	}

	places := f.is.Unchecked()
	if len(places) == 0 && len(f.is.Checked) == 0 && len(f.is.Strays) == 0 {
		places = f.was.Unchecked() // such a card may be what the change removes
	}
	isSaid := slices.ContainsFunc(f.agents, func(c AgentChange) bool {
		return c.After != nil && (c.After.Err != nil || c.Checked == wasRemoved)
	})
	if len(places) == 0 || isSaid {
		return
	}
	var reasons []string
	for _, place := range places {
		reasons = append(reasons, place.Why)
	}
	add("unchecked", inventory.Distinct(reasons))
}

// diffSkills compares the skills of a source file with no card. Either side may be nil.
func diffSkills(earlier, current *rules.Card) []string {
	if earlier == nil && current == nil {
		return nil
	}
	none := rules.Parse([]byte(`{"skills": []}`))
	var texts []string
	for _, change := range rules.Diff(cmp.Or(earlier, none), cmp.Or(current, none)) {
		texts = append(texts, change.Text)
	}
	return texts
}
