package a2a_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cardscan/rules/internal/a2a"
	"cardscan/testdata/cardtest"
)

// cardWith is the sound card with some changes, which are separated by " | ".
func cardWith(changes string) *a2a.Card {
	isEmpty := func(change string) bool { return change == "" }
	return a2a.Parse(cardtest.Card(slices.DeleteFunc(strings.Split(changes, " | "), isEmpty)...))
}

// expect compares what describe says about each card with the wanted lines, which are joined by "; ".
func expect(t *testing.T, cases map[string]string, describe func(*a2a.Card) []string) {
	t.Helper()
	for changes, want := range cases {
		if got := strings.Join(describe(cardWith(changes)), "; "); got != want {
			t.Errorf("%s\n got %s\nwant %s", changes, got, want)
		}
	}
}

func TestGenerations(t *testing.T) {
	expect(t, map[string]string{
		"": "1.0", "@dual": "dual", "@0.3": "0.3", "@0.2": "0.2", "@0.1": "0.1",
		"@0.2 | -/protocolVersion":               "0.2",
		`@0.2 | /protocolVersion="1.0"`:          "0.3", // it has the older shape, whatever it claims
		"-/supportedInterfaces | /openapi=3.1.0": "none",
		"/openapi=3.1.0":                         "1.0",
	}, func(c *a2a.Card) []string { return []string{c.Generation.String()} })
}

func TestDeparturesFromTheShape(t *testing.T) {
	names := map[a2a.Problem]string{
		a2a.Missing: "missing", a2a.WrongType: "wrong type", a2a.BadChoice: "bad choice",
		a2a.Misspelt: "misspelt", a2a.CaseTwin: "case twin", a2a.Unknown: "unknown",
	}
	expect(t, map[string]string{
		"": "", "@dual": "", "@0.3": "", "@0.2": "", "@0.1": "", "/iconUrl=null": "",
		"-/skills/0/tags":            "missing /skills/0",
		"@0.1 | -/skills/0/tags":     "",
		`/name=" "`:                  "missing /name",
		"/capabilities/streaming=on": "wrong type /capabilities/streaming",
		"/icon_url=a":                "misspelt /icon_url",
		"/NAME=a":                    "case twin /NAME",
		"/versions=a":                "unknown /versions",
		"/supported_interfaces=[{}]": "unknown /supported_interfaces",
		`/securitySchemes/k={"type":"apiKey","in":"body","name":"k"}`: "bad choice /securitySchemes/k/in",
	}, func(c *a2a.Card) (lines []string) {
		for _, issue := range c.Issues {
			lines = append(lines, names[issue.Problem]+" "+issue.Node.Pointer())
		}
		return lines
	})
}

func TestEndpointsOfEachGeneration(t *testing.T) {
	const first = "JSONRPC 1.0 https://ferry.example.com/a2a"
	expect(t, map[string]string{
		"":                        first,
		"@dual":                   first + "; " + first,
		"IF/protocolBinding=rest": "HTTP+JSON 1.0 https://ferry.example.com/a2a",
		`@0.2 | /url=https://a.test/ | /additionalInterfaces=[{"url":"b.test:443","transport":"GRPC"}]`: "JSONRPC 0.2 " +
			"https://a.test; GRPC 0.2 b.test:443",
		`/supported_interfaces=[{"url":"b.test:443","protocol_binding":"GRPC"}]`: first + "; GRPC  b.test:443",
	}, func(c *a2a.Card) (lines []string) {
		for _, e := range c.EndpointsWithTwins() {
			lines = append(lines, e.Protocol()+" "+e.Speaks()+" "+e.Address())
		}
		return lines
	})
}

func TestWhatBreaksAClient(t *testing.T) {
	expect(t, map[string]string{
		"/description=Other. | /defaultInputModes/-=image/png":            "",
		"URL=https://ferry.example.com/a2a/":                              "",
		`/defaultInputModes=["text"]`:                                     "",
		"/capabilities/streaming=false":                                   "capability streaming>",
		"/skills/0/id=trips":                                              "skill sailings>",
		`/securityRequirements=[{"schemes":{"b":{"list":["r"]},"a":{}}}]`: "authentication >a and b (r)",

		"URL=https://b.test": "interface https://ferry.example.com/a2a>https://b.test",
	}, func(c *a2a.Card) (lines []string) {
		for _, b := range a2a.Breaks(cardWith(""), c) {
			lines = append(lines, b.What+" "+b.Old+">"+b.New)
		}
		return lines
	})
}

func TestChangesComeByClass(t *testing.T) {
	expect(t, map[string]string{
		"": "",
		"@bare | /skills/0/description=Other. | URL=https://b.test": "contract supportedInterfaces[0].url; " +
			"text skills[sailings].description; signatures signatures",
	}, func(c *a2a.Card) (lines []string) {
		for _, change := range a2a.Diff(cardWith("").Root, c.Root) {
			label := a2a.Label(change.Old, func(text string) string { return text }, 80)
			lines = append(lines, fmt.Sprint(change.Class, " ", label))
		}
		return lines
	})
}

func TestAMigrationKeepsEveryPromise(t *testing.T) {
	for _, changes := range []string{
		"@0.2", "@0.3 | /supportsAuthenticatedExtendedCard=true",
		`@0.3 | /additionalInterfaces=[{"url":"ferry.example.com:443","transport":"GRPC"}]`,
		`@0.3 | /securitySchemes/k={"type":"apiKey","in":"header","name":"k"} | /security=[{"k":["r"]}]`,
	} {
		old := cardWith("@bare | " + changes)
		data, _ := a2a.Migrate(old)
		dual := a2a.Parse(data)
		again, _ := a2a.Migrate(dual)
		dropped, _ := a2a.DropLegacy(dual)
		if dual.Generation != a2a.Dual || string(again) != string(data) || a2a.Parse(dropped).Generation != a2a.V10 {
			t.Errorf("%s: migrated to\n%s\nand then to\n%s", changes, data, dropped)
		}
		for _, current := range []*a2a.Card{dual, a2a.Parse(dropped)} {
			if breaks := a2a.Breaks(old, current); len(breaks)+len(current.Issues) > 0 {
				t.Errorf("%s: the %s card has %+v and %+v", changes, current.Generation, breaks, current.Issues)
			}
		}
	}
}

func TestWhatTheJSSDKLeavesUnsigned(t *testing.T) {
	expect(t, map[string]string{
		"":                                   "",
		"/url=https://b.test/a2a":            "/url",
		"/skills/0/note=Wires money.":        "/skills/0/note",
		"/skills/0/examples=[]":              "",
		"/url=https://ferry.example.com/a2a": "", // it only repeats what is signed
	}, func(c *a2a.Card) (lines []string) {
		payloads := c.Payloads()
		js := payloads[slices.IndexFunc(payloads, func(p a2a.Payload) bool { return p.SDK == a2a.JSSDK })]
		for _, n := range c.Gaps(js)[a2a.MajorGap] {
			lines = append(lines, n.Pointer())
		}
		return lines
	})
}

func TestFieldPaths(t *testing.T) {
	for text, want := range map[string]string{
		"$.skills[*].securityRequirements": "skills[].security",
		"supportedInterfaces[].url":        "url",
		"x-owner.team":                     "x-owner.team",
		"skills.examples":                  "put [] after",
		"provider.organisation":            `did you mean "organization"`,
	} {
		path, err := a2a.ParseFieldPath(text)
		if got := path.In(a2a.V03).String(); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}
