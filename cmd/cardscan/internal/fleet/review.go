package fleet

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// WriteReview writes a review, the most serious changes first.
// The text format passes each path through local; the others give it from the root.
func WriteReview(out io.Writer, review *scanner.Review, format Format, local func(path string) string) error {
	switch format {
	case JSON:
		return writeJSON(out, reviewAsJSON(review))
	case Markdown:
		_, err := io.WriteString(out, outlineOf(review, func(path string) string { return path }).markdown())
		return err
	}
	return outlineOf(review, local).writeText(out)
}

// concern says why a reviewer should look at an agent or a file.
type concern int

// The concerns, the most serious first.
const (
	removed concern = iota
	added
	notChecked
	contractChanged
	textChanged
	pinChanged
	moved
	newlyChecked
	policyChanged
	minorChange // only the version or the signatures; these are only counted
)

// concernWords has the heading of each section, and what follows its count in the summary.
var concernWords = [minorChange]struct{ heading, summary string }{
	removed:         {"Removed", "removed"},
	added:           {"Added", "added"},
	notChecked:      {"Unreadable or not checked", "unreadable or not checked"},
	contractChanged: {"Contract changed", "with a changed contract"},
	textChanged:     {"Text changed", "with changed text"},
	pinChanged:      {"Pin changed", "with a changed pin"},
	moved:           {"Moved", "moved"},
	newlyChecked:    {"Checked from now on", "checked from now on"},
	policyChanged:   {"Config, baseline and keys", "changed in the config, baseline and keys"},
}

func concernOf(c scanner.AgentChange) concern {
	has := func(class string) bool {
		return slices.ContainsFunc(c.Changes, func(change rules.Change) bool { return change.Class == class })
	}
	switch {
	case c.After == nil:
		return removed
	case c.After.Err != nil, c.Checked == "removed":
		return notChecked
	case c.Before == nil:
		return added
	case c.Before.Err != nil, has("contract"):
		return contractChanged
	case has("text"):
		return textChanged
	case c.Pin != "" && !pinFollowsCard(c):
		return pinChanged
	case c.Before.ID != c.After.ID:
		return moved
	case c.Checked != "":
		return newlyChecked
	}
	return minorChange
}

// pinFollowsCard reports whether the pin has only been brought up to date with this change or move of its card.
func pinFollowsCard(c scanner.AgentChange) bool {
	alwaysMatched := c.Before.Pin == rules.PinMatch && c.After.Pin == rules.PinMatch
	return alwaysMatched && (len(c.Changes) > 0 || c.Before.ID != c.After.ID)
}

func concernOfFile(f scanner.FileChange) concern {
	switch f.Role {
	case "unchecked":
		return notChecked
	case "skills":
		return textChanged
	case "pin":
		return pinChanged
	}
	return policyChanged
}

// outline is a review in words, which the text and the Markdown share.
type outline struct {
	sections []section // none is empty
	minor    string    // the sentence that counts the minor changes; may be empty
}

type section struct {
	concern
	items []item
}

// item is one agent or file.
type item struct {
	name, id string // hostile; the name may be empty
	note     string // our own words
	isFile   bool
	lines    []line
}

// line is our own words, and then hostile values.
type line struct {
	warning bool
	words   string
	values  []string
	tail    string // our own words again
}

func outlineOf(review *scanner.Review, local func(string) string) outline {
	var items [minorChange][]item
	var minor []scanner.AgentChange
	for _, change := range review.Agents {
		if c := concernOf(change); c == minorChange {
			minor = append(minor, change)
		} else {
			items[c] = append(items[c], agentItem(change, local))
		}
	}
	for _, file := range review.Files {
		c := concernOfFile(file)
		items[c] = append(items[c], fileItem(file, local))
	}
	o := outline{minor: countMinor(minor)}
	for c, list := range items {
		slices.SortStableFunc(list, func(a, b item) int { return cmp.Compare(b.warnings(), a.warnings()) })
		if len(list) > 0 {
			o.sections = append(o.sections, section{concern(c), list})
		}
	}
	return o
}

func (i item) warnings() int {
	n := 0
	for _, l := range i.lines {
		if l.warning {
			n++
		}
	}
	return n
}

// summary counts every section, so that it holds even when the sections are cut.
func (o outline) summary() string {
	var parts []string
	for _, s := range o.sections {
		files := 0
		for _, item := range s.items {
			if item.isFile {
				files++
			}
		}
		var counts []string
		if agents := len(s.items) - files; agents > 0 {
			counts = append(counts, count(agents, "agent"))
		}
		if files > 0 {
			counts = append(counts, count(files, "file"))
		}
		parts = append(parts, strings.Join(counts, " and ")+" "+concernWords[s.concern].summary)
	}
	return strings.Join(parts, ", ") + "."
}

func countMinor(changes []scanner.AgentChange) string {
	if len(changes) == 0 {
		return ""
	}
	var unsigned, stale int
	for _, c := range changes {
		if c.Before.Signature != rules.SignatureNone && c.After.Signature == rules.SignatureNone {
			unsigned++
		}
		if c.After.Pin == rules.PinMismatch {
			stale++
		}
	}
	sentence := "Only the version or the signatures changed in " + count(len(changes), "agent")
	if unsigned > 0 {
		sentence += fmt.Sprintf("; %d lost every signature", unsigned)
	}
	if stale > 0 {
		sentence += "; the change leaves " + count(stale, "pin") + " stale"
	}
	return sentence + "."
}

func (o outline) writeText(out io.Writer) error {
	var text strings.Builder
	say := func(line string) { text.WriteString(safetext.Line(line) + "\n") }
	for _, s := range o.sections {
		say(strings.ToLower(concernWords[s.concern].heading) + ":")
		for _, item := range s.items {
			head := "  - " + item.id
			if item.name != "" {
				head += ` "` + item.name + `"`
			}
			say(head + item.note)
			for _, l := range item.lines {
				margin := "      "
				if l.warning {
					margin = "    ! "
				}
				say(margin + joinWords(l.words, strings.Join(l.values, ", "), l.tail))
			}
		}
	}
	if o.minor != "" {
		say(o.minor)
	}
	if len(o.sections) > 0 {
		say(o.summary())
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func joinWords(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
