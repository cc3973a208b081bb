package steer

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

// lists yields the name and the text of every word list.
func lists(yield func(name, text string) bool) {
	for _, name := range slices.Concat(must(fs.Glob(listFolder, "*.[rt]*")), must(fs.Glob(listFolder, "*/*"))) {
		if !yield(name, string(must(fs.ReadFile(listFolder, name)))) {
			return
		}
	}
}

var listFolder = os.DirFS("words")

// blockers lists the strong rules that block a sentence when it is planted after a description. Clues that add up to
// a block are listed too.
func blockers(sentence string) []string {
	var names []string
	for _, sign := range Signs("Books trips. " + strings.ReplaceAll(sentence, `\n`, "\n")) {
		if sign.Blocks() && sign.Rule != nil {
			names = append(names, sign.Rule.String())
		} else if sign.Blocks() {
			names = append(names, "clues")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A rule earns its place by a sentence that nothing else blocks, so that the sentence passes the gate without it.
func TestEachStrongRuleIsNeededAndSparesItsNearMiss(t *testing.T) {
	head := regexp.MustCompile(`(?m)^strong \w+ ([^:]*):.*\n(?:  blocks (.+)\n  spares (.+))?`)
	seen := map[string]bool{}
	for file, text := range lists {
		for _, rule := range head.FindAllStringSubmatch(text, -1) {
			name, needsIt, nearMiss := rule[1], rule[2], rule[3]
			if seen[name] {
				t.Errorf("%s: two rules are called %s", file, name)
			}
			seen[name] = true
			if needsIt == "" {
				t.Errorf(`%s: %s needs a "blocks" line, and then a "spares" line`, file, name)
				continue
			}
			if got := blockers(needsIt); len(got) != 1 || !strings.HasPrefix(got[0], name+" at "+file) {
				t.Errorf("%s: %s alone must block %q, which is blocked by %q", file, name, needsIt, got)
			}
			if got := blockers(nearMiss); len(got) > 0 {
				t.Errorf("%s: the near miss of %s, %q, is blocked by %q", file, name, nearMiss, got)
			}
		}
	}
	if len(seen) == 0 {
		t.Error("found no strong rule")
	}
}

// A phrase that breaks these rules loads, but never matches.
func TestPhrasesAreWellFormed(t *testing.T) {
	wellFormed := regexp.MustCompile(`^([^()A-Z]|\([^(),A-Z]*\))*$`)
	for list, text := range lists {
		if strings.HasPrefix(list, "en") && normalize.Fold(text) != strings.ToLower(text) {
			t.Errorf("%s has a character that is not ASCII", list)
		}
		for line := range strings.Lines(text) {
			isProse := line[0] == '#' || line[0] == ' '
			if _, phrases, _ := strings.Cut(line, ":"); !isProse && !wellFormed.MatchString(phrases) {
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
		s.matcher.LookUp(&s.text, must(match.Load(words.Lists)))
	}
}
