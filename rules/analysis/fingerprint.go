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

// basis is what a fingerprint is made from, apart from the rule and the card's id.
// Baselines store fingerprints, so the way in which they are made must never change.
type basis struct {
	place  Identity
	cause  string
	repeat int    // 2 for the second finding that is alike in all else: one baseline entry excuses one finding
	steps  string // the place, joined by NUL, if a migration may have put the value there
}

func (b basis) identity(rule, card string) Identity {
	id := Identify(rule, card, string(b.place[:]), b.cause)
	if b.repeat > 1 {
		id = Identify(string(id[:]), strconv.Itoa(b.repeat))
	}
	return id
}

func (id Identity) String() string { return hex.EncodeToString(id[:]) }

// FormerFinding says how a release reported what a note reports. Its fields mean what they mean in a note.
type FormerFinding struct {
	Rule     string // an id; empty for the same rule
	At       *jsontree.Node
	Cause    string
	anywhere bool
}

type formerBasis struct {
	basis
	rule string
}

// fingerprinter remembers what the fingerprints of one card have in common.
type fingerprinter struct {
	places  map[*jsontree.Node]Identity
	repeats map[Identity]int
}

func (p *Pass) addFingerprint(f *Finding, n Note) {
	prints := &p.fingerprints
	if prints.repeats == nil {
		prints.repeats = map[Identity]int{}
	}
	b := prints.basisOf(n.At, n.Cause, n.Anywhere)
	id := b.identity(f.Rule, p.summary.ID)
	prints.repeats[id]++
	b.repeat = prints.repeats[id]
	if b.repeat > 1 {
		id = b.identity(f.Rule, p.summary.ID)
	}
	f.Fingerprint = id.String()
	if p.Rule.Firm {
		return // no baseline asks for another fingerprint, and the cause may be a credential
	}
	if !n.Anywhere {
		b.steps = migratedSteps(n.At)
	}
	b.cause = strings.Clone(b.cause) // it may be a part of the card's text
	f.basis = &b
	for _, former := range n.Formerly {
		was := prints.basisOf(former.At, strings.Clone(former.Cause), former.anywhere)
		f.formerly = append(f.formerly, formerBasis{was, cmp.Or(former.Rule, p.Rule.ID)})
	}
}

func (prints *fingerprinter) basisOf(at *jsontree.Node, cause string, anywhere bool) basis {
	b := basis{cause: cause}
	if cause == "" {
		b.cause = jsontree.Canonical(at)
	}
	if !anywhere {
		b.place = prints.place(at)
	}
	return b
}

// place is like a JSON pointer, but knows a list's element by its id and not by its index.
func (prints *fingerprinter) place(n *jsontree.Node) Identity {
	if n == nil || n.Parent == nil {
		return Identity{}
	}
	if id, known := prints.places[n]; known {
		return id
	}
	id := prints.place(n.Parent).step(stepTo(n))
	if len(n.Items) > 0 {
		if prints.places == nil {
			prints.places = map[*jsontree.Node]Identity{}
		}
		prints.places[n] = id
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
	if f.basis == nil {
		return []string{f.Fingerprint}
	}
	b := f.basis
	prints := []string{b.identity(f.Rule, id).String()}
	if b.steps != "" {
		for _, former := range a2a.FormerPlaces(strings.Split(b.steps, "\x00")) {
			was := basis{cause: cmp.Or(former.Fields[b.cause], b.cause)}
			for _, step := range former.Steps {
				was.place = was.place.step(step)
			}
			prints = append(prints, was.identity(f.Rule, id).String())
		}
	}
	for _, former := range f.formerly {
		prints = append(prints, former.identity(former.rule, id).String())
	}
	return prints
}
