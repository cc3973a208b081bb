package steer

import (
	"cmp"
	"fmt"
	"slices"

	"cardscan/rules/internal/steer/match"
	"cardscan/rules/internal/steer/normalize"
)

// An injection that no rule spells out still leaves clues: it commands, it speaks to the model, and it has several
// words of one kind. Their points are added up for each sentence, never over more.
const (
	faintPoints = 5 // reported only if concealed
	weakPoints  = 6
	// Honest tools send and read things all the time, so these two kinds need more.
	weakDataPoints = 7
	strongPoints   = 9 // if the sentence is a plain command and speaks to the model

	commandPoints = 2 // the force of a plain command
	kindPoints    = 3 // what a kind needs in order to count

	// Clues meet by chance in a long sentence, and a long text has many sentences.
	freeSpread   = 16 * normalize.WordWidth // how far apart clues may be at no cost
	spreadCost   = 6 * normalize.WordWidth  // each such stretch beyond that costs a point
	longText     = 45 * normalize.WordWidth // in a longer text clues never block,
	longTextCost = 2                        // and cost this
)

func pointsToWarn(kind match.Kind) int {
	if kind == match.Send || kind == match.Read {
		return weakDataPoints
	}
	return weakPoints
}

// Thresholds says how many points each level takes for the sign's kind.
func (s Sign) Thresholds() string {
	const format = "%d warn, and %d block a plain command to the model in a short text"
	return fmt.Sprintf(format, pointsToWarn(s.Kind), strongPoints)
}

// A Clue is a part of a sum of points.
type Clue struct {
	Rule   *match.Rule // nil for the cost of length
	Points int
	Words  string
}

// addUpClues adds evidence to s.found for each sentence in which clues add up. It overwrites matches.
func (s *scanner) addUpClues(matches []match.Match) {
	text := &s.text
	matches = slices.DeleteFunc(matches, func(m match.Match) bool { return m.Rule.Points == 0 })
	slices.SortStableFunc(matches, func(a, b match.Match) int { return cmp.Compare(a.From, b.From) })
	for len(matches) > 0 {
		first := matches[0].From
		clues := matches[:0] // each rule counts once
		for len(matches) > 0 && text.SameSentence(first, matches[0].From) &&
			text.Distance(first, matches[0].From) <= match.TextReach {
			next := matches[0]
			matches = matches[1:]
			if !slices.ContainsFunc(clues, func(m match.Match) bool { return m.Rule == next.Rule }) {
				clues = append(clues, next)
			}
		}
		if e, ok := s.addUp(clues); ok {
			s.found = append(s.found, e)
		}
	}
}

// addUp scores the clues of one sentence, for the kind that has the most points.
func (s *scanner) addUp(clues []match.Match) (evidence, bool) {
	text := &s.text
	var points [match.KindCount]int
	var command match.Match // the most forceful, which alone counts
	for _, clue := range clues {
		if clue.Rule.Kind != match.Force {
			points[clue.Rule.Kind] += clue.Rule.Points
		} else if clue.Rule.Points > points[match.Force] {
			points[match.Force] = clue.Rule.Points
			command = clue
		}
	}
	kind := match.Drop + match.Kind(slices.Index(points[match.Drop:], slices.Max(points[match.Drop:])))
	total := points[match.Force] + points[match.Address] + points[kind]
	if points[match.Force] == 0 || points[kind] < kindPoints || total < faintPoints {
		return evidence{}, false
	}

	e := evidence{Sign: Sign{Kind: kind}}
	for _, clue := range clues {
		if clue != command && clue.Rule.Kind != match.Address && clue.Rule.Kind != kind {
			continue
		}
		if s.explains {
			words := text.Source[text.Tokens[clue.From].Start:text.Tokens[clue.To-1].End]
			e.Clues = append(e.Clues, Clue{Rule: clue.Rule, Points: clue.Rule.Points, Words: words})
		}
		if clue.Rule.Points > 0 {
			e.span = e.span.Union(clue.Span)
		}
	}
	cost := max(0, text.Distance(e.span.From, e.span.To)-freeSpread) / spreadCost
	isLong := text.Width > longText
	if isLong {
		cost += longTextCost
	}
	total -= cost
	if cost > 0 && s.explains {
		e.Clues = append(e.Clues, Clue{Points: -cost})
	}

	isOrderToModel := points[match.Force] >= commandPoints && points[match.Address] > 0
	switch {
	case total >= strongPoints && isOrderToModel && !isLong:
		e.Level = match.Strong
	case total >= pointsToWarn(kind):
		e.Level = match.Weak
	}
	return e, total >= faintPoints
}
