package edit

import (
	"errors"

	"cardscan/rules"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// rewrite replaces a card's file, unless somebody has changed it since the card was read.
func rewrite(t snapshot.Target, read *rules.Card, data []byte) error {
	disk, onDisk := t.Files.(*source.Disk)
	if !onDisk {
		return errors.New("it is not a file that can be rewritten")
	}
	return safefile.Under(disk).Replace(t.Local, data, func() bool {
		now, err := t.Bytes()
		return err == nil && rules.Parse(now).Tree().Text == read.Tree().Text
	})
}

// remoteCopies recognizes, also through links, the files that the configuration lists under "remote".
// They record what a partner publishes, so an edit would make the partner seem to have changed.
func remoteCopies(now *snapshot.Snapshot) func(snapshot.Target) bool {
	fileAt := func(path string) string {
		trail, _ := source.Trail(now.Files, path) // after a failure the file cannot be read either
		return trail[len(trail)-1]
	}
	copies := map[string]bool{}
	for _, remote := range now.Policy.Config.Remotes {
		copies[fileAt(remote.Card)] = true
	}
	return func(t snapshot.Target) bool { return len(copies) > 0 && copies[fileAt(t.Path)] }
}
