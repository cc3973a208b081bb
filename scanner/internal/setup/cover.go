package setup

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cardscan/scanner/internal/config"
)

// shortList is how many globs a reader takes in at a glance. Past it, wider globs are worth their risk.
const shortList = 20

// cover returns a short list of globs that match the wanted files and none of the others.
func cover(wanted, others []string) []string {
	globs, _ := choose(wanted, others, narrowGlobs, false)
	if len(globs) > shortList {
		globs, _ = choose(wanted, others, wideGlobs, false)
	}
	return globs
}

// coverWithExceptions is cover, but may match a few of the others. The second list matches those.
func coverWithExceptions(wanted, others []string) (globs, exceptions []string) {
	globs = cover(wanted, others)
	if len(globs) <= shortList {
		return globs, nil
	}
	wider, caught := choose(wanted, others, wideGlobs, true)
	for _, file := range caught {
		exceptions = append(exceptions, exactGlob(file))
	}
	if len(wider)+len(exceptions) < len(globs) {
		return wider, exceptions
	}
	return globs, nil
}

// choose gives each wanted file the glob that matches the most wanted files.
// It also returns the others that those globs match, which are none unless allowFew is set.
func choose(wanted, others []string, globsOf func(string) []string, allowFew bool) (globs, caught []string) {
	const wantedPerException = 2
	wantedCounts := countGlobs(wanted, globsOf)
	otherCounts := countGlobs(others, globsOf)
	chosen := map[string]bool{} // in lower case
	for _, file := range wanted {
		best := exactGlob(file)
		bestCount := 1
		for _, glob := range globsOf(file) {
			count := wantedCounts[strings.ToLower(glob)]
			foreign := otherCounts[strings.ToLower(glob)]
			fits := foreign == 0 || allowFew && foreign*wantedPerException <= count
			if fits && (count > bestCount || bestCount == 1 && glob == nameGlob(file) && hasTellingName(file)) {
				best = glob
				bestCount = count
			}
		}
		globs = append(globs, best)
		chosen[strings.ToLower(best)] = true
	}
	for _, file := range others {
		if slices.ContainsFunc(globsOf(file), func(glob string) bool { return chosen[strings.ToLower(glob)] }) {
			caught = append(caught, file)
		}
	}
	slices.Sort(globs)
	return slices.Compact(globs), caught
}

// countGlobs counts in lower case, because include disregards letter case.
func countGlobs(files []string, globsOf func(string) []string) map[string]int {
	counts := map[string]int{}
	for _, file := range files {
		for _, glob := range globsOf(file) {
			counts[strings.ToLower(glob)]++
		}
	}
	return counts
}

func hasTellingName(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.Contains(name, "agent") || strings.Contains(name, "card")
}

// narrowGlobs lists the globs for a file that a person would write. Of two that match as many, the first is better.
func narrowGlobs(file string) []string {
	var globs []string
	if hasTellingName(file) {
		globs = append(globs, nameGlob(file))
	}
	if dir := path.Dir(file); dir != "." {
		globs = append(globs, literal(dir)+"/*"+literal(path.Ext(file)))
	}
	for _, dir := range ancestors(file) {
		globs = append(globs, dir+nameGlob(file))
	}
	return slices.DeleteFunc(globs, isTooLong)
}

// wideGlobs adds those that go by the start or the end of a name, or by the extension alone.
func wideGlobs(file string) []string {
	extension := path.Ext(file)
	stem := strings.TrimSuffix(path.Base(file), extension)
	var names []string
	if last := strings.LastIndexAny(stem, "-_."); last >= 0 {
		first := strings.IndexAny(stem, "-_.")
		names = append(names, "*"+literal(stem[last:]+extension), literal(stem[:first+1])+"*"+literal(extension))
	}
	names = append(names, "*"+literal(extension))
	globs := narrowGlobs(file)
	for _, name := range names {
		if !strings.Contains(file, "/") {
			globs = append(globs, name)
		}
		for _, dir := range ancestors(file) {
			globs = append(globs, dir+"**/"+name)
		}
	}
	return slices.DeleteFunc(globs, isTooLong)
}

// ancestors lists the folders that hold a file, innermost first, as globs that end in "/".
func ancestors(file string) []string {
	var dirs []string
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		dirs = append(dirs, literal(dir)+"/")
	}
	return dirs
}

func nameGlob(file string) string { return "**/" + literal(path.Base(file)) }

func exactGlob(file string) string {
	if glob := literal(file); !isTooLong(glob) {
		return glob
	}
	return nameGlob(file)
}

func isTooLong(glob string) bool { return len(glob) > config.MaxGlobSize }

// literal matches a name. It has "?" for what a config cannot hold: a byte that is not UTF-8, any number of braces,
// and white space at the start.
func literal(name string) string {
	var glob strings.Builder
	for i, r := range name {
		if r == utf8.RuneError || r == '{' || i == 0 && unicode.IsSpace(r) {
			glob.WriteByte('?')
		} else {
			glob.WriteString(config.Literal(string(r)))
		}
	}
	return glob.String()
}
