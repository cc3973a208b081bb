package fetch

import (
	"errors"
	"fmt"
	"net/http"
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
		return nil, errors.New("it has a user name or password, and cardscan sends no credentials")
	case address.Scheme == "http" && !isLoopback(address.Hostname()):
		return nil, errors.New("it uses http, which is allowed only on loopback; use https")
	}
	return address, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// Show is a URL as it is safe to print: without user, query and fragment, where credentials travel.
func Show(address *url.URL) string {
	shown := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	return safetext.Printable(shown.String())
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	from := earlier[len(earlier)-1].URL
	to := next.URL
	sameOrigin := to.Scheme == from.Scheme && strings.EqualFold(to.Host, from.Host)
	switch {
	case len(earlier) > maxRedirects:
		return fmt.Errorf("it redirects more than %d times", maxRedirects)
	case to.User != nil:
		return errors.New("it redirects to a URL with a user name or password")
	case to.Scheme != "https" && !sameOrigin:
		return fmt.Errorf("it redirects to %s, which is neither https nor the same origin", Show(to))
	}
	next.Header.Del("Referer") // it would pass the query on to another host
	return nil
}
