package pin_test

import (
	"fmt"
	"testing"

	"cardscan/rules/card"
	"cardscan/rules/pin"
)

func TestAnOldPinGuardsAKnownValueThatHasNoText(t *testing.T) {
	const source = `package cards

import "github.com/a2aproject/a2a-go/a2a"

var Card = a2a.AgentCard{Name: "Bus Agent", Security: %s}
`
	const snapshot = `{"name": "Bus Agent", "security": [{"bearer": []}]}`
	const format = `{"digest": %q, "card": "card.go#Card", "language": "go", "snapshot": %s}`
	old := pin.Parse("pin.json", fmt.Appendf(nil, format, card.Parse([]byte(snapshot)).Digest(), snapshot))
	for security, matches := range map[string]bool{`[]a2a.SecurityRequirements{{"bearer": {}}}`: true, "load()": false} {
		c := card.Read("card.go", fmt.Appendf(nil, source, security), nil).Cards[0]
		if old.Matches(c) != matches {
			t.Errorf("with %s, the match is %v", security, !matches)
		}
	}
}
