package scanner

import (
	"errors"
	"fmt"
	"slices"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// target is a file that may hold cards.
type target struct {
	path     string // from the root
	interest interest
	anchors  []string // if there are any, only these cards of the file are wanted

	files source.Source // that holds it; for a file outside the root, its own folder
	local string        // its path there

	named    bool   // the user named it, so it is a card even where a pin would be
	inMemory bool   // its bytes are not those of any file
	refusal  string // why its bytes cannot be had, if that is known before it is read
}

// interest says which cards of a file a scan checks.
type interest uint8

const (
	noInterest           interest = iota // none
	pinnedCards                          // of a source file, those that have a pin
	pinnedOrFlaggedCards                 // the same, and the others are flagged as unchecked
	allCards                             // of a source file
	cardFile                             // all: the configuration or the user says that the file holds a card
)

// entry is a card with its id.
type entry struct {
	id   reader.ID
	card *rules.Card
}

// contents is what a file holds, sorted by what a scan does with it.
type contents struct {
	checked   []entry
	strays    []entry     // the cards that scans do not check
	lost      []entry     // stand-ins for the pinned cards that the source file does not give
	skills    *rules.Card // of a checked source file with no card; may be nil
	unchecked []rules.Unchecked
	trouble   string // why the source file may hold more cards than were read; may be empty
}

func (t target) bytes() ([]byte, error) {
	if t.refusal != "" {
		return nil, source.Refusal(t.refusal)
	}
	return source.Read(t.files, t.local, rules.MaxCardSize)
}

// checksAnyOf reports, without reading the file, whether a scan would have anything to say about a card in it.
func (s *snapshot) checksAnyOf(t target) (bool, error) {
	if t.interest != pinnedCards {
		return t.interest != noInterest, nil
	}
	anchors, err := s.pins.Anchors(t.path)
	return len(anchors) > 0, err
}

// read finds the cards in a file. A missing file has none, and so has a pin that is named like a card.
func (s *snapshot) read(t target) (contents, error) {
	data, readErr := t.bytes()
	refusal, err := reader.RefusalOf(readErr)
	if readErr != nil && refusal == "" {
		return contents{}, err
	}
	isJSON, err := s.isJSONCard(t, data)
	switch {
	case err != nil:
		return contents{}, err
	case !isJSON:
		return s.readSource(t, data, refusal)
	case refusal != "":
		return s.sortJSON(t, rules.Unreadable(refusal), nil)
	}
	return s.sortJSON(t, rules.Parse(data), data)
}

// isJSONCard also takes a card that is plain JSON under a name such as card.yaml, so that it keeps its id and its pin.
func (s *snapshot) isJSONCard(t target, data []byte) (bool, error) {
	if !rules.IsSource(t.path) {
		return true, nil
	}
	if t.interest != cardFile {
		return false, nil
	}
	if rules.Parse(data).Err() == nil {
		return true, nil
	}
	pin, err := s.pins.Of(reader.ID{Path: t.path})
	return pin != nil && pin.CardPath == t.path, err
}

func (s *snapshot) sortJSON(t target, card *rules.Card, data []byte) (contents, error) {
	found := []entry{{reader.ID{Path: t.path}, card}}
	if t.interest == noInterest {
		return contents{strays: found}, nil
	}
	if t.named || card.IsCard() || !s.policy.Config.MayBePin(t.path) {
		return contents{checked: found}, nil
	}
	if rules.ParsePin(t.path, data).Digest != "" {
		return contents{}, nil
	}
	// If it is a broken pin, that is its card's finding.
	owners, err := s.owners()
	if err != nil {
		return contents{}, err
	}
	cards, err := owners.Others(t.path, found[0].id)
	if err != nil || len(cards) > 0 {
		return contents{}, err
	}
	return contents{checked: found}, nil
}

func (s *snapshot) readSource(t target, data []byte, refusal string) (contents, error) {
	var pinned []string
	if t.interest != noInterest {
		var err error
		if pinned, err = s.pins.Anchors(t.path); err != nil {
			return contents{}, err
		}
	}
	file := &rules.File{}
	switch {
	case refusal != "":
		file.Err = source.Refusal(refusal)
	case t.interest == cardFile || len(pinned) > 0 || reader.MayHoldCard(data):
		file = rules.Read(t.path, data)
	}
	if errors.Is(file.Err, rules.ErrLanguageNotBuilt) && (t.interest >= allCards || len(pinned) > 0) {
		return contents{}, fmt.Errorf("%s cannot be checked: %w", safetext.Printable(t.path), file.Err)
	}
	if file.Generated && t.interest != cardFile {
		t.interest = min(t.interest, pinnedCards)
	}
	c := sortSource(t, file, pinned)
	if len(file.Cards) == 0 && mayBeDocument(data) { // a JSON card that has been given a source file's name
		if card := rules.Parse(data); card.IsCard() {
			c.strays = append(c.strays, entry{reader.ID{Path: t.path}, card})
		}
	}
	return c.only(t)
}

func sortSource(t target, file *rules.File, pinned []string) contents {
	c := contents{trouble: troubleIn(file)}
	found := map[string]bool{}
	for _, card := range file.Cards {
		e := entry{reader.ID{Path: t.path, Anchor: card.Anchor()}, card}
		found[e.id.Anchor] = true
		if t.interest >= allCards || slices.Contains(pinned, e.id.Anchor) {
			c.checked = append(c.checked, e)
		} else {
			c.strays = append(c.strays, e)
		}
	}
	for _, anchor := range pinned {
		if !found[anchor] {
			c.lost = append(c.lost, c.standIn(reader.ID{Path: t.path, Anchor: anchor}))
		}
	}
	if t.interest >= allCards {
		c.skills = file.Skills
	}
	if t.interest >= pinnedOrFlaggedCards {
		c.unchecked = uncheckedIn(file, c.strays)
	}
	return c
}

// standIn takes the place of a card that the source file does not give.
func (c contents) standIn(id reader.ID) entry {
	cause := c.trouble
	if cause == "" {
		cause = "the file declares no card named " + safetext.Quote(id.Anchor)
	}
	return entry{id, rules.UnreadableInCode(id.Path, id.Anchor, cause)}
}

// only keeps the cards that the user named by their ids, if any were.
func (c contents) only(t target) (contents, error) {
	if len(t.anchors) == 0 {
		return c, nil
	}
	all := slices.Concat(c.checked, c.lost)
	for _, anchor := range t.anchors {
		if !slices.ContainsFunc(all, func(e entry) bool { return e.id.Anchor == anchor }) {
			return contents{}, unknownAnchor(reader.ID{Path: t.path, Anchor: anchor}, all)
		}
	}
	unwanted := func(e entry) bool { return !slices.Contains(t.anchors, e.id.Anchor) }
	return contents{
		checked: slices.DeleteFunc(c.checked, unwanted),
		lost:    slices.DeleteFunc(c.lost, unwanted),
		trouble: c.trouble,
	}, nil
}

func unknownAnchor(id reader.ID, cards []entry) error {
	if len(cards) == 0 {
		return fmt.Errorf("%s: the file has no card", safetext.Printable(id.String()))
	}
	var anchors []string
	for _, e := range cards {
		anchors = append(anchors, e.id.Anchor)
	}
	suggestion := safetext.Printable(safetext.Suggest(id.Anchor, anchors))
	return fmt.Errorf("%s: the file has no card of that name; %s", safetext.Printable(id.String()), suggestion)
}

// card returns the card with this id, whether or not scans check it. It returns nil if there is none.
func (s *snapshot) card(id reader.ID) (*rules.Card, error) {
	if id.Anchor == "" {
		return reader.JSON(s.files, id.Path)
	}
	card, _, err := s.cardInCode(id)
	return card, err
}

// cardInCode returns nil if the source file does not give the card. trouble then says why it may be there all the same.
func (s *snapshot) cardInCode(id reader.ID) (card *rules.Card, trouble string, err error) {
	c, err := s.read(target{path: id.Path, files: s.files, local: id.Path})
	for _, e := range c.strays {
		if e.id == id {
			return e.card, "", err
		}
	}
	return nil, c.trouble, err
}
