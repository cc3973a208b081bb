package clients_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clients"
	"cardscan/testdata/cardtest"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/clients.md")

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

func tableOfClients() string {
	evidence := map[clients.Evidence]string{
		clients.SourceRead:  "only read",
		clients.RunRecorded: "read, and compared with recorded runs",
		clients.RunInTests:  "read, and run by the tests",
	}
	table := "| id | SDK | the SDK was |\n|---|---|---|\n"
	for _, client := range clients.All() {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", client.ID, client.SDK, evidence[client.Evidence])
	}
	return table
}

func tableOfPlatforms() string {
	table := "| id | platform | it asks for |\n|---|---|---|\n"
	for _, platform := range clients.Platforms() {
		var demands []string
		for _, demand := range platform.Demands {
			demands = append(demands, fmt.Sprintf("%s ([source](%s))", demand.Text, demand.Source))
		}
		table += fmt.Sprintf("| `%s` | %s | %s |\n", platform.ID, platform.Name, strings.Join(demands, "<br>"))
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
	want := page
	tables := map[string]string{"clients": tableOfClients(), "grid": gridOfShapes(), "platforms": tableOfPlatforms()}
	for name, table := range tables {
		section := regexp.MustCompile(`(?s)<!-- ` + name + ` -->\n.*?<!-- end -->`)
		if !section.MatchString(want) {
			t.Fatalf("the page has no place for the table %q", name)
		}
		want = section.ReplaceAllLiteralString(want, "<!-- "+name+" -->\n\n"+table+"\n<!-- end -->")
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if page != want {
		t.Error("docs/clients.md is stale; run: go test ./rules/internal/clients -update")
	}
}
