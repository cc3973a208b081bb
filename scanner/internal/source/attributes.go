package source

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	gitattributes     = ".gitattributes"
	maxAttributesSize = 1 << 20
	maxAttributesLine = 2 << 10 // git's own limit
)

// filterRule is a line of an attributes file that sets or clears the attribute "filter".
type filterRule struct {
	pattern string
	filter  string // "" clears it
}

// parseFilterRules reads an attributes file. It expands no macros.
// git check-attr would cost a process for each scan, and cannot read a commit's attributes before git 2.40.
func parseFilterRules(text []byte) []filterRule {
	var rules []filterRule
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		if !strings.Contains(line, "filter") || len(line) > maxAttributesLine {
			continue
		}
		pattern, attributes := cutPattern(strings.TrimSpace(line))
		for _, attribute := range attributes {
			name, value, _ := strings.Cut(attribute, "=")
			if strings.TrimLeft(name, "-!") == "filter" && !strings.HasPrefix(pattern, "#") {
				rules = append(rules, filterRule{asGlob(pattern), value})
			}
		}
	}
	return rules
}

// cutPattern splits a line that is not empty. Its pattern may be quoted as in C.
func cutPattern(line string) (pattern string, attributes []string) {
	if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
		pattern, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		return pattern, strings.Fields(line[len(quoted):])
	}
	fields := strings.Fields(line)
	return fields[0], fields[1:]
}

// asGlob rewrites git's pattern for doublestar, which gives braces a meaning and has no named classes.
func asGlob(pattern string) string {
	return strings.NewReplacer("{", `\{`, "}", `\}`, "[[:space:]]", " ").Replace(pattern)
}

// matches takes a path from the folder of the attributes file.
func (r filterRule) matches(name string) bool {
	if !strings.Contains(r.pattern, "/") {
		name = path.Base(name)
	}
	matched, _ := doublestar.Match(strings.TrimPrefix(r.pattern, "/"), name) // a broken pattern matches nothing
	return matched
}

// filterIn gives the filter of the last rule that matches.
func filterIn(rules []filterRule, name string) (filter string, found bool) {
	for _, rule := range slices.Backward(rules) {
		if rule.matches(name) {
			return rule.filter, true
		}
	}
	return "", false
}

// readFilterRules reads an attributes file outside the work tree. git passes over one that it cannot read.
func readFilterRules(name string) []filterRule {
	text, _ := ReadFile(name, maxAttributesSize)
	return parseFilterRules(text)
}

// userAttributesFile is where git looks by default for the attributes of all the user's repositories.
func userAttributesFile() string {
	home, _ := os.UserHomeDir() // with no home, there is no such file
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "attributes")
}
