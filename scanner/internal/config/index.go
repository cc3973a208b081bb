package config

import (
	"slices"
	"strings"
)

// globIndex spares trying a path against every glob of a config that lists thousands of cards.
// Each glob is filed under the rarest name that it spells out, and is tried only against the paths that have that name.
type globIndex struct {
	globs   Globs
	entries []int            // for each glob, the entry of the config that it belongs to
	byName  map[string][]int // under "" are the globs that spell out no name
}

func indexGlobs(globs Globs) globIndex {
	distinct := slices.Compact(slices.Sorted(slices.Values(globs)))
	return indexEntries([]Globs{distinct}, func(g Globs) Globs { return g })
}

func indexEntries[Entry any](entries []Entry, globsOf func(Entry) Globs) globIndex {
	x := globIndex{byName: map[string][]int{}}
	uses := map[string]int{}
	for i, entry := range entries {
		for _, glob := range globsOf(entry) {
			x.globs = append(x.globs, glob)
			x.entries = append(x.entries, i)
			for _, name := range spelledNames(glob) {
				uses[name]++
			}
		}
	}
	for i, glob := range x.globs {
		rarest := ""
		if names := spelledNames(glob); len(names) > 0 {
			rarest = slices.MinFunc(names, func(a, b string) int { return uses[a] - uses[b] })
		}
		x.byName[rarest] = append(x.byName[rarest], i)
	}
	return x
}

// endsName is true between the folders, the file and the anchor of a card's id.
func endsName(r rune) bool { return r == '/' || r == '#' }

// spelledNames lists names that every match of a glob has.
func spelledNames(glob string) []string {
	if group := strings.IndexAny(glob, `{[\`); group >= 0 { // a slash in there need not end a name
		glob = glob[:group] + "*"
	}
	return slices.DeleteFunc(strings.FieldsFunc(glob, endsName), func(name string) bool {
		return strings.ContainsAny(name, "*?\uFFFD") // the last matches any byte that is not UTF-8
	})
}

// candidates lists, in ascending order, the globs that may match a path or an id.
func (x *globIndex) candidates(id string) []int {
	found := slices.Clone(x.byName[""])
	for name := range strings.FieldsFuncSeq(id, endsName) {
		found = append(found, x.byName[name]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// has reports whether any glob passes a test that only a matching or covering glob can pass.
func (x *globIndex) has(name string, test func(glob, name string) bool) bool {
	return slices.ContainsFunc(x.candidates(name), func(i int) bool { return test(x.globs[i], name) })
}

func (x *globIndex) firstEntryFor(file string) (entry int, found bool) {
	for _, i := range x.candidates(file) {
		if covers(x.globs[i], file) {
			return x.entries[i], true
		}
	}
	return 0, false
}

// entriesFor lists, in ascending order, the entries with a glob that covers the file or matches the card's id.
func (x *globIndex) entriesFor(file, anchor string) []int {
	id := cardID(file, anchor)
	var entries []int
	for _, i := range x.candidates(id) {
		if coversCard(x.globs[i], file, id) {
			entries = append(entries, x.entries[i])
		}
	}
	return slices.Compact(entries)
}

func cardID(file, anchor string) string {
	if anchor == "" {
		return file
	}
	return file + "#" + anchor
}

// coversCard tries the id only if the glob has a "#", so that "**/*card" does not match by an anchor's name.
func coversCard(glob, file, id string) bool {
	return covers(glob, file) || id != file && strings.Contains(glob, "#") && matches(glob, id)
}
