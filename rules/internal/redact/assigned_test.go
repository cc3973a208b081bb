package redact_test

import (
	"strings"
	"testing"

	"cardscan/rules/internal/redact"
)

func wantMasked(t *testing.T, code, value string) {
	t.Helper()
	want := strings.ReplaceAll(code, "SECRET", strings.Repeat("*", len(value)))
	if got := redact.Source(strings.ReplaceAll(code, "SECRET", value)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSourceMasksAnyValueOfATellingName(t *testing.T) {
	for _, code := range []string{
		`connect(user="ops", password="SECRET", port=1)`,
		`api_key: Optional[str] = "SECRET"`,
		`token: str | None = 'SECRET'`,
		`password: SecretStr = Field(default="SECRET", description="Of the database")`,
		`password = SecretStr("SECRET")`,
		`password = os.getenv("DB_LOGIN", "SECRET")`,
		`password = settings.password or "SECRET"`,
		`password = given if given else "SECRET"`,
		`os.getenv("DB_PASS", default="SECRET")`,
		`os.environ["DB_PASSWORD"] = "SECRET"`,
		`passphrase = """SECRET"""`,
		"password = (\n    \"SECRET\"\n    \"SECRET\"\n)",
		`API_KEYS = ["SECRET", "SECRET"]`,
		`if password == "SECRET": pass`,
		`body = '{"password": "SECRET"}'`,
		`body = "{\"password\": \"SECRET\"}"`,
		`const token = isLive ? "SECRET" : 'SECRET';`,
		`const { DB_PASSWORD = "SECRET" } = process.env;`,
		`process.env["API_KEY"] || "SECRET"`,
		"const clientSecret =\n  process.env.LOGIN ??\n  'SECRET';",
		"{ password:\r\n    'SECRET', name: 'Ferry' }",
		`var hmacSecret = []byte("SECRET")`,
		"Config{Password: `SECRET`, Name: \"Ferry\"}",
		`cmp.Or(os.Getenv("API_TOKEN"), "SECRET")`,
		`private static final String DB_PASSWORD = "SECRET";`,
		`System.getenv().getOrDefault("DB_PASSWORD", "SECRET")`,
		`Optional.ofNullable(System.getenv("API_KEY")).orElse("SECRET")`,
		`props.setProperty("db.password", "SECRET");`,
		`client.setPassword("SECRET");`,
		`client.withPassword("SECRET").name("Ferry")`,
		`password = 'SECRET' # in TOML`,
		`login = { user = "ops", password = "SECRET" }`,
		`password = "SECRET`,
		"db:\n  password: SECRET\n  host: db.test",
		"- password: SECRET # rotated\r\n",
		"passphrase: >-\n  SECRET\n  SECRET\nname: Ferry",
		"apiKeys:\n  - SECRET\n  - SECRET\nname: Ferry",
		"spring.datasource.password=SECRET\nname=Ferry",
		"export DB_PASSWORD=SECRET",
	} {
		for _, value := range []string{"swordfish", "my dog has fleas", "Summer2026!acme", "Sample,(2026)", "geöffnet-99"} {
			wantMasked(t, code, value)
		}
	}
}

func TestSourceMasksWhatLooksLikeACredentialNearAName(t *testing.T) {
	for _, code := range []string{
		`@Value("${db.password:SECRET}")`,
		`password: ${DB_PASSWORD:-SECRET}`,
		`dsn = "Server=db;Password=SECRET"`,
		`Map.of("user", "ops", "password", "SECRET")`,
		`requests.get(url, auth=("ops", "SECRET"))`,
		`{"name": "DB_PASSWORD", "value": "SECRET"}`,
		`passwords = {"db": "SECRET"}`,
		`DB_PASSWORD_PROD = "SECRET"`,
		`url = base # password: SECRET`,
		`headers = {"Authorization": "Bearer SECRET"}`,
	} {
		wantMasked(t, code, "Summer2026!acme")
	}
}

// An excerpt may be cut anywhere.
func TestSourceTakesAnyPieceOfCode(t *testing.T) {
	const code = "f(\"key\", \\\"token\\\": '''a\\'''')\r\n- password: |\n  é\nsecret:\n- `${pw:-x}`]) or \"pass\"\"\"=\\"
	for from := range len(code) {
		for to := from; to <= len(code); to++ {
			if got := redact.Source(code[from:to]); len(got) != to-from {
				t.Errorf("%q became %q", code[from:to], got)
			}
		}
	}
}
