package scan

import (
	"cmp"
	"maps"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
)

// Outcome is all that is kept of a card once it is judged, or of another file that has findings.
type Outcome struct {
	policy.Filtered
	ID reader.ID

	// The rest is zero for a file that is not a card.
	summary    analysis.Summary
	card       CardResult // but for what the summary has
	Unreadable bool
	Agent      policy.Agent // only where there is a baseline
}

// IsCard tells a card from another file that has findings.
func (o *Outcome) IsCard() bool { return o.card.Generation != "" }

// judged is what one file adds to a scan.
type judged struct {
	outcomes  []*Outcome
	unchecked []analysis.UncheckedFile
}

// cards lists the summaries of the outcomes that are cards.
func (all judged) cards() []analysis.Summary {
	var cards []analysis.Summary
	for _, o := range all.outcomes {
		if o.IsCard() {
			cards = append(cards, o.summary)
		}
	}
	return cards
}

// Judge runs the rules on single cards.
type Judge struct {
	*Selection

	pinned *rules.Pin                 // see Request.Pinned; may be nil
	moved  map[string]snapshot.Orphan // by card id, the pins that cards have left behind in earlier commits
	before *snapshot.Snapshot         // for the cards that have come from other files
}

// file reads a file, and runs the rules on each of its cards.
func (j Judge) file(t snapshot.Target) (judged, error) {
	c, err := j.Now.Read(t)
	if err != nil {
		return judged{}, err
	}
	var result judged
	cards, strays := j.History.Adjust(t.Path, c)
	c.Strays = nil
	for _, e := range strays {
		if _, isPinned := j.moved[e.ID.String()]; isPinned {
			cards = append(cards, e)
		} else {
			c.Strays = append(c.Strays, e)
		}
	}
	if j.History != nil {
		j.before = j.History.Before.Apart()
	}
	for _, e := range cards {
		in, err := j.Input(t, e)
		if err != nil {
			return judged{}, err
		}
		in.InTree = true
		o := j.Card(e.ID, in)
		o.card.Reads = c.Reads
		if t.Live != nil {
			o.card.Claims = t.Live.Claims
		}
		result.outcomes = append(result.outcomes, o)
	}
	if c.Skills != nil {
		id := reader.ID{Path: t.Path}
		in := analysis.Input{Path: t.Path, Card: c.Skills, Settings: j.Now.Policy.SettingsFor(id)}
		result.outcomes = append(result.outcomes, &Outcome{ID: id, Filtered: j.Card(id, in).Filtered})
	}
	result.unchecked = c.Unchecked()
	return result, nil
}

// Input loads what the rules compare a card with.
func (j Judge) Input(t snapshot.Target, e snapshot.Entry) (in analysis.Input, err error) {
	p := j.Now.Policy
	in = analysis.Input{Path: t.Path, Card: e.Card, Settings: p.SettingsFor(e.ID), Keys: p.KeysFor(t.Path)}
	if t.Live != nil {
		t.Live.AddTo(&in)
	}
	if t.Path == snapshot.StdinName || snapshot.IsURL(t.Path) {
		in.Pin = j.pinned
		return in, nil
	}
	if in.Pin, err = j.pinOf(e.ID); err != nil {
		return in, err
	}
	if in.Pin == nil && t.Live != nil && t.Live.PinnedWith != "" {
		other, _ := j.Scope.Workdir.FromRoot(t.Live.PinnedWith)
		if in.Pin, err = j.pinOf(reader.ID{Path: other}); err != nil {
			return in, err
		}
	}
	if in.Pin != nil || j.History != nil {
		in.ShownAs = j.Scope.Workdir.Local(t.Path)
	}
	if twin := config.TwinOf(t.Local); twin != "" {
		if in.Twin, err = reader.JSON(t.Files, twin); err != nil {
			return in, err
		}
	}
	if j.History != nil && (j.History.Affected[t.Path] || t.InMemory) {
		if err := j.History.AddEarlier(&in, e.ID, cmp.Or(j.before, j.History.Before)); err != nil {
			return in, err
		}
	}
	if o, found := j.moved[e.ID.String()]; found && in.EarlierPin == nil {
		in.Pin = o.Pin
		if t.Interest < snapshot.AllCards && !e.Card.IsCard() {
			in.EarlierPin, in.Dropped = o.Pin, true
		}
	}
	if in.Pin == nil && e.Card.IsCard() && j.Now.Pins.Path(e.ID) != "" {
		in.Levels, err = levelsOfUnpinned(j.Now, in.Levels)
	}
	if j.pinned != nil {
		in.EarlierPin = nil
	}
	in.ReportAdditions = j.History != nil && j.History.Base != "" && j.pinned == nil
	return in, err
}

// levelsOfUnpinned has a card without a pin reported once other cards have one, unless the configuration decides.
func levelsOfUnpinned(now *snapshot.Snapshot, set map[string]rules.Severity) (map[string]rules.Severity, error) {
	if hasPins, err := now.HasPins(); !hasPins {
		return set, err
	}
	const unpinnedRule = "CARD-030"
	levels := map[string]rules.Severity{unpinnedRule: rules.Med}
	maps.Copy(levels, set)
	return levels, nil
}

func (j Judge) pinOf(card reader.ID) (*rules.Pin, error) {
	if j.pinned != nil {
		return j.pinned, nil
	}
	pin, err := j.Now.PinOf(card)
	if pin == nil && err == nil && j.History != nil && j.History.OldPlaces != nil {
		return j.History.OldPlaces.Of(card)
	}
	return pin, err
}

// Card runs the rules, and applies the policy to their findings.
func (j Judge) Card(id reader.ID, in analysis.Input) *Outcome {
	p, card := j.Now.Policy, in.Card
	filter := p.Filter(id)
	in.Floor = filter.Floor()
	in.Ignored = filter.Ignores

	o := &Outcome{ID: id, Unreadable: card.Err() != nil && !card.IsCard(), card: CardResult{
		Path: id.Path, Generation: card.Generation(), Language: card.Language(), Line: cmp.Or(card.Line(), 1),
		NotChecked: NotCheckedIn(card),
	}}
	if p.UsesBaseline() {
		o.Agent = snapshot.AgentOf(card)
		filter.SkipsBaseline = j.Now.IsSuccessor(p.Baseline, id, o.Agent)
	}
	o.summary = p.Config.Rules.Check(in, filter.Add)
	o.Filtered = filter.Finish()
	for i, f := range o.Findings {
		if f.Severity >= p.Block && f.Excerpt == nil {
			o.Findings[i].Excerpt = f.ExcerptFrom(card)
		}
	}
	if j.Request.Digests {
		o.card.Digest = card.Digest()
		o.card.Outline = outlineOf(card)
	}
	return o
}
