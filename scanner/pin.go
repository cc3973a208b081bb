package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// PinnedCard says what Session.Pin did with one card. Its paths are from the root.
type PinnedCard struct {
	Card, Pin string
	Written   bool  // false if the pin was current, or if there is an Err
	Err       error // why the card was not pinned

	MovedFrom string         // the id under which the card was pinned before; that pin has been removed
	Differs   bool           // the card is not the one that was pinned before
	Changes   []rules.Change // how it differs; none if the old pin cannot tell
	OldPinErr error          // why the old pin cannot be trusted

	// What the user should know of a pin that was written.
	NoSnapshot bool            // the card holds a credential or is too large
	NotScanned bool            // no scan finds the card, so nothing checks the pin
	GitIgnores bool            // no commit will hold the pin; set for a current pin too
	Blocking   []rules.Finding // a pin records a card, and does not approve it
}

// Pin records the cards under the paths as reviewed. Changing a pin needs a reason.
// A card that has moved takes its pin along. A card that is refused does not stop the others.
//
// With Options.Staged it pins the cards that the next commit affects, as they are staged.
// The pins are written to the disk in either case.
func (s *Session) Pin(ctx context.Context, reason string, paths ...string) ([]PinnedCard, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	j, err := s.start(ctx, paths, wholePolicy)
	if err != nil {
		return nil, err
	}
	defer j.close()
	p := s.newPinner(ctx, j)
	p.reason = strings.TrimSpace(reason)
	if err := p.findWork(ctx); err != nil {
		return nil, err
	}
	if len(p.work) == 0 && !j.options.AllowEmpty && !j.options.onlyAffected() {
		return nil, noCardsError(p.unchecked)
	}
	results := make([]PinnedCard, len(p.work))
	for i, w := range p.work {
		results[i] = PinnedCard{Card: w.id.String(), Pin: p.onDisk.pins.Path(w.id)}
		results[i].Err = ctx.Err()
		if results[i].Err == nil {
			results[i].Err = p.pin(w, &results[i])
		}
	}
	return results, errors.Join(p.markBlocking(results), s.markGitIgnored(ctx, p.onDisk.files, results))
}

type pinner struct {
	job    *job
	onDisk *snapshot // where the pins are read; the cards may come from the index
	disk   *source.Disk
	reason string

	unchecked []string // the cards that were seen and cannot be pinned, in words
	work      []*pinWork
	claims    map[string][]string // by pin, the ids of the cards in work that would have it
}

// pinWork is a card to be pinned.
type pinWork struct {
	id     reader.ID
	target target
	card   *rules.Card // nil if its pin is current: most cards need no more than that
	old    *rules.Pin  // at the card's place, or else at the place from which it has moved
	judged *outcome    // with its new pin; nil if none was written
}

func (s *Session) newPinner(ctx context.Context, j *job) *pinner {
	p := &pinner{job: j, onDisk: j.now, disk: s.disk(ctx), claims: map[string][]string{}}
	if j.index != nil {
		p.onDisk = newSnapshot(ctx, p.disk, j.now.policy, j.now.code)
	}
	return p
}

// findWork finds the cards and their pins, in order of path.
func (p *pinner) findWork(ctx context.Context) error {
	err := p.job.eachFile(ctx, func(t target, c contents) error {
		p.unchecked = append(p.unchecked, p.job.describeUnchecked(t, c)...)
		cards := c.checked
		if c.trouble != "" { // a pinned card that may still be there must not be passed over
			cards = append(cards, c.lost...)
		}
		for _, e := range cards {
			if err := p.addCard(t, e); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = p.findMoves(ctx)
	slices.SortStableFunc(p.work, func(a, b *pinWork) int { return cmp.Compare(a.id.Path, b.id.Path) })
	return err
}

func (p *pinner) addCard(t target, e entry) (err error) {
	if isForAnotherTool(t, e.card) {
		return nil
	}
	w := &pinWork{id: e.id, target: t, card: e.card}
	if t.path != stdinName {
		w.old, err = p.onDisk.pins.Of(e.id)
	}
	if w.old.Matches(e.card) && (w.old.CardPath == "" || w.old.CardPath == e.id.String()) {
		w = &pinWork{id: e.id, target: t}
	}
	p.add(w)
	return err
}

// isForAnotherTool reports whether a file that the user did not name is an agent.json that is no A2A card.
func isForAnotherTool(t target, card *rules.Card) bool {
	return !card.IsCard() && card.Err() == nil && !t.named && path.Base(t.path) == "agent.json"
}

func (p *pinner) add(w *pinWork) {
	pin := p.onDisk.pins.Path(w.id)
	p.claims[pin] = append(p.claims[pin], w.id.String())
	p.work = append(p.work, w)
}

func (p *pinner) pin(w *pinWork, result *PinnedCard) (err error) {
	if w.card != nil && w.card.Err() != nil {
		return fmt.Errorf("cannot be pinned: %w", w.card.Err())
	}
	if err := p.checkPlace(w, result.Pin); err != nil || w.card == nil {
		return err
	}
	if w.old == nil {
		return p.write(w, p.reason, result)
	}
	if errors.As(w.old.Err, new(pins.UnseenError)) {
		return fmt.Errorf("its pin cannot be written: %w", w.old.Err)
	}
	if result.MovedFrom, err = p.originOf(w, result.Pin); err != nil {
		return err
	}
	if w.old.Matches(w.card) {
		if result.MovedFrom == "" { // the pin only records the path of another card, which is still there
			return nil
		}
		return p.write(w, cmp.Or(p.reason, w.old.Reason), result)
	}
	result.Differs = true
	result.OldPinErr = w.old.Err
	if w.old.Snapshot != nil {
		result.Changes = rules.Diff(w.old.Snapshot, w.card)
	}
	if p.reason == "" {
		return ErrNeedsReason
	}
	return p.write(w, p.reason, result)
}

// originOf returns the id that the card had when it was pinned, or "" if it has not moved.
func (p *pinner) originOf(w *pinWork, pin string) (string, error) {
	recorded := w.old.CardPath
	if w.old.Path != pin {
		return cmp.Or(recorded, w.old.Path), nil
	}
	if recorded == "" || recorded == w.id.String() {
		return "", nil
	}
	// Some moves keep the place of the pin, as that of a whole folder does under pins/{name}.json.
	gone, err := p.onDisk.isGone(reader.ParseID(recorded))
	if !gone || err != nil {
		return "", err
	}
	return recorded, nil
}

// checkPlace refuses a pin that would not be the card's alone.
func (p *pinner) checkPlace(w *pinWork, pin string) error {
	if pin == "" || w.id.Path == stdinName {
		return errors.New("it has no place for a pin: it is outside the root, or no entry of pins matches it")
	}
	show := p.job.paths.Show
	sharer, err := p.sharerOf(w, pin)
	if err != nil {
		return err
	}
	if sharer != "" {
		return fmt.Errorf("it would share the pin %s with %s; use a pin pattern such as pins/{dir}/{stem}.pin.json",
			show(pin), show(sharer))
	}
	if w.card == nil {
		return nil
	}
	occupant, err := reader.JSON(p.onDisk.files, pin)
	if occupant != nil && occupant.IsCard() {
		return fmt.Errorf("its pin would overwrite the card %s", show(pin))
	}
	return err
}

// sharerOf returns the id of another card that has the same pin, or "".
func (p *pinner) sharerOf(w *pinWork, pin string) (string, error) {
	for _, other := range p.claims[pin] {
		if other != w.id.String() {
			return other, nil
		}
	}
	if w.old != nil && w.old.Path == pin && w.id.Anchor != "" { // cards in code are in no listing
		recorded := reader.ParseID(w.old.CardPath)
		if recorded != w.id && p.onDisk.pins.Path(recorded) == pin {
			if gone, err := p.onDisk.isGone(recorded); !gone || err != nil {
				return w.old.CardPath, err
			}
		}
	}
	owners, err := p.onDisk.owners()
	if err != nil {
		return "", err
	}
	others, err := owners.Others(pin, w.id)
	if len(others) == 0 {
		return "", err
	}
	return others[0], nil
}

func (p *pinner) write(w *pinWork, reason string, result *PinnedCard) error {
	data, hasSnapshot := rules.EncodePin(w.card, w.id.String(), reason)
	if err := p.disk.Write(result.Pin, data); err != nil {
		return fmt.Errorf("%s: %w", p.job.paths.Show(result.Pin), err)
	}
	result.Written = true
	result.NoSnapshot = !hasSnapshot
	interest := p.onDisk.target(w.id.Path).interest
	result.NotScanned = interest == noInterest || w.id.Anchor == "" && interest != cardFile
	if w.old != nil && w.old.Path != result.Pin {
		if err := p.disk.Remove(w.old.Path); err != nil {
			return fmt.Errorf("its old pin %s: %w", p.job.paths.Show(w.old.Path), err)
		}
	}

	in, err := p.job.inputFor(w.target, entry{w.id, w.card})
	if err != nil {
		return err
	}
	in.Pin = rules.ParsePin(result.Pin, data)
	in.Dropped = false
	w.judged = p.job.judgeCard(w.id, in)
	return nil
}

// markBlocking gives each card that was pinned the findings that a scan would block.
func (p *pinner) markBlocking(results []PinnedCard) error {
	var outcomes []*outcome
	for _, w := range p.work {
		if w.judged != nil {
			outcomes = append(outcomes, w.judged)
		}
	}
	err := p.job.acceptMoved(outcomes)
	for i, w := range p.work {
		if w.judged == nil {
			continue
		}
		results[i].Blocking = slices.DeleteFunc(w.judged.Findings, func(f rules.Finding) bool {
			return f.Severity < p.job.now.policy.Block
		})
	}
	return err
}

func (s *Session) markGitIgnored(ctx context.Context, files source.Source, results []PinnedCard) error {
	if s.repo == nil {
		return nil
	}
	byPath := map[string]*PinnedCard{}
	var paths []string
	for i, result := range results {
		if result.Err == nil {
			paths = append(paths, source.Unlinked(files, result.Pin))
			byPath[paths[len(paths)-1]] = &results[i]
		}
	}
	ignored, err := s.repo.Ignored(ctx, paths)
	for _, path := range ignored {
		byPath[path].GitIgnores = true
	}
	return err
}
