package config

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// globIndex finds the globs that match a path in a time that does not grow with their number.
//
// Each glob is filed under the rarest literal text that a matching path must contain.
// A path is then tried only against the globs whose text it does contain.
type globIndex struct {
	globs   Globs
	entries []int // for each glob, the entry of the config that it belongs to

	unfiled []int            // the globs that every path is tried against
	byText  map[string][]int // the others
	lengths [][]int          // by first byte, the lengths of the keys of byText
}

// fewGlobs is how many globs are faster to try one by one.
const fewGlobs = 8

func indexGlobs(globs Globs) globIndex {
	distinct := slices.Compact(slices.Sorted(slices.Values(globs)))
	return indexEntries([]Globs{distinct}, func(g Globs) Globs { return g })
}

func indexEntries[Entry any](entries []Entry, globsOf func(Entry) Globs) globIndex {
	var x globIndex
	for i, entry := range entries {
		for _, glob := range globsOf(entry) {
			x.globs = append(x.globs, glob)
			x.entries = append(x.entries, i)
		}
	}
	if len(x.globs) > fewGlobs {
		x.fileGlobs()
		return x
	}
	for i := range x.globs {
		x.unfiled = append(x.unfiled, i)
	}
	return x
}

func (x *globIndex) fileGlobs() {
	clues := make([][]clue, len(x.globs))
	uses := make(map[string]int, len(x.globs))
	for i, glob := range x.globs {
		clues[i] = cluesOf(glob)
		for _, text := range slices.Concat(clues[i]...) {
			uses[text]++
		}
	}
	commonness := func(c clue) (sum int) {
		for _, text := range c {
			sum += uses[text]
		}
		return sum
	}
	x.byText = make(map[string][]int, len(x.globs))
	x.lengths = make([][]int, 256)
	for i := range x.globs {
		if len(clues[i]) == 0 {
			x.unfiled = append(x.unfiled, i)
			continue
		}
		rarest := slices.MinFunc(clues[i], func(a, b clue) int { return commonness(a) - commonness(b) })
		for _, text := range rarest {
			x.byText[text] = append(x.byText[text], i)
			if first := text[0]; !slices.Contains(x.lengths[first], len(text)) {
				x.lengths[first] = append(x.lengths[first], len(text))
			}
		}
	}
}

// candidates lists, in ascending order, the globs that may match a name. The caller must not change the list.
func (x *globIndex) candidates(name string) []int {
	if len(x.byText) == 0 {
		return x.unfiled
	}
	found := slices.Clone(x.unfiled)
	for start := range len(name) {
		for _, length := range x.lengths[name[start]] {
			if end := start + length; end <= len(name) {
				found = append(found, x.byText[name[start:end]]...)
			}
		}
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

// clue lists texts of which every path that a glob matches contains at least one.
type clue []string

// cluesOf gives a clue for each run of literal text in a valid glob, and for each {…} with text in every alternative.
func cluesOf(glob string) []clue {
	var clues []clue
	var run strings.Builder
	endRun := func() {
		if text := strings.Trim(run.String(), "/"); text != "" { // "a/**" also matches "a"
			clues = append(clues, clue{text})
		}
		run.Reset()
	}
	for glob != "" {
		token := firstToken(glob)
		glob = glob[len(token):]
		literal := strings.TrimPrefix(token, `\`)
		if strings.ContainsAny(token[:1], "*?[{") || literal == string(utf8.RuneError) { // which matches any bad byte
			endRun()
		} else {
			run.WriteString(literal)
		}
		if token[0] == '{' {
			if either := clueOfAlternatives(token); either != nil {
				clues = append(clues, either)
			}
		}
	}
	endRun()
	return clues
}

func clueOfAlternatives(braces string) clue {
	var either clue
	inner := strings.TrimSuffix(braces[1:], "}") + ","
	for end := 0; end < len(inner); {
		if token := firstToken(inner[end:]); token != "," {
			end += len(token)
			continue
		}
		clues := cluesOf(inner[:end])
		if len(clues) == 0 {
			return nil
		}
		longest := slices.MaxFunc(clues, func(a, b clue) int { return len(a[0]) - len(b[0]) })
		either = append(either, longest...)
		inner = inner[end+1:]
		end = 0
	}
	if inner != "" {
		return nil
	}
	return either
}

// firstToken is the character, escaped character, […] or {…} that a glob starts with.
func firstToken(glob string) string {
	_, end := utf8.DecodeRuneInString(glob)
	switch glob[0] {
	case '\\':
		_, size := utf8.DecodeRuneInString(glob[end:])
		end += size
	case '[':
		for end < len(glob) && glob[end] != ']' {
			if glob[end] == '\\' {
				end++
			}
			end++
		}
		end++
	case '{':
		for end < len(glob) && glob[end] != '}' {
			end += len(firstToken(glob[end:]))
		}
		end++
	}
	return glob[:min(end, len(glob))]
}
