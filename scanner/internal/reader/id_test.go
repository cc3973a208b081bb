package reader

import "testing"

func TestParseID(t *testing.T) {
	for text, want := range map[string]ID{
		"a/server.py#card":        {"a/server.py", "card"},
		"c#/Server.JAVA#card~2":   {"c#/Server.JAVA", "card~2"},
		"a#1/agent-card.json":     {"a#1/agent-card.json", ""},
		"card.json#x":             {"card.json#x", ""},
		"a.py#b/agent-card.json":  {"a.py#b/agent-card.json", ""},
		"app.yaml#acme.io/card#1": {"app.yaml", "acme.io/card#1"},
		"server.py#":              {"server.py#", ""},
	} {
		if got := ParseID(text); got != want || got.String() != text {
			t.Errorf("%s: got %#v", text, got)
		}
	}
}
