package extract

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// read reads a file, and skips the test in a build that has no parser for it.
func read(t testing.TB, name, source string) *File {
	t.Helper()
	file, err := Read(name, []byte(source))
	if errors.Is(err, ErrLanguageNotBuilt) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func onlyCard(t testing.TB, name, source string) *Value {
	t.Helper()
	file := read(t, name, source)
	if len(file.Cards) != 1 || len(file.Unchecked) > 0 {
		t.Fatalf("got %d cards and %v, want one card, in\n%s", len(file.Cards), file.Unchecked, source)
	}
	return file.Cards[0].Root
}

// sketch writes a value on one line: ? is unknown, ~ marks a default, ! what an SDK implies, … what is open,
// and <...> holds the texts that may flow in.
func sketch(v *Value) string {
	if v == nil {
		return "absent"
	}
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, sketch(item))
	}
	for _, member := range v.Members {
		parts = append(parts, member.Key+": "+sketch(member.Value))
	}
	if v.Open {
		parts = append(parts, "…")
	}
	text := map[Kind]string{
		Opaque: "?",
		Null:   "null",
		Bool:   v.Literal,
		Number: v.Literal,
		String: "'" + v.Text() + "'",
		List:   "[" + strings.Join(parts, ", ") + "]",
		Object: "{" + strings.Join(parts, ", ") + "}",
	}[v.Kind]
	if v.Certainty == Default {
		text = "~" + text
	}
	if v.Implied {
		text = "!" + text
	}
	if len(v.Texts) > 0 {
		var texts []string
		for _, flowing := range v.Texts {
			texts = append(texts, flowing.Text())
		}
		text += "<" + strings.Join(texts, "|") + ">"
	}
	return text
}

// fieldCase is a file with one card, and the sketch of one of its fields; of the whole card if field is "".
type fieldCase struct{ name, source, field, want string }

func checkFields(t *testing.T, file, header string, cases []fieldCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			value := onlyCard(t, file, header+c.source+"\n")
			if c.field != "" {
				value = value.Member(c.field)
			}
			if got := sketch(value); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func eachValue(v *Value, visit func(*Value)) {
	visit(v)
	for _, item := range v.Items {
		eachValue(item, visit)
	}
	for _, member := range v.Members {
		eachValue(member.Value, visit)
	}
}

// record returns all that a pin may hold of a card.
func record(root *Value) string {
	var out strings.Builder
	out.WriteString(sketch(root))
	eachValue(root, func(v *Value) {
		if v.Certainty != Known {
			fmt.Fprintf(&out, "\n%s from %s", v.Expr(), v.Source())
		}
	})
	return out.String()
}
