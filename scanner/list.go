package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"cardscan/rules"
	"cardscan/rules/safetext"
)

var errNotACard = errors.New("it is not an Agent Card")

// Inventory is the agents of one version of the root. Its paths are from the root.
type Inventory struct {
	Agents    []*Agent              // in order of path; one for each card that a scan checks, readable or not
	Unchecked []rules.UncheckedFile // the files that hold or make other cards, and the submodules that cannot be seen
}

// List describes the cards under the paths, and runs no rule on them. If it finds nothing, that is ErrNoCards.
//
// With a revision, it takes the cards, the configuration, the pins and the keys from there, and not from the disk.
func (s *Session) List(ctx context.Context, revision string, paths ...string) (*Inventory, error) {
	j, err := s.startList(ctx, revision, paths)
	if err != nil {
		return nil, err
	}
	defer j.close()
	targets, err := j.sortedTargets(ctx)
	if err != nil {
		return nil, err
	}
	files, err := mapInParallel(ctx, targets, j.listFile)
	if err != nil {
		return nil, err
	}
	var all listedFile
	for _, file := range files {
		all.agents = append(all.agents, file.agents...)
		all.outcomes = append(all.outcomes, file.outcomes...)
		all.unchecked = append(all.unchecked, file.unchecked...)
	}
	for _, dir := range slices.Sorted(maps.Keys(j.scope.unseen)) {
		why := rules.Unchecked{Why: j.scope.unseen[dir]}
		all.unchecked = append(all.unchecked, rules.UncheckedFile{Path: dir, Unchecked: why})
	}
	if len(all.agents) == 0 && len(all.unchecked) == 0 && !j.options.AllowEmpty {
		return nil, ErrNoCards
	}
	return j.inventoryOf(all)
}

func (s *Session) startList(ctx context.Context, revision string, paths []string) (*job, error) {
	parts := policyParts{keys: true}
	if revision == "" {
		return s.start(ctx, paths, parts)
	}
	if s.repo == nil {
		return nil, ErrNeedsGit
	}
	if len(paths) == 0 {
		paths = s.options.Paths
	}
	for _, path := range paths {
		if _, inside := s.paths.FromRoot(path); !inside || path == stdinArg {
			return nil, fmt.Errorf("%s is outside the repository, so no revision has it", safetext.Printable(path))
		}
	}
	commit, err := s.repo.Commit(ctx, revision)
	if err != nil {
		return nil, err
	}
	j, err := s.with(s.readingOptions()).startOn(ctx, s.repo.Revision(ctx, commit), nil, paths, parts)
	return j, atRevision(revision, err)
}

// readingOptions keeps the options that say how cards are found and read, and drops those that choose a version.
func (s *Session) readingOptions() Options {
	o := s.options
	return Options{Dir: o.Dir, Config: o.Config, JWKS: o.JWKS, Code: o.Code, AllowEmpty: o.AllowEmpty}
}

// atRevision says where a faulty file was read, since the copy on disk may be sound. err may be nil.
func atRevision(revision string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("at %s: %w", safetext.Printable(revision), err)
}

// listedFile is what one file adds to an inventory.
type listedFile struct {
	agents []*Agent
	judged // the outcomes only say where each card's pin is
}

func (j *job) listFile(t target) (listedFile, error) {
	c, err := j.now.read(t)
	if err != nil {
		return listedFile{}, err
	}
	var file listedFile
	for _, e := range slices.Concat(c.checked, c.lost) {
		pin, err := j.pinOf(e.id)
		if err != nil {
			return listedFile{}, err
		}
		agent := describeAgent(e, pin)
		agent.checkSignatures(e.card, j.now.policy.KeysFor(t.path))
		summary := rules.Summary{ID: agent.ID, Path: t.path}
		if pin != nil {
			summary.PinPath = pin.Path
		}
		file.agents = append(file.agents, agent)
		file.outcomes = append(file.outcomes, &outcome{id: e.id, summary: summary})
	}
	file.unchecked = c.uncheckedAt(t.path)
	return file, nil
}

// checkSignatures gives the state that a scan gives. keys may be nil.
func (a *Agent) checkSignatures(card *rules.Card, keys *rules.Keys) {
	if keys != nil {
		a.Signature = rules.Builtin().Check(rules.Input{Card: card, Keys: keys, Floor: rules.None}, nil).Signature
	}
	signatures := rules.Signatures(card)
	verifies := a.Signature == rules.SignatureVerified || a.Signature == rules.SignaturePartial
	if verifies && len(signatures) > 1 {
		signatures = slices.DeleteFunc(rules.Signatures(card, keys), func(s rules.SignatureState) bool {
			return s.Status != rules.SignatureVerified
		})
	}
	for _, signature := range signatures {
		a.KeyIDs = append(a.KeyIDs, signature.KeyID)
	}
	a.KeyIDs = distinct(a.KeyIDs)
}

// inventoryOf adds what depends on several files: the pins that cards share, and the links to checked cards.
func (j *job) inventoryOf(all listedFile) (*Inventory, error) {
	sharers, err := j.sharers(all.outcomes)
	if err != nil {
		return nil, err
	}
	cards := make([]rules.Summary, len(all.agents))
	for i, agent := range all.agents {
		cards[i] = all.outcomes[i].summary
		if len(sharers[agent.ID]) > 0 {
			agent.Pin = rules.PinMismatch
		}
	}
	unchecked, err := dropLinkTargets(j.now.files, all.unchecked, cards)
	return &Inventory{Agents: all.agents, Unchecked: unchecked}, err
}

// mapInParallel converts the items on every core, and keeps their order. It stops at the first error.
func mapInParallel[T, U any](ctx context.Context, items []T, convert func(T) (U, error)) ([]U, error) {
	results := make([]U, len(items))
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() (err error) {
			for err == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					return nil
				}
				results[i], err = convert(items[i])
				err = cmp.Or(ctx.Err(), err)
			}
			return err
		})
	}
	return results, group.Wait()
}
