package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var histories = flag.Int("histories", 4, "how many random histories to try; the Nth has the seed N")

// TestRandomHistories judges each change of a random history as a commit and as a pull request.
// A change must be refused exactly if it leaves a card different from its pin, or takes a card's pin away.
func TestRandomHistories(t *testing.T) {
	needsUnix(t)
	const changes = 6
	for seed := range *histories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, uint64(seed))
			for i := 0; i < changes && !t.Failed(); i++ {
				h.tryChange()
			}
		})
	}
}

// history keeps a real repository in step with a world.
type history struct {
	*world
	t      *testing.T
	dir    string
	onDisk map[*area]area // each area as it was last written
}

func newHistory(t *testing.T, seed uint64) *history {
	w := &world{random: rand.New(rand.NewPCG(seed, 0)), pinHome: pinHome{folder: "pins"}}
	for i := range 3 {
		w.areas = append(w.areas, &area{dir: w.newName("area"), submodule: i == 0})
	}
	for range 4 {
		w.addAgent()
	}
	h := &history{world: w, t: t, dir: t.TempDir(), onDisk: map[*area]area{}}
	h.git("init", "-q", "-b", "main")
	h.stage()
	h.git("commit", "-qm", "start")
	return h
}

func (h *history) git(args ...string) string {
	h.t.Helper()
	return strings.TrimSpace(mustRun(h.t, h.dir, append([]string{"git"}, args...)...))
}

func (h *history) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// stage writes the world, commits in each submodule, and stages all.
func (h *history) stage() {
	for _, a := range h.areas {
		was := h.onDisk[a]
		if was.submodule && !a.submodule {
			h.git("rm", "-qf", was.dir)
		} else if was.submodule && was.dir != a.dir {
			h.git("mv", was.dir, a.dir)
		}
	}
	h.writeFiles()
	for _, a := range h.areas {
		isNew := a.submodule && !h.onDisk[a].submodule
		if isNew {
			h.git("rm", "-qrf", "--cached", "--ignore-unmatch", a.dir)
			h.git("init", "-q", a.dir)
		}
		if a.submodule {
			h.git("-C", a.dir, "add", "-A")
			h.git("-C", a.dir, "commit", "-q", "--allow-empty", "-m", "step")
		}
		if isNew {
			h.git("submodule", "-q", "add", "--name", h.newName("module"), "./"+a.dir, a.dir)
		}
		if isNew && !h.sometimes() {
			h.git("submodule", "-q", "absorbgitdirs")
		}
		h.onDisk[a] = *a
	}
	h.git("add", "-A")
}

func (h *history) writeFiles() {
	h.must(filepath.WalkDir(h.dir, func(name string, file fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file.Name() == ".git" && file.IsDir():
			return fs.SkipDir
		case file.IsDir() || strings.HasPrefix(file.Name(), ".git"):
			return nil
		}
		return os.Remove(name)
	}))
	content, links := h.files()
	for name, data := range content {
		writeFile(h.t, filepath.Join(h.dir, name), data)
	}
	for name, target := range links {
		h.must(os.MkdirAll(filepath.Dir(filepath.Join(h.dir, name)), 0o777))
		h.must(os.Symlink(target, filepath.Join(h.dir, name)))
	}
}

// outcome is what the model expects of a change.
type outcome struct {
	differing []string // the cards that differ from their pins
	unpinned  []string // the cards that the change has parted from their pins
	affected  []string // the scanned cards that are new, or whose path, content or pin has changed
}

// change makes a few random edits.
func (h *history) change() outcome {
	state := func(a *agent) string { return fmt.Sprint(a.path(), a.version, h.isPinned(a), h.differsFromPin(a)) }
	before := map[*agent]string{}
	wasPinned := map[*agent]bool{}
	for _, a := range h.agents {
		before[a] = state(a)
		wasPinned[a] = h.isPinned(a)
	}
	for range 1 + h.random.IntN(3) {
		edit := edits[h.random.IntN(len(edits))]
		a := h.anyAgent()
		h.t.Logf("%s: %s", a.path(), edit.name)
		edit.apply(h.world, a)
	}
	var want outcome
	for _, a := range h.agents {
		if h.differsFromPin(a) {
			want.differing = append(want.differing, a.path())
		}
		if wasPinned[a] && !a.deleted && !h.isPinned(a) {
			want.unpinned = append(want.unpinned, a.path())
		}
		if h.isScanned(a) && before[a] != state(a) {
			want.affected = append(want.affected, a.path())
		}
	}
	return want
}

func (h *history) tryChange() {
	h.t.Log("--- a new change")
	base := h.git("rev-parse", "HEAD")
	want := h.change()
	h.stage()
	full := h.scan()
	for _, path := range want.differing {
		if !full.blocks(path) {
			h.t.Errorf("a full scan passes %s, which differs from its pin:\n%s", path, full.text)
		}
	}
	h.expect(want, full, "--staged")

	if h.sometimes() { // the change is made while merging a branch that does not have it
		h.startMerge("HEAD^{tree}")
		h.expect(want, full, "--staged")
	} else if h.sometimes() { // the other branch has it, and so has been judged already
		h.startMerge(h.git("write-tree"))
		merge := h.scan("--staged")
		for _, path := range want.differing {
			if !merge.blocks(path) {
				h.t.Errorf("a merge passes %s, which differs from its pin:\n%s", path, merge.text)
			}
		}
		if len(want.differing) == 0 && merge.Verdict == "FAIL" {
			h.t.Errorf("a merge is refused for what the other parent holds:\n%s", merge.text)
		}
	}
	h.git("commit", "-q", "--allow-empty", "-m", "change")
	h.expect(want, full, "--base", base)
	h.expect(want, full, "--base", base, "--changed")

	h.repair()
	h.stage()
	h.git("commit", "-q", "--allow-empty", "-m", "repair")
}

// startMerge leaves the index as it is, and makes it the result of a merge with a new branch that holds the tree.
func (h *history) startMerge(tree string) {
	h.t.Logf("as a merge with %s", tree)
	other := h.git("commit-tree", "-p", "HEAD", "-m", "other", tree)
	writeFile(h.t, filepath.Join(h.dir, ".git", "MERGE_HEAD"), []byte(other+"\n"))
}

// expect runs a scan that knows the change, and compares it with the model and with a full scan.
func (h *history) expect(want outcome, full scanReport, flags ...string) {
	got := h.scan(flags...)
	refused := slices.Concat(want.differing, want.unpinned)
	if (got.Verdict == "FAIL") != (len(refused) > 0) {
		h.t.Errorf("%v gives %s; it should refuse %q:\n%s", flags, got.Verdict, refused, got.text)
	}
	for _, path := range want.differing {
		if !got.blocks(path) {
			h.t.Errorf("%v passes %s, which differs from its pin:\n%s", flags, path, got.text)
		}
	}
	for _, path := range want.affected {
		if card := got.card(path); card.Path == "" || card != full.card(path) {
			h.t.Errorf("%v says of %s: %+v; a full scan says: %+v", flags, path, card, full.card(path))
		}
	}
}

type scanReport struct {
	text     string
	Verdict  string
	Cards    []reportedCard
	Findings []struct{ Rule, Severity, Path, Message string }
}

type reportedCard struct{ Path, Digest, Pin string }

func (h *history) scan(flags ...string) scanReport {
	var stderr strings.Builder
	cmd := exec.Command(binary, append([]string{"--format", "json", "--allow-empty"}, flags...)...)
	cmd.Dir = h.dir
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	var report scanReport
	if json.Unmarshal(out, &report) != nil {
		h.t.Fatalf("%v gives no report (%v): %s", flags, err, stderr.String())
	}
	for _, finding := range report.Findings {
		report.text += fmt.Sprintln(finding)
	}
	return report
}

func (r scanReport) blocks(path string) bool {
	for _, finding := range r.Findings {
		if finding.Rule == "CARD-009" && finding.Severity == "HIGH" && finding.Path == path {
			return true
		}
	}
	return false
}

func (r scanReport) card(path string) reportedCard {
	for _, card := range r.Cards {
		if card.Path == path {
			return card
		}
	}
	return reportedCard{}
}
