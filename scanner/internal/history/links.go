package history

import (
	"cmp"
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
	p := d.Now.Policy
	if d.ConfigChanged || len(d.Changed) > fewChanges || d.anyChange(func(c source.Change) bool {
		return c.Link || c.Submodule || p.IsCard(c.Path) || p.IsPolicyFile(c.Path) || p.Config.MayBePin(c.Path)
	}) {
		return true, nil
	}
	return d.anyChangeHolds(func(_ string, data []byte) bool {
		return snapshot.MayBeDocument(data) || reader.MayHoldCard(data)
	})
}

// followLinks lists the root, and adds the links that lead to a changed file.
func (r *Reach) followLinks(named []snapshot.Target) (err error) {
	if r.documents, err = r.Now.Documents(); err != nil {
		return err
	}
	sources, err := r.sourcesWhoseLinksMatter()
	var links []string
	for _, file := range slices.Concat(r.documents, sources) {
		if file.Link {
			links = append(links, file.Path)
		}
	}
	for _, t := range named {
		links = append(links, t.Path)
	}
	r.pinsLinked = r.anyChange(func(c source.Change) bool { return c.Link || c.Submodule })
	return cmp.Or(err, r.markTouched(r.Touched, links), r.followPinFolders(r.Now), r.followPinFolders(r.Before))
}

// followPinFolders adds the pins that the change touches behind a linked folder, by the names that their cards use.
func (r *Reach) followPinFolders(version *snapshot.Snapshot) error {
	for _, dir := range version.Policy.Config.PinFolders() {
		trail, err := source.Trail(version.Files, dir)
		if err != nil {
			return err
		}
		r.pinsLinked = r.pinsLinked || version == r.Now && source.IsLinked(trail)
		linked := cmp.Or(trail[len(trail)-1], dir)
		if linked == dir || !source.IsFolder(version.Files, dir) {
			continue
		}
		touch := func(file string) {
			if snapshot.IsUnder(linked, file) {
				r.Touched[dir+file[len(linked):]] = true
			}
		}
		for file := range r.Changed {
			touch(file)
		}
		if r.anyChange(isLink) { // the folder may now lead elsewhere, which touches every pin in it
			for _, file := range r.documents {
				touch(file.Path)
			}
		}
	}
	return nil
}

// sourcesWhoseLinksMatter lists the source files, which the index's documents lack, if a linked one could have
// a finding that its target does not have.
func (r *Reach) sourcesWhoseLinksMatter() (_ []source.File, err error) {
	if r.Index == nil || !r.Now.ChecksCode() {
		return nil, nil
	}
	c := r.Now.Policy.Config
	hasPins := slices.ContainsFunc(r.documents, func(file source.File) bool { return c.MayBeCodePin(file.Path) })
	matter := len(r.Changed) > fewChanges || r.anyChange(isLink)
	if !matter {
		matter, err = r.anyChangeHolds(func(path string, data []byte) bool {
			interest := r.Now.Target(path).Interest
			return interest != snapshot.CardFile && (hasPins || interest != snapshot.AllCards) && reader.MayHoldCard(data)
		})
	}
	if !matter || err != nil {
		return nil, err
	}
	return r.Now.Sources()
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
