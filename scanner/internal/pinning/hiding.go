package pinning

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// hidingPlaces lists the files that may hold a card, and give a scan none: under a name or in a folder that scans
// pass over, or in a text that cannot be parsed. It looks at every file, which only pruning can afford.
func (p *pinner) hidingPlaces() (files []string, err error) {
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
	err = source.List(p.disk, source.Query{Search: search}, func(file source.File) {
		if file.Matched {
			files = append(files, file.Path)
		}
	})
	slices.Sort(files)
	return files, err
}

// whereHidden names a hiding place or a submodule that may hold the card of a pin, and is new since that card was
// last committed.
func (p *pinner) whereHidden(o snapshot.Orphan, hidingPlaces func() ([]string, error)) (string, error) {
	home := cmp.Or(reader.ParseID(o.Card).Path, o.Path)
	last, err := p.disk.LastVersionWith(home)
	if err != nil {
		return "", err
	}
	files, err := hidingPlaces()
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
		if data, err := source.Read(p.disk, file, rules.MaxCardSize); err == nil && bytes.Contains(data, []byte(name)) {
			return "it may be in " + p.Scope.Workdir.Show(file) + " now, where no scan finds it", nil
		}
	}
	why, err := p.disk.UnseenSince(last)
	if why != "" {
		why = "it may have moved, and " + why
	}
	return why, err
}
