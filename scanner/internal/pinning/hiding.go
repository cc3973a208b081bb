package pinning

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"sync"

	"cardscan/rules"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// hidingPlaces is where a card may have gone that no scan finds: under a name or in a folder that scans pass over,
// into a file that cannot be parsed, or into a submodule. It looks at every file, which only pruning can afford.
type hidingPlaces struct {
	*pinner
	files func() ([]string, error) // those that may hold a card, and give a scan none
}

func newHidingPlaces(ctx context.Context, p *pinner) hidingPlaces {
	return hidingPlaces{p, sync.OnceValues(func() (files []string, err error) {
		understood := map[string]bool{}
		for _, w := range p.work {
			understood[w.id.Path] = w.card == nil || w.card.Err() == nil
		}
		policy := p.Now.Policy
		search := &source.Search{Suffixes: []string{""}, Words: reader.CardWords()}
		search.Skip = func(file string) bool {
			isPage := path.Ext(file) == ".md" // it only quotes a card
			return isPage || understood[file] || policy.Config.MayBePin(file) || policy.IsPolicyFile(file)
		}
		err = p.disk.List(ctx, source.Query{Search: search}, func(file source.File) {
			if file.Matched {
				files = append(files, file.Path)
			}
		})
		slices.Sort(files)
		return files, err
	})}
}

// whyKeep names a place that is new since the card of a pin was last committed, and that may hold it.
func (h hidingPlaces) whyKeep(o snapshot.Orphan) (string, error) {
	home := cmp.Or(reader.ParseID(o.Card).Path, o.Path)
	last, err := h.disk.LastVersionWith(home)
	if err != nil {
		return "", err
	}
	files, err := h.files()
	if err != nil {
		return "", err
	}
	name := "" // if the pin does not tell it, any card may be this one
	if o.Pin.Snapshot != nil {
		name, _ = o.Pin.Snapshot.Name()
	}
	for _, file := range files {
		existed, err := source.Exists(last, file)
		if err != nil {
			return "", err
		}
		if existed || file == home {
			continue
		}
		if data, err := source.Read(h.disk, file, rules.MaxCardSize); err == nil && bytes.Contains(data, []byte(name)) {
			return "it may be in " + h.Scope.Workdir.Show(file) + " now, where no scan finds it", nil
		}
	}
	why, err := h.disk.UnseenSince(last)
	if why != "" {
		why = "it may have moved, and " + why
	}
	return why, err
}
