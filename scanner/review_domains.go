package scanner

import (
	"context"
	"net/netip"
	"slices"
	"sync"

	"golang.org/x/net/publicsuffix"
)

// domainOf is the part of a host that somebody has registered, such as acme.co.uk, or else the whole host.
func domainOf(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

func domainsOf(agent *Agent) []string {
	if agent == nil {
		return nil
	}
	var domains []string
	for _, host := range agent.Hosts {
		domains = append(domains, domainOf(host))
	}
	return distinct(domains)
}

// findNewDomains fills in AgentChange.NewDomains. It reads other cards only while a domain may still be new.
func (j *job) findNewDomains(ctx context.Context, agents []AgentChange) error {
	search := domainSearch{job: j, unused: map[string]bool{}, reviewed: map[string]bool{}}
	for _, change := range agents {
		if change.After != nil {
			search.reviewed[change.After.ID] = true
		}
		for _, domain := range domainsOf(change.After) {
			search.unused[domain] = true
		}
	}
	for _, change := range agents {
		search.strike(domainsOf(change.Before))
	}
	if search.isDone() {
		return nil
	}
	targets, err := j.sortedTargets(ctx)
	if err != nil {
		return err
	}
	if _, err := mapInParallel(ctx, targets, search.strikeUnchanged); err != nil {
		return err
	}
	if !search.sawDomain { // among the first agents, no domain stands out
		return nil
	}
	for i, change := range agents {
		agents[i].NewDomains = slices.DeleteFunc(domainsOf(change.After), func(d string) bool { return !search.unused[d] })
	}
	return nil
}

type domainSearch struct {
	job      *job
	reviewed map[string]bool // the ids of the cards that may have been on other domains before

	mu        sync.Mutex
	unused    map[string]bool // the domains on which no earlier agent has been seen so far
	sawDomain bool
}

func (s *domainSearch) strike(domains []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, domain := range domains {
		delete(s.unused, domain)
		s.sawDomain = true
	}
}

func (s *domainSearch) isDone() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.unused) == 0
}

func (s *domainSearch) strikeUnchanged(t target) (struct{}, error) {
	if s.isDone() || s.reviewed[t.path] {
		return struct{}{}, nil
	}
	c, err := s.job.now.read(t)
	for _, e := range c.checked {
		if !s.reviewed[e.id.String()] {
			var agent Agent
			agent.addEndpoints(e.card)
			s.strike(domainsOf(&agent))
		}
	}
	return struct{}{}, err
}
