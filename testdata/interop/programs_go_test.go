package interop

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const goProgram = `package program

import (
	"net/http"

	"%[1]s/a2a"
	"%[1]s/a2asrv"
	%[2]s
)

%[3]s
func Handler() http.Handler {
	card := &a2a.AgentCard{%[4]s}
	return %[5]s
}
`

// goRunner asks every program for its card, in memory.
const goRunner = `package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
%s)

func main() {
	var cards []json.RawMessage
	for _, handler := range []http.Handler{%s} {
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, httptest.NewRequest("GET", "/", nil))
		cards = append(cards, reply.Body.Bytes())
	}
	if err := json.NewEncoder(os.Stdout).Encode(cards); err != nil {
		panic(err)
	}
}
`

func TestShowPrintsWhatGeneratedGoProgramsServe(t *testing.T) {
	const module = "github.com/a2aproject/a2a-go"
	dir := t.TempDir()
	var programs []string
	var imports, handlers strings.Builder
	for _, way := range []struct{ name, module, imports, handler string }{
		{"old", module, "", "a2asrv.NewStaticAgentCardHandler(card)"},
		{"new", module + "/v2", "", "a2asrv.NewStaticAgentCardHandler(card)"},
		{
			"both", module + "/v2", `"` + module + `/v2/a2acompat/a2av0"`,
			"a2asrv.NewAgentCardHandler(a2av0.NewStaticAgentCardProducer(card))",
		},
	} {
		for i := range *programCount {
			w := goWriter{newWriter(len(programs), way.module != module)}
			name, card := fmt.Sprint(way.name, i), w.card()
			path := filepath.Join(dir, name, name+".go")
			constants := strings.Join(w.constants, "")
			writeFile(t, path, fmt.Sprintf(goProgram, way.module, way.imports, constants, card, way.handler))
			programs = append(programs, path)
			fmt.Fprintf(&imports, "\t%s \"cardscan/testdata/interop/%[1]s\"\n", name)
			fmt.Fprintf(&handlers, "%s.Handler(), ", name)
		}
	}
	writeFile(t, filepath.Join(dir, "main.go"), fmt.Sprintf(goRunner, &imports, &handlers))
	for _, name := range []string{"go.mod", "go.sum"} {
		writeFile(t, filepath.Join(dir, name), string(readFile(t, name)))
	}
	compareWithShown(t, programs, run(t, dir, "go", "run", "."))
}

type goWriter struct{ *writer }

func (w goWriter) texts(value string) string {
	if w.oneIn(8) {
		return "nil"
	}
	return "[]string{" + w.several(func(int) string { return w.text(value) }) + "}"
}

func (w goWriter) card() string {
	extensions := w.several(func(int) string {
		return "{" + w.some("URI: "+w.address("fares"), "Required: "+w.flag(), "Description: "+w.text("Fares."),
			"Params: map[string]any{"+w.some(`"pets": false`, `"decks": 2`, `"note": ""`)+"}") + "}"
	})
	capabilities := w.some("Streaming: "+w.flag(), "PushNotifications: "+w.flag(),
		w.by("StateTransitionHistory: ", "ExtendedAgentCard: ")+w.flag(),
		"Extensions: []a2a.AgentExtension{"+extensions+"}")
	schemes := w.several(func(i int) string { return fmt.Sprintf(`"s%d": %s`, i, w.scheme()) })
	return `Name: "Ferry", ` + w.interfaces() + ", " + w.some(
		"Description: "+w.text("Books crossings."), "Version: "+w.text("1.0.0"),
		"IconURL: "+w.address("icon.png"), "DocumentationURL: "+w.address("docs"),
		"Provider: &a2a.AgentProvider{"+w.some("Org: "+w.text("Harbour"), "URL: "+w.address("about"))+"}",
		"Capabilities: a2a.AgentCapabilities{"+capabilities+"}",
		"DefaultInputModes: "+w.texts("text/plain"), "DefaultOutputModes: "+w.texts("application/json"),
		"Skills: []a2a.AgentSkill{"+w.several(w.skill)+"}",
		"SecuritySchemes: a2a.NamedSecuritySchemes{"+schemes+"}", w.requirements(),
		w.by("SupportsAuthenticatedExtendedCard: "+w.flag(), ""))
}

func (w goWriter) binding() string {
	return pick(w.generator, "a2a.TransportProtocolJSONRPC", "a2a.TransportProtocolHTTPJSON", `"GRPC"`)
}

func (w goWriter) interfaces() string {
	if !w.v1 {
		additional := w.several(func(int) string {
			return "{" + w.some("URL: "+w.address("more"), "Transport: "+w.binding()) + "}"
		})
		return "URL: " + w.address("a2a") + ", AdditionalInterfaces: []a2a.AgentInterface{" + additional + "}" +
			pick(w.generator, `, ProtocolVersion: "0.3.0"`, ", ProtocolVersion: string(a2a.Version)", "") +
			pick(w.generator, ", PreferredTransport: "+w.binding(), "")
	}
	return "SupportedInterfaces: []*a2a.AgentInterface{" + w.several(func(i int) string {
		url := w.address(fmt.Sprint("a2a/", i))
		if w.oneIn(3) {
			return "a2a.NewAgentInterface(" + url + ", " + w.binding() + ")"
		}
		return "{" + w.some("URL: "+url, "ProtocolBinding: "+w.binding(), "Tenant: "+w.text("north"),
			"ProtocolVersion: "+pick(w.generator, `"0.3"`, "a2a.Version", `"0.3.0"`)) + "}"
	}) + "}"
}

func (w goWriter) skill(i int) string {
	return "{" + w.some("ID: "+w.text(fmt.Sprint("skill", i)), "Name: "+w.text("Sailings"),
		"Description: "+w.text("Lists sailings."), "Tags: "+w.texts("ferry"), "Examples: "+w.texts("When?"),
		"InputModes: "+w.texts("text/plain"), w.requirements()) + "}"
}

func (w goWriter) requirements() string {
	return w.by("Security: []a2a.SecurityRequirements{", "SecurityRequirements: a2a.SecurityRequirementsOptions{") +
		w.several(func(int) string { return "{" + w.some(`"s0": {"read"}`, `"s1": {}`) + "}" }) + "}"
}

func (w goWriter) scheme() string {
	about := "Description: " + w.text("Ask the office.")
	switch w.IntN(6) {
	case 0:
		place := w.by("In: a2a.APIKeySecuritySchemeIn", "Location: a2a.APIKeySecuritySchemeLocation")
		return "a2a.APIKeySecurityScheme{" + w.some(about, "Name: "+w.text("X-Key"), place+"Header") + "}"
	case 1:
		return "a2a.HTTPAuthSecurityScheme{" + w.some(about, `Scheme: "bearer"`, "BearerFormat: "+w.text("JWT")) + "}"
	case 2:
		return "a2a.OpenIDConnectSecurityScheme{" + w.some(about, "OpenIDConnectURL: "+w.address("id")) + "}"
	case 3:
		return "a2a.MutualTLSSecurityScheme{" + w.some(about) + "}"
	}
	return "a2a.OAuth2SecurityScheme{Flows: " + w.flows() + ", " +
		w.some(about, "Oauth2MetadataURL: "+w.address("oauth")) + "}"
}

func (w goWriter) flows() string {
	token, login := "TokenURL: "+w.address("token"), "AuthorizationURL: "+w.address("login")
	kinds := [][]string{
		{"ClientCredentials", token}, {"Implicit", login}, {"Password", token},
		{"AuthorizationCode", token, login, w.by("", "PKCERequired: "+w.flag())},
	}
	if w.v1 {
		kinds = append(kinds, []string{"DeviceCode", token, "DeviceAuthorizationURL: " + w.address("device")})
	}
	kind := kinds[w.IntN(len(kinds))]
	scopes := "Scopes: map[string]string{" + w.some(`"read": `+w.text("Reads.")) + "}"
	flow := "a2a." + kind[0] + "OAuthFlow{" + w.some(append(kind[1:], scopes, "RefreshURL: "+w.address("new"))...) + "}"
	return w.by("a2a.OAuthFlows{"+kind[0]+": &"+flow+"}", flow)
}
