package scan

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"cardscan/rules/card"
	"cardscan/scanner/internal/feeds"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// relation is what a file has to do with the cards that other files build.
type relation struct {
	serves     []string // the files that build the cards which it serves
	mayBeInput bool     // the user named it, and it is no card and has none
}

// withRelated completes the targets of a part of the root with the cards that are built elsewhere: those that its
// files serve, and those that read a named file. Such a file is then not itself taken for a card.
func withRelated(ctx context.Context, now *snapshot.Snapshot, targets []snapshot.Target) ([]snapshot.Target, error) {
	relations, err := parallel.Map(ctx, targets, func(t snapshot.Target) (relation, error) { return relationOf(now, t) })
	if err != nil {
		return nil, err
	}
	related, inputs := map[string]bool{}, map[string]bool{}
	for i, r := range relations {
		for _, builder := range r.serves {
			related[builder] = true
		}
		if r.mayBeInput {
			inputs[targets[i].Path] = false
		}
	}
	fed, err := cardsThatRead(now, slices.Collect(maps.Keys(inputs)))
	for file, causes := range fed {
		related[file] = true
		for _, input := range causes {
			inputs[input] = true
		}
	}
	targets = slices.DeleteFunc(targets, func(t snapshot.Target) bool { return inputs[t.Path] && !card.IsSource(t.Path) })
	for _, t := range targets {
		delete(related, t.Path)
	}
	for file := range related {
		targets = append(targets, now.Target(file))
	}
	return targets, err
}

func relationOf(now *snapshot.Snapshot, t snapshot.Target) (relation, error) {
	isSource := card.IsSource(t.Path)
	if t.InMemory || !filepath.IsLocal(t.Path) || !isSource && (!t.Named || now.Policy.IsCard(t.Path)) {
		return relation{}, nil
	}
	c, err := now.Read(t)
	if isSource || len(c.Checked) != 1 || err != nil {
		return relation{c.Serves, t.Named && len(c.Checked)+len(c.Lost)+len(c.Serves) == 0}, err
	}
	content := c.Checked[0].Card
	mayBeBrokenCard := content.Err() != nil && reader.IsJSON(t.Path)
	pin, err := now.Pins.Of(c.Checked[0].ID)
	return relation{mayBeInput: !content.IsCard() && !mayBeBrokenCard && pin == nil}, err
}

func cardsThatRead(now *snapshot.Snapshot, files []string) (feeds.Fed, error) {
	if len(files) == 0 {
		return nil, nil
	}
	graph, err := feeds.Build(now)
	if err != nil {
		return nil, err
	}
	var changes []source.Change
	for _, file := range files {
		changes = append(changes, source.Change{Path: file})
	}
	fed, _, err := graph.Follow(changes, now)
	return fed, err
}
