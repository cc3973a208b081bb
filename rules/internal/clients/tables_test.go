package clients_test

import (
	"slices"
	"strings"
	"testing"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clients"
	"cardscan/testdata/cardtest"
)

// The interop tests run the Go and JS clients. These cases hold what the source of the others says.
func TestClientsThatTheInteropTestsCannotRun(t *testing.T) {
	second := func(binding, version string) string {
		return `/supportedInterfaces/-={"url":"https://second.example.com","protocolBinding":"` + binding +
			`","protocolVersion":"` + version + `"}`
	}
	const additional = `/additionalInterfaces=[{"url":"https://second.example.com","transport":"JSONRPC"}]`
	for _, c := range []struct{ client, want, changes string }{
		{"python-0.2", "0.3!", "@0.3 /preferredTransport=GRPC"},
		{"python-0.2", "unreadable", "@0.3 /securitySchemes/k/type=mutualTLS"},
		{"python-0.2", "0.3!", "@0.3 /securitySchemes/k/scheme=bearer"},
		{"python-0.2", "0.3", "@0.3 /signatures=1"},
		{"python-0.3", "unreadable", "@0.3 /signatures=1"},
		{"python-0.3", "0.3 second", "@0.3 " + additional},
		{"python-0.3", "0.3", `@0.3 /capabilities/streaming="Yes"`},
		{"python-0.3", "unreadable", "@0.3 /capabilities/streaming=2"},
		{"python-0.3", "unreadable", "@0.3 /version=1"},
		{"python-0.3", "unreadable", "@0.3 /skills=null"},
		{"python-0.3", "0.3", `@0.3 -/defaultInputModes /default_input_modes=[] /provider=null`},
		{"python-0.3", "unreadable", `@0.3 /securitySchemes/k={"type":"apiKey","in":"Header","name":"K"}`},
		{"python-0.3", "no-transport", `@0.3 /url=""`},
		{"python-1.0", "1.0", `/provider=Ferries /capabilities=["tides"]`},
		{"python-1.0", "unreadable", `/capabilities=["streaming"]`},
		{"python-1.0", "unreadable", `/skills=["sailings"]`},
		{"python-1.0", "unreadable", "/skills=null"},
		{"python-1.0", "unreadable", `/security=[{"k":"read"}]`},
		{"python-1.0", "1.0!", `/security=[{"k":"read"}] /securityRequirements=null`},
		{"python-1.0", "1.0!", "/securitySchemes/k/type=bearer"},
		{"python-1.0", "0.3", "@0.3 -/protocolVersion /protocol_version=1"},
		{"python-1.0", "1.0", "@0.3 /protocolVersion=null"},
		{"python-1.0", "no-transport", "@0.3 /preferredTransport=null"},
		{"python-1.0", "no-transport", "IF/protocolVersion=0.3.0-draft"},
		{"python-1.0", "no-transport", "IF/protocolVersion=0.3.0rc1"},
		{"python-1.0", "no-transport", "IF/protocolVersion=1.∞"},
		{"python-1.0", "0.3!", "IF/protocolVersion=1.0.0-rc1"},
		{"python-1.0", "1.0 second", "IF/protocolVersion=1.0.0 " + second("JSONRPC", "1.1")},
		{"python-1.0", "0.3 second", "-IF/protocolVersion " + second("JSONRPC", "0.3")},
		{"dotnet-1.0", "1.0!", `IF/protocolVersion="0.3" IF/protocolBinding=http+json ` + second("JSONRPC", "1.0")},
		{"dotnet-1.0", "1.0", "/skills=null -/name /NAME=Ferry"},
		{"dotnet-1.0", "1.0", `/capabilities/extensions=[{"uri":"u","params":[]}]`},
		{"dotnet-1.0", "unreadable", `/securitySchemes/k/httpAuthSecurityScheme={}`},
		{"dotnet-1.0", "no-transport", "URL=PUT_THE_URL_HERE"},
		{"java-1.0", "1.0", `/version=2 /capabilities/streaming="true" -/name`},
		{"java-1.0", "unreadable", "-/capabilities"},
		{"java-1.0", "unreadable", `/securitySchemes/k/apiKeySecurityScheme={"location":"Header","name":"K"}`},
		{"java-1.0", "1.0 second", "IF/protocolBinding=HTTP+JSON " + second("JSONRPC", "1.0")},
	} {
		verdicts := judge(strings.Fields(c.changes)...)
		v := verdicts[slices.IndexFunc(verdicts, func(v clients.Verdict) bool { return v.Client.ID == c.client })]
		got := v.Status.String()
		if v.Status == clients.Calls {
			got = cell(v)
		}
		if strings.Contains(v.URL.Str(), "second") {
			got += " second"
		}
		if got != c.want {
			t.Errorf("%s with %s: %s, want %s", c.client, c.changes, got, c.want)
		}
	}
}

func TestProblemsAreBounded(t *testing.T) {
	card := a2a.Parse(cardtest.Card("/skills=[" + strings.Repeat("{},", 1000) + "{}]"))
	for _, v := range clients.Judge(card) {
		if len(v.Problems) > 100 || v.Client.ID == "dotnet-1.0" && v.Status != clients.Unreadable {
			t.Errorf("%s: %s with %d problems", v.Client.ID, v.Status, len(v.Problems))
		}
	}
}

// Every scan asks this of every card.
func TestSoundCardsCostAtMostOneAllocation(t *testing.T) {
	for _, changes := range [][]string{nil, {"@0.3"}, dual(typedScheme, wrappedScheme), {wrappedScheme}} {
		card := a2a.Parse(cardtest.Card(changes...))
		calls := false
		if allocations := testing.AllocsPerRun(10, func() { calls = clients.AnyMayCall(card) }); allocations > 1 {
			t.Errorf("%v: %v allocations", changes, allocations)
		}
		if !calls {
			t.Errorf("%v: no client calls", changes)
		}
	}
}
