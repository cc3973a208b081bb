package secret

import (
	"slices"
	"strings"
	"unicode"
)

func endsIn(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// A holding is what the name of a field says of its value.
type holding uint8

const (
	anything  holding = iota
	perhaps           // "key" or "value", which tell only in a security scheme
	aToken            // generated, so a credential only if it is random
	aSecret           // generated or chosen
	aPassword         // chosen by a person, maybe from words
)

var passwordNames = []string{
	"password", "passwd", "passphrase", "passcode", "pwd", "mnemonic", "seedphrase", "recoveryphrase",
}

func heldUnder(name string) holding {
	switch {
	case endsIn(name, passwordNames...):
		return aPassword
	case endsIn(name, "secret", "apikey", "secretkey", "privatekey", "accesskey",
		"accesstoken", "authtoken", "apitoken", "refreshtoken", "bearertoken"):
		return aSecret
	case endsIn(name, "token") && !endsIn(strings.TrimSuffix(name, "token"), publicTokens...),
		endsIn(name, "authorization", "credential", "bearer", "subscriptionkey", "functionskey", "authkey", "masterkey",
			"adminkey", "servicekey", "licensekey", "sharedkey", "hmackey"):
		return aToken
	case name == "default" || endsIn(name, "value", "token", "key", "pass"):
		return perhaps
	}
	return anything
}

// publicTokens are the kinds of token that are random, but give no access.
var publicTokens = []string{
	"page", "next", "pagination", "continuation", "cursor", "sync", "resume", "idempotency", "correlation", "trace",
	"verification", "challenge", "public", "publishable", "site", "example", "sample",
}

// heldUnderAny is heldUnder for a name that may be a plural.
func heldUnderAny(name string) holding {
	return max(heldUnder(name), heldUnder(strings.TrimSuffix(name, "s")))
}

// IsTelling reports whether a name, in lower case without punctuation, says that it holds a credential.
func IsTelling(name string) bool { return heldUnderAny(name) >= aToken }

// Under judges a value by the name of its field, given in lower case without punctuation.
// A security scheme has no use for a secret, so there more names count, and less is asked of the value.
func Under(name, value string, inScheme bool) (Match, bool) {
	held := heldUnderAny(name)
	if held == anything || held == perhaps && !inScheme {
		return Match{}, false
	}
	// A plural often lists the names of credentials, and "pwd" may be a folder.
	certain := inScheme && (heldUnder(name) >= aSecret && !endsIn(name, "pwd") || name == "value")
	match := Match{"a credential", 0, len(value)}
	scheme, rest, found := strings.Cut(value, " ")
	if found && slices.Contains([]string{"bearer", "basic", "token", "apikey"}, strings.ToLower(scheme)) {
		match.Start = len(scheme) + 1
		value = rest
		certain = false // "Bearer authentication" is prose
	}
	switch {
	case placeholder(value):
		return Match{}, false
	case held >= aSecret && isChosen(value, held == aPassword):
		return match, true
	case !shaped(value):
		return Match{}, false
	case certain:
		return match, true
	case inScheme:
		return match, randomAndNoAddress(value) || typedByHand(value) && !publishable(value)
	case held == aToken:
		return match, isOpaqueToken(value)
	}
	return match, randomAndPrivate(value) && !isTalk(value)
}

// IsPlainlyNone reports whether a value under a telling name is no credential beyond doubt, and so may be shown.
// It is far stricter than Under, which must be sure that a value is one. The digests of cards in code depend on it.
func IsPlainlyNone(value string) bool {
	value = withoutHoles(value)
	return len(value) < 4 || standsForOne(value) || isTalk(value) && !strings.Contains(value, " ")
}

// MayBePassword reports whether a value could be the password or the secret that its key, as written, names.
// That is too little to block a card, since "Swordfish" looks like any label, but enough not to show the value.
func MayBePassword(key, value string) bool {
	endsKey := func(name string) bool { return strings.EqualFold(key[max(0, len(key)-len(name)):], name) }
	isNamed := slices.ContainsFunc(passwordNames, endsKey) ||
		slices.ContainsFunc([]string{"secret", "secretkey", "secret_key"}, endsKey)
	if !isNamed || len(value) > longestChosen {
		return false
	}
	value = withoutHoles(value)
	return !standsForOne(value) && (!isTalk(value) || strings.Contains(value, " ") || !isASCII(value))
}

// standsForOne reports whether a value is a variable, a placeholder or a reference.
func standsForOne(value string) bool {
	return variableName(value) || placeholder(value) && !strings.ContainsFunc(value, unicode.IsDigit) || isReference(value)
}

func withoutHoles(value string) string { return strings.TrimSpace(hole().ReplaceAllString(value, " ")) }

// hole is a part of a string that is filled in later: ${name}, {{ name }}, {name} or %s.
var hole = lazy(`\$?\{+[^{}]*\}+|%[sv]\b`)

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
