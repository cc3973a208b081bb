package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cardscan/testdata/cardtest"
)

// partners serves cards on loopback, for a repository that lists them.
type partners struct {
	*testing.T
	server  *httptest.Server
	dir     string
	answers sync.Map // by path: the bytes to serve, or a status
}

// newPartners lists twenty partners, named p0 to p19, and serves a card for each.
func newPartners(t *testing.T) *partners {
	t.Parallel()
	p := &partners{T: t, dir: t.TempDir()}
	p.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch answer, _ := p.answers.Load(r.URL.Path); answer := answer.(type) {
		case []byte:
			_, _ = w.Write(answer)
		case int:
			w.Header().Set("Retry-After", "60") // past the time limit, so there is no wait
			w.WriteHeader(answer)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(p.server.Close)
	config := "remote:\n"
	for i := range 20 {
		config += fmt.Sprintf("  - {url: '%s/p%d', card: partners/p%[2]d/agent-card.json}\n", p.server.URL, i)
		p.answers.Store(fmt.Sprint("/p", i), cardtest.Card())
	}
	p.write(".cardlint.yaml", config)
	mustRun(t, p.dir, "git", "init", "-q")
	return p
}

func (p *partners) write(name, text string) { writeFile(p, filepath.Join(p.dir, name), []byte(text)) }

func (p *partners) read(name string) string { return string(readFile(p, filepath.Join(p.dir, name))) }

// expect runs cardscan. Its output must have each of the texts, but none that follows a "!".
func (p *partners) expect(status int, command string, texts ...string) {
	p.Helper()
	out, got := run(p, p.dir, append([]string{binary}, strings.Fields(command)...)...)
	out = filepath.ToSlash(out)
	if got != status {
		p.Fatalf("%s exits %d, want %d:\n%s", command, got, status, out)
	}
	for _, text := range texts {
		if text, unwanted := strings.CutPrefix(text, "!"); strings.Contains(out, text) == unwanted {
			p.Errorf("%s: %q is wrongly there or missing:\n%s", command, text, out)
		}
	}
}

func TestNightlyCheckTellsDriftFromAnOutage(t *testing.T) {
	p := newPartners(t)
	p.expect(2, "fetch --check", "partners/p19/agent-card.json: it has no pin")
	p.expect(0, "fetch", "new partners/p0/agent-card.json", "new partners/p19/agent-card.json", "next: ")
	p.expect(0, "pin")
	p.expect(0, "fetch --check", "PASS: no findings in 20 cards")

	p.answers.Store("/p1", http.StatusServiceUnavailable)
	p.answers.Store("/p2", []byte("<html>Back soon</html>"))
	p.answers.Delete("/p3")
	outages := []string{
		"p1/agent-card.json: the download failed", "503 Service Unavailable",
		"p2/agent-card.json: the download failed", "not an Agent Card",
		"p3/agent-card.json: the download failed", "404 Not Found",
	}
	p.expect(2, "fetch --check", append(outages, "17 cards", "leaves out 3 failed downloads", "!CARD-009")...)

	p.answers.Store("/p4", cardtest.Card("/description=Sells trips."))
	p.expect(1, "fetch --check", append(outages, "CARD-009", "Sells trips.")...)
	p.expect(1, "fetch --check --format github", "::error file=partners/p4/agent-card.json")
	p.expect(1, "fetch --check --format json --output report.json")
	if report := unmarshal[jsonReport](t, []byte(p.read("report.json"))); len(report.Findings) != 1 {
		t.Errorf("got %+v", report)
	}
	p.expect(0, "fetch --check partners/p5 partners/p6/agent-card.json", "2 cards")
	p.expect(0, "", "PASS") // nothing was written

	p.expect(2, "fetch", append(outages, "changed partners/p4/", "Sells trips.", "unchanged partners/p5/")...)
	if p.read("partners/p2/agent-card.json") != string(cardtest.Card()) {
		t.Error("a maintenance page overwrote the card")
	}
	p.expect(1, "", "CARD-009")
	p.expect(0, "pin partners/p4/agent-card.json --reason announced")
	p.expect(0, "fetch --check partners/p4", "PASS")

	p.server.Close()
	p.expect(2, "fetch --check", "p19/agent-card.json: the download failed", "!PASS")
}

func TestCheckUsesTheSettingsAndKeysOfThePath(t *testing.T) {
	p := newPartners(t)
	p.expect(0, "fetch")
	p.expect(0, "pin")
	key, err := newKey()
	if err != nil {
		t.Fatal(err)
	}
	p.write("key.pem", string(key))
	p.write("other.json", string(cardtest.Card("@bare")))
	p.expect(0, "sign other.json --key key.pem --kid k1 --jwks-out keys.json")
	p.write(".cardlint.yaml", p.read(".cardlint.yaml")+
		"keys: {cards: partners/p1, jwks: keys.json}\noverrides: {cards: partners/p2, require: {auth: true}}\n")
	p.expect(1, "fetch --check partners/p1", "CARD-027")
	p.expect(1, "fetch --check partners/p2", "CARD-037")
	p.expect(0, "fetch --check partners/p3")
}

func TestFetchOneURL(t *testing.T) {
	p := newPartners(t)
	saved := append([]byte("\uFEFF"), bytes.ReplaceAll(cardtest.Card(), []byte("\n"), []byte("\r\n"))...)
	p.answers.Store("/.well-known/agent.json", saved)
	to := " --to served/agent-card.json"
	p.expect(0, "fetch "+p.server.URL+to, "new served/agent-card.json")
	if p.read("served/agent-card.json") != string(saved) {
		t.Error("the bytes changed on the way")
	}
	p.expect(0, "fetch "+p.server.URL+"/p0"+to, "reformatted served/agent-card.json", "!next: ")
	p.expect(0, "pin")
	p.expect(0, "fetch --check "+p.server.URL+"/p0"+to, "PASS")

	p.expect(2, "fetch "+p.server.URL+"/none?token=hunter2"+to, "/none: the server answered 404", "!hunter2")
	p.expect(2, "fetch "+strings.Replace(p.server.URL, "//", "//me:hunter2@", 1)+to, "no credentials", "!hunter2")
	p.expect(2, "fetch "+p.server.URL, "needs --to")
	p.expect(2, "fetch --format json", "--check")
	p.expect(2, "fetch partners/p", "has no card at partners/p")
	p.write(".cardlint.yaml", "version: 1\n")
	p.expect(2, "fetch --check", "lists no card")
}

func TestFetchWritesOnlyOverCards(t *testing.T) {
	needsUnix(t)
	p := newPartners(t)
	fetchTo := "fetch " + p.server.URL + "/p0 --to "
	p.expect(0, fetchTo+"agents/pay/agent-card.json")
	p.expect(0, "pin")
	p.expect(2, fetchTo+"notes.txt", "would not take it for a card")

	p.write("README.md", "Read me.")
	p.write("old-pin.json", p.read("pins/pay.json"))
	p.write(".cardlint.yaml", "include: ['**/*.json', '*.yaml']\nextends: base.yaml\nkeys: {jwks: keys.json}\n")
	p.write("base.yaml", "")
	for link, target := range map[string]string{"a.json": "pins/pay.json", "b.json": "README.md", "linked": "pins"} {
		if err := os.Symlink(target, filepath.Join(p.dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	mustRun(t, p.dir, "git", "add", "-A")
	for path, why := range map[string]string{
		".cardlint.yaml":          "the config",
		".CardLint.yaml":          "the config",
		"base.yaml":               "the config",
		"keys.json":               "a key set",
		".cardlint-baseline.json": "the baseline",
		"pins/pay.json":           "a pin",
		"pins/next.json":          "a pin",
		"old-pin.json":            "a pin",
		"a.json":                  "a pin",
		"linked/pay.json":         "a pin",
		"b.json":                  "a link to a file that is no card",
		"../outside.json":         "outside the root",
		".git/card.json":          "",
	} {
		p.expect(2, fetchTo+path, why)
	}
	if changed := mustRun(t, p.dir, "git", "ls-files", "--modified", "--others"); changed != "" {
		t.Error("wrote", changed)
	}
}
