// Package proof holds the reader to what programs really serve. It writes programs at random, edits them and runs them.
//
// For a longer search: go test ./rules/internal/extract/proof -programs 2000 -seed 1000
package proof

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"cardscan/rules/card"
	"cardscan/rules/internal/jsontree"
	"cardscan/testdata/cardtest"
)

var (
	programs  = flag.Uint64("programs", 40, "how many programs to write in each language")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first program; each further one takes the next")
	maxFaults = flag.Int("faults", 3, "stop after this many faults in a language")
)

const editsOfEach = 10

func TestPython(t *testing.T) {
	prove(t, "main.py", "testdata/python", "python3", "-IB", "testdata/serve.py")
}

func TestJavaScript(t *testing.T) {
	prove(t, "main.js", "testdata/javascript", "node", "--experimental-vm-modules", "--no-warnings", "testdata/serve.mjs")
}

// trial is the search in one language.
type trial struct {
	*testing.T
	grammar
	*interpreter
	tally
}

// tally shows that the search was not empty.
type tally struct{ programs, changed, unchanged, unchangedPassed, refactoredPassed, knownValues int }

func prove(t *testing.T, main, stem string, command ...string) {
	if errors.Is(card.Read(main, []byte("AgentCard(name)"), nil).Err, card.ErrLanguageNotBuilt) {
		t.Skip(card.ErrLanguageNotBuilt)
	}
	t.Parallel()
	text, err := os.ReadFile(stem + ".grammar")
	must(t, err)
	tr := &trial{T: t, grammar: parseGrammar(string(text)), interpreter: startInterpreter(t, command)}
	tr.checkRare(stem + ".txtar")
	for seed, faults := *firstSeed, 0; seed < *firstSeed+*programs; seed++ {
		if failing := tr.search(rand.New(rand.NewPCG(seed, 0))); failing != nil {
			tr.report(seed, failing)
			if faults++; faults == *maxFaults {
				return
			}
		}
	}
	n := tr.tally
	t.Logf("%+v", n)
	if n.programs < int(*programs)/2 || n.changed < n.programs || n.knownValues < 20*n.changed {
		t.Error("too few programs run, too few edits change a card, or too few values are known")
	}
	if n.unchanged < n.programs || n.unchangedPassed < n.unchanged/2 || n.refactoredPassed < n.programs*9/10 {
		t.Error("too few harmless edits pass")
	}
}

// checkRare runs programs that a short search seldom writes. Each file of the archive takes the place of CASE in the
// program that the file named "around" holds, where a file's heading starts with == instead of --.
func (tr *trial) checkRare(file string) {
	archive, err := txtar.ParseFile(file)
	must(tr.T, err)
	around := strings.NewReplacer("== ", "-- ", " ==", " --").Replace(string(archive.Files[0].Data))
	for _, rare := range archive.Files[1:] {
		if seen := tr.observe(strings.Replace(around, "CASE", string(rare.Data), 1)); seen == nil {
			tr.Errorf("%s: the program does not run", rare.Name)
		} else if seen.misreading != "" {
			tr.Errorf("%s: %s", rare.Name, seen.misreading)
		}
	}
}

// search writes one program, and returns it with the first edit that shows a fault, or nil.
func (tr *trial) search(random *rand.Rand) *piece {
	program := tr.program(random)
	before := tr.observe(program.text(beforeEdit))
	if before == nil {
		return nil
	}
	tr.programs++
	if faultOf(before, before) != "" {
		return program
	}
	refactored := tr.observe(tr.refactored(random, program.text(beforeEdit)))
	if refactored != nil && before.passes(refactored) {
		tr.refactoredPassed++
	}
	for range editsOfEach {
		edited := tr.edited(random, program)
		after := tr.observe(edited.text(afterEdit))
		switch {
		case after == nil:
			continue
		case faultOf(before, after) != "":
			return edited
		case !before.servesTheSame(after):
			tr.changed++
		case before.passes(after):
			tr.unchangedPassed++
			fallthrough
		default:
			tr.unchanged++
		}
		tr.knownValues += after.knownValues
	}
	return nil
}

func (tr *trial) report(seed uint64, failing *piece) {
	fault := func(p *piece) string {
		before := tr.observe(p.text(beforeEdit))
		if p.text(beforeEdit) == p.text(afterEdit) || before == nil {
			return faultOf(before, before)
		}
		return faultOf(before, tr.observe(p.text(afterEdit)))
	}
	failing = tr.shrunk(failing, func(p *piece) bool { return fault(p) != "" })
	simplest, before := tr.simplest(failing.place).text(beforeEdit), failing.text(beforeEdit)
	tr.Errorf("-seed %d: %s\n%s%s", seed, fault(failing),
		diff.Diff("the simplest program", []byte(simplest+"\n"), "this one", []byte(before+"\n")),
		diff.Diff("this one", []byte(before+"\n"), "edited", []byte(failing.text(afterEdit)+"\n")))
}

func faultOf(before, after *observation) string {
	switch {
	case before == nil || after == nil:
		return ""
	case before.passes(after) && !before.servesTheSame(after):
		return fmt.Sprintf("a changed card passes its pin\nbefore: %s\nafter:  %s",
			slices.Compact(before.served), slices.Compact(after.served))
	}
	return after.misreading
}

// observation is what a program serves, and what the reader makes of it.
type observation struct {
	served      []string        // in each environment
	pins        map[string]bool // the file and digest of each card
	knownValues int
	misreading  string
}

// observe returns nil for a program that does not run, or that serves no card of a usual size.
func (tr *trial) observe(archive string) *observation {
	files := &cardtest.Repository{Texts: map[string]string{}}
	files.Imports = func(name string) []string { return card.Imports(name, []byte(files.Texts[name]), files) }
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files.Texts[file.Name] = string(file.Data)
	}
	replies := tr.serve(tr.T, files.Texts)
	const maxCard = 10_000 // loops can double a list in each round
	isNoCard := func(reply json.RawMessage) bool { return reply[0] != '{' || len(reply) > maxCard }
	if len(replies) == 0 || slices.ContainsFunc(replies, isNoCard) {
		return nil
	}
	o := &observation{pins: map[string]bool{}}
	var snapshots []*jsontree.Node
	for _, name := range slices.Sorted(maps.Keys(files.Texts)) {
		if card.IsSource(name) {
			for _, found := range card.Read(name, []byte(files.Texts[name]), files).Cards {
				o.pins[name+" "+found.Digest()] = true
				snapshots = append(snapshots, found.Snapshot())
			}
		}
	}
	for i, reply := range replies {
		served := card.Parse(reply).Snapshot()
		o.served = append(o.served, jsontree.Canonical(served))
		o.misreading = cmp.Or(o.misreading, o.compare(snapshots, served, environments[i]))
	}
	return o
}

// compare says how the cards that were read differ from the served one, unless one of them agrees with it.
func (o *observation) compare(snapshots []*jsontree.Node, served *jsontree.Node, variables map[string]string) string {
	problem := "no card is found"
	for _, snapshot := range snapshots {
		wrong := o.disagreement(snapshot, served)
		if wrong == "" {
			return ""
		}
		problem = fmt.Sprintf("with the variables %v, %s", variables, wrong)
	}
	return problem
}

// disagreement names a known value that is not the served one.
func (o *observation) disagreement(read, served *jsontree.Node) string {
	if certainty := read.Get("$certainty"); certainty != nil {
		if read = read.Get("$value"); certainty.Str() != "partial" || !read.Is(jsontree.Object) {
			return ""
		}
	} else if read.Is(jsontree.Object) && len(read.Items) < len(served.Members()) {
		return fmt.Sprintf("%s has members that are not read", served.Pointer())
	}
	if served == nil {
		return jsontree.Canonical(read) + " is read, and is not served"
	}
	if read.Kind != served.Kind || read.Text != served.Text || len(read.Elements()) != len(served.Elements()) {
		return fmt.Sprintf("%s is read as %s, and served as %s",
			served.Pointer(), jsontree.Canonical(read), jsontree.Canonical(served))
	}
	if len(read.Items) == 0 {
		o.knownValues++
	}
	for i, item := range read.Items {
		counterpart := served.Get(item.Key)
		if read.Is(jsontree.Array) {
			counterpart = served.Items[i]
		}
		if item.Key == "$handling" {
			continue
		}
		if wrong := o.disagreement(item, counterpart); wrong != "" {
			return wrong
		}
	}
	return ""
}

func (o *observation) servesTheSame(other *observation) bool {
	return slices.Equal(o.served, other.served)
}

// passes reports whether a later version matches each pin. A further card does not block, and a new name does not.
func (o *observation) passes(later *observation) bool {
	for pin := range o.pins {
		if !later.pins[pin] {
			return false
		}
	}
	return true
}
