package secret

import (
	"math/bits"
	"regexp"
	"strings"
	"sync"
)

// format is one recognizable kind of credential. Its pattern runs only on text that holds a keyword,
// and its last group is the part that is secret.
type format struct {
	name     string
	keywords []string
	pattern  func() *regexp.Regexp
	accept   func(value string) bool // beyond being no placeholder
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// wordStart is what may stand before a token: also an escaped line end, as in JSON that is quoted in a string.
const wordStart = `(?:^|[^A-Za-z0-9]|\\[nrt])`

// prefixed is a token that its provider marks with a prefix.
func prefixed(name, pattern string, keywords ...string) format {
	return format{name, keywords, lazy(wordStart + `(` + pattern + `)`), isToken}
}

const secretNames = `(?:api[_-]?key|access[_-]?key|(?:access|auth|api|refresh|session|private)[_-]?token|` +
	`(?:client[_-]?)?secret(?:[_-]?(?:access[_-]?)?key)?|password|passwd)`

// formats may have at most 64 entries: formatsIn keeps one bit for each.
var formats = sync.OnceValue(func() []format { return append(providerFormats(), generalFormats()...) })

func providerFormats() []format {
	return []format{
		{
			"a private key", []string{"PRIVATE KEY"},
			lazy(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]|[A-Za-z-]+: [^\n\\]*)*` +
				`((?:[A-Za-z0-9+/=]{16,}(?:\s|\\[nr])*)+[A-Za-z0-9+/=]*)`),
			varied,
		},
		prefixed("a GitHub token", `gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}`,
			"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
		prefixed("a GitLab token",
			`gl(?:pat|dt|rt|rtr|ptt|oas|cbt|ft|imt|agent|wt|soat|ffct)-[\w-]{20,}|GR1348941[\w-]{20,}`,
			"glpat-", "gldt-", "glrt-", "glrtr-", "glptt-", "gloas-", "glcbt-", "glft-", "glimt-", "glagent-",
			"glwt-", "glsoat-", "glffct-", "GR1348941"),
		prefixed("an AWS access key", `(?:AKIA|ASIA)[A-Z0-9]{16}\b`, "AKIA", "ASIA"),
		prefixed("an Amazon Bedrock key", `ABSK[A-Za-z0-9+/]{60,}=*|bedrock-api-key-[A-Za-z0-9+/]{28,}=*`,
			"ABSK", "bedrock-api-key-"),
		prefixed("a Google API key", `AIza[\w-]{35}`, "AIza"),
		prefixed("a Google OAuth credential", `GOCSPX-[\w-]{24,}|ya29\.[\w.-]{30,}`, "GOCSPX-", "ya29."),
		prefixed("a Microsoft Entra client secret", `[\w~.-]{3}\dQ~[\w~.-]{31,34}`, "Q~"),
		prefixed("a Slack token", `xox[abeprs]-[A-Za-z0-9-]{20,}|xapp-\d-[A-Za-z0-9-]{20,}`, "xox", "xapp-"),
		prefixed("a Stripe key", `[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}`,
			"k_live_", "k_test_", "whsec_"),
		{
			"a model provider's API key", []string{"sk-", "gsk_", "xai-", "pplx-", "r8_", "nvapi-"},
			lazy(wordStart + `((?:sk-|gsk_|xai-|pplx-|r8_|nvapi-)[\w-]{20,})`), isRandomToken,
		},
		prefixed("a Hugging Face token", `hf_[A-Za-z0-9]{30,}`, "hf_"),
		prefixed("a package registry token", `npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|dckr_pat_[\w-]{24,}`,
			"npm_", "pypi-AgE", "dckr_pat_"),
		prefixed("a SendGrid key", `SG\.[\w-]{20,}\.[\w-]{30,}`, "SG."),
		prefixed("a Shopify token", `shp(?:at|ss|ca|pa)_[A-Za-z0-9]{32}`, "shpat_", "shpss_", "shpca_", "shppa_"),
		prefixed("a Vault token", `hv[sbr]\.[\w-]{24,}`, "hvs.", "hvb.", "hvr."),
		prefixed("a cloud service's token",
			`do[opr]_v1_[a-f0-9]{64}|dapi[a-f0-9]{32}|lin_api_\w{32,}|sbp_[a-f0-9]{40}|glsa_\w{32,}|ntn_\w{40,}|`+
				`ATATT3[\w=-]{40,}`,
			"_v1_", "dapi", "lin_api_", "sbp_", "glsa_", "ntn_", "ATATT3"),
		{
			"an Azure storage key", []string{"AccountKey=", "SharedAccessKey="},
			lazy(`(?:Account|SharedAccess)Key=([A-Za-z0-9+/]{40,}=*)`), varied,
		},
		{"a Telegram bot token", []string{":AA"}, lazy(`(\d{8,10}:AA[\w-]{33})`), varied},
		{
			"a webhook's secret", []string{"hooks.slack.com/", "/api/webhooks/"},
			lazy(`(?:hooks\.slack\.com/(?:(?:services|triggers)/\w+/\w+|workflows/\w+/\w+/\w+)|` +
				`discord(?:app)?\.com/api/webhooks/\d+)/([\w-]{20,})`),
			varied,
		},
	}
}

func generalFormats() []format {
	const queryValue = `=([^\s&#"'\\]+)`
	inURL := func(name, pattern string, accept func(string) bool) format {
		return format{name, []string{"@"}, lazy(`://` + pattern), accept}
	}
	inQuery := func(names string, accept func(string) bool) format {
		return format{"a credential in a URL", []string{"="}, lazy(`(?i)[?&#;]` + names + queryValue), accept}
	}
	return []format{
		{"a JSON Web Token", []string{".eyJ"}, lazy(`(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})`), notSampleJWT},
		inURL("a password in a URL", `[^\s/:@?#"\[]*:([^\s"]+)@[\w\[$%{<]`, password),
		inURL("a password in a URL", `[^\s/:@?#"]+@[^\s/:@?#"]+:([^\s/"]+)@\w`, password), // after an email address
		inURL("a token in a URL", `([\w.~%-]{20,})(?::[\w-]*)?@`, random),
		inQuery(`(?:x-)?(?:\w*[_-])?`+secretNames, shaped),
		inQuery(`(?:auth|sig|signature|code|jwt|pwd|subscription-key|x-amz-signature|x-goog-signature)`, random),
		inQuery(`(?:token|key)`, randomAndNoAddress),
		{
			"an Authorization header's value", []string{"earer ", "EARER ", "Basic ", "Token "},
			lazy(`(?:(?i:bearer)|Basic|Authorization: Token) +([\w.~+/-]{16,}=*)`), isRandomToken,
		},
		{
			"an assigned credential",
			[]string{
				"ey:", "ey=", "EY:", "EY=", "ken:", "ken=", "KEN=", "ret:", "ret=", "RET=", "ord:", "ord=", "ORD=",
				`ey":`, `ken":`, `ret":`, `ord":`,
			},
			lazy(`(?i)` + secretNames + `\\?["']? ?[:=] ?\\?["']?([\w.~+/-]{16,}=*)`), randomAndPrivate,
		},
	}
}

type trigger struct {
	keyword string
	format  int
}

// triggers files the keywords under a hash of their first two bytes, so that one pass over a text finds them all.
var triggers = sync.OnceValue(func() *[1024][]trigger {
	var table [1024][]trigger
	for i, f := range formats() {
		for _, keyword := range f.keywords {
			slot := slotOf(keyword)
			table[slot] = append(table[slot], trigger{keyword, i})
		}
	}
	return &table
})

func slotOf(text string) int {
	if len(text) < 2 || text[0] == '@' || text[0] == '=' { // the keywords of one byte
		return int(text[0])
	}
	return (int(text[0])*37 + int(text[1])) % 1024
}

// formatsIn lists the formats whose keywords are in text.
func formatsIn(text string) []format {
	table := triggers()
	var present uint64
	for i := range len(text) {
		for _, t := range table[slotOf(text[i:])] {
			if strings.HasPrefix(text[i:], t.keyword) {
				present |= 1 << t.format
			}
		}
	}
	var found []format
	for ; present != 0; present &= present - 1 {
		found = append(found, formats()[bits.TrailingZeros64(present)])
	}
	return found
}
