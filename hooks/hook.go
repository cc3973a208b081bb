package hooks

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// guardedHooks are the hooks that guard a commit. A clean merge runs only the second.
var guardedHooks = [...]string{"pre-commit", "pre-merge-commit"}

// keptSuffix is added to the name of an earlier hook, and to that of the hooks folder for its mirror.
const keptSuffix = ".before-cardscan"

type state uint8

const (
	missing state = iota
	foreign
	current
	outdated // written by the first release
	edited   // ours, with somebody's changes
)

// hook is one of the guarded hooks, as it is on disk.
type hook struct {
	name, path string
	text       string // its start
	state      state
	hasKept    bool // an earlier hook is at keptPath
}

func (h *hook) keptPath() string { return h.path + keptSuffix }

func (r *repository) readHooks() ([]*hook, error) {
	var hooks []*hook
	for _, name := range guardedHooks {
		h := &hook{name: name, path: filepath.Join(r.folder, name)}
		h.hasKept = exists(h.keptPath())
		switch _, err := os.Lstat(h.path); {
		case err == nil:
			h.text = readStart(h.path)
			h.state = stateOf(name, h.text)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
		hooks = append(hooks, h)
	}
	return hooks, nil
}

// readStart returns "" for anything but a regular file. A hook may be a large binary or a dangling link.
func readStart(path string) string {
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

// earlierToAdopt is the earlier hook that install would start to run from the mirror, or "".
func (h *hook) earlierToAdopt() string {
	switch {
	case h.state == foreign:
		return h.path
	case h.hasKept && (h.state == missing || h.state == outdated):
		return h.keptPath()
	}
	return ""
}

func (h *hook) install(places []string) (Change, error) {
	if h.state == edited {
		return Change{Path: h.path, Action: LeftAlone}, nil
	}
	change := Change{Path: h.path, Action: Installed}
	if h.state == foreign || h.hasKept {
		change.Earlier = h.keptPath()
	}
	text := script(h.name, places...)
	if text == h.text {
		change.Action = AlreadyInstalled
		return change, os.Chmod(h.path, 0o755)
	}
	return change, h.replace(text)
}

// replace writes the whole script before it moves anything, so that a failure leaves the earlier hook running.
func (h *hook) replace(text string) error {
	temporary, err := writeProgram(filepath.Dir(h.path), []byte(text))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary) }()
	copyOwner(temporary, h.path)

	if h.state != foreign {
		return os.Rename(temporary, h.path)
	}
	if err := os.Rename(h.path, h.keptPath()); err != nil {
		return err
	}
	if err := os.Rename(temporary, h.path); err != nil {
		return errors.Join(err, os.Rename(h.keptPath(), h.path))
	}
	return nil
}

// temporaryName can be fixed, because the hooks are locked.
const temporaryName = ".cardscan-hook.new"

// makeFolder gives each folder that it makes the owner of its parent.
func makeFolder(path string) error {
	parent := filepath.Dir(path)
	if exists(path) || parent == path {
		return nil
	}
	if err := makeFolder(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return err
	}
	copyOwner(path, parent)
	return nil
}
