package review

import (
	"context"
	"net/netip"
	"slices"
	"sync"

	"golang.org/x/net/publicsuffix"

	"cardscan/scanner/internal/inventory"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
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

func domainsOf(agent *inventory.Agent) []string {
	if agent == nil {
		return nil
	}
	var domains []string
	for _, host := range agent.Hosts {
		domains = append(domains, domainOf(host))
	}
	return inventory.Distinct(domains)
}

// findNewDomains fills in AgentChange.NewDomains. It reads other cards only while a domain may still be new.
func findNewDomains(ctx context.Context, s *scan.Selection, agents []AgentChange) error {
	search := domainSearch{now: s.Now, unused: map[string]bool{}, reviewed: map[string]bool{}}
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
	targets, err := scan.Find(ctx, s)
	if err != nil {
		return err
	}
	if _, err := parallel.Map(ctx, targets, search.strikeUnchanged); err != nil {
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
	now      *snapshot.Snapshot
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

func (s *domainSearch) strikeUnchanged(t snapshot.Target) (struct{}, error) {
	if s.isDone() || s.reviewed[t.Path] {
		return struct{}{}, nil
	}
	c, err := s.now.Read(t)
	for _, e := range c.Checked {
		if !s.reviewed[e.ID.String()] {
			s.strike(domainsOf(&inventory.Agent{Hosts: inventory.HostsOf(e.Card)}))
		}
	}
	return struct{}{}, err
}
