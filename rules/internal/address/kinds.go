package address

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

func (a Address) under(domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		before, found := strings.CutSuffix(a.Host, domain)
		return found && (before == "" || strings.HasSuffix(before, "."))
	})
}

func (a Address) within(prefixes ...string) bool {
	return a.IP.IsValid() && slices.ContainsFunc(prefixes, func(prefix string) bool {
		return netip.MustParsePrefix(prefix).Contains(a.IP)
	})
}

// PrivateName is what Unroutable says of a name under a suffix such as .internal.
const PrivateName = "a name on a private network"

// Unroutable says what the host is if no client on the internet can reach it, else "".
func (a Address) Unroutable() string {
	if a.within("::/96", "64:ff9b::/96") && !a.within("::/120") {
		bytes := a.IP.As16()
		a.IP = netip.AddrFrom4([4]byte(bytes[12:])) // an IPv4 address in an IPv6 one
	}
	switch {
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
	case a.under("local", "internal", "intranet", "private", "corp", "home", "lan", "svc", "home.arpa"):
		return PrivateName // most are from RFC 6762, appendix G
	case !strings.Contains(a.Host, "."):
		return "a name with no domain"
	}
	return ""
}

// RegisteredDomain is the part of a public host name that somebody has registered, such as example.co.uk.
// It is empty for an IP address and for a name that is not on the internet.
func (a Address) RegisteredDomain() string {
	if a.IP.IsValid() || !isHostName(a.Host) || a.Unroutable() != "" {
		return ""
	}
	if suffix, isICANN := publicsuffix.PublicSuffix(a.Host); !isICANN && !strings.Contains(suffix, ".") && !a.Reserved() {
		return "" // no top-level domain has that name, as with a cluster's service.namespace
	}
	domain, _ := publicsuffix.EffectiveTLDPlusOne(a.Host) // it fails for a bare suffix, which nobody registers
	return domain
}

// SpecialPurpose says what IANA has set the address aside for, if neither Unroutable nor Reserved covers it.
func (a Address) SpecialPurpose() string {
	switch {
	case a.within("198.18.0.0/15", "2001:2::/48"):
		return "benchmarks"
	case a.within("192.88.99.0/24", "2002::/16", "2001::/32", "64:ff9b:1::/48", "64:ff9b::/96"):
		return "translation between IPv4 and IPv6"
	case a.within("100::/63"):
		return "traffic that is discarded"
	case a.within("192.0.0.0/24", "192.31.196.0/24", "192.52.193.0/24", "192.175.48.0/24",
		"2001::/23", "2620:4f:8000::/48", "5f00::/16"):
		return "network protocols"
	}
	return ""
}

// Alias returns the address that a wildcard DNS name stands for, as 127.0.0.1.nip.io does for 127.0.0.1.
func (a Address) Alias() (Address, bool) {
	if a.under("vcap.me", "lacolhost.com", "localho.st", "localhost.direct") {
		return Parse("https://127.0.0.1"), true
	}
	if !a.under("nip.io", "sslip.io", "xip.io", "traefik.me", "backname.io", "nip.direct", "local-ip.sh") {
		return Address{}, false
	}
	labels := strings.Split(a.Host, ".")
	labels = labels[:len(labels)-2]
	if len(labels) == 0 {
		return Address{}, false
	}
	last := labels[len(labels)-1]
	words := strings.Split(strings.Join(labels, "-"), "-")
	spellings := []string{
		strings.Join(words[max(0, len(words)-4):], "."), // app.10.0.0.1 and app-10-0-0-1
		"[" + strings.ReplaceAll(last, "-", ":") + "]",  // fd00--1
	}
	if hex := words[len(words)-1]; len(hex) == 8 {
		spellings = append(spellings, "0x"+hex) // app-0a000001
	}
	for _, host := range spellings {
		if target := Parse("https://" + host); target.IP.IsValid() {
			return target, true
		}
	}
	return Address{}, false
}

// Placeholder reports whether the host is one that people leave in from a sample.
func (a Address) Placeholder() bool {
	if a.under("domain.com", "mydomain.com", "my-domain.com", "mycompany.com", "my-company.com", "tld") {
		return true
	}
	for label := range strings.SplitSeq(a.Host, ".") {
		if isPlaceholderLabel(label) {
			return true
		}
	}
	return false
}

func isPlaceholderLabel(label string) bool {
	switch label {
	case "yourdomain", "yourcompany", "yourhost", "yourserver", "yoursite", "yourapp", "youragent", "yourorg",
		"changeme", "change-me", "replaceme", "placeholder":
		return true
	}
	return strings.HasPrefix(label, "your-") || strings.HasPrefix(label, "your_") ||
		strings.HasPrefix(label, "replace-")
}

// Reserved reports whether the host is set aside for documentation and tests (RFC 2606, 5737, 3849, 9637).
func (a Address) Reserved() bool {
	return a.under("example.com", "example.org", "example.net", "example", "test", "invalid") ||
		a.within("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20")
}

// Tunnel reports whether the host forwards to somebody's development machine.
func (a Address) Tunnel() bool {
	return a.under(
		"ngrok.io", "ngrok.app", "ngrok.dev", "ngrok-free.app", "ngrok-free.dev", "trycloudflare.com", "loca.lt",
		"localtunnel.me", "localhost.run", "lhr.life", "serveo.net", "serveousercontent.com", "devtunnels.ms",
		"app.github.dev", "pinggy.link", "tunnelmole.net", "pagekite.me", "share.zrok.io", "gradio.live", "bore.pub",
		"localtest.me", "lvh.me",
	)
}

// CodeHost reports whether the host serves repositories and their files, and runs nobody's agent.
func (a Address) CodeHost() bool {
	return slices.Contains([]string{
		"github.com", "gist.github.com", "raw.githubusercontent.com", "gist.githubusercontent.com",
		"gitlab.com", "bitbucket.org", "codeberg.org", "gitee.com",
	}, strings.TrimPrefix(a.Host, "www."))
}
