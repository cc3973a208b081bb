package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"cardscan/scanner/internal/source"
)

// ErrBaselineConflict is why a baseline with git's conflict markers is not read.
var ErrBaselineConflict = errors.New("it has an unresolved merge conflict")

// The lines with which git marks a conflict start with these.
const (
	oursMarker   = "<<<<<<<"
	baseMarker   = "|||||||"
	theirsMarker = "======="
	endMarker    = ">>>>>>>"
)

// conflictLine returns the line on which the first conflict starts, or 0.
func conflictLine(data []byte) int {
	before, _, found := strings.Cut("\n"+string(data), "\n"+oursMarker)
	if !found {
		return 0
	}
	return 1 + strings.Count(before, "\n")
}

// MergeBaseline reads a baseline that has conflict markers, and returns the entries of both sides.
func MergeBaseline(files source.Source) (Baseline, error) {
	data, err := asUTF8(source.Read(files, BaselineName, maxBaselineSize))
	if err != nil {
		return nil, err
	}
	if conflictLine(data) == 0 {
		return nil, errors.New("it has no merge conflict")
	}
	// Entries are read one by one, because a merge may leave a comma too many or too few between them.
	flatObject := regexp.MustCompile(`\{(?:[^{}\[\]"]|"(?:[^"\\]|\\.)*")*\}`)
	var entries []Entry
	for _, marker := range [...]string{oursMarker, theirsMarker} {
		for _, text := range flatObject.FindAll(sideOf(data, marker), -1) {
			var entry Entry
			if err := json.Unmarshal(text, &entry); err != nil {
				return nil, fmt.Errorf("an entry is damaged, so merge the two sides by hand: %w", err)
			}
			entries = append(entries, entry)
		}
	}
	return NewBaseline(entries), nil
}

// sideOf returns the file as the branch would have it whose lines follow the marker.
func sideOf(data []byte, marker string) (side []byte) {
	keep := true
	for line := range bytes.Lines(data) {
		switch start := string(line[:min(len(line), len(marker))]); start {
		case oursMarker, baseMarker, theirsMarker, endMarker:
			keep = start == marker || start == endMarker
		default:
			if keep {
				side = append(side, line...)
			}
		}
	}
	return side
}
