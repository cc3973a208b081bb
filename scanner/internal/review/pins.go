package review

import (
	"cmp"

	"cardscan/rules"
	"cardscan/rules/safetext"
)

// pinsOf returns a card's pin on each side. Of a removed card, it also looks for the pin that may be left behind.
func (f *fileReview) pinsOf(earlier, current *side) (before, now *rules.Pin, err error) {
	path := f.Now.Pins.Path(cmp.Or(current, earlier).ID)
	f.pins = append(f.pins, path)
	if now, err = f.Now.Pins.Read(path); err != nil || earlier == nil {
		return nil, now, err
	}
	earlierPath := f.Before.Pins.Path(earlier.ID)
	f.pins = append(f.pins, earlierPath)
	if earlierPath == path && !f.Touched[path] {
		if touched, err := f.Touches(path); !touched || err != nil { // a pin that git ignores is in no revision
			return now, now, err
		}
	}
	before, err = f.Before.Pins.Read(earlierPath)
	return before, now, err
}

// comparePins takes a pin that has only followed its card for the same pin.
func comparePins(before, now *rules.Pin) (c AgentChange) {
	switch {
	case now != nil:
		c.PinReason = safetext.Printable(now.Reason)
		c.NewReason = now.Reason != "" && (before == nil || before.Reason != now.Reason)
	case before != nil:
		c.PinReason = safetext.Printable(before.Reason)
	default:
		return c
	}
	if before == nil || now == nil || !isSamePin(before, now) {
		c.Pin = changeOf(before != nil, now != nil)
	}
	return c
}

func isSamePin(a, b *rules.Pin) bool {
	return a.Digest == b.Digest && a.Reason == b.Reason &&
		(a.Err == nil) == (b.Err == nil) && (a.Snapshot == nil) == (b.Snapshot == nil)
}
