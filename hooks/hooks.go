// Package hooks adds cardscan to a repository's git hooks, and takes it out again.
package hooks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// names are the hooks that guard a commit. A clean merge runs only the second.
var names = [...]string{"pre-commit", "pre-merge-commit"}

// keptSuffix is added to the name of a hook that was there before.
const keptSuffix = ".before-cardscan"

// Install makes the repository that holds dir run binary before each commit, after any hook that it already has.
// It returns the repository's root. When something else manages the hooks it changes nothing, and the error has the lines to add.
func Install(dir, binary string, log io.Writer) (root string, err error) {
	repo, err := find(dir)
	if err != nil {
		return "", err
	}
	hooks, err := repo.read()
	if err != nil {
		return "", err
	}
	if err := repo.managedElsewhere(hooks); err != nil {
		return "", err
	}
	for _, h := range hooks {
		if h.state == foreign && h.hasKept {
			return "", fmt.Errorf("%s has been replaced since the last install, and %s is still there; merge or remove one of them", h.path, h.path+keptSuffix)
		}
	}
	if err := os.MkdirAll(repo.hooks, 0o777); err != nil {
		return "", err
	}
	for _, h := range hooks {
		said, err := h.install(binary)
		if err != nil {
			return "", err
		}
		if _, err := fmt.Fprintln(log, said); err != nil {
			return "", err
		}
	}
	return repo.root, nil
}

// Uninstall removes cardscan's hooks, and restores what was there before.
func Uninstall(dir string, log io.Writer) error {
	repo, err := find(dir)
	if err != nil {
		return err
	}
	hooks, err := repo.read()
	if err != nil {
		return err
	}
	for _, h := range hooks {
		if h.state == edited {
			return fmt.Errorf("%s has been edited since it was installed; take cardscan out of it by hand", h.path)
		}
	}
	for _, h := range hooks {
		said := "no cardscan hook in " + h.path
		switch {
		case h.hasKept && h.state != foreign:
			said, err = "restored "+h.path, os.Rename(h.path+keptSuffix, h.path)
		case h.state == ours:
			said, err = "removed "+h.path, os.Remove(h.path)
		}
		if err == nil {
			_, err = fmt.Fprintln(log, said)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type repository struct{ root, hooks string }

func find(dir string) (repository, error) {
	root, err := git(dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return repository{}, fmt.Errorf("hooks need a git repository: %w", err)
	}
	hooks, err := git(dir, "rev-parse", "--git-path", "hooks")
	if !filepath.IsAbs(hooks) {
		hooks = filepath.Join(dir, hooks)
	}
	return repository{filepath.Clean(root), filepath.Clean(hooks)}, err
}

func git(dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s (%w)", strings.Join(strings.Fields(stderr.String()), " "), err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

type state uint8

const (
	missing state = iota
	foreign
	ours
	edited // ours, with somebody's changes
)

type hook struct {
	path    string
	text    string
	state   state
	hasKept bool
}

func (r repository) read() ([]hook, error) {
	if info, err := os.Stat(r.hooks); err == nil && !info.IsDir() {
		return nil, fmt.Errorf(`git looks for hooks in %s, which is no folder, so none would run; see "git config --show-origin core.hooksPath"`, r.hooks)
	}
	var hooks []hook
	for _, name := range names {
		h := hook{path: filepath.Join(r.hooks, name), state: foreign}
		_, err := os.Lstat(h.path + keptSuffix)
		h.hasKept = err == nil
		if _, err := os.Lstat(h.path); errors.Is(err, fs.ErrNotExist) {
			h.state = missing
		} else if err != nil {
			return nil, err
		}
		if h.text = head(h.path); strings.Contains(h.text, marker) {
			if h.state = edited; unedited(name, h.text) {
				h.state = ours
			}
		}
		hooks = append(hooks, h)
	}
	return hooks, nil
}

// head is the start of a regular file, and "" for anything else: a hook may be a large binary or a dangling link.
func head(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(file, 64<<10))
	return string(text)
}

func (h hook) install(binary string) (said string, err error) {
	kept := h.path + keptSuffix
	if h.state == edited {
		return "left " + h.path + " as it is: it runs cardscan, and has been edited", nil
	}
	earlier := head(kept)
	if said = "installed " + h.path; h.state == foreign {
		earlier, said = h.text, said+", which first runs the hook that was there"
		if err := os.Rename(h.path, kept); err != nil {
			return "", err
		}
	}
	text := script(filepath.Base(h.path), binary, shellOf(earlier))
	if text == h.text {
		said = "already installed: " + h.path
	} else {
		err = atomic.WriteFile(h.path, strings.NewReader(text))
	}
	if err != nil && h.state == foreign {
		return "", errors.Join(err, os.Rename(kept, h.path))
	}
	return said, cmp.Or(err, os.Chmod(h.path, 0o755))
}
