package redact_test

import (
	"strings"
	"testing"

	"cardscan/rules/internal/redact"
	"cardscan/testdata/cardtest"
)

func TestSourceMasksCredentials(t *testing.T) {
	for _, line := range []string{
		`password = "SECRET"`,
		`password: str = f'SECRET'`,
		`const apiKey string = "SECRET"`,
		`clientSecret := "SECRET"`,
		`{"access_token": "SECRET"}`,
		`os.getenv("DB_PASSWORD", "SECRET")`,
		`os.environ.get("DB_PASSWORD") or "SECRET"`,
		"process.env.API_KEY ?? `SECRET`",
		`builder.password("SECRET")`,
		`  password: SECRET # in YAML`,
		`url = "https://ops:SECRET@db.test"`,
	} {
		got := redact.Source(strings.Replace(line, "SECRET", "hunter22", 1))
		if want := strings.Replace(line, "SECRET", "********", 1); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := redact.Source(cardtest.Expand(`connect("«HEX32»")`)); got != `connect("`+strings.Repeat("*", 32)+`")` {
		t.Errorf("a generated word: %s", got)
	}
}

func TestSourceKeepsCodeReadable(t *testing.T) {
	for _, line := range []string{
		`os.getenv("API_KEY", "")`,
		`os.environ["API_KEY"], port=8000`,
		`connect(api_key=settings.api_key, password=read_password())`,
		`token_url="https://login.test/oauth2/token"`,
		`a2a.NewAgentInterface("https://a2a-agents.ferry.test/a2a", a2a.TransportProtocolJSONRPC)`,
		`tags=["password", "reset"]`,
		`tags=["password", "accounts", "self service"]`,
		`"apiKey": APIKeySecurityScheme(type="apiKey", name="X-Ferry-Key", description="Issued by the harbour")`,
		`"bearer": {"type": "http", "description": "Issued by the harbour"}`,
		`security=[{"apiKey": []}, {"token": ["trips:read"]}], name="Ferry"`,
		`description="Resets a password. It won't ask twice.", name="Ferry"`,
		`prompt("Enter the password: ", title="Ferry")`,
		`headers = {"Authorization": f"Bearer {token}"}`,
		`password = config.get("database.login")`,
		`api_key = "YOUR_API_KEY"`,
		`max_tokens=4096, model="ferry-large"`,
		"  password: string;\n  name: 'Ferry'",
		"    api_key: str\n    name = 'Ferry'",
		"    api_key=api_key,\n",
		"self.token = access_token",
		"password: ${DB_PASSWORD}",
		"apiKey:\n  type: apiKey\n  description: Issued by the harbour",
		"if apiKey == \"\" {\n\tpanic(\"no key is set\")\n}",
		"state.token = reply.issued",
		`{ kind: "text", value: result }`,
		"if token:\n    name = 'Ferry'",
	} {
		if got := redact.Source(line); got != line {
			t.Errorf("got %s", got)
		}
	}
}
