package history

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// versions holds the cards of some files, before and after a change.
type versions struct {
	before, after []changes.Card
	troubled      map[string]bool // the source files that may hold more cards than were read
	onRead        FileVisitor     // may be nil
	passedOver    []string        // the files that no scan checks on either side
}

// fatesOf reads the cards of the affected files on both sides of the change, and says what became of them.
func fatesOf(ctx context.Context, r *Reach, onRead FileVisitor) ([]changes.Change, error) {
	var files []string
	for _, file := range slices.Sorted(maps.Keys(r.Affected)) {
		interest := r.Now.Target(file).Interest
		if r.Touched[file] || interest == snapshot.PinnedCards || r.Before.Target(file).Interest > interest {
			files = append(files, file)
		}
	}
	if err := r.prefetch(ctx, r.likelyRead()); err != nil {
		return nil, err
	}
	v := &versions{onRead: onRead, troubled: map[string]bool{}}
	if err := r.readVersions(ctx, v, files, false); err != nil {
		return nil, err
	}
	if err := r.recoverEarlier(v); err != nil {
		return nil, err
	}
	fates := changes.Compare(v.before, v.after)
	if slices.ContainsFunc(fates, func(c changes.Change) bool { return c.Kind == changes.Removed }) {
		// The card may have moved to where no scan looks.
		others := slices.DeleteFunc(v.passedOver, func(file string) bool { return r.Changed[file].Deleted })
		if err := r.prefetch(ctx, others); err != nil {
			return nil, err
		}
		added := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !r.Changed[file].Added })
		err := cmp.Or(r.readVersions(ctx, v, others, true), r.findDisguised(v, fates, added))
		if err != nil {
			return nil, err
		}
		fates = changes.Compare(v.before, v.after)
	}
	for i, fate := range fates {
		if fate.Kind == changes.Removed && v.troubled[reader.ParseID(fate.Before.ID).Path] { // it may still be there
			fates[i].Kind = changes.Changed
			fates[i].After = changes.Card{ID: fate.Before.ID, Stray: true}
		}
	}
	return fates, nil
}

// likelyRead lists the affected files that may be cards, with their pins.
func (r *Reach) likelyRead() []string {
	var paths []string
	for file := range r.Affected {
		if r.Now.Target(file).Interest != snapshot.NoInterest {
			paths = append(paths, file, r.Now.Pins.Path(reader.ID{Path: file}))
		} else if reader.IsJSON(file) {
			paths = append(paths, file)
		}
	}
	return paths
}

// prefetch has a partial clone get both versions of the files in one go.
func (d *Diff) prefetch(ctx context.Context, paths []string) error {
	return cmp.Or(source.Prefetch(ctx, d.Now.Files, paths), source.Prefetch(ctx, d.Before.Files, paths))
}

func (r *Reach) readVersions(ctx context.Context, v *versions, files []string, uncheckedToo bool) error {
	var mu sync.Mutex
	var passedOver []string
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range files {
		group.Go(func() error {
			checked, err := r.CheckedOnEitherSide(file)
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			var one versions
			if checked || uncheckedToo {
				one, err = r.readFile(file, v.onRead)
			}
			mu.Lock()
			defer mu.Unlock()
			if !checked {
				passedOver = append(passedOver, file)
			}
			v.before = append(v.before, one.before...)
			v.after = append(v.after, one.after...)
			maps.Copy(v.troubled, one.troubled)
			return err
		})
	}
	err := group.Wait()
	v.passedOver = passedOver
	return err
}

// readFile gives the cards of one file that are checked on either side, and the new ones that are not.
func (r *Reach) readFile(file string, onRead FileVisitor) (versions, error) {
	change := r.Changed[file]
	var was, is snapshot.Contents
	var err error
	if !change.Added {
		if was, err = r.Before.Read(r.Before.Target(file)); err != nil {
			return versions{}, err
		}
	}
	t := r.Now.Target(file)
	if change.Deleted { // whatever can still be read there, as through a linked folder, is not listed
		t.Interest = snapshot.NoInterest
	}
	if is, err = r.Now.Read(t); err != nil {
		return versions{}, err
	}
	if onRead != nil {
		if err := onRead(r, file, was, is); err != nil {
			return versions{}, err
		}
	}

	v := versions{troubled: map[string]bool{file: is.Trouble != ""}}
	has := func(list []snapshot.Entry, e snapshot.Entry) bool {
		return slices.ContainsFunc(list, func(other snapshot.Entry) bool { return other.ID == e.ID })
	}
	for _, e := range slices.Concat(was.Checked, was.Strays) {
		if has(was.Checked, e) || has(is.Checked, e) {
			v.before = append(v.before, snapshot.TraitsOf(e, false))
		}
	}
	for _, e := range is.Checked {
		v.after = append(v.after, snapshot.TraitsOf(e, false))
	}
	for _, e := range is.Strays {
		if has(was.Checked, e) || e.Card.IsCard() && !slices.ContainsFunc(was.Strays, e.IsSameAgent) {
			v.after = append(v.after, snapshot.TraitsOf(e, true))
		}
	}
	return v, nil
}
