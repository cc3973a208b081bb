//go:build unix

package hooks_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"cardscan/hooks"
)

const earlierHook = "#!/bin/sh\necho earlier\n"

// newRepository returns a repository and the path of its pre-commit hook.
func newRepository(t *testing.T) (dir, hook string) {
	t.Helper()
	for _, variable := range os.Environ() { // set when the tests themselves run in a hook
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "") // so that it is restored
			check(t, os.Unsetenv(name))
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir = t.TempDir()
	check(t, exec.Command("git", "init", "-q", "--template=", dir).Run())
	hook = filepath.Join(dir, ".git", "hooks", "pre-commit")
	check(t, os.Mkdir(filepath.Dir(hook), 0o777))
	check(t, os.WriteFile(hook, []byte(earlierHook), 0o755))
	return dir, hook
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectOnlyEarlierHook(t *testing.T, hook string) {
	t.Helper()
	text, err := os.ReadFile(hook)
	check(t, err)
	files, err := filepath.Glob(filepath.Dir(hook) + "*/*")
	check(t, err)
	if string(text) != earlierHook || len(files) != 1 {
		t.Fatalf("the files are %v, and the hook is:\n%s", files, text)
	}
}

func TestConcurrentRunsKeepTheEarlierHook(t *testing.T) {
	dir, hook := newRepository(t)
	for range 15 {
		var runs sync.WaitGroup
		errs := make([]error, 6)
		for i := range errs {
			runs.Go(func() {
				if i == 0 {
					_, errs[i] = hooks.Remove(t.Context(), dir)
				} else {
					_, errs[i] = hooks.Add(t.Context(), dir, "/bin/true")
				}
			})
		}
		runs.Wait()
		check(t, errors.Join(errs...))
		_, err := hooks.Remove(t.Context(), dir)
		check(t, err)
		expectOnlyEarlierHook(t, hook)
	}
}

func TestResultSaysWhatHappened(t *testing.T) {
	dir, hook := newRepository(t)
	for _, want := range []hooks.Action{hooks.Installed, hooks.AlreadyInstalled} {
		result, err := hooks.Add(t.Context(), dir, "/bin/true")
		check(t, err)
		first, second := result.Changes[0], result.Changes[1]
		if first.Action != want || second.Action != want || second.Earlier != "" ||
			filepath.Base(first.Earlier) != filepath.Base(hook)+".before-cardscan" {
			t.Errorf("%+v", result.Changes)
		}
	}
	result, err := hooks.Remove(t.Context(), dir)
	check(t, err)
	if result.Changes[0].Action != hooks.Restored || result.Changes[1].Action != hooks.Removed {
		t.Errorf("%+v", result.Changes)
	}
}

func TestCancelledRunChangesNothing(t *testing.T) {
	dir, hook := newRepository(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := hooks.Add(ctx, dir, "/bin/true"); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	expectOnlyEarlierHook(t, hook)
}

func TestRootLeavesTheHooksToTheirOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	const user = 1234
	dir, hook := newRepository(t)
	check(t, os.Chown(hook, user, user))
	check(t, os.Chown(filepath.Dir(hook), user, user))
	result, err := hooks.Add(t.Context(), dir, "/bin/true")
	check(t, err)
	for _, path := range []string{hook, result.Changes[0].Earlier, result.Changes[1].Path} {
		info, err := os.Stat(path)
		check(t, err)
		if owner := info.Sys().(*syscall.Stat_t).Uid; owner != user {
			t.Errorf("%s belongs to %d", path, owner)
		}
	}
}
