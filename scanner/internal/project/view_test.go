package project

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"cardscan/scanner/internal/source"
)

// newRoot makes a repository with files and links that a reader might be led to. It returns its files on disk.
func newRoot(t *testing.T) source.Source {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("it needs symlinks")
	}
	outer := t.TempDir()
	root := filepath.Join(outer, "root")
	for _, name := range []string{
		"../secret.py", "app/main.py", "app/texts.py", "app/local.py", "app/kept_local.py", "app/sub/deep.py",
		".env", "app/.env.local", "app/prod.env", "node_modules/a/index.js", "scratch/main.py",
	} {
		file := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte("x\n"), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(
		os.WriteFile(filepath.Join(root, ".gitignore"), []byte("*local.py\r\n/scratch/\r\n"), 0o666),
		os.Symlink("../secret.py", filepath.Join(root, "out.py")),
		os.Symlink(".env", filepath.Join(root, "settings.txt")),
		os.Symlink("app", filepath.Join(root, "linked")),
		exec.Command("git", "init", "-q", root).Run(),
		exec.Command("git", "-C", root, "add", "-f", "app/kept_local.py").Run(),
	); err != nil {
		t.Fatal(err)
	}
	repo, err := source.Open(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return source.NewDisk(t.Context(), repo.Root, repo)
}

func viewFor(files source.Source, path string) *view {
	return New(files, func(string) bool { return true }).newView(files, path)
}

func TestWhatAReaderMaySee(t *testing.T) {
	files := newRoot(t)
	v := viewFor(files, "app/main.py")
	for want, names := range map[string][]string{
		"read":    {"app/texts.py", "app/../app/texts.py", "linked/texts.py", "app/kept_local.py"},
		"missing": {"app/none.py", "app/sub", "app/local.py", "scratch/main.py", "node_modules/a/index.js"},
		"refused": {
			"../secret.py", "app/../../secret.py", "/etc/hostname", "out.py", ".git/config",
			".env", "app/.env.local", "app/prod.env", "settings.txt",
		},
	} {
		for _, name := range names {
			got := "refused"
			if data, err := v.ReadFile(name); errors.Is(err, fs.ErrNotExist) {
				got = "missing"
			} else if data != nil {
				got = "read"
			}
			if got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		}
	}
	names, err := v.ReadDir("app")
	if err != nil || !slices.Equal(names, []string{"kept_local.py", "main.py", "texts.py"}) {
		t.Errorf("the folder has %v, %v", names, err)
	}
	if v.failure != nil {
		t.Error(v.failure)
	}
	if _, err := viewFor(files, "scratch/main.py").ReadFile("app/local.py"); err != nil {
		t.Errorf("a file that git ignores does not see another: %v", err)
	}
}

func TestAViewRecordsHitsMissesAndLinks(t *testing.T) {
	v := viewFor(newRoot(t), "app/main.py")
	_, _ = v.ReadFile("linked/texts.py")
	_, _ = v.ReadFile("linked/new/none.py")
	_, _ = v.ReadFile("lib/none.py")
	_, _ = v.ReadDir(".")
	inputs := v.inputs()
	for name, key := range map[string]Key{
		"the link": Content.About("linked"), "its target": Content.About("app/texts.py"),
		"a miss": Content.About("lib/none.py"), "its folder": Content.About("lib"),
		"a miss behind a link": Below.About("app/new"), "the listing": Listing.About("."),
	} {
		if !slices.Contains(inputs, key) {
			t.Errorf("%s is not recorded", name)
		}
	}
	if slices.Contains(inputs, Content.About("app/local.py")) {
		t.Error("a file that was not asked for is recorded")
	}
}
