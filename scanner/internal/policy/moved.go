package policy

import (
	"path"
	"slices"

	"cardscan/rules"
)

// Moves lets a card that has moved keep its baseline entries.
//
// A fingerprint includes the card's id, so a finding is tried under the ids that have entries but no card any more.
// Each such id serves one card, so a copy's findings are new.
type Moves struct {
	baseline Baseline
	isGone   func(id string) bool
	free     map[string]bool     // the ids that may have no card, and that no moved card has taken
	queues   map[string][]string // those ids by their ending, and all of them under ""
	origins  map[string]string   // the id that each moved card has taken
	tries    int                 // in each queue, for each finding
}

// Moves prepares to match about this many findings with the entries of some ids.
// isGone is asked only about an id whose entry matches, since it costs a look at the files.
func (b Baseline) Moves(ids []string, findings int, isGone func(id string) bool) *Moves {
	const budget, fewest = 500_000, 4 // tries in all, and for each finding
	m := &Moves{
		baseline: b, isGone: isGone,
		free: map[string]bool{}, queues: map[string][]string{}, origins: map[string]string{},
		tries: max(fewest, budget/max(1, findings)),
	}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		m.free[id] = true
		m.queues[""] = append(m.queues[""], id)
		m.queues[ending(id)] = append(m.queues[ending(id)], id)
	}
	return m
}

// ending is the agent's folder and the file's name, which most moves keep.
func ending(id string) string {
	dir, name := path.Split(id)
	if path.Base(dir) == ".well-known" {
		dir = path.Dir(path.Clean(dir))
	}
	return path.Base(dir) + "/" + name
}

// Find returns the entry that accepted the finding before its card moved. origin is the card's earlier id, if known.
func (m *Moves) Find(f rules.Finding, origin string) (Entry, bool) {
	card := f.CardID()
	if taken, hasMoved := m.origins[card]; hasMoved {
		return m.baseline.Find(f, taken)
	}
	for _, id := range slices.Concat([]string{origin}, m.candidates(ending(card)), m.candidates("")) {
		if !m.free[id] {
			continue
		}
		entry, found := m.baseline.Find(f, id)
		if !found {
			continue
		}
		delete(m.free, id)
		if m.isGone(id) {
			m.origins[card] = id
			return entry, true
		}
	}
	return Entry{}, false
}

func (m *Moves) candidates(key string) []string {
	queue := m.queues[key]
	for len(queue) > 0 && !m.free[queue[0]] {
		queue = queue[1:]
	}
	m.queues[key] = queue
	return queue[:min(len(queue), m.tries)]
}
