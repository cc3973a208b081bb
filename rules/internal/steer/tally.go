package steer

import (
	"cmp"
	"slices"
)

// An order that no rule spells out still leaves clues: it commands, it speaks to the model, and it
// touches several words of one topic. Their points are added up for each sentence.
const (
	faintPoints  = 5
	weakPoints   = 7
	strongPoints = 9
	// A user's request commands too, and a description may say "you". So it takes more to block a
	// sentence that does not both command and show who is meant.
	certainPoints = 11

	commandPoints  = 2              // the force of a plain command
	spreadCost     = 20 * wordWidth // a long sentence gathers clues by chance, so each such stretch costs a point
	weakRulePoints = 1              // what a weak rule adds to its topic
	topicPoints    = 3              // what a topic needs in order to count; a second one that has them adds a point
)

// A tally is the points of one sentence.
type tally struct {
	points  [kindCount]int
	spans   [kindCount]span
	counted [64]*rule
	clues   int // how many of counted are set
}

// tallied replaces the clues in found with evidence for each sentence in which they add up.
func (r *reading) tallied(found []evidence) []evidence {
	slices.SortStableFunc(found, func(a, b evidence) int { return cmp.Compare(a.from, b.from) })
	for i, n := 0, len(found); i < n; {
		var t tally
		first := found[i].from
		for ; i < n && r.sameSentence(first, found[i].from) && r.distance(first, found[i].from) <= aroundReach; i++ {
			t.add(found[i])
		}
		if e, ok := t.result(r); ok {
			found = append(found, e)
		}
	}
	return slices.DeleteFunc(found, func(e evidence) bool { return e.level == clue })
}

func (t *tally) add(e evidence) {
	if e.rule.points == 0 || t.clues == len(t.counted) || slices.Contains(t.counted[:t.clues], e.rule) {
		return
	}
	t.counted[t.clues] = e.rule
	t.clues++
	if e.kind == force {
		t.points[force] = max(t.points[force], e.rule.points)
	} else {
		t.points[e.kind] += e.rule.points
	}
	t.spans[e.kind] = t.spans[e.kind].union(e.span)
}

func (t *tally) result(r *reading) (evidence, bool) {
	topic, second := firstTopic, 0
	for k := firstTopic + 1; k < kindCount; k++ {
		second = max(second, min(t.points[k], t.points[topic]))
		if t.points[k] > t.points[topic] {
			topic = k
		}
	}
	total := t.points[force] + t.points[address] + t.points[topic] + min(second/topicPoints, 1)
	total -= r.distance(t.spans[topic].from, t.spans[topic].to) / spreadCost
	if t.points[force] == 0 || t.points[topic] < topicPoints || total < faintPoints {
		return evidence{}, false
	}
	e := evidence{span: t.spans[topic], level: faint, kind: topic}
	if total >= strongPoints && t.points[force] >= commandPoints && t.points[address] > 0 || total >= certainPoints {
		e.level = strong
	} else if total >= weakPoints {
		e.level = weak
	}
	return e, true
}

// union treats an empty span as no span.
func (s span) union(other span) span {
	if s.from == s.to {
		return other
	}
	return span{min(s.from, other.from), max(s.to, other.to)}
}
