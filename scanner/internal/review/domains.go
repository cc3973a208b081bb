package review

import (
	"cmp"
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

// domainsOf gives the part of each host that somebody has registered, such as acme.co.uk, or else the whole host.
func domainsOf(hosts []string) (domains []string) {
	for _, host := range hosts {
		if _, err := netip.ParseAddr(host); err != nil {
			domain, _ := publicsuffix.EffectiveTLDPlusOne(host) // it fails for a bare suffix
			host = cmp.Or(domain, host)
		}
		domains = append(domains, host)
	}
	return inventory.Distinct(domains)
}

// findNewDomains fills in AgentChange.NewDomains. It reads other cards only while a domain may still be new.
func findNewDomains(ctx context.Context, s *scan.Selection, agents []AgentChange) error {
	search := domainSearch{unused: map[string]bool{}}
	reviewed := map[string]bool{} // the ids of the cards that may have been on other domains before
	for _, change := range agents {
		if change.After != nil {
			reviewed[change.After.ID] = true
			for _, domain := range domainsOf(change.After.Hosts) {
				search.unused[domain] = true
			}
		}
	}
	for _, change := range agents {
		if change.Before != nil {
			search.strike(change.Before.Hosts)
		}
	}
	if search.isDone() {
		return nil
	}
	targets, err := scan.Find(ctx, s)
	if err != nil {
		return err
	}
	_, err = parallel.Map(ctx, targets, func(t snapshot.Target) (none struct{}, _ error) {
		if search.isDone() || reviewed[t.Path] {
			return none, nil
		}
		c, err := s.Now.Read(t)
		for _, e := range c.Checked {
			if !reviewed[e.ID.String()] {
				_, hosts := inventory.EndpointsOf(e.Card)
				search.strike(hosts)
			}
		}
		return none, err
	})
	if err != nil || !search.sawDomain { // among the first agents, no domain stands out
		return err
	}
	isUsed := func(domain string) bool { return !search.unused[domain] }
	for i, change := range agents {
		if change.After != nil {
			agents[i].NewDomains = slices.DeleteFunc(domainsOf(change.After.Hosts), isUsed)
		}
	}
	return nil
}

type domainSearch struct {
	mu        sync.Mutex
	unused    map[string]bool // the domains on which no earlier agent has been seen so far
	sawDomain bool
}

func (s *domainSearch) strike(hosts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, domain := range domainsOf(hosts) {
		delete(s.unused, domain)
		s.sawDomain = true
	}
}

func (s *domainSearch) isDone() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.unused) == 0
}
