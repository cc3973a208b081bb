package fetch

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"cardscan/rules/safetext"
)

// ParseURL accepts https, and http on loopback. An error never repeats the text, which may hold a password.
func ParseURL(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		return nil, errors.New("it is not a URL such as https://partner.example/.well-known/agent-card.json")
	case address.User != nil:
		return nil, errors.New("it has a user name or password, and no credentials are taken from a URL; use a header")
	case address.Scheme == "http" && !IsLoopback(address):
		return nil, errors.New("it uses http, which is allowed only on loopback; use https")
	}
	return address, nil
}

// IsURL reports whether an argument is meant as a URL, and not as a path.
func IsURL(arg string) bool {
	scheme, _, found := strings.Cut(strings.TrimSpace(arg), "://")
	return found && !strings.ContainsAny(scheme, `/\#`)
}

// IsLoopback reports whether a URL names this machine.
func IsLoopback(address *url.URL) bool {
	host := address.Hostname()
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// Show is a URL as it is safe to print: without user, query and fragment, where credentials travel.
func Show(address *url.URL) string {
	shown := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	return safetext.Printable(shown.String())
}

// Origin is a URL's scheme, host and port, spelt so that equal origins give equal text.
func Origin(address *url.URL) string {
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	return address.Scheme + "://" + net.JoinHostPort(strings.ToLower(address.Hostname()), port)
}
