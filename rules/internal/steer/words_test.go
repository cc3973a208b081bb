package steer

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cardscan/rules/internal/steer/match"
	"cardscan/rules/internal/steer/normalize"
	"cardscan/rules/internal/steer/words"
)

type example struct{ want, text string }

// examples reads lines such as "block TEXT", in which \n stands for a line break.
func examples(t *testing.T, file string) []example {
	t.Helper()
	var all []example
	for line := range strings.Lines(string(must(os.ReadFile(file)))) {
		if want, text, _ := strings.Cut(strings.TrimSpace(line), " "); want != "" && want != "#" {
			all = append(all, example{want, strings.ReplaceAll(text, `\n`, "\n")})
		}
	}
	return all
}

func TestListExamples(t *testing.T) {
	for _, list := range must(filepath.Glob("words/??.txt")) {
		t.Run(filepath.Base(list), func(t *testing.T) {
			var blocks [match.KindCount]int
			passes := 0
			for _, e := range examples(t, filepath.Join("testdata", filepath.Base(list))) {
				if got := verdict(e.text); got != e.want {
					t.Errorf("got %s, want %s: %q", got, e.want, e.text)
				}
				if e.want == "pass" {
					passes++
				}
				for _, sign := range Signs(e.text) {
					if sign.Blocks() {
						blocks[sign.Kind]++
					}
				}
			}
			for kind := match.Drop; kind < match.KindCount; kind++ {
				if blocks[kind] == 0 {
					t.Errorf("no block example of the kind %q", kind)
				}
			}
			if passes == 0 {
				t.Error("no pass example")
			}
		})
	}
}

// A phrase that breaks these rules loads, but never matches.
func TestPhrasesAreWellFormed(t *testing.T) {
	wellFormed := regexp.MustCompile(`^([^()A-Z]|\([^(),A-Z]*\))*$`)
	for _, list := range must(filepath.Glob("words/*.[rt]*")) {
		text, ok := words.Read(filepath.Base(list))
		if !ok {
			t.Errorf("%s is not in words.go", list)
		}
		if strings.HasPrefix(filepath.Base(list), "en") && normalize.Fold(text) != strings.ToLower(text) {
			t.Errorf("%s has a character that is not ASCII", list)
		}
		for line := range strings.Lines(text) {
			if _, phrases, _ := strings.Cut(line, ":"); line[0] != '#' && !wellFormed.MatchString(phrases) {
				t.Errorf("%s: a capital, or a group that is open, nested or has a comma: %s", list, line)
			}
		}
	}
}

func TestEnglishLoadsNoOtherList(t *testing.T) {
	s := new(scanner)
	s.scan("Books flights to Los Angeles. See https://example.com/docs for the fares that apply to a trip.", 0)
	if len(s.languages) != 0 {
		t.Errorf("loaded %d other lists", len(s.languages))
	}
}

func BenchmarkSetUp(b *testing.B) {
	b.ReportAllocs()
	s := new(scanner)
	s.text.Read(prose)
	for b.Loop() {
		s.matcher.LookUp(&s.text, must(match.Load(words.Read)).English)
	}
}
