package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/scanner/internal/source"
)

// ErrNoCards says that a command found nothing to work on.
var ErrNoCards = errors.New("no card was found")

// TroubleIn says why a source file may hold more cards than were read, or returns "".
func TroubleIn(file *card.File) string {
	switch {
	case file.Err != nil:
		return file.Err.Error()
	case len(file.Unchecked) > 0:
		return file.Unchecked[0].Why
	}
	return ""
}

// uncheckedIn lists what a scan must say about the cards of a source file that it cannot read.
// blocksAlready says that the file has a pinned card which it does not give.
func uncheckedIn(t Target, file *parsedFile, blocksAlready bool) []analysis.UncheckedFile {
	var unchecked []analysis.UncheckedFile
	for _, place := range file.Unchecked {
		unchecked = append(unchecked, analysis.UncheckedFile{Path: t.Path, Unchecked: place})
	}
	whole := analysis.UncheckedFile{Path: t.Path}
	switch {
	case file.Err == nil:
		return unchecked
	case errors.Is(file.Err, card.ErrLanguageNotBuilt):
		whole.Why = "the file may hold a card, but " + file.Err.Error()
		whole.Remedy = "install a build of cardscan that has every language"
	default:
		whole.Why = "the file cannot be searched for cards: " + file.Err.Error()
		whole.Remedy = "if it holds no card, add it to exclude in .cardlint.yaml; else move the card to a small file"
		whole.Blocks = !blocksAlready && holdsAny(wholeText(t, file.data), sdkNames[:])
	}
	return append(unchecked, whole)
}

// sdkNames are the type of a card, and how the official SDKs are imported.
var sdkNames = [...]string{
	"AgentCard", "from a2a", "import a2a", "@a2a-js/", "a2aproject/a2a", "io.a2a.", "org.a2aproject", "using A2A",
}

// brokenJSON names a JSON file that cannot be read, if it has the keys of a card.
func brokenJSON(t Target, data []byte, cause error) []analysis.UncheckedFile {
	text := wholeText(t, data)
	tellingKeys := []string{`"defaultInputModes"`, `"supportedInterfaces"`, `"protocolVersion"`}
	if !MayBeDocument(text) || !holdsAny(text, []string{`"skills"`}) || !holdsAny(text, tellingKeys) {
		return nil
	}
	return []analysis.UncheckedFile{{Path: t.Path, Unchecked: card.Unchecked{
		Why:    "the file has the keys of a card, but cannot be read: " + cause.Error(),
		Remedy: "if it is a card, make it plain JSON of at most 4 MiB; else add it to exclude in .cardlint.yaml",
	}}}
}

// wholeText is data, or else a file that was too large to be read as a card. It drops the zero bytes of UTF-16.
func wholeText(t Target, data []byte) []byte {
	const limit = 128 << 20
	if data == nil && t.Refusal == "" {
		data, _ = source.Read(t.Files, t.Local, limit) // the finding says that the file cannot be read
	}
	return bytes.ReplaceAll(data, []byte{0}, nil)
}

func holdsAny(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

var strayJSON = card.Unchecked{
	Why:    "the file is an Agent Card, but include does not cover its name",
	Remedy: `add it to include or exclude in .cardlint.yaml; "cardscan init --update" adds it to include`,
}

// Unchecked lists the cards of the file that a scan names and does not check.
func (c Contents) Unchecked() []analysis.UncheckedFile {
	i := slices.IndexFunc(c.Strays, func(e Entry) bool { return e.ID.Anchor == "" && e.Card.IsCard() })
	if i < 0 || !c.namesStrays {
		return c.unchecked
	}
	return append(slices.Clip(c.unchecked), analysis.UncheckedFile{Path: c.Strays[i].ID.Path, Unchecked: strayJSON})
}

// UnseenSubmodule says that a submodule has changed and cannot be read.
func UnseenSubmodule(why string) card.Unchecked {
	return card.Unchecked{
		Why:    "the submodule has changed, and any cards in it cannot be read: " + why,
		Remedy: `run "git submodule update --init", or add it to exclude in .cardlint.yaml`,
	}
}

// DropLinkTargets keeps the unchecked files that are not, through a symlink, the same file as a checked card.
func DropLinkTargets(
	files source.Source, unchecked []analysis.UncheckedFile, checked []analysis.Summary,
) ([]analysis.UncheckedFile, error) {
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
	var kept []analysis.UncheckedFile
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
	return fmt.Errorf(`%w that can be checked (%s); to check the card of a running server, use "cardscan URL"`,
		ErrNoCards, strings.Join(unchecked[:min(len(unchecked), few)], "; "))
}

// DescribeUnchecked lists, in words, the cards of a file that are not checked.
func (c Contents) DescribeUnchecked(shownAs string) []string {
	var unchecked []string
	for _, place := range c.Unchecked() {
		unchecked = append(unchecked, shownAs+": "+place.Why)
	}
	return unchecked
}
