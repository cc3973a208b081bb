package address

import (
	"net/netip"
	"slices"
	"strings"
)

func (a Address) under(domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		before, found := strings.CutSuffix(a.Host, domain)
		return found && (before == "" || strings.HasSuffix(before, "."))
	})
}

func (a Address) within(prefixes ...string) bool {
	return a.IP.IsValid() && slices.ContainsFunc(prefixes, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(a.IP) })
}

// Unroutable says what the host is if no client on the internet can reach it, else "".
func (a Address) Unroutable() string {
	if bytes := a.IP.As16(); a.within("::/96", "64:ff9b::/96") && !a.within("::/120") {
		a.IP = netip.AddrFrom4([4]byte(bytes[12:])) // an IPv4 address in an IPv6 one
	}
	switch {
	case a.Host == "":
		return ""
	case a.IP.IsUnspecified() || a.within("0.0.0.0/8"):
		return "a listen address"
	case a.IP.IsLoopback() || a.under("localhost", "localdomain"):
		return "a loopback address"
	case a.IP.IsPrivate() || a.within("fec0::/10"):
		return "a private address"
	case a.IP.IsLinkLocalUnicast():
		return "a link-local address"
	case a.within("100.64.0.0/10"):
		return "a carrier-grade NAT address"
	case a.IP.IsMulticast() || a.within("240.0.0.0/4"):
		return "a multicast or reserved address"
	case a.IP.IsValid() || !isHostName(a.Host):
		return ""
	case a.under("local", "internal", "svc", "home.arpa"):
		return "a name on a private network"
	case !strings.Contains(a.Host, "."):
		return "a name with no domain"
	}
	return ""
}

// Placeholder reports whether the host is one that people leave in from a sample.
func (a Address) Placeholder() bool {
	if a.under("domain.com", "mydomain.com", "my-domain.com", "mycompany.com", "my-company.com", "tld") {
		return true
	}
	for label := range strings.SplitSeq(a.Host, ".") {
		if strings.HasPrefix(label, "your-") || strings.HasPrefix(label, "your_") || strings.HasPrefix(label, "replace-") ||
			slices.Contains([]string{
				"yourdomain", "yourcompany", "yourhost", "yourserver", "yoursite", "yourapp", "youragent", "yourorg",
				"changeme", "change-me", "replaceme", "placeholder",
			}, label) {
			return true
		}
	}
	return false
}

// Reserved reports whether the host is set aside for documentation and tests (RFC 2606, 5737, 3849).
func (a Address) Reserved() bool {
	return a.under("example.com", "example.org", "example.net", "example", "test", "invalid") ||
		a.within("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32")
}

// Tunnel reports whether the host forwards to somebody's development machine.
func (a Address) Tunnel() bool {
	return a.under(
		"ngrok.io", "ngrok.app", "ngrok.dev", "ngrok-free.app", "ngrok-free.dev", "trycloudflare.com", "loca.lt",
		"localtunnel.me", "localhost.run", "lhr.life", "serveo.net", "serveousercontent.com", "devtunnels.ms", "app.github.dev",
		"pinggy.link", "tunnelmole.net", "pagekite.me", "share.zrok.io", "gradio.live", "bore.pub", "localtest.me", "lvh.me",
	)
}

// CodeHost reports whether the host serves repositories and their files, and runs nobody's agent.
func (a Address) CodeHost() bool {
	return slices.Contains([]string{
		"github.com", "gist.github.com", "raw.githubusercontent.com", "gist.githubusercontent.com",
		"gitlab.com", "bitbucket.org", "codeberg.org", "gitee.com",
	}, strings.TrimPrefix(a.Host, "www."))
}

// CardFile reports whether the path is that of a card.
func (a Address) CardFile() bool {
	file := strings.ToLower(a.Path[strings.LastIndexByte(a.Path, '/')+1:])
	return slices.Contains([]string{"agent.json", "agent-card.json", "agent_card.json", "agentcard.json"}, file)
}

// Method returns the A2A method that the path ends in, if any. Clients add that part themselves.
func (a Address) Method() string {
	path := strings.TrimRight(a.Path, "/")
	for _, method := range [...]string{"/message:send", "/message:stream", "/message/send", "/message/stream", "/tasks/send", "/tasks/sendSubscribe"} {
		if strings.HasSuffix(path, method) {
			return method[1:]
		}
	}
	return ""
}
