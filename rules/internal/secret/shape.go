package secret

import (
	"slices"
	"strings"
	"unicode"
)

var placeholderParts = []string{
	"example", "your", "xxxx", "changeme", "change_me", "change-me", "placeholder", "redacted", "replace", "dummy",
	"sample", "insert", "_here", "-here", "...", "…", "***", "00000000",
}

// placeholder reports whether a value stands for a credential that the reader is to supply.
func placeholder(value string) bool {
	if value == "" || strings.Contains(value, "${") || strings.Contains(value, "{{") || enclosed(value) {
		return true
	}
	// A long key holds any short word by chance, so only its ends are searched.
	const reach = 48
	ends := strings.ToLower(value[:min(len(value), reach)] + " " + value[max(0, len(value)-reach):])
	if slices.ContainsFunc(placeholderParts, func(part string) bool { return strings.Contains(ends, part) }) {
		return true
	}
	return variableName(value)
}

func enclosed(value string) bool {
	for _, pair := range [...]string{"<>", "{}", "[]", "()", "%%"} {
		if value[len(value)-1] == pair[1] && (value[0] == pair[0] || pair == "<>" && strings.Contains(value, "<")) {
			return true
		}
	}
	return strings.HasPrefix(strings.ToUpper(value), "%3C") || strings.HasPrefix(strings.ToUpper(value), "%7B")
}

// variableName knows API_KEY, $TOKEN and $api_key.
func variableName(value string) bool {
	name, dollar := strings.CutPrefix(value, "$")
	isForeign := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if strings.ContainsFunc(name, isForeign) {
		return false
	}
	digits := count(name, unicode.IsDigit)
	if dollar {
		return digits == 0
	}
	return strings.Contains(name, "_") && digits <= 3 && !strings.ContainsFunc(name, unicode.IsLower)
}

func count(text string, class func(rune) bool) int {
	n := 0
	for _, r := range text {
		if class(r) {
			n++
		}
	}
	return n
}

// varied rules out a format filled with one repeated character.
func varied(value string) bool {
	tail := []byte(value[max(len(value)/2, len(value)-64):])
	slices.Sort(tail)
	return len(slices.Compact(tail)) >= 4
}

// random reports whether some stretch of a value reads as generated rather than as words.
func random(value string) bool {
	var switches, longest, run int
	var last rune
	for _, r := range value {
		newWord := unicode.IsUpper(r) && (run > 1 || unicode.IsLower(last)) && !unicode.IsDigit(last)
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			run = -1
		case run > 0 && (unicode.IsDigit(r) != unicode.IsDigit(last) || newWord):
			switches++
		}
		run++
		last = r
		longest = max(longest, run)
	}
	if !strings.ContainsFunc(value, unicode.IsDigit) { // camelCase switches too, but seldom
		often := switches*4 >= min(len(value), 64)
		return longest >= 12 && often && strings.ContainsFunc(value, unicode.IsLower) && varied(value)
	}
	return len(value) >= 12 && longest >= 8 && (switches >= 3 || longest >= 16) && varied(value)
}

// isToken judges a value that has a provider's prefix. People choose passwords from words, but no provider does.
func isToken(value string) bool { return varied(value) && !madeOfWords(value) }

func isRandomToken(value string) bool { return random(value) && !madeOfWords(value) }

// madeOfWords reports whether a value is an identifier, such as hf_AutoModelForCausalLM: nearly all of it is
// words of a usual length that can be pronounced, with few of the letters that are rare in English.
func madeOfWords(value string) bool {
	if end := strings.IndexAny(value, "_-."); end >= 0 && end < len("glagent-") {
		value = value[end+1:] // the prefix says nothing
	}
	var words, inWords int
	for _, word := range wordPattern().FindAllString(value, -1) {
		if len(word) <= 16 && strings.ContainsAny(word, "aeiouyAEIOU") && !unpronounceable().MatchString(word) {
			words++
			inWords += len(word)
		}
	}
	all := count(value, unicode.IsLetter) + count(value, unicode.IsDigit)
	rare := count(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune("jkqvwxyz", r) })
	return words >= 3 && inWords*100 >= all*85 && inWords*2 >= words*9 && rare*100 <= all*12
}

var (
	wordPattern     = lazy(`[A-Za-z][a-z]{2,}`)
	unpronounceable = lazy(`(?i)[^aeiouy]{5}|[aeiou]{4}|q[^u]|^[^aeiouy][^aeiouyhlrcktpwmnq]`)
)

// randomAndPrivate leaves out the keys that are published by design.
func randomAndPrivate(value string) bool { return random(value) && !publishable(value) }

func publishable(value string) bool {
	return strings.HasPrefix(value, "pk_") || strings.HasPrefix(value, "pub_")
}

// randomAndNoAddress is for names such as "token", under which a blockchain address may stand.
func randomAndNoAddress(value string) bool {
	return randomAndPrivate(value) && !address().MatchString(value)
}

// address has the forms of Ethereum, Solana, Tron, Stellar and Cosmos.
var address = lazy(`^(?:0x[[:xdigit:]]{40}|[1-9A-HJ-NP-Za-km-z]{43,44}|T[1-9A-HJ-NP-Za-km-z]{33}|[GC][A-Z2-7]{55}|` +
	`[a-z]{3,10}1[02-9ac-hj-np-z]{38,58}|ibc/[0-9A-F]{64})$`)

// isOpaqueToken asks more than randomAndNoAddress, for a name that has other senses: one long run, and no sample.
func isOpaqueToken(value string) bool {
	return opaque().MatchString(value) && !strings.HasPrefix(value, "0x") && !sample().MatchString(value) &&
		isRandomToken(value) && randomAndNoAddress(value) && !isTalk(value)
}

var (
	opaque = lazy(`^[\w.~+/-]{16,}=*$`)
	sample = lazy(`(?i)abc123|abcdef|123456|^123e4567-|^550e8400-`)
)

var vocabulary = []string{
	"pass", "password", "passwd", "pwd", "secret", "token", "key", "api", "apikey", "client", "access", "auth",
	"authorization", "bearer", "basic", "oauth", "oauth2", "jwt", "header", "query", "cookie", "value", "string",
	"none", "null", "true", "false", "required", "optional", "todo", "tbd", "test", "demo", "my", "the", "a", "n", "x",
	"user", "username", "id", "env", "not", "no", "credentials", "hidden", "unset", "empty", "public", "goes", "from",
	"vault", "provided", "on", "request", "accesstoken", "clientsecret",
}

// references start a value that says where a credential is kept.
var references = []string{
	"x-", "/", "./", "~/", "#/", "env:", "env.", "process.env", "os.environ", "secrets.", "vault:", "file:", "arn:",
	"ref:", "urn:", "projects/",
}

// notAWord rules out a value made of the words that people use to talk about credentials.
func notAWord(value string) bool {
	words := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune("-_./", r) })
	return slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(vocabulary, word) })
}

// password tells user:password@host from host:port/path@more.
func password(value string) bool {
	afterDigits := strings.TrimLeft(value, "0123456789")
	isPort := afterDigits != value && afterDigits != "" && strings.ContainsAny(afterDigits[:1], "/?#,")
	return !isPort && notAWord(value)
}

// shaped reports whether a value in a credential's place could be one: not prose, a name or a reference.
func shaped(value string) bool {
	return len(value) >= 6 && isASCII(value) && !strings.ContainsFunc(value, unicode.IsSpace) &&
		!isReference(value) && notAWord(value)
}

// isReference reports whether a value says where a credential is kept or sent, or what it may be used for.
func isReference(value string) bool {
	lower := strings.ToLower(value)
	return slices.ContainsFunc(references, func(start string) bool { return strings.HasPrefix(lower, start) }) ||
		strings.Contains(value, "://") || headerOrScope().MatchString(value)
}

var headerOrScope = lazy(`^(?:[A-Z][A-Za-z]*-)+(?:Key|Token|Auth|Authorization)$|/\.default$|` +
	`(?i)^(?:(?:read|write)[:.][a-z:._*-]+|[a-z][a-z\d:._-]*[:.](?:read|write|readonly|readwrite|manage|\*)(?:\.all)?)$`)

// notSampleJWT leaves out the token that every JWT tutorial shows, whose subject is 1234567890.
func notSampleJWT(value string) bool {
	return !strings.Contains(value, ".eyJzdWIiOiIxMjM0NTY3ODkwIiwibmFtZSI6IkpvaG4gRG9lI")
}
