package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// Contents is what a file holds, sorted by what a scan does with it.
type Contents struct {
	Checked   []Entry
	Strays    []Entry     // the cards that scans do not check
	Lost      []Entry     // stand-ins for the pinned cards that the source file does not give
	Skills    *rules.Card // of a checked source file with no card; may be nil
	unchecked []rules.Unchecked
	Trouble   string // why the source file may hold more cards than were read; may be empty
}

// Read finds the cards in a file. A missing file has none, and so has a pin that is named like a card.
func (s *Snapshot) Read(t Target) (Contents, error) {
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
	case refusal != "":
		return s.sortJSON(t, rules.Unreadable(refusal), nil)
	}
	return s.sortJSON(t, rules.Parse(data), data)
}

// isJSONCard also takes a card that is plain JSON under a name such as card.yaml, so that it keeps its id and its pin.
func (s *Snapshot) isJSONCard(t Target, data []byte) (bool, error) {
	if !rules.IsSource(t.Path) {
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
		return Contents{Strays: found}, nil
	}
	if t.named || card.IsCard() || !s.Policy.Config.MayBePin(t.Path) {
		return Contents{Checked: found}, nil
	}
	if rules.ParsePin(t.Path, data).Digest != "" {
		return Contents{}, nil
	}
	// If it is a broken pin, that is its card's finding.
	owners, err := s.Owners()
	if err != nil {
		return Contents{}, err
	}
	cards, err := owners.Others(t.Path, found[0].ID)
	if err != nil || len(cards) > 0 {
		return Contents{}, err
	}
	return Contents{Checked: found}, nil
}

func (s *Snapshot) readSource(t Target, data []byte, refusal string) (Contents, error) {
	var pinned []string
	if t.Interest != NoInterest {
		var err error
		if pinned, err = s.Pins.Anchors(t.Path); err != nil {
			return Contents{}, err
		}
	}
	file := &rules.File{}
	switch {
	case refusal != "":
		file.Err = source.Refusal(refusal)
	case t.Interest == CardFile || len(pinned) > 0 || reader.MayHoldCard(data):
		file = ReadCode(t.Path, data)
	}
	if errors.Is(file.Err, rules.ErrLanguageNotBuilt) && (t.Interest >= AllCards || len(pinned) > 0) {
		return Contents{}, fmt.Errorf("%s cannot be checked: %w", safetext.Printable(t.Path), file.Err)
	}
	if file.Generated && t.Interest != CardFile {
		t.Interest = min(t.Interest, PinnedCards)
	}
	c := sortSource(t, file, pinned)
	if len(file.Cards) == 0 && MayBeDocument(data) { // a JSON card that has been given a source file's name
		if card := rules.Parse(data); card.IsCard() {
			c.Strays = append(c.Strays, Entry{ID: reader.ID{Path: t.Path}, Card: card})
		}
	}
	return c.only(t)
}

func sortSource(t Target, file *rules.File, pinned []string) Contents {
	c := Contents{Trouble: TroubleIn(file)}
	found := map[string]bool{}
	for _, card := range file.Cards {
		e := Entry{ID: reader.ID{Path: t.Path, Anchor: card.Anchor()}, Card: card}
		found[e.ID.Anchor] = true
		if t.Interest >= AllCards || slices.Contains(pinned, e.ID.Anchor) {
			c.Checked = append(c.Checked, e)
		} else {
			c.Strays = append(c.Strays, e)
		}
	}
	for _, anchor := range pinned {
		if !found[anchor] {
			c.Lost = append(c.Lost, c.StandIn(reader.ID{Path: t.Path, Anchor: anchor}))
		}
	}
	if t.Interest >= AllCards {
		c.Skills = file.Skills
	}
	if t.Interest >= PinnedOrFlaggedCards {
		c.unchecked = uncheckedIn(file, c.Strays)
	}
	return c
}

// StandIn takes the place of a card that the source file does not give.
func (c Contents) StandIn(id reader.ID) Entry {
	cause := c.Trouble
	if cause == "" {
		cause = "the file declares no card named " + safetext.Quote(id.Anchor)
	}
	return Entry{ID: id, Card: rules.UnreadableInCode(id.Path, id.Anchor, cause)}
}

// only keeps the cards that the user named by their ids, if any were.
func (c Contents) only(t Target) (Contents, error) {
	if len(t.anchors) == 0 {
		return c, nil
	}
	all := slices.Concat(c.Checked, c.Lost)
	for _, anchor := range t.anchors {
		if !slices.ContainsFunc(all, func(e Entry) bool { return e.ID.Anchor == anchor }) {
			return Contents{}, unknownAnchor(reader.ID{Path: t.Path, Anchor: anchor}, all)
		}
	}
	unwanted := func(e Entry) bool { return !slices.Contains(t.anchors, e.ID.Anchor) }
	return Contents{
		Checked: slices.DeleteFunc(c.Checked, unwanted),
		Lost:    slices.DeleteFunc(c.Lost, unwanted),
		Trouble: c.Trouble,
	}, nil
}

func unknownAnchor(id reader.ID, cards []Entry) error {
	if len(cards) == 0 {
		return fmt.Errorf("%s: the file has no card", safetext.Printable(id.String()))
	}
	var anchors []string
	for _, e := range cards {
		anchors = append(anchors, e.ID.Anchor)
	}
	suggestion := safetext.Printable(safetext.Suggest(id.Anchor, anchors))
	return fmt.Errorf("%s: the file has no card of that name; %s", safetext.Printable(id.String()), suggestion)
}

// ReadCode is where a source file becomes cards.
func ReadCode(path string, data []byte) *rules.File { return rules.Read(path, data) }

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
