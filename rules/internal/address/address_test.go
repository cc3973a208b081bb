package address

import (
	"math/rand/v2"
	"testing"
)

func TestUsualURLsParseAsAnyOther(t *testing.T) {
	parts := []string{"a", "ferry", "0x7f", "1", ".", ".", "-", "/", "/", "_", "A", "..", ":", "%", "localhost", "com"}
	source := rand.New(rand.NewPCG(1, 2))
	usual := 0
	for range 20_000 {
		raw := "https://"
		for range source.IntN(7) {
			raw += parts[source.IntN(len(parts))]
		}
		if quick, ok := parseUsual(raw); ok {
			usual++
			if want := parseAny(raw); quick != want {
				t.Errorf("%s: %+v, want %+v", raw, quick, want)
			}
		}
	}
	if usual < 1000 {
		t.Errorf("only %d URLs were usual", usual)
	}
}
