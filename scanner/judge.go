package scanner

import (
	"cmp"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
)

// outcome is all that is kept of a card once it is judged, or of another file that has findings.
type outcome struct {
	policy.Filtered
	id reader.ID

	// The rest is zero for a file that is not a card.
	summary    rules.Summary
	generation string
	language   string
	line       int
	digest     string
	outline    *Outline
	unreadable bool
}

func (o *outcome) isCard() bool { return o.generation != "" }

// judged is what one file adds to a scan.
type judged struct {
	outcomes  []*outcome
	unchecked []rules.UncheckedFile
}

// judgeFile reads a file, and runs the rules on each of its cards.
func (j *job) judgeFile(t target) (judged, error) {
	c, err := j.now.read(t)
	if err != nil {
		return judged{}, err
	}
	var result judged
	cards, strays := j.history.adjust(t.path, c)
	for _, e := range cards {
		in, err := j.inputFor(t, e)
		if err != nil {
			return judged{}, err
		}
		in.InTree = true
		result.outcomes = append(result.outcomes, j.judgeCard(e.id, in))
	}
	if c.skills != nil {
		id := reader.ID{Path: t.path}
		in := rules.Input{Path: t.path, Card: c.skills, Settings: j.now.policy.SettingsFor(id)}
		result.outcomes = append(result.outcomes, &outcome{id: id, Filtered: j.judgeCard(id, in).Filtered})
	}
	c.strays = strays
	result.unchecked = c.uncheckedAt(t.path)
	return result, nil
}

// inputFor loads what the rules compare a card with.
func (j *job) inputFor(t target, e entry) (in rules.Input, err error) {
	p := j.now.policy
	in = rules.Input{Path: t.path, Card: e.card, Settings: p.SettingsFor(e.id), Keys: p.KeysFor(t.path)}
	if t.path == stdinName {
		in.Pin = j.pinned
		return in, nil
	}
	if in.Pin, err = j.pinOf(e.id); err != nil {
		return in, err
	}
	if in.Pin != nil || j.history != nil {
		in.ShownAs = j.paths.Local(t.path)
	}
	if twin := config.TwinOf(t.local); twin != "" {
		if in.Twin, err = reader.JSON(t.files, twin); err != nil {
			return in, err
		}
	}
	if j.history != nil && (j.history.affected[t.path] || t.inMemory) {
		err = j.history.addEarlier(&in, e.id)
	}
	if j.pinned != nil {
		in.EarlierPin = nil
	}
	in.ReportAdditions = j.options.Base != "" && j.pinned == nil
	return in, err
}

func (j *job) pinOf(card reader.ID) (*rules.Pin, error) {
	if j.pinned != nil {
		return j.pinned, nil
	}
	pin, err := j.now.pins.Of(card)
	if pin == nil && err == nil && j.history != nil && j.history.oldPlaces != nil {
		return j.history.oldPlaces.Of(card)
	}
	return pin, err
}

// judgeCard runs the rules, and applies the policy to their findings.
func (j *job) judgeCard(id reader.ID, in rules.Input) *outcome {
	p, card := j.now.policy, in.Card
	filter := p.Filter(id)
	in.Floor = filter.Floor()
	in.Ignored = filter.Ignores

	o := &outcome{id: id, generation: card.Generation(), language: card.Language(), line: cmp.Or(card.Line(), 1)}
	o.unreadable = card.Err() != nil && !card.IsCard()
	o.summary = p.Config.Rules.Check(in, filter.Add)
	o.Filtered = filter.Finish()
	for i, f := range o.Findings {
		if f.Severity >= p.Block && f.Excerpt == nil {
			o.Findings[i].Excerpt = f.ExcerptFrom(card)
		}
	}
	if j.options.Digests {
		o.digest = card.Digest()
		o.outline = outlineOf(card)
	}
	return o
}
