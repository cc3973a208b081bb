package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cardscan/rules/card"
	"cardscan/rules/checks"
	"cardscan/testdata/cardtest"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestRulesPageIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Rules\n\n" +
		"<!-- Made from the rules' own text by: go test ./cmd/cardscan -run RulesPage -update -->\n\n" +
		"HIGH means that a client cannot use the card or that someone is exposed. " +
		"MED means that the card breaks the spec or good practice,\n" +
		"and clients cope. [Check an agent](check.md) says how to start. " +
		"The examples show only the members that matter.\n\n" +
		"| id | name | level | fires when |\n|---|---|---|---|\n")
	for _, rule := range checks.Builtin().Rules() {
		fmt.Fprintf(&page, "| [%s](#%s-%s) | %s | %s | %s |\n",
			rule.ID, strings.ToLower(rule.ID), rule.Name, rule.Name, rule.Severity, rule.Summary)
	}
	for _, rule := range checks.Builtin().Rules() {
		fmt.Fprintf(&page, "\n## %s %s\n\n%s", rule.ID, rule.Name, rule.Markdown())
	}
	path := filepath.Join(repoRoot, "docs", "rules.md")
	if *update {
		writeFile(t, path, []byte(page.String()))
	}
	if strings.ReplaceAll(string(readFile(t, path)), "\r\n", "\n") != page.String() {
		t.Error("docs/rules.md is stale; run: go test ./cmd/cardscan -run RulesPage -update")
	}
}

func TestEveryRuleIsListed(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(repoRoot, "rules", "checks", "card[0-9][0-9][0-9]_*.go"))
	var written []string
	for _, file := range files {
		written = append(written, "CARD-"+filepath.Base(file)[len("card"):][:3])
	}
	listed := regexp.MustCompile(`(?m)^CARD-\d+`).FindAllString(mustRun(t, t.TempDir(), binary, "rules"), -1)
	if !slices.Equal(listed, slices.Compact(written)) {
		t.Errorf("rules/checks has files for %v, and the list in builtin.go gives %v", written, listed)
	}
}

func TestRuleExamples(t *testing.T) {
	for _, rule := range checks.Builtin().Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			if fired := runExample(t, rule.Bad); !slices.Contains(fired, rule.ID) {
				t.Errorf("the bad example gives %v", fired)
			}
			fired := runExample(t, rule.Good)
			fired = slices.DeleteFunc(fired, func(id string) bool { return id == "CARD-030" && rule.ID != id })
			if len(fired) > 0 {
				t.Errorf("the good example gives %v", fired)
			}
		})
	}
}

// runExample acts out an example's sections in a repository, and returns the findings that are not hints.
func runExample(t *testing.T, example string) []string {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, ".well-known", "agent-card.json")
	args := []string{binary, "--format", "json", "--report", "LOW", "--changed"}
	mustRun(t, dir, "git", "init", "-q")
	headings := regexp.MustCompile(`(?m)^// (.*):\n`)
	if !headings.MatchString(example) {
		example = "// now:\n" + example
	}
	var signed []string
	for i, body := range headings.Split(example, -1)[1:] {
		heading := headings.FindAllStringSubmatch(example, -1)[i][1]
		switch heading {
		case ".cardlint.yaml":
			writeFile(t, filepath.Join(dir, heading), []byte(body))
		case "served with no push config store":
			args = append(args[:len(args)-1], "--probe", serveAgent(t, exampleCard(body, nil), nil).URL)
		case "agent.json", "agent-card.prod.json":
			writeFile(t, filepath.Join(dir, ".well-known", heading), exampleCard(body, signed))
		default:
			writeFile(t, file, exampleCard(body, signed))
		}
		if strings.HasPrefix(heading, "as pinned") {
			mustRun(t, dir, binary, "pin", "--reason", heading)
		}
		if strings.HasSuffix(heading, "at the last commit") {
			mustRun(t, dir, "git", "add", ".")
			mustRun(t, dir, "git", "commit", "-qm", "earlier")
		}
		if heading == "as signed" {
			key, err := newKey()
			if err != nil {
				t.Fatal(err)
			}
			writeFile(t, filepath.Join(dir, "key.pem"), key)
			mustRun(t, dir, binary, "sign", file, "--key", "key.pem", "--kid", "k1", "--jwks-out", "keys.json")
			signed = []string{"/signatures=" + string(unmarshal[map[string]json.RawMessage](t, readFile(t, file))["signatures"])}
			args = append(args, "--jwks", "keys.json")
		}
	}
	out, _ := run(t, dir, args...)
	var fired []string
	for _, f := range unmarshal[jsonReport](t, []byte(out)).Findings {
		if !f.Hint {
			fired = append(fired, f.Rule)
		}
	}
	return fired
}

// exampleCard puts an example's members, as they are written, in the place of the sound card's.
func exampleCard(body string, changes []string) []byte {
	var members string
	for line := range strings.Lines(body) {
		if name, found := strings.CutPrefix(strings.TrimSpace(line), "// without "); found {
			changes = append(changes, "-/"+name)
		} else if !strings.HasPrefix(line, "//") {
			members += line
		}
	}
	var sound, given map[string]json.RawMessage
	_ = json.Unmarshal(cardtest.Card(changes...), &sound)
	_ = json.Unmarshal([]byte("{"+members+"}"), &given) // a bad one shows as CARD-012
	maps.DeleteFunc(sound, func(name string, _ json.RawMessage) bool { return given[name] != nil })
	rest, _ := json.Marshal(sound)
	if members == "" {
		return rest
	}
	return []byte("{" + members + "," + string(rest[1:]))
}

// TestReadmeCommands runs each "$" line of the README's console blocks in a copy of the repository,
// and compares the output.
func TestReadmeCommands(t *testing.T) {
	needsUnix(t)
	dir := t.TempDir()
	example := filepath.Join("testdata", "monorepo")
	if err := os.CopyFS(filepath.Join(dir, example), os.DirFS(filepath.Join(repoRoot, example))); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".cardlint.yaml", "testdata/travel_agent.py"} {
		writeFile(t, filepath.Join(dir, name), readFile(t, filepath.Join(repoRoot, name)))
	}
	mustRun(t, dir, "sh", "-c", "git init -q && git add . && git commit -qm clone")
	ran := 0
	readme := string(readFile(t, filepath.Join(repoRoot, "README.md")))
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(readme, -1) {
		for _, step := range strings.Split("\n"+block[1], "\n$ ")[1:] {
			command, want, _ := strings.Cut(step, "\n")
			if strings.HasSuffix(command, ".py") && !readsEveryLanguage() {
				want = "cardscan: testdata/travel_agent.py cannot be checked: " + card.ErrLanguageNotBuilt.Error()
			}
			ran++
			if got, _ := run(t, dir, "sh", "-c", command); strings.TrimSpace(got) != strings.TrimSpace(want) {
				t.Errorf("$ %s\n%s", command, got)
			}
		}
	}
	if ran == 0 {
		t.Error("the README shows no command")
	}
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	manual, _ := filepath.Glob(filepath.Join(repoRoot, "docs", "*.md"))
	contributing, _ := filepath.Glob(filepath.Join(repoRoot, "docs", "contributing", "*.md"))
	localLink := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, page := range slices.Concat(manual, contributing, []string{filepath.Join(repoRoot, "README.md")}) {
		for _, link := range localLink.FindAllStringSubmatch(string(readFile(t, page)), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			text, err := os.ReadFile(target)
			if err != nil || anchor != "" && !slices.Contains(anchorsOf(string(text)), anchor) {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}

// anchorsOf spells a page's headings as GitHub does in links.
func anchorsOf(page string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := strings.ToLower(punctuation.ReplaceAllString(heading[1], ""))
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
