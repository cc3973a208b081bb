package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"cardscan/rules"
	"cardscan/rules/pin"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/history"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// policyRoles gives the FileChange.Role of each file that the policy of either version names.
func policyRoles(versions ...*snapshot.Snapshot) map[string]string {
	roles := map[string]string{policy.BaselineName: "baseline"}
	for _, version := range versions {
		for _, set := range version.Policy.Config.Keys {
			roles[set.JWKS] = "keys"
		}
		for _, path := range version.Policy.ConfigFiles() {
			roles[path] = "config"
		}
	}
	return roles
}

// reviewOtherFiles describes the policy's files, the pins that no reviewed card uses, and the submodules out of sight.
func reviewOtherFiles(r *history.Reach, roles map[string]string, usedPins map[string]bool) ([]FileChange, error) {
	for path := range r.Touched {
		if !usedPins[path] && roles[path] == "" && r.MayBePin(path) {
			roles[path] = "pin"
		}
	}
	var files []FileChange
	for path, role := range roles {
		file, err := reviewOtherFile(r, path, role)
		if err != nil {
			return nil, err
		}
		if file != nil {
			files = append(files, *file)
		}
	}
	for dir, why := range r.UnseenSubmodules {
		if !r.Now.Policy.Config.ExcludesAll(dir) {
			details := []string{safetext.Printable(snapshot.UnseenSubmodule(why).Why)}
			files = append(files, FileChange{Path: dir, Role: "unchecked", Change: wasChanged, Details: details})
		}
	}
	return files, nil
}

// reviewOtherFile returns nil if the file is the same on both sides, or is not the pin that it seemed to be.
func reviewOtherFile(r *history.Reach, path, role string) (*FileChange, error) {
	if touched, err := r.Touches(path); !touched || err != nil {
		return nil, err
	}
	earlier, err := readVersion(r.Before.Files, path)
	if err != nil {
		return nil, err
	}
	current, err := readVersion(r.Now.Files, path)
	if err != nil || earlier == current && current.refusal == "" {
		return nil, err
	}
	file := &FileChange{Path: path, Role: role, Change: changeOf(earlier.exists, current.exists)}
	switch {
	case role == "pin":
		if file.Details = describeUnusedPin(path, cmp.Or(current.text, earlier.text)); file.Details == nil {
			return nil, nil
		}
	case role == "baseline":
		file.Details = diffBaselines(r)
	case current.refusal != "":
		file.Details = []string{"it cannot be read: " + safetext.Printable(current.refusal)}
	case role == "keys":
		file.Details = diffKeys(earlier.text, current.text)
	default:
		file.Details = diffLines(earlier.text, current.text)
	}
	return file, nil
}

// fileVersion is a file on one side of a change.
type fileVersion struct {
	exists  bool
	text    string
	refusal string // why it is there and cannot be read
}

func readVersion(files source.Source, path string) (fileVersion, error) {
	data, readErr := source.Read(files, path, pin.MaxSize)
	refusal, err := reader.RefusalOf(readErr)
	return fileVersion{exists: readErr == nil || refusal != "", text: string(data), refusal: refusal}, err
}

// describeUnusedPin returns nil if the file is no pin.
func describeUnusedPin(path, text string) []string {
	pin := rules.ParsePin(path, []byte(text))
	if pin.Digest == "" {
		return nil
	}
	details := []string{"card: " + safetext.Printable(cmp.Or(pin.CardPath, "not recorded"))}
	if pin.Reason != "" {
		details = append(details, "reason: "+safetext.Printable(pin.Reason))
	}
	return details
}

// diffLines lists the lines that a change removes and adds, after "-" and "+".
func diffLines(earlier, current string) []string {
	// The listing of a file that is not JSON masks whatever could be a credential.
	masked := func(text string) string {
		return strings.ReplaceAll(rules.Parse([]byte(text)).Listing(), "\r\n", "\n")
	}
	const headerLines = 2
	lines := strings.Split(udiff.Unified("earlier", "current", masked(earlier), masked(current)), "\n")
	var changed []string
	for _, line := range lines[min(headerLines, len(lines)):] {
		isChanged := strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+")
		if isChanged && strings.TrimSpace(line[1:]) != "" {
			changed = append(changed, safetext.Printable(line[:1]+" "+line[1:]))
		}
	}
	return changed
}

// diffBaselines counts, for each card and rule, the entries that a change adds and removes. Additions come first.
func diffBaselines(r *history.Reach) []string {
	current, err := policy.ReadBaseline(r.Now.Files)
	if err != nil {
		return []string{"it cannot be read: " + safetext.Printable(err.Error())}
	}
	earlier, _ := policy.ReadBaseline(r.Before.Files) // a broken one accepted nothing
	return append(tally("accepts", current.NotIn(earlier)), tally("stops accepting", earlier.NotIn(current))...)
}

func tally(verb string, entries []policy.Entry) []string {
	counts := map[string]int{}
	for _, entry := range entries {
		counts[entry.Rule+" in "+entry.Card]++
	}
	var lines []string
	for _, subject := range slices.Sorted(maps.Keys(counts)) {
		line := verb + " " + subject
		if counts[subject] > 1 {
			line += fmt.Sprintf(" (%d findings)", counts[subject])
		}
		lines = append(lines, safetext.Printable(line))
	}
	return lines
}

// diffKeys names the keys by their ids. It shows nothing else of the file, which may hold a private key by mistake.
func diffKeys(earlier, current string) []string {
	if _, err := rules.ParseKeys([]byte(current)); current != "" && err != nil {
		return []string{"it cannot be used: " + safetext.Printable(err.Error())}
	}
	before := keysByID(earlier)
	after := keysByID(current)
	ids := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(ids)
	var lines []string
	for _, id := range slices.Compact(ids) {
		if !reflect.DeepEqual(before[id], after[id]) {
			lines = append(lines, "key "+safetext.Quote(id)+" "+changeOf(before[id] != nil, after[id] != nil))
		}
	}
	return lines
}

// keysByID reads a key set, or one key. Several keys may have one id. A file that is not JSON has none.
func keysByID(text string) map[string][]map[string]any {
	data := []byte(strings.TrimPrefix(text, "\uFEFF"))
	var set struct{ Keys []map[string]any }
	if json.Unmarshal(data, &set) == nil && set.Keys == nil {
		set.Keys = make([]map[string]any, 1)
		_ = json.Unmarshal(data, &set.Keys[0]) // it has just been read as an object
	}
	keys := map[string][]map[string]any{}
	for _, key := range set.Keys {
		id, _ := key["kid"].(string)
		keys[id] = append(keys[id], key)
	}
	return keys
}

// withoutLinkTargets drops the "unchecked" files that a checked card links to.
func withoutLinkTargets(r *history.Reach, files []FileChange) ([]FileChange, error) {
	isUnchecked := func(file FileChange) bool { return file.Role == "unchecked" }
	if !slices.ContainsFunc(files, isUnchecked) {
		return files, nil
	}
	targets := map[string]bool{}
	for path := range r.Touched {
		if !r.Now.Policy.IsCard(path) {
			continue
		}
		end, err := snapshot.Destination(r.Now.Files, path)
		if err != nil {
			return nil, err
		}
		if end != path {
			targets[end] = true
		}
	}
	return slices.DeleteFunc(files, func(file FileChange) bool { return isUnchecked(file) && targets[file.Path] }), nil
}
