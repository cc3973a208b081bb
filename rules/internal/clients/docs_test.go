package clients_test

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clients"
	"cardscan/testdata/cardtest"
)

var update = flag.Bool("update", false, "rewrite the grid of docs/clients.md")

// Changes for cardtest.Card.
const (
	typedScheme    = `/securitySchemes/k={"type":"http","scheme":"bearer"}`
	wrappedScheme  = `/securitySchemes/k/httpAuthSecurityScheme={"scheme":"bearer"}`
	oldRequirement = `/security=[{"k":[]}]`
	newRequirement = `/securityRequirements=[{"schemes":{"k":{"list":[]}}}]`
	twoTypedFlows  = `/securitySchemes/k={"type":"oauth2","flows":{` +
		`"clientCredentials":{"tokenUrl":"https://id.example.com/t","scopes":{}},` +
		`"password":{"tokenUrl":"https://id.example.com/t","scopes":{}}}}`
)

func dual(changes ...string) []string {
	return append([]string{
		`/supportedInterfaces/-={"url":"https://ferry.example.com/v03","protocolBinding":"JSONRPC",` +
			`"protocolVersion":"0.3"}`,
		"/url=https://ferry.example.com/v03", "/preferredTransport=JSONRPC", "/protocolVersion=0.3.0",
	}, changes...)
}

func judge(changes ...string) []clients.Verdict {
	return clients.Judge(a2a.Parse(cardtest.Card(changes...)))
}

// cell is a verdict as the manual shows it.
func cell(v clients.Verdict) string {
	switch {
	case v.OK():
		return v.Wire
	case v.Status == clients.Calls:
		return v.Wire + "!"
	}
	return "–"
}

func gridOfShapes() string {
	migrated, _ := a2a.Migrate(a2a.Parse(cardtest.Card("@0.3")))
	shapes := []struct {
		name     string
		verdicts []clients.Verdict
	}{
		{"1.0", judge()},
		{"1.0, only HTTP+JSON", judge("IF/protocolBinding=HTTP+JSON")},
		{"1.0, only gRPC", judge("IF/protocolBinding=GRPC", "URL=ferry.example.com:443")},
		{"1.0, binding `jsonrpc`", judge("IF/protocolBinding=jsonrpc")},
		{"1.0, interface with no version", judge("-IF/protocolVersion")},
		{"1.0, skill with no tags", judge("-/skills/0/tags")},
		{"1.0, security in the 0.3 form", judge(typedScheme, oldRequirement)},
		{"1.0, byte-order mark", clients.Judge(a2a.Parse(slices.Concat([]byte("\ufeff"), cardtest.Card())))},
		{"dual", judge(dual()...)},
		{"dual, security in both forms", judge(dual(typedScheme, wrappedScheme, oldRequirement, newRequirement)...)},
		{"dual, security in the 0.3 form", judge(dual(typedScheme, oldRequirement)...)},
		{"dual, security in the 1.0 form", judge(dual(wrappedScheme, newRequirement)...)},
		{"0.3", judge("@0.3")},
		{"0.3, after `fix --migrate`", clients.Judge(a2a.Parse(migrated))},
		{"0.3, no `preferredTransport`", judge("@0.3", "-/preferredTransport")},
		{"0.3, two OAuth flows in a scheme", judge("@0.3", twoTypedFlows, oldRequirement)},
		{"0.2", judge("@0.2")},
		{"0.2, no `protocolVersion`", judge("@0.2", "-/protocolVersion")},
		{"0.1, with `authentication`", judge("@0.1")},
	}
	table := "| card |"
	for _, client := range clients.All() {
		table += " " + strings.ReplaceAll(client.ID, "-", " ") + " |"
	}
	table += "\n|---|" + strings.Repeat("---|", len(clients.All())) + "\n"
	for _, shape := range shapes {
		table += "| " + shape.name + " |"
		for _, v := range shape.verdicts {
			table += " " + cell(v) + " |"
		}
		table += "\n"
	}
	return table
}

func TestManualIsCurrent(t *testing.T) {
	const path = "../../../docs/clients.md"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	for _, client := range clients.All() {
		if !strings.Contains(page, "\n| `"+client.ID+"` | ") {
			t.Errorf("docs/clients.md has no row for the client %s", client.ID)
		}
	}
	for _, platform := range clients.Platforms() {
		if !regexp.MustCompile("\n\\| `" + platform.ID + "` \\| .*\\[source\\]").MatchString(page) {
			t.Errorf("docs/clients.md has no row with a source for the platform %s", platform.ID)
		}
	}
	section := regexp.MustCompile(`(?s)<!-- grid -->\n.*?<!-- end -->`)
	if !section.MatchString(page) {
		t.Fatal("the page has no place for the grid")
	}
	want := section.ReplaceAllLiteralString(page, "<!-- grid -->\n\n"+gridOfShapes()+"\n<!-- end -->")
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if page != want {
		t.Error("docs/clients.md is stale; run: go test ./rules/internal/clients -update")
	}
}
