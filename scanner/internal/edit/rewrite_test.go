package edit

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"cardscan/rules"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/testdata/cardtest"
)

func TestRewriteLeavesAFileThatChangedSinceItWasRead(t *testing.T) {
	read := cardtest.Card()
	for name, onDisk := range map[string][]byte{
		"edited": cardtest.Card("/name=Other"), "only spaced out": append(cardtest.Card(), '\n'), "deleted": nil,
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, "card.json")
		if onDisk != nil {
			if err := os.WriteFile(file, onDisk, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		target := snapshot.Target{Files: source.NewDisk(t.Context(), dir, nil), Local: "card.json"}
		err := rewrite(target, rules.Parse(read), []byte("fixed"))
		if left, _ := os.ReadFile(file); !errors.Is(err, safefile.ErrChanged) || string(left) != string(onDisk) {
			t.Errorf("%s: %v, and the file has %.40q", name, err, left)
		}
	}
}
