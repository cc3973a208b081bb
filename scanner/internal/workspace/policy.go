package workspace

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"reflect"

	"cardscan/rules/pin"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/source"
)

// keptPolicy serves later scans for as long as its files stay the same.
type keptPolicy struct {
	options policy.Options
	policy  *policy.Policy
}

// Policy reads the policy from files, unless the options take it from a revision.
func (w *Workspace) Policy(ctx context.Context, files source.Source, options policy.Options) (*policy.Policy, error) {
	if options.From != "" {
		revision, err := w.Revision(ctx, options.From)
		if err != nil {
			return nil, err
		}
		files, options.OptionalConfig = revision, true
	}
	last := w.last.Load()
	if last != nil && reflect.DeepEqual(last.options, options) && last.policy.IsCurrent(files, w.Paths) {
		return last.policy, nil
	}
	p, err := policy.Load(files, w.Paths, options)
	if err != nil {
		return nil, w.describePolicyError(ctx, files, options.From, err)
	}
	if !options.NoKeys {
		w.last.Store(&keptPolicy{options, p})
	}
	return p, nil
}

// ConfigIn returns the configuration that one version holds, or nil if it is broken.
func (w *Workspace) ConfigIn(files source.Source, options policy.Options) *policy.Policy {
	options.OptionalConfig = true
	p, _ := policy.Load(files, w.Paths, options.ConfigOnly())
	return p
}

// describePolicyError says where the faulty file was read from, since the copy that the user sees may be sound.
func (w *Workspace) describePolicyError(ctx context.Context, files source.Source, revision string, err error) error {
	fault, isFault := errors.AsType[*policy.Error](err)
	switch _, isIndex := files.(*source.Index); {
	case !isFault || !filepath.IsLocal(fault.Path):
	case revision != "":
		fault.Revision = revision
	case isIndex:
		fault.Unstaged = DiffersOnDisk(files, w.Disk(ctx), fault.Path)
	}
	return err
}

// DiffersOnDisk reports whether the disk has a file, and it is not what the index has.
func DiffersOnDisk(index, disk source.Source, path string) bool {
	if !filepath.IsLocal(path) {
		return false
	}
	staged, stagedErr := source.Read(index, path, pin.MaxSize)
	onDisk, diskErr := source.Read(disk, path, pin.MaxSize)
	return diskErr == nil && (stagedErr != nil || !bytes.Equal(staged, onDisk))
}
