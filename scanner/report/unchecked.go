package report

import (
	"fmt"
	"strings"

	"cardscan/rules"
	"cardscan/scanner"
)

// unchecked writes each message about cards that are not checked once, with the other places that have it.
func (t textWriter) unchecked(findings []*rules.Finding) {
	const mostPlaces = 10
	others := map[string][]string{} // by message
	var firsts []*rules.Finding
	for _, f := range findings {
		if places, seen := others[f.Message]; seen {
			others[f.Message] = append(places, t.place(f.Path, f.Line, f.Column))
		} else {
			others[f.Message], firsts = nil, append(firsts, f)
		}
	}
	for _, f := range firsts {
		t.finding(f)
		places := others[f.Message]
		if len(places) == 0 {
			continue
		}
		list := strings.Join(places[:min(len(places), mostPlaces)], ", ")
		if more := len(places) - mostPlaces; more > 0 {
			list += fmt.Sprintf(" and %d more; --format json lists them", more)
		}
		fmt.Fprintln(t, "… and the same at", list)
	}
}

// notChecked gives "the endpoint of 2 cards, the skills of 1 card", or "".
func notChecked(cards []scanner.CardResult) string {
	var counts [3]int
	for _, card := range cards {
		for i, unknown := range [...]bool{card.NotChecked.Endpoint, card.NotChecked.Skills, card.NotChecked.Security} {
			if unknown {
				counts[i]++
			}
		}
	}
	var parts []string
	for i, name := range [...]string{"endpoint", "skills", "security"} {
		if counts[i] > 0 {
			parts = append(parts, "the "+name+" of "+plural(counts[i], "card"))
		}
	}
	return strings.Join(parts, ", ")
}
