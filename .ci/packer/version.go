package main

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// version is one version, as each ecosystem spells it. pip must read both as the same: it takes a .tgz beside
// the wheel for source code, and would choose that if it seemed newer.
type version struct{ npm, python string }

var release = regexp.MustCompile(`^(\d+\.\d+\.\d+)(?:-(?:(a)lpha|(b)eta|(rc))\.?(\d+))?$`)

// versionOf takes what the go command stamps: a tag, a pseudo-version, or "(devel)" where it knows no commit.
func versionOf(stamp string) (version, error) {
	text := strings.TrimPrefix(semver.Canonical(stamp), "v") // without "+dirty"
	switch {
	case text == "":
		return version{"0.0.0-dev.0", "0.0.0.dev0"}, nil
	case module.IsPseudoVersion(stamp):
		next, _, _ := strings.Cut(text, "-")
		committed, err := module.PseudoVersionTime(stamp)
		number := committed.Format(module.PseudoVersionTimestampFormat)
		return version{next + "-dev." + number, next + ".dev" + number}, err
	case release.MatchString(text):
		return version{text, release.ReplaceAllString(text, "$1$2$3$4$5")}, nil
	}
	return version{}, fmt.Errorf("pip cannot spell the version %s; use a tag like v1.2.3 or v1.2.3-rc.1", stamp)
}
