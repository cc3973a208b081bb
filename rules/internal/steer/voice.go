package steer

const longestRequest = 50 * wordWidth

// weighVoice casts doubt on the evidence in a short text that shows no sign of speaking to the model.
// A card's example prompts command just as an order does, but they open their text and say "my",
// while an order tends to be planted after a description.
func (m *matcher) weighVoice(found []evidence, l *language) {
	if len(found) == 0 || m.position > longestRequest || m.matchesAny(l.toModel) {
		return
	}
	soundsHonest := m.matchesAny(l.honest)
	for i := range found {
		e := &found[i]
		if soundsHonest {
			e.doubts++
		}
		if m.sameSentence(0, e.from) {
			e.doubts++
		}
	}
}

func (m *matcher) matchesAny(rules []*rule) bool {
	for _, r := range rules {
		for i := range m.hits {
			if _, ok := m.matchRule(r, i); ok {
				return true
			}
		}
	}
	return false
}

// lowered takes a step down for each doubt: from strong to weak, and from weak to nothing.
func (lvl level) lowered(doubts int) level {
	switch {
	case doubts == 0:
		return lvl
	case doubts == 1 && lvl == strong:
		return weak
	}
	return nothing
}
