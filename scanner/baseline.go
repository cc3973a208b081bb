package scanner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

const (
	baselineName    = ".cardlint-baseline.json"
	maxBaselineSize = 64 << 20
)

type baselineEntry struct {
	Rule        string `json:"rule"`
	Path        string `json:"path"`
	Fingerprint string `json:"fingerprint"`
}

type baselineFile struct {
	Version int             `json:"version"`
	Entries []baselineEntry `json:"entries"`
}

// baseline is the findings that were accepted.
type baseline map[baselineEntry]bool

func entryOf(f rules.Finding) baselineEntry {
	return baselineEntry{f.Rule, strings.ToValidUTF8(f.Path, "\uFFFD"), f.Fingerprint}
}

func (b baseline) excuses(f rules.Finding) bool { return b[entryOf(f)] && !isFirm(f.Rule) }

func isFirm(id string) bool {
	rule, _ := rules.Lookup(id) // ids come from the rules
	return rule.Firm
}

func readBaseline(from source.Source) (baseline, error) {
	data, err := source.Read(from, baselineName, maxBaselineSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var file baselineFile
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &file); err != nil {
		if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(0, syntax.Offset-1)], []byte{'\n'}), err)
		}
		return nil, fmt.Errorf(`%w; restore it, or delete it and run "cardscan baseline"`, err)
	}
	if file.Version != 1 {
		return nil, fmt.Errorf("it has format version %d, and this cardscan reads version 1", file.Version)
	}
	accepted := make(baseline, len(file.Entries))
	for _, entry := range file.Entries {
		accepted[entry] = true
	}
	return accepted, nil
}

// encode gives each entry one line, so that merges seldom conflict.
func (b baseline) encode() ([]byte, error) {
	var lines []string
	for _, entry := range slices.SortedFunc(maps.Keys(b), func(a, b baselineEntry) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	}) {
		line, err := json.Marshal(entry)
		if err != nil {
			return nil, err
		}
		lines = append(lines, "\n    "+string(line))
	}
	data := []byte("{\n  \"version\": 1,\n  \"entries\": [" + strings.Join(lines, ",") + "\n  ]\n}\n")
	if len(data) > maxBaselineSize {
		return nil, fmt.Errorf("%d findings are more than a baseline of %d MiB holds", len(b), maxBaselineSize>>20)
	}
	return data, nil
}

// Baseline accepts the findings that a scan of the whole root reports today, so that only new ones count.
// With prune it accepts nothing new, and drops the entries whose findings are gone. It says what it did on log.
func Baseline(options Options, prune bool, log io.Writer) error {
	options.Paths = nil
	w, err := open(options)
	if err != nil {
		return err
	}
	defer w.close()
	w.scope = scope{whole: true}
	reported := w.report
	w.report = rules.Low // an entry for a silent finding is not gone

	var mu sync.Mutex
	next, firm := baseline{}, baseline{}
	w.observe = func(f rules.Finding) {
		mu.Lock()
		defer mu.Unlock()
		switch entry := entryOf(f); {
		case isFirm(f.Rule) && f.Severity >= reported:
			firm[entry] = true
		case !isFirm(f.Rule) && (w.baseline[entry] || !prune && f.Severity >= reported):
			next[entry] = true
		}
	}
	result, err := w.scan()
	switch {
	case err != nil:
		return err
	case len(result.Cards) == 0 && !prune:
		return errNoCards
	case prune && w.baseline == nil:
		return fmt.Errorf("there is no %s to prune", w.show(baselineName))
	}
	data, err := next.encode()
	if err == nil {
		err = w.disk.Write(baselineName, data)
	}
	if err != nil {
		return w.fileError(baselineName, err)
	}

	added := 0
	for entry := range next {
		if !w.baseline[entry] {
			added++
		}
	}
	out := journal{log: log}
	out.say("%s: %s accepted (%d new, %d dropped)", w.show(baselineName), count(len(next), "finding"), added, len(w.baseline)+added-len(next))
	for _, f := range result.Findings {
		if firm[entryOf(f)] {
			out.say("not accepted: %s:%d: %s %s; mend it, or add an ignore with the reason", w.show(f.Path), f.Line, f.Rule, f.Message)
		}
	}
	return out.end()
}
