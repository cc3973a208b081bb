package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"cardscan/rules/card"
)

const versionHeader = "A2a-Version"

// Headers are what the user wants sent to one origin. No error repeats a value.
type Headers map[string][]string

// ParseHeaders reads lines such as "Authorization: Bearer ${TOKEN}". getenv gives the value of each ${NAME}.
func ParseHeaders(lines []string, getenv func(string) string) (Headers, error) {
	headers := Headers{}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		name = http.CanonicalHeaderKey(strings.TrimSpace(name))
		if !found || !httpguts.ValidHeaderFieldName(name) {
			return nil, errors.New(`a header is written as 'Name: value'`)
		}
		value, err := expand(value, getenv)
		value = strings.TrimSpace(value) // a secret from a file often ends in a line break
		switch {
		case err != nil:
			return nil, fmt.Errorf("the header %s: %w", name, err)
		case slices.Contains([]string{versionHeader, "Host", "Content-Type", "Content-Length", "Accept-Encoding"}, name):
			return nil, fmt.Errorf("cardscan sets the header %s itself", name)
		case value == "":
			return nil, fmt.Errorf("the header %s has no value; put all of 'Name: value' in single quotes", name)
		case !httpguts.ValidHeaderFieldValue(value):
			return nil, fmt.Errorf("the header %s has a line break or a control character", name)
		}
		headers[name] = append(headers[name], value)
	}
	return headers, nil
}

func expand(value string, getenv func(string) string) (expanded string, err error) {
	expanded = regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(value, func(reference string) string {
		name := strings.Trim(reference, "${}")
		found := strings.TrimSpace(getenv(name))
		if found == "" {
			err = fmt.Errorf("the environment variable %s is not set, or is empty", name)
		}
		return found
	})
	return expanded, err
}

// checkNotRepeated refuses a card that holds a credential which was sent, since a card is printed and saved.
// The value of another header, such as a tenant's name, may well be in a sound card.
func (h Headers) checkNotRepeated(answer []byte, parsed *card.Card) error {
	const shortestSecret = 8 // less may be there by chance
	for name, values := range h {
		if !regexp.MustCompile(`(?i)auth|key|token|jwt|secret|pass|cookie|session|credential`).MatchString(name) {
			continue
		}
		for _, value := range values {
			secret := value[strings.LastIndexByte(value, ' ')+1:] // without a scheme such as Bearer
			if len(secret) >= shortestSecret && (bytes.Contains(answer, []byte(secret)) || holdsDecoded(parsed, secret)) {
				return fmt.Errorf("the card repeats the value of the header %s; take that credential out of it", name)
			}
		}
	}
	return nil
}

// holdsDecoded finds a token whose + or = the server has written as an escape.
func holdsDecoded(c *card.Card, text string) bool {
	for n := range c.Tree().Root.All() {
		if strings.Contains(n.Key, text) || strings.Contains(n.Text, text) {
			return true
		}
	}
	return false
}
