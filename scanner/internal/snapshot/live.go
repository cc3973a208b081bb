package snapshot

import (
	"maps"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
)

// LiveCard is a card as a running server gave it.
type LiveCard struct {
	Data     []byte
	Loopback bool // the server is on this machine, so its card may name this machine too
	Audience Audience

	// PinnedWith is the path of the server's other card. Its pin holds for this one too, until this has its own.
	PinnedWith string

	Claims        []card.TestedClaim
	Disagreements []analysis.Disagreement
}

// Audience says which clients a server gives a card to.
type Audience uint8

// The audiences.
const (
	AllClients     Audience = iota
	CurrentClients          // those of A2A 1.0
	OlderClients
)

// Includes takes the id of an official client, such as python-0.3, or of a platform.
// A platform is taken to send no A2A-Version, which means 0.3.
func (a Audience) Includes(client string) bool {
	return a == AllClients || strings.Contains(client, "-1.") == (a == CurrentClients)
}

// IsURL reports whether a card's path is the URL that it came from. No path of a file has two slashes in a row.
func IsURL(path string) bool {
	return strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}

// AddTo tells the rules what the server's answers show.
func (l *LiveCard) AddTo(in *analysis.Input) {
	in.Served = true
	in.Disagreements = append(in.Disagreements, l.Disagreements...)
	if IsURL(in.Path) { // it has no place for a pin
		levels := map[string]analysis.Severity{}
		maps.Copy(levels, in.Levels)
		levels["CARD-030"] = analysis.Off
		in.Levels = levels
	}
	if l.Loopback {
		in.AllowHosts = slices.Clip(in.AllowHosts)
		for _, text := range [...]string{"localhost", "*.localhost", "127.0.0.0/8", "::1"} {
			host, _ := analysis.ParseHost(text)
			in.AllowHosts = append(in.AllowHosts, host)
		}
	}
	in.Clients = slices.DeleteFunc(slices.Clone(in.Clients), func(id string) bool { return !l.Audience.Includes(id) })
	if l.Audience == OlderClients {
		in.Protocol = "" // the server's other card has to meet it
	}
}
