package clients

import (
	"slices"
	"strconv"
	"strings"

	pep440 "deps.dev/util/semver"
	"golang.org/x/mod/semver"
)

// The protocols that a client may speak. A2A 0.2 and 0.3 have the same methods.
const (
	wire03 = "0.3"
	wire10 = "1.0"
)

// always ignores the version, and takes the first offer.
func always(wire string) func(setting) rating {
	return func(setting) rating { return rating{rank: 1, wire: wire} }
}

// lastWins ignores the version. The client keeps the offers in a map by binding, so a later one replaces an earlier.
func lastWins(wire string) func(setting) rating {
	return func(setting) rating { return rating{rank: 1, wire: wire, lastWins: true} }
}

// ratePython compares versions as Python's packaging library does.
func ratePython(version setting) rating {
	switch version.text {
	case "1.0":
		return rating{rank: 4, wire: wire10}
	case "":
		return rating{rank: 1, wire: wire10}
	case "0.3", "0.3.0": // as below, without the parsing
		return rating{rank: 2, wire: wire03}
	}
	text := strings.ToLower(strings.TrimSpace(version.text))
	_, err := pep440.PyPI.Parse(text)
	isLax := slices.ContainsFunc([]string{"*", "∞", "..", ".-", "._", ".+"}, func(marks string) bool {
		return strings.Contains(text, marks) // this library takes them, and Python does not
	})
	switch order := pep440.PyPI.Compare(text, "1.0"); {
	case err != nil || isLax || pep440.PyPI.Compare(text, "0.3") < 0:
		return rating{}
	case order < 0:
		return rating{rank: 2, wire: wire03}
	case order == 0:
		return rating{rank: 2, wire: wire10}
	}
	return rating{rank: 3, wire: wire10}
}

// rateJS prefers the last offer whose version is exactly "1.0", and speaks 1.0 to any.
func rateJS(version setting) rating {
	if version.text == "1.0" {
		return rating{rank: 2, wire: wire10, lastWins: true}
	}
	return rating{rank: 1, wire: wire10}
}

func rateJSCompat(version setting) rating {
	r := rateJS(version)
	r.throws = !version.isText && !isFalsyInJS(version.node)
	if isLegacyInJS(version.text) {
		r.wire = wire03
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
		return rating{rank: 2, wire: wire10}
	}
	return rating{}
}

func rateGoCompat(version setting) rating {
	if majorInGo(version) == "v0" {
		return rating{rank: 1, wire: wire03}
	}
	return rateGo(version)
}
