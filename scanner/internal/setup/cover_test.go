package setup

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func matchesAny(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(file))
	})
}

func TestCoverMatchesTheWantedFilesAndNoOthers(t *testing.T) {
	folders := []string{"", "agents/", "agents/eu/", "ui/", "[id]/", "a*b/"}
	names := []string{"card", "agent", "bot-%d", "%d.a2a", "package", "x%d"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var sides [2][]string
		for range 1 + random.IntN(80) {
			name := strings.ReplaceAll(names[random.IntN(len(names))], "%d", fmt.Sprint(random.IntN(30)))
			file := folders[random.IntN(len(folders))] + name + ".json"
			if side := random.IntN(4) / 3; !slices.Contains(slices.Concat(sides[:]...), file) {
				sides[side] = append(sides[side], file)
			}
		}
		globs := cover(sides[0], sides[1])
		for _, file := range slices.Concat(sides[:]...) {
			if wanted := slices.Contains(sides[0], file); matchesAny(globs, file) != wanted {
				t.Fatalf("%s is wanted: %v, but the globs are %q", file, wanted, globs)
			}
		}
	}
}

func TestCoverWritesWhatAPersonWould(t *testing.T) {
	for _, c := range []struct{ wanted, others, want string }{
		{"a/card.json b/card.json", "package.json", "**/card.json"},
		{"agents/a/card.json agents/b/card.json", "ui/card.json", "agents/**/card.json"},
		{"registry/a.json registry/b.json", "package.json", "registry/*.json"},
		{"app/[id]/x.json", "", `app/\[id\]/x.json`},
	} {
		if got := strings.Join(cover(strings.Fields(c.wanted), strings.Fields(c.others)), " "); got != c.want {
			t.Errorf("%s without %s: got %s, want %s", c.wanted, c.others, got, c.want)
		}
	}
}
