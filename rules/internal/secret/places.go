package secret

import (
	"slices"
	"strings"
	"unicode"
)

func endsIn(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// namesSecret reports whether a field's name says that it holds a credential.
func namesSecret(name string) bool {
	return endsIn(name, "secret", "password", "passwd", "passphrase", "apikey", "secretkey", "privatekey", "accesskey",
		"accesstoken", "authtoken", "apitoken", "refreshtoken", "bearertoken")
}

// namesSecretHeader knows the HTTP headers that carry credentials, where namesSecret does not.
func namesSecretHeader(name string) bool {
	return endsIn(name, "authorization", "subscriptionkey", "functionskey", "privatetoken", "sessiontoken",
		"securitytoken", "vaulttoken")
}

// mayNameSecret reports whether a field of a security scheme could hold a credential.
func mayNameSecret(name string) bool {
	return name == "default" ||
		endsIn(name, "value", "token", "key", "credential", "credentials", "authorization", "pwd", "pass", "bearer")
}

// Under judges a value by the name of its field, given in lower case without punctuation.
// A security scheme has no use for a secret, so there more names count, and less is asked of the value.
func Under(name, value string, inScheme bool) (Match, bool) {
	certain := namesSecret(name)
	if !certain && !namesSecretHeader(name) && (!inScheme || !mayNameSecret(name)) {
		return Match{}, false
	}
	certain = certain || name == "value"
	match := Match{"a credential", 0, len(value)}
	scheme, rest, found := strings.Cut(value, " ")
	if found && slices.Contains([]string{"bearer", "basic", "token", "apikey"}, strings.ToLower(scheme)) {
		match.Start = len(scheme) + 1
		value = rest
		certain = false // "Bearer authentication" is prose
	}
	switch {
	case placeholder(value) || !shaped(value):
		return Match{}, false
	case !inScheme && !namesSecret(name):
		return match, isRandomToken(value) && randomAndNoAddress(value)
	case !inScheme:
		return match, randomAndPrivate(value)
	case certain:
		return match, true
	}
	return match, randomAndNoAddress(value) || typedByHand(value) && !publishable(value)
}

// typedByHand reports whether a value is like abc12345.
func typedByHand(value string) bool {
	mixed := count(value, unicode.IsDigit) >= 3 && count(value, unicode.IsLetter) >= 3
	return mixed && len(value) >= 8 && len(value) < 42
}

// InAddress is Find for a field that holds an address, where user:password@host may have no scheme before it.
func InAddress(text string) []Match {
	const scheme = "https://"
	user, _, _ := strings.Cut(text, ":")
	if !strings.Contains(text, "@") || strings.Contains(text, "://") ||
		slices.Contains([]string{"mailto", "sip", "xmpp", "acct"}, strings.ToLower(user)) {
		return Find(text)
	}
	matches := Find(scheme + text)
	for i := range matches {
		matches[i].Start -= len(scheme)
		matches[i].End -= len(scheme)
	}
	return matches
}

var loose = lazy(`(?i)(?:value|secret|passw(?:or)?d|passphrase|pwd|token|key|credentials?|authorization)` +
	`\\?["'”’]?\s*[:=]?\s*["'“‘\[]+\s*((?:\\.|[^"\\\r\n])+)` + // quoted, after a telling name
	`|(?:secret|passw(?:or)?d|token|key|value)["']?\s*[:=]\s*([^\s"'{\[&]+)` + // not quoted
	`|:(?:\\?/){2}([^\s/"]+)@` + // in a URL
	`|([\w+/\\.=-]{20,})`) // any long word, if it looks random

// Suspects finds whatever could be a credential in a file that is not JSON. It prefers too many to too few.
func Suspects(text string) []Match {
	var matches []Match
	for _, at := range loose().FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(at); group += 2 {
			start, end := at[group], at[group+1]
			if start >= 0 && (group < len(at)-2 || random(text[start:end])) {
				matches = append(matches, Match{Start: start, End: end})
			}
		}
	}
	return matches
}
