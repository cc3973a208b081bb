// Package pinning writes, moves and prunes pins.
package pinning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// ErrNeedsReason is why a card that differs from its pin is not pinned again.
var ErrNeedsReason = errors.New("changing its pin needs a reason")

// PinnedCard says what Pin did with one card. Its paths are from the root.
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

// Pin records the selected cards as reviewed. The cards may come from the index; the pins are written to the disk.
func Pin(ctx context.Context, s *scan.Selection, reason string) ([]PinnedCard, error) {
	p, err := findWork(ctx, s)
	if err != nil {
		return nil, err
	}
	if len(p.work) == 0 && !s.Scope.AllowEmpty && !s.Scope.OnlyAffected() {
		return nil, snapshot.NoCardsError(p.unchecked)
	}
	results := make([]PinnedCard, len(p.work))
	for i, work := range p.work {
		results[i] = PinnedCard{Card: work.id.String(), Pin: p.onDisk.Pins.Path(work.id)}
		results[i].Err = ctx.Err()
		if results[i].Err == nil {
			results[i].Err = p.pin(work, strings.TrimSpace(reason), &results[i])
		}
	}
	return results, errors.Join(p.markBlocking(results), p.markGitIgnored(ctx, results))
}

type pinner struct {
	*scan.Selection
	onDisk *snapshot.Snapshot // where the pins are read; the cards may come from the index
	disk   *source.Disk

	unchecked []string // the cards that were seen and cannot be pinned, in words
	work      []*pinWork
	claims    map[string][]string // by pin, the ids of the cards in work that would have it
}

// pinWork is a card to be pinned.
type pinWork struct {
	id     reader.ID
	target snapshot.Target
	card   *rules.Card   // nil if its pin is current: most cards need no more than that
	old    *rules.Pin    // at the card's place, or else at the place from which it has moved
	judged *scan.Outcome // with its new pin; nil if none was written
}

// findWork finds the cards and their pins, in order of path.
func findWork(ctx context.Context, s *scan.Selection) (*pinner, error) {
	p := &pinner{Selection: s, onDisk: s.Now, disk: s.Workspace.Disk(ctx), claims: map[string][]string{}}
	if s.Scope.Staged {
		p.onDisk = snapshot.New(p.disk, s.Now.Policy)
	}
	err := scan.EachFile(ctx, s, func(t snapshot.Target, c snapshot.Contents) error {
		p.unchecked = append(p.unchecked, c.DescribeUnchecked(p.Scope.Workdir.Show(t.Path))...)
		cards := c.Checked
		if c.Trouble != "" { // a pinned card that may still be there must not be passed over
			cards = append(cards, c.Lost...)
		}
		for _, e := range cards {
			if err := p.addCard(t, e); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p, p.findMoves()
}

func (p *pinner) addCard(t snapshot.Target, e snapshot.Entry) (err error) {
	if snapshot.IsForAnotherTool(t, e.Card) {
		return nil
	}
	w := &pinWork{id: e.ID, target: t, card: e.Card}
	if t.Path != snapshot.StdinName {
		w.old, err = p.onDisk.PinOf(e.ID)
	}
	isCurrent := w.old.Matches(e.Card) && !w.old.IsOutdated(e.Card)
	if isCurrent && (w.old.CardPath == "" || w.old.CardPath == e.ID.String()) {
		w.card, w.old = nil, nil
	}
	pin := p.onDisk.Pins.Path(w.id)
	p.claims[pin] = append(p.claims[pin], w.id.String())
	p.work = append(p.work, w)
	return err
}

func (p *pinner) pin(w *pinWork, reason string, result *PinnedCard) (err error) {
	if w.card != nil && w.card.Err() != nil {
		return fmt.Errorf("cannot be pinned: %w", w.card.Err())
	}
	if err := p.checkPlace(w, result.Pin); err != nil || w.card == nil {
		return err
	}
	if w.old == nil {
		return p.write(w, reason, result)
	}
	if errors.As(w.old.Err, new(pins.UnseenError)) {
		return fmt.Errorf("its pin cannot be written: %w", w.old.Err)
	}
	if result.MovedFrom, err = p.originOf(w, result.Pin); err != nil {
		return err
	}
	if w.old.Matches(w.card) {
		if result.MovedFrom == "" && !w.old.IsOutdated(w.card) {
			return nil // the pin only records the path of another card, which is still there
		}
		return p.write(w, cmp.Or(reason, w.old.Reason), result)
	}
	result.Differs = true
	result.OldPinErr = w.old.Err
	if w.old.Snapshot != nil {
		result.Changes = rules.Diff(w.old.Snapshot, w.card)
	}
	if reason == "" {
		return ErrNeedsReason
	}
	return p.write(w, reason, result)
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
	gone, err := p.onDisk.IsGone(reader.ParseID(recorded))
	if !gone || err != nil {
		return "", err
	}
	return recorded, nil
}

// checkPlace refuses a pin that would not be the card's alone.
func (p *pinner) checkPlace(w *pinWork, pin string) error {
	if pin == "" || w.id.Path == snapshot.StdinName {
		return errors.New("it has no place for a pin: it is outside the root, or no entry of pins matches it")
	}
	show := p.Scope.Workdir.Show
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
	occupant, err := reader.JSON(p.onDisk.Files, pin)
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
		if recorded != w.id && p.onDisk.Pins.Path(recorded) == pin {
			if gone, err := p.onDisk.IsGone(recorded); !gone || err != nil {
				return w.old.CardPath, err
			}
		}
	}
	others, err := p.onDisk.Owners(pin, w.id)
	if len(others) == 0 {
		return "", err
	}
	return others[0], nil
}

func (p *pinner) write(w *pinWork, reason string, result *PinnedCard) error {
	data, hasSnapshot := rules.EncodePin(w.card, w.id.String(), reason)
	if err := safefile.Under(p.disk).Write(result.Pin, data); err != nil {
		return fmt.Errorf("%s: %w", p.Scope.Workdir.Show(result.Pin), err)
	}
	result.Written = true
	result.NoSnapshot = !hasSnapshot
	interest := p.onDisk.Target(w.id.Path).Interest
	result.NotScanned = interest == snapshot.NoInterest || w.id.Anchor == "" && interest != snapshot.CardFile &&
		card.IsSource(w.id.Path)
	if w.old != nil && w.old.Path != result.Pin {
		if err := safefile.Under(p.disk).Remove(w.old.Path); err != nil {
			return fmt.Errorf("its old pin %s: %w", p.Scope.Workdir.Show(w.old.Path), err)
		}
	}

	judge := scan.Judge{Selection: p.Selection}
	in, err := judge.Input(w.target, snapshot.Entry{ID: w.id, Card: w.card})
	if err != nil {
		return err
	}
	in.Pin = rules.ParsePin(result.Pin, data)
	in.Dropped = false
	w.judged = judge.Card(w.id, in)
	return nil
}

// markBlocking gives each card that was pinned the findings that a scan would block.
func (p *pinner) markBlocking(results []PinnedCard) error {
	var outcomes []*scan.Outcome
	for _, w := range p.work {
		if w.judged != nil {
			outcomes = append(outcomes, w.judged)
		}
	}
	err := scan.AcceptMoved(p.Now, p.History, outcomes)
	passes := func(f rules.Finding) bool { return f.Severity < p.Now.Policy.Block }
	for i, w := range p.work {
		if w.judged != nil {
			results[i].Blocking = slices.DeleteFunc(w.judged.Findings, passes)
		}
	}
	return err
}

func (p *pinner) markGitIgnored(ctx context.Context, results []PinnedCard) error {
	if p.Workspace.Repo == nil {
		return nil
	}
	byPath := map[string]*PinnedCard{}
	for i, result := range results {
		if result.Err == nil {
			byPath[source.Unlinked(p.onDisk.Files, result.Pin)] = &results[i]
		}
	}
	ignored, err := p.Workspace.Repo.Ignored(ctx, slices.Sorted(maps.Keys(byPath)))
	for _, path := range ignored {
		byPath[path].GitIgnores = true
	}
	return err
}
