package config

import (
	"path"
	"strings"
	"testing"
)

func isProject(dir string) bool { return dir == "" || dir == "web" }

func TestSearchesCode(t *testing.T) {
	for _, c := range []struct{ config, searched, leftOut string }{
		{
			config: "code: true",
			searched: `main.py test_agent/main.py tester_agent/card.py samples/a/__main__.py examples/b/main.go
				testing/agent.ts agents/vendor/main.py agents/build/index.js latest.py contest/main.go image_gen.go
				src/main/java/com/acme/test/Agent.java spec/agent.spec.yaml Contest.java AUDIT.java
				app/[id]/route.ts test-agent/index.ts`,
			leftOut: `test_card.py a/card_test.py conftest.py tests/card.py a/Tests/b/card.py a2a_pb2.py
				.venv/a.py env/lib/python3.12/site-packages/a2a/types.py card_test.go a2a.pb.go vendor/a/b.go
				zz_generated.deepcopy.go a/testdata/agent.yaml card.test.ts card.spec.js __tests__/card.tsx a.d.ts
				app.min.js dist/index.js build/index.js node_modules/a/index.js src/test/java/Card.java CardTest.java
				CardIT.java target/generated-sources/A.java third_party/a/src/main/java/A.java
				integration-tests/a.py tests-slow/a.py tck/agent.ts itk/main.go ui/mocks/a.ts scripts/test-store.ts`,
		},
		{config: "", searched: "main.py", leftOut: "tests/main.py"},
		{
			searched: "services/vendor/a.py src/acme/build/a.py services/dist/a.ts web/src/third_party/a.ts",
			leftOut:  "web/vendor/a.go web/Build/a.js web/dist/a.js app/static/vendor/a.js services/vendor/tests/a.py",
		},
		{config: "code: []", leftOut: "main.py"},
		{config: "code: YES\nexclude: old", searched: "main.py", leftOut: "old/main.py node_modules/a.js"},
		{config: "code: agents", searched: "agents/a/main.py", leftOut: "main.py agents/a/tests/card.py"},
		{config: "code: '**/*.py'", searched: "a/main.py", leftOut: "main.go a/test_card.py"},
		{config: "code: [tests/live/**]", searched: "tests/live/a.py", leftOut: "tests/live/venv/a.py"},
		{config: "code: ['**', load_test.py]", searched: "main.py load_test.py", leftOut: "card_test.py"},
	} {
		config := parse(t, c.config)
		for file := range strings.FieldsSeq(c.searched) {
			if !config.SearchesCode(file, isProject) {
				t.Errorf("%q leaves out %s", c.config, file)
			}
		}
		for file := range strings.FieldsSeq(c.leftOut) {
			if config.SearchesCode(file, isProject) {
				t.Errorf("%q searches %s", c.config, file)
			}
		}
	}
}

func TestPinsOfCardsInCode(t *testing.T) {
	for _, c := range []struct{ template, file, anchor, pin string }{
		{UniquePin, "agents/pay/main.py", "card", "pins/agents/pay/main.pin.main.py.card.json"},
		{UniquePin, "main.go", "card~2", "pins/main.pin.main.go.card~2.json"},
		{NamedPin, "agents/pay/index.ts", "Server.card", "pins/pay.index.ts.Server.card.json"},
		{NamedPin, "a/agents.yaml", "../x:100%", "pins/a.agents.yaml...%2Fx%3A100%25.json"},
		{"{name}", "v1.2/A.java", "card", "v1.2.A.java.card"},
	} {
		config := parse(t, "pins: {pin: '"+c.template+"'}")
		pin, _ := config.PinOf(c.file, c.anchor)
		if pin != c.pin || !config.MayBeCodePin(pin) || !config.MayBePin(pin) {
			t.Errorf("%s#%s: got %q, want %q, which must pass for a pin", c.file, c.anchor, pin, c.pin)
		}
		dir, anchorOf := config.CodePins(c.file)
		if anchor, found := anchorOf(path.Base(pin)); !found || anchor != c.anchor || path.Clean(dir) != path.Dir(pin) {
			t.Errorf("%s leads back to %q in %q", pin, anchor, dir)
		}
		other, _ := config.PinOf(path.Dir(c.file)+"/other.py", c.anchor)
		if anchor, found := anchorOf(path.Base(other)); found {
			t.Errorf("%s passes for the pin of %s#%s", other, c.file, anchor)
		}
	}
	for _, file := range strings.Fields("pins/pay.json pins/a/agent-card.pin.json pins/a.py.json a.main.py.card.json") {
		if Default().MayBeCodePin(file) {
			t.Errorf("%s passes for the pin of a card in code", file)
		}
	}
}

func TestEntriesNameAFileOrOneOfItsCards(t *testing.T) {
	c := parse(t, `
overrides: {cards: "main.py#old", protocol: 0.3}
ignore:
  - {rule: unsigned, reason: r, cards: main.py}
  - {rule: unsigned, reason: r, cards: "main.py#old"}
  - {rule: unsigned, reason: r, cards: "*old"}`)
	equal(t, c.IgnoresFor("main.py", "old"), []int{0, 1})
	equal(t, c.IgnoresFor("main.py", "new"), []int{0})
	equal(t, c.SettingsOf("main.py", "old").Protocol, "0.3")
	equal(t, c.SettingsOf("main.py", "new").Protocol, "")
}
