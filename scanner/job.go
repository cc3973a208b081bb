package scanner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workdir"
)

// job is what one call of a Session works on. The modes of a scan differ only in the sources that it holds.
type job struct {
	options Options
	paths   workdir.Paths
	repo    *source.Repo // nil outside git

	now     *snapshot // the version under review: the disk or the index
	history *history  // nil if there is no earlier version to compare with
	scope   scope
	pinned  *rules.Pin // stands for every card's own pin; may be nil

	alone bool          // only the named files are looked at, and nothing is listed
	index *source.Index // nil unless the index is under review
}

func (j *job) close() { j.index.Close() }

// policyParts says how much of the policy a call needs. A command must not fail on a file that it is about to write.
type policyParts struct{ baseline, keys bool }

var (
	wholePolicy = policyParts{baseline: true, keys: true}
	configOnly  = policyParts{}
)

// start opens the sources that the options choose, loads the policy and works out what has changed.
func (s *Session) start(ctx context.Context, paths []string, parts policyParts) (*job, error) {
	if !s.options.comparesVersions() {
		return s.startOn(ctx, s.disk(ctx), nil, paths, parts)
	}
	change, err := s.openChange(ctx)
	if err != nil {
		return nil, err
	}
	if change.index != nil {
		return s.startOn(ctx, change.index, change, paths, parts)
	}
	return s.startOn(ctx, s.disk(ctx), change, paths, parts)
}

// startOn starts a job on files. change leads to them from an earlier version, and is nil if there is none.
func (s *Session) startOn(
	ctx context.Context, files source.Source, change *pendingChange, paths []string, parts policyParts,
) (_ *job, err error) {
	j := &job{options: s.options, paths: s.paths, repo: s.repo}
	if len(paths) > 0 {
		j.options.Paths = paths
	}
	if change != nil {
		j.index = change.index
	}
	defer func() {
		if err != nil {
			j.close()
		}
	}()

	if err := checkStdin(j.options); err != nil {
		return nil, err
	}
	if err := s.loadSnapshot(ctx, j, files, parts); err != nil {
		return nil, err
	}
	if j.index != nil {
		if j.now, err = s.addIgnoredPins(ctx, j.now, change); err != nil {
			return nil, err
		}
	}
	if j.scope, err = resolveScope(ctx, j.options, s.paths, j.now); err != nil {
		return nil, err
	}
	j.planListing(ctx)
	if change != nil {
		if j.history, err = s.traceHistory(ctx, j, change); err != nil {
			return nil, err
		}
	}
	return j, nil
}

// startAlone starts a job for one file in memory.
func (s *Session) startAlone(ctx context.Context, files source.Source) (*job, error) {
	j := &job{options: s.options, paths: s.paths, repo: s.repo, alone: true}
	return j, s.loadSnapshot(ctx, j, files, wholePolicy)
}

// loadSnapshot gives the job its files, with the policy that the options choose.
func (s *Session) loadSnapshot(ctx context.Context, j *job, files source.Source, parts policyParts) error {
	p, err := s.loadPolicy(ctx, files, parts)
	if err != nil {
		return err
	}
	j.now = newSnapshot(ctx, files, p, codeModeOf(p, s.options))
	if s.options.Pinned == "" {
		return nil
	}
	data, err := s.paths.Read(files, s.options.Pinned, rules.MaxPinSize)
	if err != nil {
		return fmt.Errorf("%s: %w", safetext.Printable(s.options.Pinned), err)
	}
	path, _ := s.paths.FromRoot(s.options.Pinned)
	j.pinned = rules.ParsePin(path, data)
	return nil
}

func checkStdin(o Options) error {
	usesStdin := slices.Contains(o.Paths, stdinArg)
	switch {
	case o.StdinPath != "" && !usesStdin:
		return errors.New(`standard input has been given a path, but is not read; add "-" to the paths`)
	case usesStdin && o.onlyAffected():
		return errors.New("staged and changed cards come from git, not from standard input")
	case usesStdin && o.Stdin == nil:
		return errNoStdin
	}
	return nil
}

var errNoStdin = errors.New("there is no standard input to read")

func (s *Session) policyOptions(parts policyParts) policy.Options {
	o := s.options
	return policy.Options{
		Config: o.Config, JWKS: o.JWKS, Block: o.Block, Report: o.Report, AllowHosts: o.AllowHosts,
		NoBaseline: o.NoBaseline || !parts.baseline, NoKeys: !parts.keys, OptionalConfig: o.PolicyFrom != "",
	}
}

// loadPolicy reads the policy from files, unless the options take it from a revision.
func (s *Session) loadPolicy(ctx context.Context, files source.Source, parts policyParts) (*policy.Policy, error) {
	if s.options.PolicyFrom != "" {
		commit, err := s.repo.Commit(ctx, s.options.PolicyFrom)
		if err != nil {
			return nil, err
		}
		files = s.repo.Revision(ctx, commit)
	}
	if last := s.last.Load(); last != nil && parts == wholePolicy && last.IsCurrent(files, s.paths) {
		return last, nil
	}
	p, err := policy.Load(files, s.paths, s.policyOptions(parts))
	if err != nil {
		return nil, s.describePolicyError(ctx, files, err)
	}
	if parts == wholePolicy {
		s.last.Store(p)
	}
	return p, nil
}

// describePolicyError says where the faulty file was read from, since the copy that the user sees may be sound.
func (s *Session) describePolicyError(ctx context.Context, files source.Source, err error) error {
	var fault *policy.FileError
	if !errors.As(err, &fault) {
		return err
	}
	described := &PolicyError{Path: fault.Path, Message: err.Error(), Err: err}
	if mistake := (config.Error{}); errors.As(err, &mistake) {
		described.Line = mistake.Line
		described.Message = mistake.Message
	}
	switch {
	case !filepath.IsLocal(fault.Path):
	case s.options.PolicyFrom != "":
		described.Revision = s.options.PolicyFrom
	case s.options.Staged:
		described.Unstaged = differsOnDisk(files, s.disk(ctx), fault.Path)
	}
	return described
}
