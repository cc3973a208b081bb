package fleet

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/scanner"
)

// Filter chooses agents. One must have any of the skills, any of the types of authentication, and any of the hosts.
// The zero value chooses all.
type Filter struct {
	skills    []*regexp.Regexp
	auth      []string
	anonymous bool
	hosts     []rules.Host
}

// AddSkill takes a skill's id in any letter case. In it, * stands for any text.
func (f *Filter) AddSkill(pattern string) error {
	if pattern = strings.TrimSpace(pattern); pattern == "" {
		return errors.New("the id of a skill is empty")
	}
	skill, err := regexp.Compile(`(?is)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + `$`)
	if err == nil {
		f.skills = append(f.skills, skill)
	}
	return err
}

// AddAuth takes a type of security scheme, "any", or "none" for the agents that let clients in without one.
func (f *Filter) AddAuth(name string) error {
	if name = strings.TrimSpace(name); strings.EqualFold(name, "none") {
		f.anonymous = true
		return nil
	}
	types, err := rules.ParseAuth(name)
	if err != nil {
		return fmt.Errorf(`%w ("any" and "none" work too)`, err)
	}
	f.auth = append(f.auth, types...)
	return nil
}

// AddHost takes a host as allow-hosts does.
func (f *Filter) AddHost(pattern string) error {
	host, err := rules.ParseHost(pattern)
	if err == nil {
		f.hosts = append(f.hosts, host)
	}
	return err
}

// Selection is the agents that a filter has chosen, and what a reader must know of those that it could not judge.
type Selection struct {
	Agents []*scanner.Agent
	Notes  []Note
}

// Note is about a card or a file that the rows do not cover.
type Note struct {
	ID    string
	Words string // our own
	Cause string // hostile; may be empty
}

// Select applies the filter.
func (f *Filter) Select(inventory *scanner.Inventory) Selection {
	var s Selection
	for _, agent := range inventory.Agents {
		doubts, excluded := f.test(agent)
		switch {
		case excluded:
		case len(doubts) == 0 && agent.Err == nil:
			s.Agents = append(s.Agents, agent)
		case len(doubts) == 0:
			s.Agents = append(s.Agents, agent)
			s.Notes = append(s.Notes, Note{agent.ID, "cannot be read:", agent.Err.Error()})
		case agent.Err != nil:
			s.Notes = append(s.Notes, Note{agent.ID, "could match, but cannot be read:", agent.Err.Error()})
		default:
			words := "could match, but its source does not wholly show its " + strings.Join(doubts, " and ")
			s.Notes = append(s.Notes, Note{ID: agent.ID, Words: words})
		}
	}
	for _, file := range inventory.Unchecked {
		s.Notes = append(s.Notes, Note{file.Path, "is not listed:", file.Why})
	}
	return s
}

// test names the facts that would have to be known before the agent can be chosen, unless another one excludes it.
func (f *Filter) test(agent *scanner.Agent) (doubts []string, excluded bool) {
	hasSkill := slices.ContainsFunc(f.skills, func(skill *regexp.Regexp) bool {
		return slices.ContainsFunc(agent.Skills, skill.MatchString)
	})
	hasAuth := f.anonymous && agent.Anonymous || slices.ContainsFunc(f.auth, func(kind string) bool {
		return slices.Contains(agent.Auth, kind)
	})
	hasHost := slices.ContainsFunc(f.hosts, func(host rules.Host) bool {
		return slices.ContainsFunc(agent.Hosts, host.Matches)
	})
	for _, fact := range [...]struct {
		name                string
		asked, met, unknown bool
	}{
		{"skills", len(f.skills) > 0, hasSkill, agent.Unknown.Skills},
		{"authentication", len(f.auth) > 0 || f.anonymous, hasAuth, agent.Unknown.Auth},
		{"hosts", len(f.hosts) > 0, hasHost, agent.Unknown.Hosts},
	} {
		switch {
		case !fact.asked || fact.met:
		case fact.unknown || agent.Err != nil:
			doubts = append(doubts, fact.name)
		default:
			return nil, true
		}
	}
	return doubts, false
}
