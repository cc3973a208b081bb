package address

import (
	"errors"
	"net/netip"
	"path"
	"slices"
	"strings"
)

// Pattern matches hosts: a name, a name with * in it, an IP address or a CIDR range.
type Pattern struct {
	glob   string
	prefix netip.Prefix
}

// ParsePattern reads one entry of allow-hosts.
func ParsePattern(text string) (Pattern, error) {
	text = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), ".")
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return Pattern{prefix: prefix}, nil
	}
	if ip, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		ip = ip.WithZone("").Unmap()
		return Pattern{prefix: netip.PrefixFrom(ip, ip.BitLen())}, nil
	}
	if !isHostName(strings.ReplaceAll(text, "*", "x")) {
		return Pattern{}, errors.New(
			"not a host name, *.domain, IP address or CIDR range (leave out scheme, port and path)")
	}
	return Pattern{glob: text}, nil
}

// Matches reports whether the pattern matches a host, which is written as Address.Host is.
func (p Pattern) Matches(host string) bool {
	var a Address
	a.setHost(host)
	return a.Matches([]Pattern{p})
}

// Matches reports whether any pattern matches the host.
func (a Address) Matches(patterns []Pattern) bool {
	return a.Host != "" && slices.ContainsFunc(patterns, func(p Pattern) bool {
		if p.glob == "" {
			return p.prefix.Contains(a.IP)
		}
		matched, _ := path.Match(p.glob, a.Host) // ParsePattern lets in nothing but *
		return matched
	})
}
