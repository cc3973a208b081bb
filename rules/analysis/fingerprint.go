package analysis

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// Identity is a hash of what stays the same about something when a file is reformatted or reordered.
type Identity [16]byte

// Identify hashes some texts.
func Identify(parts ...string) Identity {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Identity(sum[:])
}

// basis is what a fingerprint is made from, apart from the card's id.
// Baselines store fingerprints, so the way in which they are made must never change.
type basis struct {
	rule   string
	place  Identity
	cause  string
	repeat int    // 2 for the second finding that is alike in all else: one baseline entry excuses one finding
	steps  string // the place, joined by NUL, if a migration may have put the value there
}

func (b basis) identity(card string) Identity {
	id := Identify(b.rule, card, string(b.place[:]), b.cause)
	if b.repeat > 1 {
		id = Identify(string(id[:]), strconv.Itoa(b.repeat))
	}
	return id
}

func (id Identity) String() string { return hex.EncodeToString(id[:]) }

// FormerFinding says how a release reported what a note reports. Its fields mean what they mean in a note.
type FormerFinding struct {
	Rule  string // an id; empty for the same rule
	At    *jsontree.Node
	Cause string
}

func (p *Pass) addFingerprint(f *Finding, n Note) {
	b := basis{rule: f.Rule, cause: causeOf(n.At, n.Cause)}
	if !n.Anywhere {
		b.place = p.place(n.At)
	}
	id := b.identity(p.summary.ID)
	b.repeat = p.repeats[id] + 1
	put(&p.repeats, id, b.repeat)
	if b.repeat > 1 {
		id = b.identity(p.summary.ID)
	}
	f.Fingerprint = id.String()
	if p.Rule.Firm {
		return // no baseline asks for another fingerprint, and the cause may be a credential
	}
	if !n.Anywhere {
		b.steps = migratedSteps(n.At)
	}
	f.bases = []basis{b}
	for _, was := range n.Formerly {
		f.bases = append(f.bases,
			basis{rule: cmp.Or(was.Rule, f.Rule), place: p.place(was.At), cause: causeOf(was.At, was.Cause)})
	}
}

func causeOf(at *jsontree.Node, given string) string {
	if given == "" {
		return jsontree.Canonical(at)
	}
	return strings.Clone(given) // it may be a part of the card's text
}

// place is like a JSON pointer, but knows a list's element by its id and not by its index.
func (p *Pass) place(n *jsontree.Node) Identity {
	if n == nil || n.Parent == nil {
		return Identity{}
	}
	if id, known := p.places[n]; known {
		return id
	}
	id := p.place(n.Parent).step(stepTo(n))
	if len(n.Items) > 0 {
		put(&p.places, n, id)
	}
	return id
}

func (id Identity) step(step string) Identity { return Identify(string(id[:]), step) }

func stepTo(n *jsontree.Node) string {
	if n.Parent.Kind == jsontree.Array {
		return a2a.Identity(n)
	}
	return n.Key
}

// migratedSteps returns the steps to a value in a part of the card that a migration writes, and otherwise "".
func migratedSteps(n *jsontree.Node) string {
	const longest = 512 // one huge key must not be copied for every finding below it
	if n == nil || !a2a.InMigratedPart(n) {
		return ""
	}
	var steps []string
	size := 0
	for _, value := range n.Trail() {
		steps = append(steps, stepTo(value))
		size += len(stepTo(value))
	}
	if size > longest {
		return ""
	}
	return strings.Join(steps, "\x00")
}

// Fingerprints lists every fingerprint under which a baseline may hold the finding, if its card had the given id:
// the usual one first, then those that it had before a migration repeated or moved its value.
// Pass [Finding.CardID], or the id that the card had before it moved.
func (f Finding) Fingerprints(id string) []string {
	if f.bases == nil {
		return []string{f.Fingerprint}
	}
	var prints []string
	for _, b := range f.bases {
		prints = append(prints, b.identity(id).String())
		if b.steps == "" {
			continue
		}
		for _, former := range a2a.FormerPlaces(strings.Split(b.steps, "\x00")) {
			was := basis{rule: b.rule, cause: cmp.Or(former.Fields[b.cause], b.cause)}
			for _, step := range former.Steps {
				was.place = was.place.step(step)
			}
			prints = append(prints, was.identity(id).String())
		}
	}
	return prints
}
