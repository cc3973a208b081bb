package scanner_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/checks"
	"cardscan/rules/fix"
	"cardscan/scanner"
	"cardscan/testdata/cardtest"
)

// fixture is a line of a file in testdata/rules, whose README has the format.
type fixture struct {
	file, line     string
	wanted, hints  []string
	name, config   string
	data           []byte
	says           []string
	at             string
	fixed, unfixed bool
}

func loadFixtures(tb testing.TB) []fixture {
	tb.Helper()
	files, err := filepath.Glob("../testdata/rules/*.txt")
	if err != nil || len(files) == 0 {
		tb.Fatal("no fixtures", err)
	}
	var fixtures []fixture
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if strings.TrimSpace(line) == "" || line[0] == '#' {
				continue
			}
			rule := strings.TrimSuffix(filepath.Base(file), ".txt")
			fixtures = append(fixtures, parseFixture(tb, rule, strings.TrimRight(line, "\r\n")))
		}
	}
	return fixtures
}

func parseFixture(tb testing.TB, file, line string) fixture {
	tb.Helper()
	f := fixture{file: file, line: line, name: "agent-card.json", config: "protocol: 0.1"}
	parts := strings.Split(line, " | ")
	for _, word := range strings.Fields(parts[0]) {
		if word[0] == '+' || word[0] == '-' {
			f.hints = append(f.hints, word)
		} else if word != "ok" {
			f.wanted = append(f.wanted, word)
		}
	}
	var changes []string
	for _, part := range parts[1:] {
		switch word, rest, _ := strings.Cut(part, " "); word {
		case "config":
			f.config = rest
		case "name":
			f.name = rest
		case "says":
			f.says = append(f.says, rest)
		case "at":
			f.at = rest
		case "fixed":
			f.fixed = true
		case "unfixed":
			f.unfixed = true
		case "text":
			text, err := strconv.Unquote(`"` + strings.ReplaceAll(rest, `"`, `\"`) + `"`)
			if err != nil {
				tb.Fatal(line, err)
			}
			f.data = append([]byte{}, strings.ReplaceAll(text, "CARD", strings.Trim(string(cardtest.Card()), "{}\n"))...)
		default:
			changes = append(changes, part)
		}
	}
	if f.data == nil {
		f.data = cardtest.Card(changes...)
	}
	return f
}

// lint returns every finding but the one that all these cards have, for lacking a pin.
func lint(tb testing.TB, name string, data []byte, config string) []rules.Finding {
	tb.Helper()
	if config == "{}" {
		config = ""
	}
	result, err := scanner.Lint(name, data, []byte(config+"\nseverity: {report: LOW}"))
	if err != nil {
		tb.Fatal(err)
	}
	return slices.DeleteFunc(result.Findings, func(f rules.Finding) bool { return f.Rule == "CARD-030" })
}

func numbers(findings []rules.Finding, hints bool) []string {
	var list []string
	for _, f := range findings {
		if f.Hint == hints {
			list = append(list, strings.TrimPrefix(f.Rule, "CARD-"))
		}
	}
	slices.Sort(list)
	return list
}

func TestRuleFixtures(t *testing.T) {
	for _, f := range loadFixtures(t) {
		t.Run(f.file, func(t *testing.T) {
			findings := lint(t, f.name, f.data, f.config)
			var said, pointers []string
			for _, finding := range findings {
				said, pointers = append(said, finding.Rule+" "+finding.Text()+" = "+finding.Help), append(pointers, finding.Pointer)
			}
			fail := func(problem string) { t.Errorf("%s\n%s\n%s", problem, f.line, strings.Join(said, "\n")) }
			if !slices.Equal(numbers(findings, false), f.wanted) {
				fail("other findings than wanted")
			}
			for _, hint := range f.hints {
				if slices.Contains(numbers(findings, true), hint[1:]) != (hint[0] == '+') {
					fail("not " + hint)
				}
			}
			for _, words := range f.says {
				if !strings.Contains(strings.Join(said, "\n"), words) {
					fail("nothing says " + words)
				}
			}
			if f.at != "" && !slices.Contains(pointers, f.at) {
				fail("nothing at " + f.at + ", only at " + strings.Join(pointers, " "))
			}
			if !f.fixed && !f.unfixed {
				return
			}
			fixed := fix.Card(rules.Parse(f.data), rules.Settings{Protocol: "0.1"}, fix.Options{}).Data
			mislabelled := func(finding rules.Finding) bool { return !finding.Hint && finding.Fixable != f.fixed }
			if slices.ContainsFunc(findings, mislabelled) {
				fail("a finding is wrong about whether fix mends it")
			}
			if f.unfixed && fixed != nil || f.fixed && len(numbers(lint(t, f.name, fixed, f.config), false)) > 0 {
				fail("fix gives " + string(fixed))
			}
		})
	}
}

func TestEachRuleHasAFaultAndANearMiss(t *testing.T) {
	fires, spares := map[string]bool{}, map[string]bool{}
	for _, f := range loadFixtures(t) {
		fired := slices.Contains(f.wanted, f.file)
		fires[f.file], spares[f.file] = fires[f.file] || fired, spares[f.file] || !fired
	}
	var scripts strings.Builder
	files, _ := filepath.Glob("../testdata/scripts/*.txtar")
	for _, file := range files {
		text, _ := os.ReadFile(file)
		scripts.Write(text)
	}
	for _, rule := range checks.Builtin().Rules() {
		number := strings.TrimPrefix(rule.ID, "CARD-")
		if fires[number] && spares[number] {
			continue
		}
		// A rule that needs more than one card file has its cases in a script, or in a test beside it.
		_, hasFixtures := fires[number]
		_, err := os.Stat("../rules/checks/card" + number + "_test.go")
		if hasFixtures || err != nil && !strings.Contains(scripts.String(), rule.ID) {
			t.Errorf("testdata/rules/%s.txt needs a card that fires the rule and one that does not", number)
		}
	}
}
