package clients

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/mod/semver"
)

// The protocols that a client may speak. A2A 0.2 and 0.3 have the same methods.
const (
	Wire03 = "0.3"
	Wire10 = "1.0"
)

// always ignores the version, and takes the first offer.
func always(wire string) func(setting) rating {
	return func(setting) rating { return rating{rank: 1, wire: wire} }
}

// lastWins ignores the version. The client keeps the offers in a map by binding, so a later one replaces an earlier.
func lastWins(wire string) func(setting) rating {
	return func(setting) rating { return rating{rank: 1, wire: wire, lastWins: true} }
}

func ratePython(version setting) rating {
	switch version.text {
	case "1.0":
		return rating{rank: 4, wire: Wire10}
	case "":
		return rating{rank: 1, wire: Wire10}
	}
	parsed, ok := parsePEP440(version.text)
	switch {
	case !ok || parsed.compare(0, 3) < 0:
		return rating{}
	case parsed.compare(1, 0) < 0:
		return rating{rank: 2, wire: Wire03}
	case parsed.compare(1, 0) == 0:
		return rating{rank: 2, wire: Wire10}
	}
	return rating{rank: 3, wire: Wire10}
}

// pep440 is a version as Python's packaging library reads it.
type pep440 struct {
	release []int
	offset  int // -1 for a pre-release, 1 for a post-release or a local one
}

var pep440Pattern = sync.OnceValue(func() *regexp.Regexp {
	const number = `[-_.]?\d*`
	return regexp.MustCompile(`(?i)^\s*v?(\d+(?:\.\d+)*)` +
		`([-_.]?(?:alpha|a|beta|b|preview|pre|c|rc)` + number + `)?` +
		`(-\d+|[-_.]?(?:post|rev|r)` + number + `)?` +
		`([-_.]?dev` + number + `)?` +
		`(\+[a-z\d]+(?:[-_.][a-z\d]+)*)?\s*$`)
})

func parsePEP440(text string) (version pep440, ok bool) {
	release := text
	if strings.Trim(text, "0123456789.") != "" || strings.Trim(text, ".") != text {
		parts := pep440Pattern().FindStringSubmatch(text)
		if parts == nil {
			return pep440{}, false
		}
		release = parts[1]
		pre, post, dev, local := parts[2] != "", parts[3] != "", parts[4] != "", parts[5] != ""
		if pre || dev && !post {
			version.offset = -1
		} else if post || local {
			version.offset = 1
		}
	}
	for digits := range strings.SplitSeq(release, ".") {
		number, err := strconv.Atoi(digits)
		if err != nil {
			return pep440{}, false
		}
		version.release = append(version.release, number)
	}
	return version, true
}

func (v pep440) compare(major, minor int) int {
	other := make([]int, max(2, len(v.release)))
	release := slices.Clone(other)
	copy(release, v.release)
	copy(other, []int{major, minor})
	return slices.Compare(append(release, v.offset), append(other, 0))
}

// rateJS prefers the last offer whose version is exactly "1.0", and speaks 1.0 to any.
func rateJS(version setting) rating {
	if version.text == "1.0" {
		return rating{rank: 2, wire: Wire10, lastWins: true}
	}
	return rating{rank: 1, wire: Wire10}
}

func rateJSCompat(version setting) rating {
	r := rateJS(version)
	r.throws = !version.isText && !isFalsyInJS(version.node)
	if isLegacyInJS(version.text) {
		r.wire = Wire03
	}
	return r
}

// isLegacyInJS holds for no version at all, and from 0.3 up to 1.0.
func isLegacyInJS(version string) bool {
	if strings.TrimSpace(version) == "" {
		return true
	}
	major, minor, _ := strings.Cut(version, ".")
	return leadingNumber(major) == 0 && leadingNumber(minor) >= 3
}

// leadingNumber is JavaScript's parseInt, with -1 for no number.
func leadingNumber(text string) int {
	text = strings.TrimSpace(text)
	rest := strings.TrimLeft(text, "0123456789")
	number, err := strconv.Atoi(strings.TrimSuffix(text, rest))
	if err != nil {
		return -1
	}
	return number
}

func majorInGo(version setting) string {
	return semver.Major("v" + strings.TrimPrefix(version.text, "v"))
}

func rateGo(version setting) rating {
	if majorInGo(version) == "v1" {
		return rating{rank: 2, wire: Wire10}
	}
	return rating{}
}

func rateGoCompat(version setting) rating {
	if majorInGo(version) == "v0" {
		return rating{rank: 1, wire: Wire03}
	}
	return rateGo(version)
}
