package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

// ErrNoCards says that a command found nothing to work on.
var ErrNoCards = errors.New("no card was found")

// TroubleIn says why a source file may hold more cards than were read, or returns "".
func TroubleIn(file *rules.File) string {
	switch {
	case file.Err != nil:
		return file.Err.Error()
	case len(file.Unchecked) > 0:
		return file.Unchecked[0].Why
	}
	return ""
}

// uncheckedIn lists what a scan must say about the cards of a source file that it does not check.
func uncheckedIn(file *rules.File, strays []Entry) []rules.Unchecked {
	unchecked := slices.Clone(file.Unchecked)
	switch {
	case errors.Is(file.Err, rules.ErrLanguageNotBuilt):
		unchecked = append(unchecked, rules.Unchecked{
			Why:    "the file may hold a card, but " + file.Err.Error(),
			Remedy: `install a build of cardscan that has every language, and run "cardscan init"`,
		})
	case file.Err != nil:
		unchecked = append(unchecked, rules.Unchecked{
			Why:    "the file cannot be searched for cards: " + file.Err.Error(),
			Remedy: "if it holds no card, add it to exclude in .cardlint.yaml",
		})
	}
	if len(strays) > 0 {
		unchecked = append(unchecked, rules.Unchecked{
			Line:   strays[0].Card.Line(),
			Why:    `the file holds a card, and cards in code are checked only once "cardscan init" has turned that on`,
			Remedy: `run "cardscan init", or scan with --code`,
		})
	}
	return unchecked
}

var strayJSON = rules.Unchecked{
	Why:    "the file is an Agent Card, but include does not cover its name",
	Remedy: `add it to include or exclude in .cardlint.yaml; "cardscan init --update" adds it to include`,
}

// UncheckedPlaces also names a JSON card whose file is outside include.
func (c Contents) UncheckedPlaces() []rules.Unchecked {
	if slices.ContainsFunc(c.Strays, func(e Entry) bool { return e.ID.Anchor == "" && e.Card.IsCard() }) {
		return append(slices.Clip(c.unchecked), strayJSON)
	}
	return c.unchecked
}

// UncheckedAt is uncheckedPlaces with the path of the file.
func (c Contents) UncheckedAt(path string) []rules.UncheckedFile {
	var files []rules.UncheckedFile
	for _, place := range c.UncheckedPlaces() {
		files = append(files, rules.UncheckedFile{Path: path, Unchecked: place})
	}
	return files
}

// UnseenSubmodule says that a submodule has changed and cannot be read.
func UnseenSubmodule(why string) rules.Unchecked {
	return rules.Unchecked{
		Why:    "the submodule has changed, and any cards in it cannot be read: " + why,
		Remedy: `run "git submodule update --init", or add it to exclude in .cardlint.yaml`,
	}
}

// DropLinkTargets keeps the unchecked files that are not, through a symlink, the same file as a checked card.
func DropLinkTargets(
	files source.Source, unchecked []rules.UncheckedFile, checked []rules.Summary,
) ([]rules.UncheckedFile, error) {
	if len(unchecked) == 0 {
		return nil, nil
	}
	covered := map[string]bool{}
	for _, card := range checked {
		if card.ID != card.Path { // a source file may hold other cards beside this one
			continue
		}
		end, err := Destination(files, card.Path)
		if err != nil {
			return nil, err
		}
		covered[end] = true
	}
	var kept []rules.UncheckedFile
	for _, file := range unchecked {
		end, err := Destination(files, file.Path)
		if err != nil {
			return nil, err
		}
		if !covered[end] {
			kept = append(kept, file)
		}
	}
	return kept, nil
}

// Destination is where a path leads once its links are followed.
func Destination(files source.Source, path string) (string, error) {
	trail, err := source.Trail(files, path)
	if err != nil || trail[len(trail)-1] == "" {
		return path, err
	}
	return trail[len(trail)-1], nil
}

// NoCardsError names a few of the cards that were seen and could not be checked, since there will be no report.
func NoCardsError(unchecked []string) error {
	const few = 3
	if len(unchecked) == 0 {
		return ErrNoCards
	}
	return fmt.Errorf("%w that can be checked (%s)", ErrNoCards, strings.Join(unchecked[:min(len(unchecked), few)], "; "))
}

// DescribeUnchecked lists, in words, the cards of a file that are not checked.
func (c Contents) DescribeUnchecked(shownAs string) []string {
	var unchecked []string
	for _, place := range c.UncheckedPlaces() {
		unchecked = append(unchecked, shownAs+": "+place.Why)
	}
	return unchecked
}
