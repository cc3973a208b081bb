package extract

import (
	"strings"
	"testing"
)

const goHeader = "package main\n\nimport \"github.com/a2aproject/a2a-go/v2/a2a\"\n\n"

func goIcon(name, declarations, before, icon, want string) fieldCase {
	source := declarations + "\nfunc main() {\n" + before + "\nserve(&a2a.AgentCard{Name: `T`, IconURL: " + icon +
		"})\n}"
	return fieldCase{name, source, "iconUrl", want}
}

func TestGoValues(t *testing.T) {
	const getEnv = "func env(k, d string) string {\nif v := os.Getenv(k); v != `` {\nreturn v\n}\nreturn d\n}"
	checkFields(t, "a.go", goHeader, []fieldCase{
		goIcon("declared in any order", "var a = b + \"\\u0041\"\nconst b = `b`", "", "a", "'bA'"),
		goIcon("Sprintf", "", "", "fmt.Sprintf(`%s:%d/%v`, `h`, 80, f())", "'h:80/${f()}'"),
		goIcon("flag", "var h = flag.String(`host`, `h`, ``)", "", "*h", "~'h'"),
		goIcon("flag variable", "", "var h string\nflag.StringVar(&h, `host`, `h`, ``)", "h", "~'h'"),
		goIcon("environment", "", "h := os.Getenv(`H`)\nif h == `` {\nh = `h`\n}", "h", "~'h'"),
		goIcon("helper with a default", getEnv, "", "env(`H`, `h`)", "~'h'"),
		goIcon("set by init", "var h = `a`\nfunc init() { h = `b` }", "", "h", "'b'"),
		goIcon("set in another file", "var h string", "", "h", "?"),
		goIcon("shadowed", "const h = `a`", "h := h + `b`\n{\nh := `c`\n}", "h", "'ab'"),
		goIcon("passed by pointer", "", "h := `a`\nload(&h)", "h", "~'a'"),
		goIcon("decoded into", "type C struct{ H string }", "c := C{H: `a`}\njson.Unmarshal(b, &c)", "c.H", "~'a'"),
		goIcon("method", "type S struct{ h string }\nfunc (s *S) url() string { return s.h }", "s := &S{h: `a`}",
			"s.url()", "'a'"),
		goIcon("builder of strings", "", "var b strings.Builder\nb.WriteString(`a`)", "b.String()", "?<a>"),
		goIcon("new with a value", "", "", "new(`a`)", "'a'"),
		goIcon("zero is left out", "", "", "``", "absent"),
	})
}

func TestGoCards(t *testing.T) {
	const modern = "var c = a2a.AgentCard{Name: `T`, SupportedInterfaces: nil, "
	checkFields(t, "a.go", goHeader, []fieldCase{
		{"zero values", modern + "Provider: &a2a.AgentProvider{Org: `o`}}", "",
			"{name: 'T', provider: {organization: 'o', url: !''}, description: !'', version: !'', " +
				"capabilities: !{streaming: !false, pushNotifications: !false}, defaultInputModes: !null, " +
				"defaultOutputModes: !null, skills: !null, supportedInterfaces: !null}"},
		{"interfaces", "var c = a2a.AgentCard{Name: `T`, SupportedInterfaces: []*a2a.AgentInterface{" +
			"a2a.NewAgentInterface(`u`, a2a.TransportProtocolHTTPJSON), {URL: `v`, ProtocolVersion: a2a.Version}}}",
			"supportedInterfaces",
			"[{url: 'u', protocolBinding: 'HTTP+JSON', protocolVersion: !'1.0'}, " +
				"{url: 'v', protocolVersion: '1.0', protocolBinding: !''}]"},
		{"scheme", modern + "SecuritySchemes: a2a.NamedSecuritySchemes{`k`: a2a.OAuth2SecurityScheme{" +
			"Flows: a2a.ClientCredentialsOAuthFlow{TokenURL: `t`}}}}", "securitySchemes",
			"{k: {oauth2SecurityScheme: {flows: {clientCredentials: {tokenUrl: 't', scopes: !null}}}}}"},
		{"requirements", modern + "SecurityRequirements: a2a.SecurityRequirementsOptions{{`k`: {`read`}, `m`: {}}}}",
			"securityRequirements", "[{schemes: {k: {list: ['read']}, m: {}}}]"},
		{"filled in", "func f() {\nvar c a2a.AgentCard\nc.Name = `T`\n" +
			"c.Skills = append(c.Skills, a2a.AgentSkill{ID: `a`})\n}",
			"skills", "[{id: 'a', name: !'', description: !'', tags: !null}]"},
		{"pointer to a field", modern + "}\nfunc init() {\np := &c.Name\n*p = `U`\n}", "name", "'U'"},
		{"nested zero value", modern + "}\nfunc init() { c.Capabilities.Streaming = true }", "capabilities",
			"{streaming: true, pushNotifications: !false}"},
		{"own struct", "type Card struct {\nN string `json:\"name\"`\nU string `json:\"url\"`\n" +
			"Skills []string `json:\"skills\"`\n" +
			"X int `json:\"-\"`\n}\nvar c = Card{N: `T`, U: `u`, Skills: []string{}, X: 1}", "",
			"{name: 'T', url: 'u', skills: []}"},
		{"map", "var c = map[string]any{`name`: `T`, `url`: `u`, `skills`: []map[string]any{{`id`: `a`}}}", "skills",
			"[{id: 'a'}]"},
	})
}

func TestGoCardsBefore10(t *testing.T) {
	checkFields(t, "a.go", strings.Replace(goHeader, "/v2", "", 1), []fieldCase{
		{"scheme", "var c = a2a.AgentCard{Name: `T`, SecuritySchemes: a2a.NamedSecuritySchemes{" +
			"`k`: a2a.APIKeySecurityScheme{In: a2a.APIKeySecuritySchemeInQuery}}}", "securitySchemes",
			"{k: {type: 'apiKey', in: 'query', name: !''}}"},
	})
}

func TestGoStructIsCopiedByAssignment(t *testing.T) {
	file := readAlone(t, "a.go", goHeader+"func main() {\na := a2a.AgentCard{Name: `A`}\nb := a\nb.Name = `B`\n}\n")
	if len(file.Cards) != 2 {
		t.Fatalf("got %d cards", len(file.Cards))
	}
	for i, want := range []string{"A", "B"} {
		if got := file.Cards[i].Root.Get("name").Text; got != want {
			t.Errorf("card %d is %q, want %q", i, got, want)
		}
	}
}
