package scanner

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"cardscan/rules"
)

// Pin records the selected cards as reviewed, and says what changed on log. Changing a pin needs a reason.
// A card that is refused does not stop the others; the error names each.
func Pin(options Options, reason string, log io.Writer) error {
	w, err := open(options)
	if err != nil {
		return err
	}
	defer w.close()
	p := pinner{workspace: w, reason: strings.TrimSpace(reason), out: journal{log: log}, claims: map[string][]string{}}
	for _, t := range w.scope.named { // these may be cards that no listing has
		pin, _ := w.pinOf(t.path)
		p.claims[pin] = append(p.claims[pin], t.path)
	}
	if err := w.eachCard(&p.out, p.pin); err != nil {
		return err
	}
	if p.current > 0 {
		p.out.say("%s already current", count(p.current, "pin"))
	}
	return p.out.end()
}

type pinner struct {
	*workspace
	reason  string
	out     journal
	claims  map[string][]string
	current int
}

func (p *pinner) pin(t target, card *rules.Card) error {
	if err := card.Err(); err != nil {
		return fmt.Errorf("cannot be pinned: %w", err)
	}
	if !card.IsCard() && !t.named && path.Base(t.path) == "agent.json" { // another tool's file
		return nil
	}
	name, err := p.placeFor(t.path)
	if err != nil {
		return err
	}
	old, err := readPin(p.files, name)
	switch {
	case err != nil:
		return err
	case old != nil && old.Err == nil && old.Digest == card.Digest():
		p.current++
		return nil
	case old != nil && p.reason == "":
		p.out.say("%s differs from its pin %s", p.show(t.path), p.show(name))
		p.sayChanges(old, card)
		return errors.New(`changing its pin needs --reason TEXT`)
	}
	data, hasSnapshot := rules.EncodePin(card, t.path, p.reason)
	if err := p.disk.Write(name, data); err != nil {
		return p.fileError(name, err)
	}
	p.out.say("pinned %s in %s", p.show(t.path), p.show(name))
	if old != nil {
		p.sayChanges(old, card)
	}
	if !hasSnapshot {
		p.out.say("  the pin has no snapshot, as the card holds a credential or is too large")
	}
	if !p.isCard(t.path) {
		p.out.say("  warning: scans do not find this card, so nothing checks the pin; add it to include")
	}
	return p.warnOfFindings(t)
}

// placeFor returns the path of a card's pin, if that is the card's alone.
func (p *pinner) placeFor(card string) (string, error) {
	name, _ := p.pinOf(card)
	if name == "" {
		return "", errors.New("it has no place for a pin: it is outside the root, or no entry of pins matches it")
	}
	sharers, err := p.cardsOf(name, card)
	for _, other := range p.claims[name] {
		if other != card {
			sharers = append(sharers, other)
		}
	}
	if len(sharers) > 0 {
		return "", fmt.Errorf("it would share the pin %s with %s; use a pin pattern such as pins/{dir}/{stem}.pin.json", p.show(name), p.show(sharers[0]))
	}
	if occupant, _ := readCard(p.files, name); occupant != nil && occupant.IsCard() {
		return "", fmt.Errorf("its pin would overwrite the card %s", p.show(name))
	}
	return name, err
}

func (p *pinner) sayChanges(old *rules.Pin, card *rules.Card) {
	switch {
	case old.Err != nil:
		p.out.say("  the old pin cannot be trusted: %v", old.Err)
	case old.Snapshot == nil:
		p.out.say("  the old pin has no snapshot to show what changed")
	default:
		for _, change := range rules.Diff(old.Snapshot, card) {
			p.out.say("  %s: %s", change.Class, change.Text)
		}
	}
}

// warnOfFindings reminds the user that a pin records a card and does not approve it.
func (p *pinner) warnOfFindings(t target) error {
	judged, err := p.lint(t, nil)
	if judged == nil {
		return err
	}
	for _, f := range judged.findings {
		if f.Severity >= p.block {
			p.out.say("  warning: it still blocks, at line %d: %s %s %s", f.Line, f.Severity, f.Rule, f.Message)
		}
	}
	return nil
}
