package review

import (
	"slices"
	"sync"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/history"
	"cardscan/scanner/internal/inventory"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
)

// reviewer describes the fates that a history has worked out.
type reviewer struct {
	*history.Reach
	fatesIn map[string][]changes.Change // by the file in which the card was seen last
	roles   map[string]string           // of the policy's files on either side, by path
	edited  map[string]reviewedFile     // see editedFiles
}

func newReviewer(h *history.History, edited map[string]reviewedFile) *reviewer {
	r := &reviewer{Reach: h.Reach, roles: policyRoles(h.Before, h.Now), edited: edited}
	r.fatesIn = map[string][]changes.Change{}
	for _, fate := range h.Fates {
		file := reader.ParseID(fate.ID()).Path
		r.fatesIn[file] = append(r.fatesIn[file], fate)
	}
	return r
}

// reviewedFile is what one affected file adds to a review.
type reviewedFile struct {
	agents []AgentChange
	files  []FileChange
	pins   []string // where its cards' pins are, on either side
}

// fileReview compares the two versions of one file.
type fileReview struct {
	*reviewer
	reviewedFile
	path    string
	was, is snapshot.Contents
	sources map[string]snapshot.Contents // the earlier file from which a card has last moved here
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
	f := fileReview{reviewer: &reviewer{Reach: reach}, path: path, was: was, is: is}
	err := f.describeAll()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.byPath[path] = f.reviewedFile
	return err
}

func (r *reviewer) reviewFile(path string) (reviewedFile, error) {
	if r.roles[path] != "" {
		return reviewedFile{}, nil
	}
	hasArrival := slices.ContainsFunc(r.fatesIn[path], func(c changes.Change) bool { return c.Kind != changes.Changed })
	if done, found := r.edited[path]; found && !hasArrival {
		return done, nil
	}
	f := fileReview{reviewer: r, path: path}
	matters, err := f.matters()
	if !matters || err != nil {
		return reviewedFile{}, err
	}
	if err := f.read(); err != nil {
		return reviewedFile{}, err
	}
	err = f.describeAll()
	return f.reviewedFile, err
}

func (f *fileReview) describeAll() error {
	hasFate := map[string]bool{}
	for _, fate := range f.fatesIn[f.path] {
		hasFate[fate.ID()] = true
		if err := f.describeFate(fate); err != nil {
			return err
		}
	}
	for _, e := range slices.Concat(f.is.Checked, f.is.Strays) {
		earlier, wasChecked := f.was.Find(e.ID)
		_, isChecked := f.is.Find(e.ID)
		if hasFate[e.ID.String()] || !wasChecked && !isChecked {
			continue
		}
		if err := f.describeBothSides(earlier, e); err != nil {
			return err
		}
	}
	f.describeRest()
	return nil
}

// matters reports, without reading the file, whether the change may do something to a card in it.
func (f *fileReview) matters() (bool, error) {
	if len(f.fatesIn[f.path]) > 0 || f.Touched[f.path] && f.Now.MayBeStrayJSON(f.path) {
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
	earlier, _, err := f.earlier(reader.ParseID(fate.Before.ID))
	if err != nil {
		return err
	}
	current, _ := f.is.Find(reader.ParseID(fate.ID()))
	switch {
	case fate.Kind == changes.Added:
		return f.describeOneSide(nil, &current)
	case fate.Kind == changes.Removed && f.Unseen[f.path] == "":
		return f.describeOneSide(&earlier, nil)
	case fate.Kind == changes.Moved:
		if overwritten, checked := f.was.Find(current.ID); checked {
			if err := f.describeOneSide(&overwritten, nil); err != nil {
				return err
			}
		}
	}
	return f.describeBothSides(earlier, current)
}

// earlier finds a card before the change, in any file.
func (f *fileReview) earlier(id reader.ID) (e snapshot.Entry, checked bool, err error) {
	c, isRead := f.sources[id.Path]
	switch {
	case id.Path == "":
		return snapshot.Entry{}, false, nil
	case id.Path == f.path:
		c = f.was
	case !isRead:
		if c, err = f.Before.Apart().Read(f.Before.Target(id.Path)); err != nil {
			return snapshot.Entry{}, false, err
		}
		f.sources = map[string]snapshot.Contents{id.Path: c}
	}
	e, checked = c.Find(id)
	return e, checked, nil
}

// describeOneSide adds a card that is added or removed. The other side is nil.
func (f *fileReview) describeOneSide(earlier, current *snapshot.Entry) error {
	pinBefore, pinNow, err := f.pinsOf(earlier, current)
	var change AgentChange
	change.comparePins(pinBefore, pinNow)
	if current == nil {
		change.Before = inventory.DescribeAgent(*earlier, pinBefore)
	} else {
		change.After = inventory.DescribeAgent(*current, pinNow)
	}
	f.agents = append(f.agents, change)
	return err
}

// describeBothSides adds a card that is there before and after the change, if anything about it differs.
func (f *fileReview) describeBothSides(earlier, current snapshot.Entry) error {
	pinBefore, pinNow, err := f.pinsOf(&earlier, &current)
	if err != nil {
		return err
	}
	var change AgentChange
	change.comparePins(pinBefore, pinNow)
	if change.Checked, err = f.compareChecks(earlier, current); err != nil {
		return err
	}
	if earlier.ID == current.ID && f.isSame(earlier.Card, current.Card) && change.Pin == "" && change.Checked == "" {
		return nil
	}
	change.Before = inventory.DescribeAgent(earlier, pinBefore)
	change.After = inventory.DescribeAgent(current, pinNow)
	if change.Before.Err == nil && change.After.Err == nil {
		change.Changes = diffCards(earlier.Card, current.Card)
	}
	pinsMatch := change.Before.Pin == rules.PinMatch && change.After.Pin == rules.PinMatch
	if !pinsMatch && change.Pin == wasChanged && pinBefore.Snapshot != nil && pinNow.Snapshot != nil {
		change.PinChanges = diffCards(pinBefore.Snapshot, pinNow.Snapshot)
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

// compareChecks says whether scans start or stop checking a card. A card that cannot be read counts as neither.
func (f *fileReview) compareChecks(earlier, current snapshot.Entry) (string, error) {
	_, wasChecked, err := f.earlier(earlier.ID)
	_, isChecked := f.is.Find(current.ID)
	if wasChecked == isChecked || !earlier.Card.IsCard() || !current.Card.IsCard() {
		return "", err
	}
	return changeOf(wasChecked, isChecked), err
}

// describeRest adds what a changed file holds beside its checked cards.
func (f *fileReview) describeRest() {
	if !f.Touched[f.path] {
		return
	}
	change := f.Changed[f.path]
	file := FileChange{Path: f.path, Change: changeOf(!change.Added, !change.Deleted)}
	if file.Details = diffSkills(f.was.Skills, f.is.Skills); len(file.Details) > 0 {
		file.Role = "skills"
		f.files = append(f.files, file)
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
	file.Role = "unchecked"
	file.Details = nil
	for _, place := range places {
		file.Details = append(file.Details, place.Why)
	}
	file.Details = inventory.Distinct(file.Details)
	f.files = append(f.files, file)
}

// diffSkills compares the skills of a source file with no card. Either side may be nil.
func diffSkills(earlier, current *rules.Card) []string {
	if earlier == nil && current == nil {
		return nil
	}
	if earlier == nil {
		earlier = rules.Parse([]byte(`{"skills": []}`))
	}
	if current == nil {
		current = rules.Parse([]byte(`{"skills": []}`))
	}
	var texts []string
	for _, change := range rules.Diff(earlier, current) {
		texts = append(texts, change.Text)
	}
	return texts
}
