package pins

import (
	"slices"
	"strings"
	"testing"

	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

func pinOf(card string) []byte {
	return []byte(`{"digest": "sha256:` + strings.Repeat("0", 64) + `", "card": "` + card + `"}`)
}

func TestSourceFilesAreFoundByRecordOrElseByName(t *testing.T) {
	const (
		sound       = "pins/a/m.pin.m.py.card.json"
		movedByHand = "pins/b/m.pin.m.py.card.json"
		broken      = "pins/m.pin.m.go.c.json"
	)
	store := NewStore(source.Memory(map[string][]byte{
		sound: pinOf("a/m.py#card"), movedByHand: pinOf("old/m.py#card"), broken: []byte("{"),
	}), config.Default())
	listed := false
	allSources := func() ([]string, error) {
		listed = true
		return []string{"a/m.py", "b/m.py", "b/other.py", "m.go"}, nil
	}

	files, err := store.SourceFiles([]string{sound}, allSources)
	if err != nil || !slices.Equal(files, []string{"a/m.py"}) || listed {
		t.Errorf("a sound pin gives %v, %v; listed: %v", files, err, listed)
	}
	files, err = store.SourceFiles([]string{movedByHand, broken}, allSources)
	if err != nil || !slices.Equal(files, []string{"b/m.py", "m.go"}) {
		t.Errorf("the others give %v, %v", files, err)
	}
}

func TestOwnersLeaveOutCardsThatAreGone(t *testing.T) {
	eu, us, gone := "agents/eu/pay/agent-card.json", "agents/us/pay/agent-card.json", "agents/uk/pay/agent-card.json"
	store := NewStore(source.Memory(map[string][]byte{eu: nil, us: nil}), config.Default())
	owners := store.Owners(func() ([]string, error) { return []string{us, gone, eu, us}, nil },
		func(id reader.ID) (bool, error) { return id.Path != gone, nil })
	others, err := owners("pins/pay.json", reader.ID{Path: eu})
	if err != nil || !slices.Equal(others, []string{us}) {
		t.Errorf("got %v, %v", others, err)
	}
}
