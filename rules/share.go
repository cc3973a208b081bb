package rules

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// recent lets the findings of many cards share one copy of what they have in common. It forgets freely, so its size
// is fixed. The standard unique package is several times slower for a value that it has not seen.
type recent[T comparable] [256]atomic.Pointer[T]

var (
	recentSeed  = maphash.MakeSeed()
	recentBases recent[basis]
	recentTexts recent[string]
)

// share returns a pointer to an equal value, which must not be changed.
func (r *recent[T]) share(value T) *T {
	slot := &r[maphash.Comparable(recentSeed, value)%uint64(len(r))]
	if held := slot.Load(); held != nil && *held == value {
		return held
	}
	held := value
	slot.Store(&held)
	return &held
}

// sharedText is for short text, such as a message or a pointer.
func sharedText(text string) string { return *recentTexts.share(text) }

// sharedBasis copies the cause, which may be a part of the card's text.
func sharedBasis(b basis) *basis {
	const longest = 256 // a longer cause is not worth keeping after the scan
	b.cause = strings.Clone(b.cause)
	if len(b.cause) > longest {
		own := b
		return &own
	}
	return recentBases.share(b)
}
