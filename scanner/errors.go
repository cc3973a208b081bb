package scanner

import (
	"errors"

	"cardscan/scanner/internal/policy"
)

// Errors that a caller may want to add its own advice to. Test for them with errors.Is.
var (
	ErrNoCards          = errors.New("no card was found")
	ErrNeedsGit         = errors.New("comparing with an earlier version needs git and a git repository")
	ErrNeedsReason      = errors.New("changing its pin needs a reason")
	ErrBaselineConflict = policy.ErrBaselineConflict
)

// PolicyError is a fault that the configuration, the baseline or a key set causes.
type PolicyError struct {
	Path    string // from the root
	Line    int    // 0 if the fault has no line
	Message string // the fault without its place

	Revision string // not empty if the policy was read from this revision, and the tree has another
	Unstaged bool   // the file was read from the index, and the copy on disk differs

	Err error
}

func (e *PolicyError) Error() string { return e.Err.Error() }
func (e *PolicyError) Unwrap() error { return e.Err }
