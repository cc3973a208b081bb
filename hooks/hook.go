package hooks

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// guardedHooks are the hooks that guard a commit. A clean merge runs only the second.
var guardedHooks = [...]string{"pre-commit", "pre-merge-commit"}

// keptSuffix ends the name of the folder that keeps earlier hooks.
// The first release added it to the hook's own name.
const keptSuffix = ".before-cardscan"

type state uint8

const (
	missing state = iota
	foreign
	ours
	edited // ours, with somebody's changes
)

// hook is one of the guarded hooks, as it is on disk.
type hook struct {
	name, path string
	text       string // its start
	state      state
	keptPath   string // where an earlier hook belongs
	earlier    string // where one is; "" if there is none
}

func (r *repository) readHooks() ([]*hook, error) {
	var hooks []*hook
	for _, name := range guardedHooks {
		h := &hook{name: name, path: filepath.Join(r.folder, name), keptPath: filepath.Join(r.keptFolder, name)}
		h.text = readStart(h.path)
		_, err := os.Lstat(h.path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			h.state = missing
		case err != nil:
			return nil, err
		case !strings.Contains(h.text, marker):
			h.state = foreign
		case isUnedited(name, h.text):
			h.state = ours
		default:
			h.state = edited
		}
		switch {
		case exists(h.keptPath):
			h.earlier = h.keptPath
		case exists(h.path + keptSuffix):
			h.earlier = h.path + keptSuffix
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

// toMove is the file that install has to move to keptPath, or "".
func (h *hook) toMove() string {
	switch {
	case h.state == foreign:
		return h.path
	case h.state == edited || h.earlier == h.keptPath:
		return ""
	}
	return h.earlier
}

func (h *hook) install(binary string) (Change, error) {
	if h.state == edited {
		return Change{Path: h.path, Action: LeftAlone}, nil
	}
	change := Change{Path: h.path, Action: Installed}
	if h.state == foreign || h.earlier != "" {
		change.Earlier = h.keptPath
	}
	text := script(h.name, binary, change.Earlier != "")
	if text == h.text && h.toMove() == "" {
		change.Action = AlreadyInstalled
		return change, os.Chmod(h.path, 0o755)
	}
	return change, h.replace(text)
}

// replace writes the whole script before it moves anything, so that a failure leaves the earlier hook running.
func (h *hook) replace(text string) error {
	folder := filepath.Dir(h.path)
	if err := makeFolder(folder); err != nil {
		return err
	}
	temporary := filepath.Join(folder, temporaryName)
	_ = os.Remove(temporary) // from a run that was killed
	defer func() { _ = os.Remove(temporary) }()
	if err := os.WriteFile(temporary, []byte(text), 0o755); err != nil {
		return err
	}
	if err := os.Chmod(temporary, 0o755); err != nil { // whatever the umask
		return err
	}
	copyOwner(temporary, folder)
	copyOwner(temporary, h.path)

	moved := h.toMove()
	if moved == "" {
		return os.Rename(temporary, h.path)
	}
	if err := makeFolder(filepath.Dir(h.keptPath)); err != nil {
		return err
	}
	if err := os.Rename(moved, h.keptPath); err != nil {
		return err
	}
	if err := os.Rename(temporary, h.path); err != nil {
		return errors.Join(err, os.Rename(h.keptPath, moved))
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
