package snapshot

import (
	"bytes"
	"fmt"
	"slices"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/reader"
)

// Contents is what a file holds, sorted by what a scan does with it.
type Contents struct {
	Checked     []Entry
	Strays      []Entry     // the cards that scans do not check
	Lost        []Entry     // stand-ins for the pinned cards that the source file does not give
	Skills      *rules.Card // of a checked source file with no card; may be nil
	unchecked   []analysis.UncheckedFile
	namesStrays bool   // a JSON card among the strays gets a finding
	Trouble     string // why the source file may hold more cards than were read; may be empty

	Reads  []string // see project.Reading
	Serves []string // the files that build the cards which this one only serves
	file   *card.File
}

// Read finds the cards in a file. A missing file has none, and so has a pin that is named like a card.
func (s *Snapshot) Read(t Target) (Contents, error) {
	if kept, found := s.parsed.get(t.Path); found && t.isAsListed() && t.Interest != CardFile {
		return s.sortSource(t, kept)
	}
	data, readErr := t.Bytes()
	refusal, err := reader.RefusalOf(readErr)
	if readErr != nil && refusal == "" {
		return Contents{}, err
	}
	isJSON, err := s.isJSONCard(t, data)
	switch {
	case err != nil:
		return Contents{}, err
	case !isJSON:
		return s.readSource(t, data, refusal)
	case t.Interest == PinnedCards || t.Interest == AllCards:
		return s.searchJSON(t, data, refusal)
	}
	return s.sortJSON(t, parseJSON(data, refusal), data)
}

func parseJSON(data []byte, refusal string) *rules.Card {
	if refusal != "" {
		return card.Unreadable(refusal)
	}
	return rules.Parse(data)
}

// searchJSON reads a file that only its content or its pin makes a card.
func (s *Snapshot) searchJSON(t Target, data []byte, refusal string) (Contents, error) {
	pinned, err := s.hasOwnPin(t.Path)
	if err != nil {
		return Contents{}, err
	}
	if !pinned && refusal == "" && !reader.MayHoldCard(data) {
		refusal = "it is not an Agent Card"
	}
	card := parseJSON(data, refusal)
	found := []Entry{{reader.ID{Path: t.Path}, card}}
	if pinned || card.IsCard() && t.Interest == AllCards {
		return Contents{Checked: found}, nil
	}
	c := Contents{Strays: found}
	if t.Interest == AllCards && !card.IsCard() && card.Err() != nil {
		c.unchecked = brokenJSON(t, data, card.Err())
	}
	return c, nil
}

// isJSONCard also takes a card that is plain JSON under a name such as card.yaml, so that it keeps its id and its pin.
func (s *Snapshot) isJSONCard(t Target, data []byte) (bool, error) {
	if !card.IsSource(t.Path) {
		return true, nil
	}
	if t.Interest != CardFile {
		return false, nil
	}
	if rules.Parse(data).Err() == nil {
		return true, nil
	}
	pin, err := s.Pins.Of(reader.ID{Path: t.Path})
	return pin != nil && pin.CardPath == t.Path, err
}

func (s *Snapshot) sortJSON(t Target, card *rules.Card, data []byte) (Contents, error) {
	found := []Entry{{reader.ID{Path: t.Path}, card}}
	if t.Interest == NoInterest {
		return Contents{Strays: found, namesStrays: s.MayBeStrayJSON(t.Path)}, nil
	}
	if t.Named || card.IsCard() || !s.Policy.Config.MayBePin(t.Path) {
		return Contents{Checked: found}, nil
	}
	if rules.ParsePin(t.Path, data).Digest != "" {
		return Contents{}, nil
	}
	// If it is a broken pin, that is its card's finding.
	cards, err := s.Owners(t.Path, found[0].ID)
	if err != nil || len(cards) > 0 {
		return Contents{}, err
	}
	return Contents{Checked: found}, nil
}

// StandIn takes the place of a card that the source file does not give.
func (c Contents) StandIn(id reader.ID) Entry {
	cause := c.Trouble
	if cause == "" {
		cause = "the file declares no card named " + safetext.Quote(id.Anchor)
	}
	return Entry{ID: id, Card: c.file.StandIn(id.Path, id.Anchor, cause)}
}

// only keeps the cards that the user named by their ids, if any were.
func (c Contents) only(t Target) (Contents, error) {
	if len(t.anchors) == 0 {
		return c, nil
	}
	var known []string
	for _, e := range slices.Concat(c.Checked, c.Lost) {
		known = append(known, e.ID.Anchor)
	}
	for _, anchor := range t.anchors {
		switch id := safetext.Printable(reader.ID{Path: t.Path, Anchor: anchor}.String()); {
		case len(known) == 0:
			return Contents{}, fmt.Errorf("%s: the file has no card", id)
		case !slices.Contains(known, anchor):
			suggestion := safetext.Printable(safetext.Suggest(anchor, known))
			return Contents{}, fmt.Errorf("%s: the file has no card of that name; %s", id, suggestion)
		}
	}
	unwanted := func(e Entry) bool { return !slices.Contains(t.anchors, e.ID.Anchor) }
	return Contents{
		Checked: slices.DeleteFunc(c.Checked, unwanted),
		Lost:    slices.DeleteFunc(c.Lost, unwanted),
		Trouble: c.Trouble,
		Reads:   c.Reads,
		file:    c.file,
	}, nil
}

// Find returns the card with this id, or one that says why the file does not give it.
func (c Contents) Find(id reader.ID) (e Entry, checked bool) {
	hasID := func(e Entry) bool { return e.ID == id }
	if i := slices.IndexFunc(c.Checked, hasID); i >= 0 {
		return c.Checked[i], true
	}
	if i := slices.IndexFunc(c.Strays, hasID); i >= 0 {
		return c.Strays[i], false
	}
	return c.StandIn(id), false
}

// MayBeDocument reports whether data starts like a JSON object or a bare digest, in any encoding that a card may have.
func MayBeDocument(data []byte) bool {
	start := bytes.TrimLeft(data, "\xef\xbb\xbf\xff\xfe\x00 \t\r\n\"")
	const digest = "sha256:"
	return bytes.HasPrefix(start, []byte("{")) || bytes.EqualFold(start[:min(len(start), len(digest))], []byte(digest))
}
