package snapshot

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/project"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// keptFiles is how many parsed source files a snapshot keeps, so that the stages of a hook share one reading.
const keptFiles = 32

// parsedFile is a source file as the reader gives it.
type parsedFile struct {
	project.Reading
	data []byte // nil if the file cannot be read
}

// Apart returns the same snapshot with readings of its own. One goroutine at a time may use the cards of a file,
// so a goroutine reads here any file but the one that it was given.
func (s *Snapshot) Apart() *Snapshot {
	apart := *s
	apart.parsed = &memo[*parsedFile]{limit: keptFiles}
	return &apart
}

// ReadCode is where a scan turns a source file into cards. The reader sees the other files of the same version.
func (s *Snapshot) ReadCode(t Target, data []byte) (project.Reading, error) {
	if t.isolated || !filepath.IsLocal(t.Path) {
		return project.Reading{File: card.Read(t.Path, data, nil)}, nil
	}
	return s.Project.Read(t.Files, t.Path, data)
}

// InputsOf reads a source file of the snapshot only to learn what its cards depend on.
func (s *Snapshot) InputsOf(path string) (project.Inputs, error) {
	t := s.Target(path)
	data, readErr := t.Bytes()
	if _, err := reader.RefusalOf(readErr); readErr != nil {
		return nil, err
	}
	file, err := s.parse(t, data)
	return file.Inputs, err
}

func (s *Snapshot) parse(t Target, data []byte) (*parsedFile, error) {
	if kept, found := s.parsed.get(t.Path); found && t.isAsListed() {
		return kept, nil
	}
	reading, err := s.ReadCode(t, data)
	file := &parsedFile{reading, data}
	if t.isAsListed() && err == nil {
		s.parsed.set(t.Path, file)
	}
	return file, err
}

func (s *Snapshot) readSource(t Target, data []byte, refusal string) (Contents, error) {
	if refusal != "" {
		return s.sortSource(t, &parsedFile{Reading: project.Reading{File: &card.File{Err: source.Refusal(refusal)}}})
	}
	if t.Interest != CardFile && !reader.MayHoldCard(data) {
		pinned, err := s.Pins.Anchors(t.Path)
		if len(pinned) == 0 || err != nil {
			return Contents{}, err
		}
	}
	file, err := s.parse(t, data)
	if err != nil {
		return Contents{}, err
	}
	return s.sortSource(t, file)
}

func (s *Snapshot) sortSource(t Target, file *parsedFile) (Contents, error) {
	c := Contents{Trouble: TroubleIn(file.File), namesStrays: !file.Generated, file: file.File}
	c.Reads, c.Serves = file.Reads, file.Elsewhere
	pinned, err := s.pinnedAnchors(t, file.Cards, c.Trouble == "")
	if err != nil {
		return Contents{}, err
	}
	isAskedFor := t.Interest == AllCards && (s.Policy.ForcesCode || s.Policy.Config.Code == config.CodeOn)
	if errors.Is(file.Err, card.ErrLanguageNotBuilt) && (isAskedFor || t.Interest == CardFile || len(pinned) > 0) {
		return Contents{}, fmt.Errorf("%s cannot be checked: %w", safetext.Printable(t.Path), file.Err)
	}
	checksAll := t.Interest == CardFile || t.Interest == AllCards && !file.Generated
	for _, card := range file.Cards {
		e := Entry{reader.ID{Path: t.Path, Anchor: card.Anchor()}, card}
		if checksAll || pinned[e.ID.Anchor] {
			c.Checked = append(c.Checked, e)
		} else {
			c.Strays = append(c.Strays, e)
		}
		delete(pinned, e.ID.Anchor)
	}
	for _, anchor := range slices.Sorted(maps.Keys(pinned)) {
		c.Lost = append(c.Lost, c.StandIn(reader.ID{Path: t.Path, Anchor: anchor}))
	}
	if checksAll {
		c.Skills = file.Skills
		c.unchecked = uncheckedIn(t, file, len(c.Lost) > 0)
	}
	if len(file.Cards) == 0 && MayBeDocument(file.data) { // a JSON card that has been given a source file's name
		if card := rules.Parse(file.data); card.IsCard() {
			c.Strays = append(c.Strays, Entry{reader.ID{Path: t.Path}, card})
		}
	}
	return c.only(t)
}

// pinnedAnchors gives the anchors of a file's pinned cards, by the names that the cards have now.
// complete says that the file holds no other cards than these.
func (s *Snapshot) pinnedAnchors(t Target, cards []*rules.Card, complete bool) (map[string]bool, error) {
	if t.Interest == NoInterest {
		return nil, nil
	}
	anchors, err := s.Pins.Anchors(t.Path)
	if len(anchors) == 0 || err != nil {
		return nil, err
	}
	renames, err := pinsOfRenamed(s.Pins, t.Path, anchors, cards, complete)
	s.renames.set(t.Path, renames)
	pinned := map[string]bool{}
	for _, anchor := range anchors {
		pinned[anchor] = true
	}
	for anchor, pinnedAs := range renames {
		delete(pinned, pinnedAs)
		pinned[anchor] = true
	}
	return pinned, err
}

// pinsOfRenamed maps the anchor of each renamed card to the one under which it was pinned.
// A pin whose anchor is gone is that of the unpinned card which matches it, or else of the only one that is left.
func pinsOfRenamed(
	store *pins.Store, file string, pinned []string, cards []*rules.Card, complete bool,
) (map[string]string, error) {
	lost := slices.DeleteFunc(slices.Clone(pinned), func(anchor string) bool {
		return slices.ContainsFunc(cards, func(card *rules.Card) bool { return card.Anchor() == anchor })
	})
	unpinned := slices.DeleteFunc(slices.Clone(cards), func(card *rules.Card) bool {
		return slices.Contains(pinned, card.Anchor())
	})
	renames := map[string]string{}
	var unmatched []string
	for _, anchor := range lost {
		pin, err := store.Of(reader.ID{Path: file, Anchor: anchor})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(unpinned, pin.Matches); i >= 0 {
			renames[unpinned[i].Anchor()] = anchor
			unpinned = slices.Delete(unpinned, i, i+1)
		} else {
			unmatched = append(unmatched, anchor)
		}
	}
	if complete && len(unmatched) == 1 && len(unpinned) == 1 {
		renames[unpinned[0].Anchor()] = unmatched[0]
	}
	return renames, nil
}

// PinOf returns a card's pin, or nil. A card in code that was renamed keeps the pin of its old name.
func (s *Snapshot) PinOf(id reader.ID) (*rules.Pin, error) {
	pin, err := s.Pins.Of(id)
	if pin != nil || err != nil || id.Anchor == "" {
		return pin, err
	}
	renames, known := s.renames.get(id.Path)
	if !known {
		if anchors, err := s.Pins.Anchors(id.Path); len(anchors) == 0 || err != nil {
			return nil, err
		}
		if _, err := s.Apart().Read(s.Target(id.Path)); err != nil {
			return nil, err
		}
		renames, _ = s.renames.get(id.Path)
	}
	if pinnedAs, found := renames[id.Anchor]; found {
		return s.Pins.Of(reader.ID{Path: id.Path, Anchor: pinnedAs})
	}
	return nil, nil
}
