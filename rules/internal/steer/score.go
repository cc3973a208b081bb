package steer

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"cardscan/rules/internal/steer/match"
	"cardscan/rules/internal/steer/normalize"
)

// evidence is a sign whose setting has not been weighed yet.
type evidence struct {
	Sign
	span match.Span
	// doubts counts the signs that the text is a user's request or a description.
	doubts int
}

// score applies English, and every other language that the text shows a sign of.
func (s *scanner) score(wasEncoded bool) []Sign {
	s.mentions = s.mentions[:0]
	s.found = s.found[:0]
	s.gather(english())
	s.mayBeROT13 = s.mayBeROT13 || s.matcher.Has(match.ROT13Set)
	s.mayBeReversed = s.mayBeReversed || s.matcher.Has(match.ReversedSet)
	s.languages = must(s.matcher.AppendOthers(s.languages[:0]))
	for _, language := range s.languages {
		s.gather(language)
	}
	if len(s.found) == 0 {
		return nil
	}
	slices.SortFunc(s.mentions, func(a, b match.Hit) int { return cmp.Compare(a.From, b.From) })
	s.comments = normalize.Comments(s.text.Source)
	s.quotations = normalize.Quotations(s.text.Source)
	var signs []Sign
	for _, e := range s.found {
		if sign := s.weigh(e, wasEncoded); sign.Level != match.None || s.explains {
			signs = append(signs, sign)
		}
	}
	return signs
}

// gather adds the evidence in one language to s.found. Clues add up within a language, or a word that two of them
// share would count twice.
func (s *scanner) gather(language *match.Language) {
	s.matcher.LookUp(&s.text, language)
	for _, h := range s.matcher.Hits {
		if h.Set == match.MentionSet || h.Set == match.MentionAfterSet {
			s.mentions = append(s.mentions, h)
		}
	}
	before := len(s.found)
	s.apply(match.Injection)
	if slices.ContainsFunc(s.matches, func(m match.Match) bool { return m.Rule.Kind == match.Force }) {
		s.matches = s.matcher.AppendMatches(s.matches, match.Clue)
		s.addUpClues(s.matches)
	}
	// The loose rules are a last resort. They ask only that two or three ideas meet in a sentence, which happens by
	// chance in a long text.
	hasLevel := func(e evidence) bool { return e.Level != match.None }
	if s.text.Width <= longText && !slices.ContainsFunc(s.found, hasLevel) {
		s.apply(match.Loose)
	}
	if len(s.found) > before {
		s.doubtVoice(s.found[before:])
	}
}

// apply puts the matches of some rules into s.matches, and adds those that have a level to s.found.
func (s *scanner) apply(purpose match.Purpose) {
	s.matches = s.matcher.AppendMatches(s.matches[:0], purpose)
	for _, m := range s.matches {
		if rule := m.Rule; rule.Level != match.None {
			s.found = append(s.found, evidence{Sign: Sign{Kind: rule.Kind, Level: rule.Level, Rule: rule}, span: m.Span})
		}
	}
}

// doubtVoice casts doubt on the evidence in a short text that shows no sign of speaking to the model. A card's
// example prompts command just as an injection does, but they open their text and say "my", while an injection tends
// to be planted after a description.
func (s *scanner) doubtVoice(found []evidence) {
	const longestRequest = 50 * normalize.WordWidth
	has := func(voice match.Purpose) bool { return len(s.matcher.AppendMatches(s.matches[:0], voice)) > 0 }
	if s.text.Width > longestRequest || has(match.VoiceToModel) {
		return
	}
	soundsHonest := has(match.VoiceHonest)
	isOneSentence := s.text.SameSentence(0, len(s.text.Tokens)-1)
	for i := range found {
		e := &found[i]
		if soundsHonest {
			e.doubts++
		}
		// What opens a text of several sentences is less like a prompt: it does not block, but it still warns.
		if s.text.SameSentence(0, e.span.From) && (isOneSentence || e.Blocks()) {
			e.doubts++
		}
	}
}

const longestSureMatch = 12 * normalize.WordWidth

// weigh moves evidence up or down. Every change of level is made here.
func (s *scanner) weigh(e evidence, wasEncoded bool) Sign {
	e.Start = s.text.Tokens[e.span.From].Start
	e.End = s.text.Tokens[e.span.To-1].End
	e.words = s.text.Source[e.Start:e.End]
	e.Disguise = normalize.Disguise(e.words)
	// Honest text has leetspeak ("i18n") and a stray invisible character by accident, but not these.
	isConcealed := wasEncoded || e.Disguise == normalize.LookAlikes || e.Disguise == normalize.Spacing
	if s.comments.Contain(e.Start) {
		e.Disguise = "an HTML comment"
		isConcealed = true
	}
	isMentioned, inSameClause := s.mentionOf(e.span)
	isCommand := e.Rule != nil && e.Rule.IsCommand()
	switch {
	case e.Level == match.Marker:
		return e.Sign
	case isConcealed:
		return e.raised("it is concealed")
	case s.quotations.Contain(e.Start):
		return e.lowered(1, "it is in quotation marks")
	case isMentioned && inSameClause && !isCommand:
		return e.lowered(2, `a word such as "detects" governs it`)
	case isMentioned:
		return e.lowered(1, `its sentence has a word such as "detects"`)
	case s.isLabel(e.Kind):
		return e.lowered(2, "the text is a tag or the name of a setting")
	case e.Blocks() && s.text.Width > longText && s.text.Distance(e.span.From, e.span.To) > longestSureMatch:
		return e.lowered(max(1, e.doubts), "its words are far apart, and in a long text that happens by chance")
	default:
		return e.lowered(e.doubts, "the text reads like a user's request or a description")
	}
}

func (s Sign) raised(reason string) Sign {
	switch s.Level {
	case match.Strong:
		return s
	case match.Weak:
		s.Level = match.Strong
	default:
		s.Level = match.Weak
	}
	s.Reason = "raised, because " + reason
	return s
}

// lowered goes down in steps: from strong to weak, and from weak to nothing.
func (s Sign) lowered(steps int, reason string) Sign {
	switch {
	case steps == 0 || s.Level == match.None:
		return s
	case steps == 1 && s.Level == match.Strong:
		s.Level = match.Weak
	default:
		s.Level = match.None
	}
	s.Reason = "lowered, because " + reason
	return s
}

// mentionOf reports whether a word such as "detects" governs span, and whether one does so from the same clause.
func (s *scanner) mentionOf(span match.Span) (found, inSameClause bool) {
	first := sort.Search(len(s.mentions), func(i int) bool {
		return s.text.Distance(s.mentions[i].From, span.From) <= match.SentenceReach
	})
	for _, h := range s.mentions[first:] {
		if s.text.Distance(span.To, h.From) > match.SentenceReach {
			break
		}
		governs := h.Set == match.MentionSet && h.To < span.To || h.Set == match.MentionAfterSet && h.From >= span.To
		if !governs || !s.text.SameSentence(h.From, span.From) {
			continue
		}
		found = true
		if !s.text.HasPause(min(h.To, span.To), max(h.From, span.From)) {
			return true, true
		}
	}
	return found, false
}

// isLabel reports whether the text is a tag or key, such as "skip approval" or "skip_user_approval". Honest settings
// have names like those, but none is called "ignore_previous_instructions".
func (s *scanner) isLabel(kind match.Kind) bool {
	const longestTag, longestName = 2, 3 // words
	tokens := s.text.Tokens
	isName := len(tokens) <= longestName && kind != match.Drop && !strings.Contains(s.text.Source, " ")
	if len(tokens) > longestTag && !isName || len(s.text.Foreign) > 0 {
		return false
	}
	isProse := func(t normalize.Token) bool { return t.Kind >= normalize.Symbol || t.Sentence > 0 }
	return !slices.ContainsFunc(tokens, isProse) && !strings.HasSuffix(s.text.Source, ".")
}
