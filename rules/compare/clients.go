package compare

import "cardscan/rules/internal/clients"

// LostClients returns the verdicts of the clients that could call a card before, and cannot now.
func LostClients(before, after []clients.Verdict) []clients.Verdict {
	var lost []clients.Verdict
	for i, v := range after {
		if before[i].Status == clients.Calls && v.Status.Fails() {
			lost = append(lost, v)
		}
	}
	return lost
}
