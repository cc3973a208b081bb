package policy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

// BaselineName is the baseline's path from the root.
const BaselineName = ".cardlint-baseline.json"

const maxBaselineSize = 64 << 20

// Entry is one accepted finding.
type Entry struct {
	Rule        string `json:"rule"`
	Card        string `json:"path"` // the card's id
	Fingerprint string `json:"fingerprint"`
	Agent       Agent  `json:"agent,omitempty"`
}

// EntryOf returns the entry that accepts a finding.
func EntryOf(f rules.Finding, agent Agent) Entry {
	return Entry{f.Rule, storedID(f.CardID()), f.Fingerprint, agent}
}

// storedID is an id as JSON can hold it.
func storedID(id string) string { return strings.ToValidUTF8(id, "\uFFFD") }

// Baseline holds the accepted findings, by card id and then by fingerprint. It is nil if there is no baseline file.
type Baseline map[string]map[string]Entry

// NewBaseline makes a baseline of the entries.
func NewBaseline(entries []Entry) Baseline {
	b := Baseline{}
	for _, entry := range entries {
		if b[entry.Card] == nil {
			b[entry.Card] = map[string]Entry{}
		}
		b[entry.Card][entry.Fingerprint] = entry
	}
	return b
}

// Entries lists the entries in the order of the file.
func (b Baseline) Entries() []Entry {
	var entries []Entry
	for _, ofCard := range b {
		entries = slices.AppendSeq(entries, maps.Values(ofCard))
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(
			cmp.Compare(a.Card, b.Card), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return entries
}

// NotIn lists the entries whose fingerprints the other baseline does not have for their cards.
func (b Baseline) NotIn(other Baseline) []Entry {
	return slices.DeleteFunc(b.Entries(), func(entry Entry) bool {
		_, shared := other[entry.Card][entry.Fingerprint]
		return shared
	})
}

// Find returns the entry that accepts the finding for the card with this id, which may be an id that it once had.
func (b Baseline) Find(f rules.Finding, id string) (Entry, bool) {
	ofCard := b[storedID(id)]
	if len(ofCard) == 0 {
		return Entry{}, false
	}
	for _, fingerprint := range f.Fingerprints(id) {
		if entry, found := ofCard[fingerprint]; found {
			return entry, true
		}
	}
	return Entry{}, false
}

// ChangedCards lists the ids of the cards whose entries differ between two baselines.
func ChangedCards(a, b Baseline) []string {
	var ids []string
	for id, entries := range a {
		if !maps.Equal(entries, b[id]) {
			ids = append(ids, id)
		}
	}
	for id := range b {
		if a[id] == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// Encode gives each entry one line, so that merges seldom conflict.
func (b Baseline) Encode() ([]byte, error) {
	var lines []string
	for _, entry := range b.Entries() {
		line, err := json.Marshal(entry)
		if err != nil {
			return nil, err
		}
		lines = append(lines, "\n    "+string(line))
	}
	data := []byte("{\n  \"version\": 1,\n  \"entries\": [" + strings.Join(lines, ",") + "\n  ]\n}\n")
	if len(data) > maxBaselineSize {
		return nil, fmt.Errorf("%d findings are more than a baseline of %d MiB holds", len(lines), maxBaselineSize>>20)
	}
	return data, nil
}

// ReadBaseline returns nil if there is no baseline file.
func ReadBaseline(files source.Source) (Baseline, error) {
	return decodeBaseline(source.Read(files, BaselineName, maxBaselineSize))
}

func decodeBaseline(data []byte, readErr error) (Baseline, error) {
	if errors.Is(readErr, fs.ErrNotExist) {
		return nil, nil
	}
	data, err := asUTF8(data, readErr)
	if err != nil {
		return nil, err
	}
	var file struct {
		Version int     `json:"version"`
		Entries []Entry `json:"entries"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, explainSyntax(data, err)
	}
	if file.Version != 1 {
		return nil, fmt.Errorf("it has format version %d, and this cardscan reads version 1", file.Version)
	}
	return NewBaseline(file.Entries), nil
}

func asUTF8(data []byte, readErr error) ([]byte, error) {
	if readErr != nil {
		return nil, readErr
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

func explainSyntax(data []byte, err error) error {
	if line := conflictLine(data); line > 0 {
		return fmt.Errorf("line %d: %w", line, ErrBaselineConflict)
	}
	if syntax, found := errors.AsType[*json.SyntaxError](err); found {
		line := 1 + bytes.Count(data[:max(0, syntax.Offset-1)], []byte{'\n'})
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return fmt.Errorf("%w; fix that, or restore the file from git", err)
}
