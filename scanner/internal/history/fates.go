package history

import (
	"cmp"
	"maps"
	"slices"

	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// versions holds the cards of some files, before and after a change.
type versions struct {
	before, after []changes.Card
	troubled      map[string]bool // the source files that may hold more cards than were read
	passedOver    []string        // the files that no scan checks on either side
}

// findFates reads the cards of the affected files on both sides of the change, and says what became of them.
func (r *Reach) findFates() ([]changes.Change, error) {
	var files []string
	for _, file := range slices.Sorted(maps.Keys(r.Affected)) {
		interest := r.Now.Target(file).Interest
		if r.Touched[file] || interest == snapshot.PinnedCards || r.Before.Target(file).Interest > interest {
			files = append(files, file)
		}
	}
	v := &versions{troubled: map[string]bool{}}
	err := r.readVersions(v, files, r.likelyRead(), func(file string) (versions, error) {
		if checked, err := r.CheckedOnEitherSide(file); !checked || err != nil {
			return versions{passedOver: []string{file}}, err
		}
		return r.readFile(file)
	})
	if err := cmp.Or(err, r.recoverEarlier(v)); err != nil {
		return nil, err
	}
	fates := changes.Compare(v.before, v.after)
	if slices.ContainsFunc(fates, func(c changes.Change) bool { return c.Kind == changes.Removed }) {
		// The card may have moved to where no scan looks.
		others := slices.DeleteFunc(v.passedOver, func(file string) bool { return r.Changed[file].Deleted })
		err := r.readVersions(v, others, others, r.readFile)
		added := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !r.Changed[file].Added })
		if err := cmp.Or(err, r.findDisguised(v, fates, added)); err != nil {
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
		if r.Now.Watches(file) {
			paths = append(paths, file, r.Now.Pins.Path(reader.ID{Path: file}))
		} else if reader.IsJSON(file) {
			paths = append(paths, file)
		}
	}
	return paths
}

// readVersions adds files to v. First it has a partial clone get both versions of the likely ones in one go.
func (d *Diff) readVersions(v *versions, files, likely []string, read func(string) (versions, error)) error {
	if err := cmp.Or(source.Prefetch(d.Now.Files, likely), source.Prefetch(d.Before.Files, likely)); err != nil {
		return err
	}
	parts, err := parallel.Map(source.Context(d.Now.Files), files, read)
	for _, part := range parts {
		v.before = append(v.before, part.before...)
		v.after = append(v.after, part.after...)
		v.passedOver = append(v.passedOver, part.passedOver...)
		maps.Copy(v.troubled, part.troubled)
	}
	return err
}

// readFile gives the cards of one file that are checked on either side, and the new ones that are not.
func (r *Reach) readFile(file string) (versions, error) {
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
	if is, err = r.Now.Read(t); err == nil && r.OnRead != nil {
		err = r.OnRead(r, file, was, is)
	}
	if err != nil {
		return versions{}, err
	}

	var v versions
	if is.Trouble != "" {
		v.troubled = map[string]bool{file: true}
	}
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
