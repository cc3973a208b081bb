package scanner

import (
	"cmp"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sync"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
)

// outcome is all that is kept of a card once it is judged.
type outcome struct {
	tally
	card      CardResult
	target    *target // kept only while the card's pin may turn out to be shared
	pin       string  // the path of the pin that it has
	pinUnique bool
}

// lintAll judges the cards in parallel while they are still being found, and returns them by path.
func (w *workspace) lintAll() ([]*outcome, error) {
	queue := make(chan *target, 1<<17) // long, so that the listing does not wait for the linting
	var (
		workers  sync.WaitGroup
		mu       sync.Mutex
		outcomes []*outcome
		failure  error
	)
	work := func() {
		for t := range queue {
			judged, err := w.lint(*t, nil)
			mu.Lock()
			if failure = cmp.Or(failure, err); judged != nil {
				outcomes = append(outcomes, judged)
			}
			done := len(outcomes)
			mu.Unlock()
			if w.Progress != nil {
				w.Progress(done)
			}
		}
	}
	// One core is left to the listing until it ends: in a large repository it is what takes longest.
	for range max(1, runtime.GOMAXPROCS(0)-1) {
		workers.Go(work)
	}
	err := w.targets(func(t target) { queue <- &t })
	close(queue)
	work()
	workers.Wait()
	slices.SortFunc(outcomes, func(a, b *outcome) int { return cmp.Compare(a.card.Path, b.card.Path) })
	return outcomes, cmp.Or(err, failure)
}

// relintSharers judges again the cards whose pin is another card's too, which is known only once all are listed.
func (w *workspace) relintSharers(outcomes []*outcome) error {
	for i, o := range outcomes {
		if o.pin == "" || o.pinUnique && !w.scope.whole { // not worth listing the root for
			continue
		}
		sharers, err := w.cardsOf(o.pin, o.card.Path)
		if err == nil && len(sharers) > 0 {
			var again *outcome
			again, err = w.lint(*o.target, sharers)
			outcomes[i] = cmp.Or(again, o)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loadCard reads a target. It returns nil for a file that is gone, or that turns out to be a pin.
func (w *workspace) loadCard(t target) (*rules.Card, error) {
	data, err := t.bytes()
	card, err := asCard(data, err)
	if card == nil || t.named || card.IsCard() || !w.config.MayBePin(t.path) {
		return card, err
	}
	if rules.ParsePin(t.path, data).Digest != "" {
		return nil, nil
	}
	if owners, err := w.cardsOf(t.path, t.path); len(owners) > 0 || err != nil { // a broken pin, which is its card's finding
		return nil, err
	}
	return card, nil
}

// asCard makes a refusal the card's own fault. It returns nil when there is no such file.
func asCard(data []byte, err error) (*rules.Card, error) {
	var refusal source.Refusal
	switch {
	case err == nil:
		return rules.Parse(data), nil
	case errors.As(err, &refusal):
		return rules.Unreadable(string(refusal)), nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	}
	return nil, err
}

func readCard(files source.Source, path string) (*rules.Card, error) {
	return asCard(source.Read(files, path, rules.MaxCardSize))
}

// readPin returns nil when there is none.
func readPin(files source.Source, path string) (*rules.Pin, error) {
	if path == "" {
		return nil, nil
	}
	data, err := source.Read(files, path, rules.MaxPinSize)
	switch {
	case err == nil:
		return rules.ParsePin(path, data), nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.As(err, new(source.Refusal)):
		return &rules.Pin{Path: path, Err: err}, nil
	}
	return nil, err
}

// pinOf is where a card's pin is. Standard input with no path has none.
func (w *workspace) pinOf(card string) (pin string, unique bool) {
	if card == stdinName {
		return "", true
	}
	return w.config.PinFor(card)
}

// lint judges one card. It returns nil for a file that is none.
func (w *workspace) lint(t target, sharers []string) (*outcome, error) {
	card, err := w.loadCard(t)
	if card == nil {
		return nil, err
	}
	o := &outcome{card: CardResult{Path: t.path, Generation: card.Generation(), Pin: "none"}}
	in := rules.Input{Path: t.path, Card: card, Settings: w.settingsFor(t.path), Keys: w.keysFor(t.path), Pin: w.pinned, Sharers: sharers}
	if in.Pin == nil {
		path, unique := w.pinOf(t.path)
		in.Pin, err = readPin(w.files, path)
		if in.Pin == nil && err == nil && w.outrun() { // the branch still has its pins where they were
			path, unique = w.history.config.PinFor(t.path)
			in.Pin, err = readPin(w.files, path)
		}
		if err != nil {
			return nil, err
		}
		if in.Pin != nil {
			kept := t
			o.pin, o.pinUnique, o.target = path, unique, &kept
		}
	}
	if err := cmp.Or(w.addTwin(&in, t), w.addEarlier(&in)); err != nil {
		return nil, err
	}

	judge := w.newJudge(t.path)
	in.Floor = judge.floor()
	o.card.Signature = rules.Check(in, judge.consider)
	o.tally = judge.finish(card)

	if w.Digests {
		o.card.Digest = card.Digest()
	}
	if in.Pin != nil {
		o.card.Pin = "mismatch"
		if in.Pin.Err == nil && len(sharers) == 0 && in.Pin.Digest == card.Digest() {
			o.card.Pin = "match"
		}
	}
	return o, nil
}

func (w *workspace) addTwin(in *rules.Input, t target) (err error) {
	if local := config.TwinOf(t.local); local != "" {
		in.Twin, err = readCard(t.files, local)
		twin := config.TwinOf(t.path)
		in.TwinJudged = in.Twin != nil && (w.isCard(twin) && (w.scope.holds(twin) || !t.named) ||
			slices.ContainsFunc(w.scope.named, func(other target) bool { return other.path == twin }))
	}
	return err
}
