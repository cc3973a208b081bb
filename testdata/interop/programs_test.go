package interop

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var programCount = flag.Int("programs", 20, "how many programs to generate for each way of serving a card")

// writer makes the source text of a program. Its cards compile, but often leave fields out or empty.
type writer struct {
	generator
	v1        bool // it writes for the SDK of A2A 1.0
	whole     bool // it leaves no field out
	constants []string
}

func newWriter(program int, v1 bool) *writer {
	return &writer{generator: generator{rand.New(rand.NewPCG(*seed, uint64(program)))}, v1: v1}
}

// text spells a string in a way that Go and JS share.
func (w *writer) text(value string) string {
	switch w.IntN(8) {
	case 0:
		return `""`
	case 1:
		return strconv.Quote(value[:1]) + " + " + strconv.Quote(value[1:])
	case 2:
		name := fmt.Sprint("text", len(w.constants))
		w.constants = append(w.constants, "const "+name+" = "+strconv.Quote(value)+";\n")
		return name
	}
	return strconv.Quote(value)
}

// address is never empty, since cardscan takes an empty url for one that other code fills in.
func (w *writer) address(path string) string {
	for {
		if text := w.text("https://ferry.example.com/" + path); text != `""` {
			return text
		}
	}
}

func (w *writer) flag() string { return strconv.FormatBool(w.oneIn(2)) }

// some joins most of the members, in any order.
func (w *writer) some(members ...string) string {
	var kept []string
	for _, i := range w.Perm(len(members)) {
		if members[i] != "" && (w.whole || !w.oneIn(5)) {
			kept = append(kept, members[i])
		}
	}
	return strings.Join(kept, ", ")
}

// several joins up to three items.
func (w *writer) several(item func(i int) string) string {
	items := make([]string, pick(w.generator, 2, 0, 1, 3))
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ", ")
}

// by chooses between the spellings of the two SDKs.
func (w *writer) by(v03, v1 string) string {
	if w.v1 {
		return v1
	}
	return v03
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

// compareWithShown fails for each program whose served card is not the one that show prints.
func compareWithShown(t *testing.T, programs []string, served []byte) {
	t.Helper()
	cards := decode[[]map[string]any](t, served)
	if len(cards) != len(programs) {
		t.Fatalf("%d cards of %d programs", len(cards), len(programs))
	}
	for i, program := range programs {
		if diff := cmp.Diff(cards[i], shownCard(t, program)); diff != "" {
			t.Errorf("%s: -served +shown:\n%s\n%s", filepath.Base(program), diff, readFile(t, program))
		}
	}
}
