package config

import (
	"net/url"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"cardscan/rules/safetext"
)

// Remote says where a card is published, and which file holds its copy.
type Remote struct {
	URL     string
	Headers []string // as in "Authorization: Bearer ${CARDSCAN_TOKEN}"
	Card    string
}

func (p *parser) remotes(n *yaml.Node) {
	lines := map[string]int{}
	p.config.Remotes = listOf(p, n, func(n *yaml.Node) Remote {
		var remote Remote
		p.mapping(n, fields{
			"url":     func(n *yaml.Node) { remote.URL = p.url(n) },
			"headers": func(n *yaml.Node) { remote.Headers = p.headers(n) },
			"card":    func(n *yaml.Node) { remote.Card = p.path(n) },
		}, "url", "card")
		file := strings.ToLower(remote.Card) // one file on macOS and Windows
		if line, taken := lines[file]; taken {
			p.fail(n, "the entry on line %d already downloads to %s", line, safetext.Quote(remote.Card))
		}
		lines[file] = n.Line
		return remote
	})
}

// url never repeats the value in a message: it may hold a password.
func (p *parser) url(n *yaml.Node) string {
	text := p.text(n)
	switch address, err := url.Parse(text); {
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		p.fail(n, "this is not a URL such as https://partner.example/.well-known/agent-card.json")
	case address.User != nil:
		p.fail(n, "this URL has a user name or password, and no credentials are taken from a URL; use headers")
	}
	return text
}

// headers never repeats a value either. It takes only variables that are meant for cardscan, or else the config of
// a stranger's repository could send any secret in the environment to a host of its choice.
func (p *parser) headers(n *yaml.Node) []string {
	variable := regexp.MustCompile(`\$\{CARDSCAN_\w+\}`)
	const example = "Authorization: Bearer ${CARDSCAN_TOKEN}"
	if n.Kind != yaml.MappingNode {
		p.fail(n, "write each header on a line of its own, as in %s", example)
		return nil
	}
	var lines []string
	for _, pair := range p.pairs(n) {
		line := pair.key.Value + ": " + pair.value.Value
		if rest := variable.ReplaceAllString(line, ""); rest == line || strings.Contains(rest, "${") {
			p.fail(pair.key, "a header takes its value from a variable whose name starts with CARDSCAN_, as in %s", example)
		}
		lines = append(lines, line)
	}
	return lines
}
