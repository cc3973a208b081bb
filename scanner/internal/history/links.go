package history

import (
	"cmp"
	"maps"
	"slices"

	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// fewChanges is how many changed files are cheaper to read than the root is to list.
const fewChanges = 16

// mayReachOtherFiles reports whether a changed file is a link, a pin or a part of the policy, or could be what a
// linked card leads to.
func (d *Diff) mayReachOtherFiles() (bool, error) {
	if d.ConfigChanged || len(d.Changed) > fewChanges {
		return true, nil
	}
	p := d.Now.Policy
	for path, change := range d.Changed {
		if change.Link || change.Submodule || p.IsCard(path) || p.IsPolicyFile(path) || p.Config.MayBePin(path) {
			return true, nil
		}
	}
	return d.anyChangeHolds(func(_ string, data []byte) bool {
		return snapshot.MayBeDocument(data) || reader.MayHoldCard(data)
	})
}

// followLinks adds the links that lead to a changed file.
func (r *Reach) followLinks(named []snapshot.Target, inIndex bool) error {
	isLink := func(file source.File) bool { return file.Link }
	links, err := r.Now.Documents.Paths(isLink)
	if err != nil {
		return err
	}
	for _, t := range named {
		links = append(links, t.Path)
	}
	if inIndex { // its usual listing has only JSON files
		matter, err := r.sourceLinksMatter()
		if err == nil && matter {
			var more []string
			more, err = r.Now.Sources.Paths(isLink)
			links = append(links, more...)
		}
		if err != nil {
			return err
		}
	}
	for _, link := range links {
		touched, err := r.Touches(link)
		if err != nil {
			return err
		}
		if touched {
			r.Touched[link] = true
		}
	}
	return cmp.Or(r.followPinFolders(r.Now), r.followPinFolders(r.Before))
}

// followPinFolders adds the pins that the change touches behind a linked folder, by the names that their cards use.
func (r *Reach) followPinFolders(version *snapshot.Snapshot) error {
	for _, dir := range version.Policy.Config.PinFolders() {
		linked, err := snapshot.Destination(version.Files, dir)
		if err != nil {
			return err
		}
		if linked == dir || !source.IsFolder(version.Files, dir) {
			continue
		}
		files := slices.Collect(maps.Keys(r.Changed))
		if r.changesLink() { // the folder may now lead elsewhere, which touches every pin in it
			listed, err := r.Now.Documents.Paths(func(source.File) bool { return true })
			if err != nil {
				return err
			}
			files = append(files, listed...)
		}
		for _, file := range files {
			if snapshot.IsUnder(linked, file) {
				r.Touched[dir+file[len(linked):]] = true
			}
		}
	}
	return nil
}

// sourceLinksMatter reports whether a linked source file could have a finding that its target does not have.
func (d *Diff) sourceLinksMatter() (bool, error) {
	if !d.Now.ChecksCode() {
		return false, nil
	}
	files, err := d.Now.Documents()
	c := d.Now.Policy.Config
	hasPins := slices.ContainsFunc(files, func(file source.File) bool { return c.MayBeCodePin(file.Path) })
	if err != nil {
		return false, err
	}
	if len(d.Changed) > fewChanges || d.changesLink() {
		return true, nil
	}
	return d.anyChangeHolds(func(path string, data []byte) bool {
		interest := d.Now.Target(path).Interest
		return interest != snapshot.CardFile && (hasPins || interest != snapshot.AllCards) && reader.MayHoldCard(data)
	})
}

// dropLinkTargets leaves a file of another name to the card that is a link to it. A change to its pin brings it back.
func (r *Reach) dropLinkTargets() error {
	var targets []snapshot.Target
	for path := range r.Affected {
		targets = append(targets, r.Now.Target(path))
	}
	kept, err := r.Now.WithoutLinkTargets(targets)
	clear(r.Affected)
	for _, t := range kept {
		r.Affected[t.Path] = true
	}
	return err
}
