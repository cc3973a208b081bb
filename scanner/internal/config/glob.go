package config

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MaxGlobSize is the most bytes that a glob may have.
const MaxGlobSize = 1024

// Globs are valid patterns for paths from the root.
type Globs []string

func everyPath() Globs { return Globs{"**"} }

func matches(glob, name string) bool { return glob == "**" || doublestar.MatchUnvalidated(glob, name) }

// covers is matches, but a pattern that may name a folder also covers all that is in it.
func covers(glob, name string) bool {
	if matches(glob, name) {
		return true
	}
	mayNameFolder := !strings.HasSuffix(glob, "*") && !strings.HasSuffix(glob, ".json")
	return mayNameFolder && matches(glob+"/**", name)
}

func (g Globs) lower() Globs {
	lowered := make(Globs, len(g))
	for i, glob := range g {
		lowered[i] = strings.ToLower(glob)
	}
	return lowered
}

// Literal is the pattern that matches exactly this path.
func Literal(name string) string {
	var glob strings.Builder
	for _, r := range name {
		if strings.ContainsRune(`*?[]{}\!`, r) {
			glob.WriteByte('\\')
		}
		glob.WriteRune(r)
	}
	return glob.String()
}

// cleanGlob takes a pattern as people write it in a .gitignore or a shell.
func cleanGlob(glob string) (string, error) {
	glob = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(glob), "./"), "/")
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	switch {
	case glob == "":
		return "", errors.New("is empty")
	case strings.HasPrefix(glob, "!"):
		return "", errors.New(`starts with "!", which has no meaning here; use exclude`)
	case slices.Contains(strings.Split(glob, "/"), ".."):
		return "", errors.New("leaves the root")
	case separatesWithBackslash(glob):
		return "", errors.New(`has a backslash; separate folders with "/" on every system`)
	case !doublestar.ValidatePattern(glob):
		return "", errors.New("has an unclosed [ or {")
	case len(glob) > MaxGlobSize || strings.Count(glob, "{") > 4 || strings.Count(glob, "**") > 8:
		return "", errors.New("is past the limit of 1,024 bytes, four {…} and eight **")
	}
	return glob, nil
}

func separatesWithBackslash(glob string) bool {
	for _, after := range strings.Split(strings.ReplaceAll(glob, `\\`, ""), `\`)[1:] {
		if after == "" || strings.HasPrefix(after, "**") || !strings.ContainsAny(after[:1], "*?[]{}!") {
			return true
		}
	}
	return false
}

// cleanPath takes a file's path from the root.
func cleanPath(name string) (string, error) {
	name = path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	switch steps := strings.Split(strings.ToLower(name), "/"); {
	case name == ".":
		return "", errors.New("is empty")
	case steps[0] == "" || steps[0] == ".." || steps[0] == "~" || strings.Contains(steps[0], ":"):
		return "", errors.New("leaves the root")
	case slices.Contains(steps, ".git"):
		return "", errors.New("lies in git's own folder")
	}
	return name, nil
}
