package scanner

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// fewChanges is how many changed files are cheaper to read than the root is to list.
const fewChanges = 16

// mayReachOtherFiles reports whether a changed file is a link, a pin or a part of the policy, or could be what a
// linked card leads to.
func (h *history) mayReachOtherFiles() (bool, error) {
	if h.configChanged || len(h.changed) > fewChanges {
		return true, nil
	}
	p := h.now.policy
	for path, change := range h.changed {
		if change.Link || change.Submodule || p.IsCard(path) || p.IsPolicyFile(path) || p.Config.MayBePin(path) {
			return true, nil
		}
	}
	return h.anyChangeHolds(func(_ string, data []byte) bool { return mayBeDocument(data) || reader.MayHoldCard(data) })
}

// mayBeDocument reports whether data starts like a JSON object or a bare digest, in any encoding that a card may have.
func mayBeDocument(data []byte) bool {
	start := bytes.TrimLeft(data, "\xef\xbb\xbf\xff\xfe\x00 \t\r\n\"")
	const digest = "sha256:"
	return bytes.HasPrefix(start, []byte("{")) || bytes.EqualFold(start[:min(len(start), len(digest))], []byte(digest))
}

// anyChangeHolds tests the changed files, as they are and as they were. A file that cannot be read is a match.
func (h *history) anyChangeHolds(test func(path string, data []byte) bool) (bool, error) {
	for path := range h.changed {
		for _, files := range [...]source.Source{h.now.files, h.before.files} {
			data, readErr := source.Read(files, path, rules.MaxCardSize)
			refusal, err := reader.RefusalOf(readErr)
			if err != nil || refusal != "" || readErr == nil && test(path, data) {
				return true, err
			}
		}
	}
	return false, nil
}

// followLinks adds the links that lead to a changed file.
func (h *history) followLinks(named []target, inIndex bool) error {
	isLink := func(file source.File) bool { return file.Link }
	links, err := h.now.documents.paths(isLink)
	if err != nil {
		return err
	}
	for _, t := range named {
		links = append(links, t.path)
	}
	if inIndex { // its usual listing has only JSON files
		matter, err := h.sourceLinksMatter()
		if err == nil && matter {
			var more []string
			more, err = h.now.sources.paths(isLink)
			links = append(links, more...)
		}
		if err != nil {
			return err
		}
	}
	for _, link := range links {
		touched, err := h.touches(link)
		if err != nil {
			return err
		}
		if touched {
			h.touched[link] = true
		}
	}
	return cmp.Or(h.followPinFolders(h.now), h.followPinFolders(h.before))
}

// followPinFolders adds the pins that the change touches behind a linked folder, by the names that their cards use.
func (h *history) followPinFolders(version *snapshot) error {
	for _, dir := range version.policy.Config.PinFolders() {
		linked, err := destination(version.files, dir)
		if err != nil {
			return err
		}
		if linked == dir || !source.IsFolder(version.files, dir) {
			continue
		}
		files := slices.Collect(maps.Keys(h.changed))
		if h.changesLink() { // the folder may now lead elsewhere, which touches every pin in it
			listed, err := h.now.documents.paths(func(source.File) bool { return true })
			if err != nil {
				return err
			}
			files = append(files, listed...)
		}
		for _, file := range files {
			if isUnder(linked, file) {
				h.touched[dir+file[len(linked):]] = true
			}
		}
	}
	return nil
}

// sourceLinksMatter reports whether a linked source file could have a finding that its target does not have.
func (h *history) sourceLinksMatter() (bool, error) {
	if h.now.code == codeOff {
		return false, nil
	}
	files, err := h.now.documents.all()
	c := h.now.policy.Config
	hasPins := slices.ContainsFunc(files, func(file source.File) bool { return c.MayBeCodePin(file.Path) })
	if err != nil || !hasPins && h.now.code != codeChecked {
		return false, err
	}
	if len(h.changed) > fewChanges || h.changesLink() {
		return true, nil
	}
	return h.anyChangeHolds(func(path string, data []byte) bool {
		interest := h.now.target(path).interest
		return interest != cardFile && (hasPins || interest != allCards) && reader.MayHoldCard(data)
	})
}

func (h *history) changesLink() bool {
	for _, change := range h.changed {
		if change.Link {
			return true
		}
	}
	return false
}
