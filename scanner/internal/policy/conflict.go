package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"cardscan/scanner/internal/source"
)

// ErrBaselineConflict is why a baseline with git's conflict markers is not read.
var ErrBaselineConflict = errors.New("it has an unresolved merge conflict")

// The lines with which git marks a conflict.
var (
	oursMarker   = []byte("<<<<<<<")
	baseMarker   = []byte("|||||||")
	theirsMarker = []byte("=======")
	endMarker    = []byte(">>>>>>>")
)

// conflictLine returns the line on which the first conflict starts, or 0.
func conflictLine(data []byte) int {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if bytes.HasPrefix(line, oursMarker) {
			return number
		}
	}
	return 0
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
	for _, side := range sidesOf(data) {
		for _, text := range flatObject.FindAll(side, -1) {
			var entry Entry
			if err := json.Unmarshal(text, &entry); err != nil {
				return nil, fmt.Errorf("an entry is damaged, so merge the two sides by hand: %w", err)
			}
			entries = append(entries, entry)
		}
	}
	return NewBaseline(entries), nil
}

// sidesOf returns the file as each of the two branches would have it.
func sidesOf(data []byte) [2][]byte {
	var ours, theirs []byte
	section := endMarker
	for line := range bytes.Lines(data) {
		if marker := markerOf(line); marker != nil {
			section = marker
			continue
		}
		shared := bytes.Equal(section, endMarker)
		if shared || bytes.Equal(section, oursMarker) {
			ours = append(ours, line...)
		}
		if shared || bytes.Equal(section, theirsMarker) {
			theirs = append(theirs, line...)
		}
	}
	return [2][]byte{ours, theirs}
}

func markerOf(line []byte) []byte {
	for _, marker := range [...][]byte{oursMarker, baseMarker, theirsMarker, endMarker} {
		if bytes.HasPrefix(line, marker) {
			return marker
		}
	}
	return nil
}
