package config

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAddOnlyInserts(t *testing.T) {
	addition := Addition{Key: "include", Comment: "Why.", Items: []string{"new"}, InForce: []string{"old"}}
	const newKey = "\n# Why.\ninclude:\n  - \"old\"\n  - \"new\"\n"
	wide := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder()
	savers := map[string]func(string) string{
		"plain": func(text string) string { return text },
		"BOM":   func(text string) string { return "\uFEFF" + text },
		"CRLF":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16": func(text string) string {
			encoded, _ := wide.String(text)
			return encoded
		},
	}
	// «» marks what is inserted.
	for _, marked := range []string{
		"# only a comment\n«" + newKey + "»",
		"---\nversion: 1 # ours«\n" + newKey + "»",
		"version: 1\n«" + newKey + "»...\n# the end\n",
		"  version: 1\n«\n  # Why.\n  include:\n    - \"old\"\n    - \"new\"\n»",
		"include:\n- old # é«\n- \"new\"»\n# next\nversion: 1\n",
		"version: 1\ninclude:\n    -   'old'«\n    - \"new\"»",
		"include:\t[«\"new\", »old] # ours\n",
		"include: «\n  - \"new\"\n  - »old # ours\n",
		"include:« [\"old\", \"new\"]» # none yet\n",
		"{«\"include\": [\"old\", \"new\"], »\"version\": 1}\n",
		"{exclude: é, include: [«\"new\", »old]}\n",
	} {
		head, rest, _ := strings.Cut(marked, "«")
		inserted, tail, _ := strings.Cut(rest, "»")
		for name, save := range savers {
			got, err := Add([]byte(save(head+tail)), addition)
			if err != nil || string(got) != save(head+inserted+tail) {
				t.Errorf("%s %q: got %q and %v", name, marked, got, err)
			} else if c := parse(t, string(got)); !c.Includes("old") || !c.Includes("new") {
				t.Errorf("%s %q includes %q", name, marked, c.include)
			}
		}
	}
	for _, text := range []string{"include: &both [a]\nexclude: *both", "exclude: &both [a]\ninclude: *both"} {
		if _, err := Add([]byte(text), addition); !errors.Is(err, ErrLayout) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
