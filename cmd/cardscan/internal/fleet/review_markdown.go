package fleet

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cardscan/rules/safetext"
)

// The limits count bytes, which are never fewer than the characters that GitHub counts.
const (
	commentLimit = 65_536
	frameRoom    = 2_000 // for the title, the last lines, and a few words that whoever posts the comment may add
	sectionRoom  = 4_000 // kept for each section, however long those before it are
	itemRoom     = 3_000 // that an item may take, however many others there are
	noteRoom     = 100   // for a line that says what is left out
)

const title = "### Changes to the agents\n"

// markdown is the whole review if that fits a comment on GitHub. Otherwise it says what it leaves out.
func (o outline) markdown() string {
	if len(o.sections) == 0 && o.minor == "" {
		return title + "\nNone.\n"
	}
	const room = commentLimit - frameRoom
	body, fits := o.wholeBody(room)
	if !fits {
		body = o.cutBody(room)
	}
	text := title
	if len(o.sections) > 0 {
		text += "\n**" + o.summary() + "**\n" + body
	}
	if o.minor != "" {
		text += "\n" + o.minor + "\n"
	}
	if !fits {
		text += "\n_This review is cut to fit a comment. With `--format text` or `json`, `cardscan diff` shows it all._\n"
	}
	return text
}

func (s section) heading() string { return "\n#### " + concernWords[s.concern].heading + "\n\n" }

func (o outline) wholeBody(room int) (body string, fits bool) {
	var text strings.Builder
	for _, s := range o.sections {
		text.WriteString(s.heading())
		for _, item := range s.items {
			text.WriteString(item.markdown(math.MaxInt, whole))
			if text.Len() > room {
				return "", false
			}
		}
	}
	return text.String(), true
}

// cutBody lets each section take what it needs in turn, but for a little that is kept for the later ones.
func (o outline) cutBody(room int) string {
	var text strings.Builder
	for i, s := range o.sections {
		end := room - sectionRoom*(len(o.sections)-1-i) - noteRoom
		text.WriteString(s.heading())
		for n, item := range s.items {
			left := len(s.items) - n
			entry := item.markdown(max(itemRoom, (end-text.Len())/left), shortened)
			if text.Len()+len(entry) > end {
				fmt.Fprintf(&text, "- _and %d more, left out_\n", left)
				break
			}
			text.WriteString(entry)
		}
	}
	return text.String()
}

// extent says how much of a line is shown.
type extent struct{ values, bytesOfEach int }

var (
	whole     = extent{math.MaxInt, math.MaxInt}
	shortened = extent{values: 5, bytesOfEach: 300}
)

// markdown takes at most room bytes, which must be enough for the item's first line.
func (i item) markdown(room int, e extent) string {
	var text strings.Builder
	text.WriteString("- ")
	if i.name != "" {
		text.WriteString("**" + e.span(i.name) + "** in ")
	}
	text.WriteString(e.span(i.id) + i.note + "\n")
	for n, l := range i.lines {
		entry := "  - " + l.markdown(e) + "\n"
		if text.Len()+len(entry) > room-noteRoom {
			text.WriteString("  - _and " + count(len(i.lines)-n, "more line") + ", left out_\n")
			break
		}
		text.WriteString(entry)
	}
	return text.String()
}

func (l line) markdown(e extent) string {
	words := l.words
	if l.warning {
		words = "⚠️ **" + words + "**"
	}
	values := slices.Clone(l.values[:min(len(l.values), e.values)])
	for i, value := range values {
		values[i] = e.span(value)
	}
	if more := len(l.values) - len(values); more > 0 {
		values = append(values, fmt.Sprintf("_and %d more_", more))
	}
	return joinWords(words, strings.Join(values, ", "), l.tail)
}

// span masks before it cuts, since half a credential is not recognized.
func (e extent) span(text string) string {
	if text = safetext.Printable(text); len(text) > e.bytesOfEach {
		return codeSpan(strings.ToValidUTF8(text[:e.bytesOfEach], "")) + "…"
	}
	return codeSpan(text)
}
