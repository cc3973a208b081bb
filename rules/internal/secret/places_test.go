package secret

import (
	"testing"

	"cardscan/testdata/cardtest"
)

func TestCredentialUnderATellingName(t *testing.T) {
	random := []string{"«32»", "«HEX32»", "Bearer «24»", "acme_«28»"}
	typed := []string{
		"Summer2026!acme", "hunter22", "P@ssw0rd", "Password123", "Tr0ub4dor horse x9Kq staple", "Open!Sesame",
	}
	words := []string{
		"correct horse battery staple", "correct-horse-battery-staple", "Correct Horse Battery Staple",
		"correcthorsebatterystaple", "Winter-2026", "acme_prod_77", "Größe2026", "blue Falcon2026", "swordfish", "letmein",
		"ripple orbit canyon about velvet thunder maple ladder frost pencil harbor lemon",
	}
	for _, tt := range []struct{ names, values []string }{
		{[]string{"token", "tokens", "bottoken", "apikeys", "credentials", "masterkey", "secret", "password"}, random},
		{[]string{"password", "dbpwd", "passwords", "clientsecret", "apikey"}, typed},
		{[]string{"password", "passphrase", "adminpasswd", "mnemonic"}, words},
	} {
		for _, name := range tt.names {
			for _, value := range tt.values {
				for _, inScheme := range []bool{false, true} {
					if _, found := Under(name, cardtest.Expand(value), inScheme); !found {
						t.Errorf("missed %s: %s (in a scheme: %v)", name, value, inScheme)
					}
				}
			}
		}
	}
}

func TestWhatPeopleWriteUnderATellingNameIsNoCredential(t *testing.T) {
	anywhere := []string{
		"The password of the account", "At least 12 characters, 1 digit", "issued separately during onboarding",
		"contact support before use", "Stored in 1Password", "Argon2id hashed", "OAuth2 access token", "8+ chars",
		"Service Account Login Password", "Kennwort des technischen Benutzers", "mot de passe du compte", "至少8位字符",
		"Provided by Acme2Go", "optional (for posting)", "Rotated every quarter", "A2A shared phrase", "e.g. Summer2026!",
		"<password>", "${DB_PASSWORD}", "YOUR_PASSWORD", "********", "changeme123", "required", "{{ vault.db }}",
		"X-Api-Key", "Ocp-Apim-Subscription-Key", "Ferry-Token", "secrets:read", "read:tokens", "trips.v2.write",
		"https://id.example.net/oauth2/token", "/run/secrets/db2", "vault:kv/db#2026", "«HEX32»/.default",
	}
	outsideSchemes := []string{
		"supported", "loginPassword", "user.password", "min-8-chars", "minLength12", "argon2id", "pbkdf2-sha256",
		"OAuth2ClientSecret", "base64-encoded", `^(?=.*\d).{8,}$`, "input[name=pw1]", "#password", "$.user.password",
		"help2@ferry.test", "application/x-pkcs12", "sent-by-separate-mail", "2026-01-31", "USDC",
		"sensitive", "redacted", "boolean", "mandatory", "plaintext", "wachtwoord", "Adgangskode",
	}
	for _, name := range []string{"password", "passphrase", "secret", "apikey", "apikeys", "token", "credentials"} {
		for _, value := range anywhere {
			if _, found := Under(name, cardtest.Expand(value), true); found {
				t.Errorf("in a scheme, took %s: %s", name, value)
			}
		}
		for _, value := range append(anywhere, outsideSchemes...) {
			if _, found := Under(name, cardtest.Expand(value), false); found {
				t.Errorf("took %s: %s", name, value)
			}
		}
	}
}

func TestNamesAndPublicValuesAreNoCredentials(t *testing.T) {
	for _, tt := range [][2]string{
		{"secret", "billing-prod-2026"},
		{"secrets", "stripe live billing webhook"},
		{"token", "0x«HEX40»"},
		{"token", "0x«HEX64»"},
		{"token", "eip155:8453/erc20:0x«HEX40»"},
		{"tokens", "Hq3xVb7RkT9mWc2ZpLd5NfYs8GuJa4EeKr6tBn1XoMiA"},
		{"token", "TWb7RkT9mWc2ZpLd5NfYs8GuJa4EeKr6tB"},
		{"token", "abc123def456ghi789"},
		{"token", "AccessTokenProviderFactory"},
		{"nextpagetoken", "«32»"},
		{"verificationtoken", "«32»"},
		{"publickey", "«43»"},
		{"idempotencykey", "«HEX32»"},
		{"bypass", "«32»"},
	} {
		if _, found := Under(tt[0], cardtest.Expand(tt[1]), false); found {
			t.Errorf("took %s: %s", tt[0], tt[1])
		}
	}
}
