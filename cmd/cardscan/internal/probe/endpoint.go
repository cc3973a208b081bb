package probe

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/rules/card"
	"cardscan/rules/safetext"
)

// endpoint is an interface of the card, moved to the origin that the user typed.
type endpoint struct {
	card.Interface
	name    string // printable, as in "JSONRPC 1.0 at /a2a"
	path    string // escaped
	version string // that it is called in
	skip    string // why it is not called; empty if it is

	guarded    bool // the card speaks of credentials
	direct     bool // clients call this very URL, so no proxy stands between them and what the probe sees
	sameServer bool // what answers at its path is the server that the card is about
}

func (e endpoint) claim() string { return "it answers " + e.name }

func (e endpoint) inOtherVersion() endpoint {
	e.version = map[string]string{fetch.Version10: fetch.Version03, fetch.Version03: fetch.Version10}[e.version]
	return e
}

func endpointsOf(c *card.Card, stated card.Claims, typed *url.URL, d fetch.Download) []endpoint {
	var endpoints []endpoint
	var origins []string // of the endpoints, as the card gives them
	for _, i := range stated.Interfaces {
		e, address := newEndpoint(c, i)
		e.guarded = stated.Access != card.Open
		origin := ""
		if e.skip == "" {
			origin = originOf(address)
			e.direct = origin == originOf(typed) && address.RawQuery == ""
		}
		endpoints, origins = append(endpoints, e), append(origins, origin)
	}

	// A card that names only other origins is taken to be behind a proxy, which the preferred one stands for.
	own := originOf(typed)
	isNamed := slices.Contains(origins, own)
	if !isNamed {
		own = cmp.Or(origins...)
	}
	isOnlyOne := !slices.ContainsFunc(origins, func(origin string) bool { return origin != own && origin != "" })
	base, isWellKnown := d.Base()
	for i := range endpoints {
		e := &endpoints[i]
		if e.skip == "" && origins[i] != own {
			e.skip = "it is on another origin, which the probe never calls"
			e.name += " on another origin"
		}
		e.sameServer = isNamed || isOnlyOne && isWellKnown && strings.HasPrefix(e.path+"/", base+"/")
	}
	return endpoints
}

func newEndpoint(c *card.Card, i card.Interface) (endpoint, *url.URL) {
	e := endpoint{Interface: i, version: versionToSend(i)}
	address, err := url.Parse(strings.TrimSpace(i.URL))
	place := i.URL
	switch {
	case i.Binding != card.JSONRPC && i.Binding != card.HTTPJSON:
		e.skip = "only JSONRPC and HTTP+JSON are probed"
	case err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http":
		e.skip = "its URL is not one that a client can call"
	default:
		e.path = cmp.Or(address.EscapedPath(), "/")
		place = e.path
		if e.version == "" {
			e.skip = "only A2A 1.0, and 0.3 or older, are probed"
		} else if i.Binding == card.JSONRPC && actsOnAnyPost(address.Path) {
			e.skip = "a POST to its path may be taken for a message"
		}
	}
	e.name = strings.TrimSpace(c.Shorten(i.Binding)+" "+i.Version) + " at " + c.Shorten(place)
	if i.Tenant != "" {
		e.name += " for the tenant " + c.Quote(i.Tenant)
	}
	e.name = safetext.Printable(e.name)
	return e, address
}

// versionToSend is exactly "1.0" or "0.3", since servers refuse other spellings. 0.3 kept the calls of 0.1 and 0.2.
func versionToSend(i card.Interface) string {
	switch {
	case i.Version == "1.0", i.Version == "" && !i.Legacy:
		return fetch.Version10
	case slices.Contains([]string{"", "0.1", "0.2", "0.3"}, i.Version):
		return fetch.Version03
	}
	return ""
}

// actsOnAnyPost reports whether a path is that of an operation which changes something.
func actsOnAnyPost(path string) bool {
	return regexp.MustCompile(`(?i)/(message|tasks)[:/](send|stream)|[:/]cancel/?$|/pushNotificationConfigs/?$`).
		MatchString(path)
}

// originOf gives all the names of this machine one spelling.
func originOf(address *url.URL) string {
	if ip, _ := netip.ParseAddr(address.Hostname()); fetch.IsLoopback(address) || ip.IsUnspecified() {
		address = &url.URL{Scheme: address.Scheme, Host: "localhost:" + address.Port()}
	}
	return fetch.Origin(address)
}
