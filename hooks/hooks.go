// Package hooks adds cardscan to a repository's git hooks, and takes it out again.
//
// A hook that is already there goes on running, under its own name. Where that cannot be arranged safely,
// nothing is changed and the error is a [*RefusedError].
package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"cardscan/rules/safetext"
)

// Result says what Add or Remove did.
type Result struct {
	Root    string   // of the repository
	Changes []Change // one for each hook

	// Copy is where the hooks have their own copy of the binary, if that came from a cache such as npx's or uvx's.
	Copy string

	// OtherWorktrees is set when the repository has other worktrees that do not share these hooks,
	// because core.hooksPath is relative.
	OtherWorktrees bool
}

// Change says what happened to one hook.
type Change struct {
	Path    string
	Action  Action
	Earlier string // where the hook that runs before cardscan is kept; "" if there is none
}

// Action is what happened to a hook.
type Action uint8

// The actions of Add, then those of Remove.
const (
	Installed Action = iota + 1
	AlreadyInstalled
	LeftAlone // somebody wrote or edited it, and it runs cardscan
	Removed
	Restored // the earlier hook is back in its place
	NotInstalled
)

// String is the change as one printable line.
func (c Change) String() string {
	path := safetext.Printable(c.Path)
	switch {
	case c.Action == Installed && c.Earlier != "":
		return "installed " + path + ", which first runs the hook that was there: " + safetext.Printable(c.Earlier)
	case c.Action == Installed:
		return "installed " + path
	case c.Action == AlreadyInstalled:
		return "already installed: " + path
	case c.Action == LeftAlone:
		return "left " + path + " as it is: it runs cardscan, and has been edited"
	case c.Action == Removed:
		return "removed " + path
	case c.Action == Restored:
		return "restored " + path
	}
	return "no cardscan hook in " + path
}

// RefusedError says why Add changed nothing, and how to run cardscan all the same. Its text is printable.
type RefusedError struct {
	Reason string // one line, which ends by saying where Lines go
	Lines  string // to add by hand
}

func (e *RefusedError) Error() string {
	return e.Reason + ":\n\n    " + strings.ReplaceAll(e.Lines, "\n", "\n    ")
}

// Add makes the repository that holds dir run binary before each commit, after any hook that it already has.
// Once it has started to write, it finishes even if ctx ends.
func Add(ctx context.Context, dir, binary string) (*Result, error) {
	repo, err := openRepository(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer repo.unlock()
	hooks, err := repo.readHooks()
	if err != nil {
		return nil, err
	}
	if err := repo.refuseIfManaged(hooks); err != nil {
		return nil, err
	}
	if err := repo.refuseIfUnsafe(ctx, hooks); err != nil {
		return nil, err
	}
	result := &Result{Root: repo.root, OtherWorktrees: repo.hasUnguardedWorktrees(ctx)}
	if err := ctx.Err(); err != nil { // what an interrupted git said cannot be trusted
		return nil, err
	}
	places, copied, err := repo.placeBinary(binary)
	if err != nil {
		return nil, err
	}
	for _, h := range hooks {
		if h.earlierToAdopt() != "" { // so that it has the right owner, and no commit fails for want of it
			if err := makeFolder(repo.mirror); err != nil {
				return nil, err
			}
		}
		change, err := h.install(places)
		if err != nil {
			return nil, err
		}
		result.Changes = append(result.Changes, change)
	}
	if copied {
		result.Copy = places[0]
	}
	return result, nil
}

// Remove takes cardscan's hooks out of the repository that holds dir, and restores what was there before.
func Remove(ctx context.Context, dir string) (*Result, error) {
	repo, err := openRepository(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer repo.unlock()
	hooks, err := repo.readHooks()
	if err != nil {
		return nil, err
	}
	for _, h := range hooks {
		if h.state == edited {
			return nil, fmt.Errorf("%s has been edited since it was installed; take cardscan out of it by hand",
				safetext.Printable(h.path))
		}
	}
	result := &Result{Root: repo.root}
	for _, h := range hooks {
		change := Change{Path: h.path, Action: NotInstalled}
		switch {
		case h.hasKept && h.state != foreign:
			change.Action = Restored
			err = os.Rename(h.keptPath(), h.path)
		case h.state == current || h.state == outdated:
			change.Action = Removed
			err = os.Remove(h.path)
		}
		if err != nil {
			return nil, err
		}
		result.Changes = append(result.Changes, change)
	}
	if err := errors.Join(repo.removeMirror(), os.RemoveAll(repo.copyPath())); err != nil {
		return nil, err
	}
	return result, nil
}
