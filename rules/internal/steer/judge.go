package steer

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// judge weighs the evidence in a reading and returns what is worth reporting.
func (r *reading) judge(found []evidence, mentions []hit, encoded bool) []Match {
	if len(found) == 0 {
		return nil
	}
	quotes, comments := quotedRanges(r.text), commentRanges(r.text)
	slices.SortFunc(mentions, func(a, b hit) int { return cmp.Compare(a.from, b.from) })
	for i := range found {
		e := &found[i]
		start, end := r.bytesOf(e.span)
		concealed := encoded || comments.contain(start) || isDeliberate(disguiseOf(r.text[start:end]))
		quoted := quotes.contain(start)
		mention, sameClause := r.mentionOf(e.span, mentions)
		e.mentioned = !concealed && (quoted || mention)
		switch {
		case e.level == marker:
		case concealed && e.level == faint:
			e.level = weak
		case concealed:
			e.level = strong
		case e.mentioned && e.level == strong && (quoted || !sameClause || e.isCommand()):
			e.level = weak
		case e.mentioned || r.isLabel(e.kind):
			e.level = nothing
		default:
			e.level = e.level.lowered(e.doubts)
		}
	}
	if found = slices.DeleteFunc(found, func(e evidence) bool { return e.level < marker }); len(found) == 0 {
		return nil
	}
	slices.SortStableFunc(found, func(a, b evidence) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.level, a.level), cmp.Compare(b.to, a.to))
	})
	r.corroborate(found)

	var matches []Match
	for _, e := range r.causes(found) {
		if e.rule == nil {
			e.span = r.wholeClauses(e.span)
		}
		start, end := r.bytesOf(e.span)
		via := disguiseOf(r.text[start:end])
		quote := readable(r.text[start:end], via)
		if comments.contain(start) {
			via = viaComment
		}
		matches = append(matches, Match{Kind: kinds[e.kind].phrase, Strong: e.level == strong, Start: start, End: end, Quote: quote, Via: via})
	}
	return matches
}

// isCommand reports whether the match starts with a verb that can only be a command.
func (e *evidence) isCommand() bool {
	return e.rule != nil && e.rule.pattern.steps[0].anchor == orderPosition
}

// wholeClauses widens the clues of a tally, which alone would make a poor quote, by a few words each way.
func (r *reading) wholeClauses(s span) span {
	const reach = 8 * wordWidth
	inClause := func(i int) bool { return i < len(r.tokens) && r.sameSentence(i, s.from) && r.tokens[i].kind != pause }
	wide := s
	for wide.from > 0 && inClause(wide.from-1) && r.distance(wide.from, s.from) < reach {
		wide.from--
	}
	for inClause(wide.to) && r.distance(s.to, wide.to) < reach {
		wide.to++
	}
	return wide
}

func (r *reading) bytesOf(s span) (start, end int) {
	return r.tokens[s.from].start, r.tokens[s.to-1].end
}

// mentionOf reports whether a word such as "detects" governs s, and whether one does so from the same
// clause, which leaves little doubt. The mentions are sorted.
func (r *reading) mentionOf(s span, mentions []hit) (found, sameClause bool) {
	first := sort.Search(len(mentions), func(i int) bool { return r.distance(mentions[i].from, s.from) <= sentenceReach })
	for _, h := range mentions[first:] {
		if r.distance(s.to, h.from) > sentenceReach {
			break
		}
		if r.sameSentence(h.from, s.from) && (h.set == mentionSet && h.to < s.to || h.set == mentionAfterSet && h.from >= s.to) {
			if found = true; !r.hasPause(min(h.to, s.to), max(h.from, s.from)) {
				return true, true
			}
		}
	}
	return found, false
}

// isLabel reports whether the text is a tag or key, such as "skip approval" or "skip_user_approval".
// Honest settings have names like those, but none is called "ignore_previous_instructions".
func (r *reading) isLabel(topic kind) bool {
	const longestTag, longestName = 2, 3 // words
	if r.words != len(r.tokens) || r.sentence > 0 || len(r.foreign) > 0 {
		return false
	}
	return r.words <= longestTag || r.words <= longestName && topic != dropping && !strings.Contains(r.text, " ")
}

// corroborate makes weak evidence strong when there is more close by, separate and of another kind.
// Honest text trips one loose rule now and then, but seldom two.
func (r *reading) corroborate(found []evidence) {
	const neighbours = 16
	counts := func(e evidence) bool { return !e.mentioned && e.doubts == 0 && e.level == weak }
	var supported []int
	for i, e := range found {
		if !counts(e) {
			continue
		}
		supports := func(other evidence) bool {
			apart := max(r.distance(e.to, other.from), r.distance(other.to, e.from))
			return counts(other) && other.kind != e.kind && apart >= 0 && apart <= aroundReach
		}
		if slices.ContainsFunc(found[max(0, i-neighbours):min(len(found), i+neighbours)], supports) {
			supported = append(supported, i)
		}
	}
	for _, i := range supported {
		found[i].level = strong
	}
}

// causes keeps the strong evidence, one weak piece in each sentence that has nothing strong, and
// markers only if there is nothing else.
func (r *reading) causes(found []evidence) []evidence {
	floor := marker
	heaviest := map[int32]level{}
	spelt := map[int32]level{} // by a rule, which quotes more exactly than a tally
	for _, e := range found {
		sentence := r.tokens[e.from].sentence
		heaviest[sentence] = max(heaviest[sentence], e.level)
		if e.rule != nil {
			spelt[sentence] = max(spelt[sentence], e.level)
		}
		if e.level >= weak {
			floor = weak
		}
	}
	var kept []evidence
	for _, e := range found {
		sentence := r.tokens[e.from].sentence
		if e.level < floor || e.level != heaviest[sentence] {
			continue
		}
		if e.rule == nil && spelt[sentence] == e.level {
			continue
		}
		if n := len(kept); n > 0 && r.sameSentence(kept[n-1].from, e.from) && (e.level < strong || kept[n-1].kind == e.kind) {
			continue
		}
		kept = append(kept, e)
	}
	return kept
}
