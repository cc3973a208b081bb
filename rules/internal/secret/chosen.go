package secret

import (
	"slices"
	"strings"
	"unicode"
)

const longestChosen = 256 // bytes; a recovery phrase of 24 words fits

// isChosen reports whether a value is a password or a passphrase that a person made up. Plain words count only under
// the name of a password, since under "secret" they are likelier to name one, as in billing-prod-2026.
func isChosen(value string, isPassword bool) bool {
	if len(value) > longestChosen || isReference(value) || publishable(value) || notTyped().MatchString(value) {
		return false
	}
	words := strings.Fields(value)
	switch {
	case len(words) > 1:
		isMadeUp := len(words) <= 6 && slices.ContainsFunc(words, isScrambled)
		return (isMadeUp || isPassword && isWordList(words)) && !isProse(words)
	case isTalk(value):
		return false
	case isPassword:
		parts := strings.FieldsFunc(value, isSeparator)
		return isTyped(value) || isWordList(parts) && !isProse(parts) ||
			plainWord().MatchString(value) && !describing().MatchString(value)
	}
	return isTyped(value) && (hasSymbol(value) || !strings.ContainsFunc(value, isSeparator))
}

var (
	// notTyped has what people write about a password: a pattern, a selector, a call, a mail address, a media type,
	// a limit, a date, an example, and any script in which prose cannot be told from a passphrase here.
	notTyped = lazy(`^\^|^\$\.|[\[({].*[\])}]|@[\w-]+\.[a-z.]{2,}$|^[a-z]+/[a-z]|[<>]=?\s*\d|` +
		`^\d{4}-\d\d-\d\d|^e\.g\.|[^\p{Latin}\PL]`)
	// A label starts with a capital, and a word that says what a password is like has one of these ends.
	plainWord  = lazy(`^[a-z]{7,}$`)
	describing = lazy(`^\w{2,14}(?:ed|ly|ing|ion|ble|al|ory|ary|ive|ic|ent|ure|ate|ess|ity|ean|` +
		`text|known|word|wort|woord)$`)
	// term is a technical word with a digit in it.
	term = lazy(`(?i)oauth-?[12]|auth0|sha-?\d{1,3}|md5|base-?(?:32|58|64)|utf-?8|aes-?\d{3}|argon2(?:id)?|pbkdf2|` +
		`[hrep]s(?:256|384|512)|rsa-?\d{4}|ed25519|secp256[kr]1|x\.?509|pkcs-?\d+|bip-?39|rfc-?\d{4}|fido2|2fa|a2a|x402|` +
		`k8s|1password|(?:erc|eip)-?\d+|(?:\b|_)v\d\b`)
	letters = lazy(`\p{Lu}?\p{Ll}+|\p{Lu}+`)
)

func isSeparator(r rune) bool { return strings.ContainsRune("-_.:/", r) }

func hasSymbol(word string) bool { return strings.ContainsAny(word, "!@#$%^&*?~") }

// isTyped reports whether a word is like hunter22 or Open!Sesame.
func isTyped(word string) bool {
	plain := term().ReplaceAllString(word, "")
	isMixed := strings.ContainsFunc(plain, unicode.IsDigit) || hasSymbol(strings.Trim(plain, "#$@*?"))
	return len(word) >= 7 && count(plain, unicode.IsLetter) >= 2 && isMixed
}

// isScrambled reports whether a word is like Tr0ub4dor or Summer2026!, which no sentence has.
func isScrambled(word string) bool {
	word = term().ReplaceAllString(word, "")
	return len(word) >= 4 && scrambled().MatchString(word)
}

var scrambled = lazy(`\pL\d+\pL|\pL{3}\d+[!@#$%^&*]|\pL{3}(?:19|20)\d\d$`)

// typedByHand reports whether a value is like abc12345.
func typedByHand(value string) bool {
	mixed := count(value, unicode.IsDigit) >= 3 && count(value, unicode.IsLetter) >= 3
	return mixed && len(value) >= 8 && len(value) < 42
}

// isWordList reports whether words are like "correct horse battery staple": four or more, all written alike.
func isWordList(words []string) bool {
	return len(words) >= 4 && wordList().MatchString(strings.Join(words, " ")+" ")
}

var wordList = lazy(`^(?:(?:[a-z]{3,} )+|(?:[A-Z][a-z]{2,} )+)(?:\d+ )?$`)

// isProse tells a sentence about a credential from a passphrase, whose words are drawn by chance.
func isProse(words []string) bool {
	const chance = 8 // one word in so many may be a common one
	common := 0
	for i, word := range words {
		word = strings.ToLower(strings.Trim(word, `.,;:"'`))
		opensRemark := i == 0 && len(word) > 5 && endsIn(word, "ed", "ly") // "issued yearly"
		if opensRemark || isTalkWord(word) {
			common++
		}
	}
	return common*chance > len(words)
}

// isTalk reports whether a value only talks about a credential, as min-8-chars and OAuth2ClientSecret do. People do
// choose Password123 and secret2026!, so it takes two words, or no number.
func isTalk(value string) bool {
	plain := term().ReplaceAllString(value, " ")
	words := letters().FindAllString(plain, -1)
	isOther := func(word string) bool { return !isTalkWord(strings.ToLower(word)) }
	if hasSymbol(plain) || slices.ContainsFunc(words, isOther) {
		return false
	}
	digits := count(plain, unicode.IsDigit)
	return digits == 0 || len(words) >= 2 && digits <= 2 ||
		digits <= 5 && slices.ContainsFunc(words, func(word string) bool { return hasWord(measures, strings.ToLower(word)) })
}

func isTalkWord(word string) bool {
	return slices.Contains(vocabulary, word) || hasWord(measures, word) || hasWord(commonWords, word)
}

func hasWord(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

const (
	measures = " min max minimum maximum length char chars characters digits bytes bit bits days "
	// commonWords hold a sentence together, or say how a credential is obtained, in the languages of Latin script
	// that the text rules know.
	commonWords = " an and any are as at be before after by can during each for has have if in into is it its least " +
		"like must of once only or our per same see should such than that this to upon via when will with without you " +
		"ask contact use uses used send sent set enter needs requires issued supplied stored hashed encrypted " +
		"account login support supported field name scheme flow grant policy reset manager passphrase passwords " +
		"secrets keys tokens credential " +
		"der die das des und wird mit für von oder passwort kennwort " +
		"el la los las del por para con una contraseña de le les du des pour avec une est passe " +
		"do da dos com uma senha "
)
