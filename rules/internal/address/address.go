// Package address judges a URL by its spelling alone. It never resolves a name.
package address

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Address is a URL, or a gRPC host:port, taken apart as clients do.
type Address struct {
	Scheme   string // lower case; empty for host:port and for a relative URL
	Host     string // lower case, with no port, brackets or final dot
	IP       netip.Addr
	Port     string
	Path     string
	Template bool   // the scheme, host or port is still to be filled in
	Flaw     string // why no client can parse it, as in "has no host"
}

// Parse takes any text; what is wrong with it is in Flaw.
func Parse(raw string) Address {
	if a, ok := parseUsual(raw); ok {
		return a
	}
	return parseAny(raw)
}

// parseUsual gives what parseAny does, far sooner, for an https URL with a plain name and a plain path.
func parseUsual(raw string) (Address, bool) {
	rest, ok := strings.CutPrefix(raw, "https://")
	if !ok {
		return Address{}, false
	}
	host, _, _ := strings.Cut(rest, "/")
	for i, b := range []byte(rest) {
		inPath := i >= len(host) && (b == '/' || b == '_' || b >= 'A' && b <= 'Z')
		if !inPath && b != '.' && b != '-' && (b < 'a' || b > 'z') && (b < '0' || b > '9') {
			return Address{}, false
		}
	}
	if host == "" || host[0] < 'a' || !isHostName(host) { // an IPv4 address starts with a digit
		return Address{}, false
	}
	return Address{Scheme: "https", Host: host, Path: rest[len(host):]}, true
}

func parseAny(raw string) Address {
	var a Address
	rest := strings.TrimSpace(raw)
	scheme, after, absolute := strings.Cut(rest, "://")
	absolute = absolute && !strings.ContainsAny(scheme, "/?#")
	if absolute {
		a.Scheme = strings.ToLower(scheme)
		rest = after
	}
	if a.Scheme == "dns" { // gRPC's own form, dns:///host:port
		a.Scheme = ""
		absolute = false
		_, rest, _ = strings.Cut(rest, "/")
	}
	authority := rest
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		authority = rest[:end]
		a.Path, _, _ = strings.Cut(rest[end:], "?")
	}
	authority = authority[strings.LastIndexByte(authority, '@')+1:]
	host, port := splitPort(authority)
	a.Port = port

	if isTemplate(host) || isTemplate(a.Scheme) {
		a.Template = true
		return a
	}
	a.Template = isTemplate(a.Port) || a.Port == "port" || a.Port == "PORT"
	if strings.HasSuffix(authority, ":") && strings.HasPrefix(a.Path, "//") {
		a.Flaw = "has two schemes"
		return a
	}
	// Before a bad port there may be no host at all, but the name in user:pass/word@host.
	if a.Port == "" && (absolute || strings.EqualFold(host, "localhost")) || a.Template || isPort(a.Port) {
		a.setHost(host)
	}
	if !a.Template {
		a.Flaw = a.flaw(raw, absolute)
	}
	return a
}

// splitPort also knows a port that is a template, such as ${PORT:-80}.
func splitPort(authority string) (host, port string) {
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexAny(authority, "]}") {
		return authority[:colon], authority[colon+1:]
	}
	for _, start := range [...]string{":$", ":{"} {
		if colon := strings.Index(authority, start); colon >= 0 && !isTemplate(authority[:colon]) {
			return authority[:colon], authority[colon+1:]
		}
	}
	return authority, ""
}

func (a *Address) setHost(host string) {
	if decoded, err := url.PathUnescape(host); err == nil {
		host = decoded
	}
	host = strings.TrimSuffix(strings.ToLower(strings.Map(plainRune, norm.NFKC.String(host))), ".")
	if inner, bracketed := strings.CutPrefix(host, "["); bracketed {
		inner, closed := strings.CutSuffix(inner, "]")
		if ip, err := netip.ParseAddr(inner); err == nil && closed && ip.Is6() {
			a.Host = inner
			a.IP = ip.WithZone("").Unmap()
		}
		return
	}
	a.Host = host
	a.IP = parseIPv4(host)
	if !a.IP.IsValid() && strings.Contains(host, ":") {
		a.IP, _ = netip.ParseAddr(host) // brackets forgotten
	}
}

// plainRune maps a character as IDNA does where that changes which host is meant.
func plainRune(r rune) rune {
	switch {
	case r == '。':
		return '.'
	case r > unicode.MaxASCII && unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

func (a *Address) flaw(raw string, absolute bool) string {
	switch {
	case strings.ContainsFunc(raw, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }):
		return "has white space in it"
	case !absolute && a.Host == "":
		return "is not an absolute URL"
	case strings.Contains(raw, `\`):
		return "has a backslash, which clients read in different ways"
	case a.Host == "" && strings.Contains(raw, "["):
		return "has a broken IPv6 address"
	case a.Port != "" && !isPort(a.Port):
		return "has a bad port"
	case a.Host == "":
		return "has no host"
	case !a.IP.IsValid() && !isHostName(a.Host):
		return "has a bad host name"
	case !absolute:
		return ""
	}
	if _, err := url.Parse(raw); err != nil {
		return "is not a valid URL"
	}
	return ""
}

func isPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port > 0
}

func isHostName(host string) bool {
	last := ""
	for last = range strings.SplitSeq(host, ".") {
		if last == "" || strings.ContainsFunc(last, isBadInHostName) {
			return false
		}
	}
	return strings.Trim(last, "0123456789") != "" // else it is a bad IPv4 address
}

func isBadInHostName(r rune) bool {
	return r <= unicode.MaxASCII && r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// parseIPv4 takes every spelling that inet_aton and browsers do: 127.1, 0x7f000001, 0177.0.0.1.
func parseIPv4(host string) netip.Addr {
	if host == "" || host[0] < '0' || host[0] > '9' || strings.Count(host, ".") > 3 {
		return netip.Addr{}
	}
	parts := strings.Split(host, ".")
	var value uint64
	for i, part := range parts {
		bits := 8
		base := 10
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		if digits, hex := strings.CutPrefix(part, "0x"); hex {
			part = "0" + digits
			base = 16
		} else if strings.HasPrefix(part, "0") {
			base = 8
		}
		n, err := strconv.ParseUint(part, base, bits)
		if err != nil {
			return netip.Addr{}
		}
		value = value<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)})
}

// isTemplate knows ${X}, {{x}}, {x}, <x>, $X, %X%, %s and A_NAME_IN_CAPITALS.
func isTemplate(text string) bool {
	switch {
	case strings.ContainsAny(text, "{<$"), strings.Contains(text, "%s"):
		return true
	case len(text) > 2 && (text[0] == '%' || text[0] == '@') && text[len(text)-1] == text[0]:
		return true
	case strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
		return !strings.Contains(text, ":")
	case strings.HasPrefix(text, "__") || text == "TODO" || text == "TBD" || text == "CHANGEME":
		return true
	}
	label, _, _ := strings.Cut(text, ".")
	capitals := strings.ContainsFunc(label, unicode.IsUpper) && !strings.ContainsFunc(label, unicode.IsLower)
	return capitals && strings.Contains(label, "_")
}
