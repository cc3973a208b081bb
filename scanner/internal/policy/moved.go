package policy

import (
	"path"
	"slices"

	"cardscan/rules"
)

// Moves lets a card that has moved keep its baseline entries.
//
// A fingerprint includes the card's id, so a finding is tried under the ids that have entries but no card any more.
// Each such id serves one card, of the same agent. So the findings of a copy, or of a new agent, are new.
type Moves struct {
	baseline Baseline
	past     Past
	free     map[string]bool       // the ids that may have no card, and that no moved card has taken
	queues   map[queueKey][]string // those ids
	origins  map[string]string     // the id that each moved card has taken
	tries    int                   // in each queue, for each finding
}

// Past answers for an id in the baseline. It is asked only when an entry matches, since it looks at the files.
type Past interface {
	IsGone(id string) bool
	AgentAt(id string) Agent // for entries that record none; "" if it is not known
}

// queueKey is a trait of an agent, or "" for entries that record none, and the ending of its id, or "" for any.
type queueKey struct{ trait, ending string }

// keysOf puts the likeliest queues first.
func keysOf(id string, traits []string) (keys []queueKey) {
	for _, end := range [...]string{ending(id), ""} {
		for _, trait := range traits {
			keys = append(keys, queueKey{trait, end})
		}
	}
	return keys
}

// Moves prepares to match about this many findings with the entries of some ids.
func (b Baseline) Moves(ids []string, findings int, past Past) *Moves {
	const budget, fewest = 500_000, 4 // tries in all, and for each finding
	m := &Moves{
		baseline: b, past: past,
		free: map[string]bool{}, queues: map[queueKey][]string{}, origins: map[string]string{},
		tries: max(fewest, budget/max(1, findings)),
	}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		m.free[id] = true
		traits := b.AgentAt(id).traits()
		if len(traits) == 0 {
			traits = []string{""}
		}
		for _, key := range keysOf(id, traits) {
			m.queues[key] = append(m.queues[key], id)
		}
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

// Has reports whether the finding was accepted before its card moved. origin is the card's earlier id, if known.
func (m *Moves) Has(f rules.Finding, agent Agent, origin string) bool {
	card := f.CardID()
	if taken, hasMoved := m.origins[card]; hasMoved {
		_, found := m.baseline.Find(f, taken)
		return found
	}
	candidates := []string{origin}
	for _, key := range keysOf(card, append(agent.traits(), "")) {
		candidates = append(candidates, m.queue(key)...)
	}
	for _, id := range candidates {
		if !m.free[id] {
			continue
		}
		if _, found := m.baseline.Find(f, id); !found {
			continue
		}
		if !m.past.IsGone(id) {
			delete(m.free, id)
		} else if id == origin || m.mayBeSame(id, card, agent) {
			delete(m.free, id)
			m.origins[card] = id
			return true
		}
	}
	return false
}

// mayBeSame goes by the ids alone where the earlier agent is not known.
// A file that is no card is no agent, and its findings are all that there is to know it by.
func (m *Moves) mayBeSame(earlierID, id string, agent Agent) bool {
	if agent == "" || m.baseline.AgentAt(earlierID) != "" { // then the queue has matched a trait
		return true
	}
	if earlier := m.past.AgentAt(earlierID); earlier != "" {
		return earlier.Resembles(agent)
	}
	return ending(earlierID) == ending(id)
}

func (m *Moves) queue(key queueKey) []string {
	queue := m.queues[key]
	for len(queue) > 0 && !m.free[queue[0]] {
		queue = queue[1:]
		m.queues[key] = queue
	}
	return queue[:min(len(queue), m.tries)]
}
