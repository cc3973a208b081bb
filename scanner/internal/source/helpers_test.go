package source

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	for _, variable := range os.Environ() { // the tests may run inside a git hook
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.DevNull,
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
		"GIT_CONFIG_COUNT": "2",
		"GIT_CONFIG_KEY_0": "protocol.file.allow", "GIT_CONFIG_VALUE_0": "always",
		"GIT_CONFIG_KEY_1": "maintenance.auto", "GIT_CONFIG_VALUE_1": "false",
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

const shellPrelude = `set -e
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "$2" >"$1"; }
repo() { git init -q -b main "$@"; cd "$1"; }
commit() { git add -A; git commit -q --allow-empty -m step; }
`

// shell runs a script in dir, and returns what it prints.
func shell(tb testing.TB, dir, script string) string {
	tb.Helper()
	if runtime.GOOS == "windows" {
		tb.Skip("it needs a Unix shell")
	}
	var stderr strings.Builder
	cmd := exec.Command("sh", "-c", shellPrelude+script)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%s", script, err, stderr.String())
	}
	return strings.TrimSpace(string(out))
}

func tempDir(tb testing.TB) string {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	must(tb, err)
	return dir
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// fixture is an open repository.
type fixture struct {
	testing.TB
	*Repo
}

// newFixture runs a script in an empty folder, and opens the repository in which the script ends.
func newFixture(tb testing.TB, script string) fixture {
	tb.Helper()
	out := shell(tb, tempDir(tb), script+"\npwd")
	repo, err := Open(tb.Context(), out[strings.LastIndexByte(out, '\n')+1:])
	must(tb, err)
	tb.Cleanup(repo.Close)
	return fixture{tb, repo}
}

func (f fixture) run(script string) string {
	f.Helper()
	return shell(f.TB, f.Root, script)
}

func (f fixture) commit(revision string) string {
	f.Helper()
	hash, err := f.Commit(f.Context(), revision)
	must(f.TB, err)
	return hash
}

func (f fixture) disk() *Disk { return NewDisk(f.Context(), f.Root, f.Repo) }

func (f fixture) at(revision string) *Revision { return f.Revision(f.Context(), f.commit(revision)) }

func (f fixture) index() *Index {
	f.Helper()
	head, err := f.HeadCommit(f.Context())
	must(f.TB, err)
	ix, err := f.Index(f.Context(), head)
	must(f.TB, err)
	return ix
}

// sources gives the disk, the index and HEAD, by name.
func (f fixture) sources() map[string]Source {
	return map[string]Source{"disk": f.disk(), "index": f.index(), "revision": f.at("HEAD")}
}

func (f fixture) changesSince(revision string) string {
	f.Helper()
	changes, err := f.Changes(f.Context(), f.commit(revision))
	must(f.TB, err)
	return describe(changes)
}

// describe writes "+" before an added path and "-" before a deleted one, "@" after a link and "?" after
// a submodule that cannot be seen. It leaves .gitmodules out.
func describe(changes []Change) string {
	var words []string
	for _, c := range changes {
		if c.Path != gitmodules {
			sign := mark(c.Added, "+") + mark(c.Deleted, "-")
			words = append(words, sign+c.Path+mark(c.Link, "@")+mark(c.Submodule, "?"))
		}
	}
	return strings.Join(words, " ")
}

func mark(set bool, sign string) string {
	if set {
		return sign
	}
	return ""
}

// listing gives the paths in order, with "@" after a link, "+" after an untracked file and "*" after a match.
func listing(tb testing.TB, s Source, query Query) string {
	tb.Helper()
	var words []string
	must(tb, List(s, query, func(file File) {
		words = append(words, file.Path+mark(file.Link, "@")+mark(file.Untracked, "+")+mark(file.Matched, "*"))
	}))
	slices.Sort(words)
	return strings.Join(words, " ")
}

// content gives a file's text, or else "missing", "unseen: WHY" or "refused: WHY".
func content(tb testing.TB, s Source, name string) string {
	tb.Helper()
	data, err := Read(s, name, 1<<20)
	if isRefusal(err) {
		return "refused: " + err.Error()
	}
	if !errors.Is(err, fs.ErrNotExist) {
		must(tb, err)
		return strings.TrimSpace(string(data))
	}
	why, err := Unseen(s, name)
	must(tb, err)
	if why != "" {
		return "unseen: " + why
	}
	return "missing"
}

func expect[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

var (
	jsonFiles   = Query{Suffixes: []string{".json"}}
	jsonAndCode = Query{
		Suffixes: []string{".json"},
		Search:   &Search{Suffixes: []string{".py"}, Words: []string{"AgentCard"}},
	}
)
