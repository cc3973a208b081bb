// Package inventory lists the agents of one version of the root.
package inventory

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/safetext"
	"cardscan/rules/signature"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/workspace"
)

var errNotACard = errors.New("it is not an Agent Card")

// Inventory is the agents of one version of the root. Its paths are from the root.
type Inventory struct {
	Agents    []*Agent                 // in order of path; one for each card that a scan checks, readable or not
	Unchecked []analysis.UncheckedFile // the files that hold or make other cards, and the submodules that cannot be seen
}

// List describes the cards that the request selects, and runs no rule on them. If it finds nothing, that is ErrNoCards.
//
// With a revision, it takes the cards, the configuration, the pins and the keys from there, and not from the disk.
func List(ctx context.Context, w *workspace.Workspace, request scan.Request, revision string) (*Inventory, error) {
	s, err := selectAt(ctx, w, request, revision)
	if err != nil {
		return nil, err
	}
	targets, err := scan.Find(ctx, s)
	if err != nil {
		return nil, err
	}
	files, err := parallel.Map(ctx, targets, func(t snapshot.Target) (listedFile, error) { return listFile(s.Now, t) })
	if err != nil {
		return nil, err
	}
	var all listedFile
	for _, file := range files {
		all.agents = append(all.agents, file.agents...)
		all.cards = append(all.cards, file.cards...)
		all.unchecked = append(all.unchecked, file.unchecked...)
	}
	for _, dir := range slices.Sorted(maps.Keys(s.Scope.Unseen)) {
		why := card.Unchecked{Why: s.Scope.Unseen[dir]}
		all.unchecked = append(all.unchecked, analysis.UncheckedFile{Path: dir, Unchecked: why})
	}
	if len(all.agents) == 0 && len(all.unchecked) == 0 && !request.AllowEmpty {
		return nil, snapshot.ErrNoCards
	}
	return inventoryOf(s, all)
}

func selectAt(
	ctx context.Context, w *workspace.Workspace, request scan.Request, revision string,
) (*scan.Selection, error) {
	if revision == "" {
		return scan.Select(ctx, w, request)
	}
	for _, path := range request.Paths {
		if _, inside := w.Paths.FromRoot(path); w.Repo != nil && (!inside || path == snapshot.StdinArg) {
			return nil, fmt.Errorf("%s is outside the repository, so no revision has it", safetext.Printable(path))
		}
	}
	files, err := w.Revision(ctx, revision)
	if err != nil {
		return nil, err
	}
	s, err := scan.SelectIn(ctx, w, files, nil, request)
	return s, workspace.AtRevision(revision, err)
}

// listedFile is what one file adds to an inventory.
type listedFile struct {
	agents    []*Agent
	cards     []analysis.Summary // only the id and the pin of each agent
	unchecked []analysis.UncheckedFile
}

func listFile(now *snapshot.Snapshot, t snapshot.Target) (listedFile, error) {
	c, err := now.Read(t)
	if err != nil {
		return listedFile{}, err
	}
	file := listedFile{unchecked: c.Unchecked()}
	for _, e := range slices.Concat(c.Checked, c.Lost) {
		pin, err := now.PinOf(e.ID)
		if err != nil {
			return listedFile{}, err
		}
		agent := DescribeAgent(e, pin)
		agent.Reads = c.Reads
		agent.checkSignatures(e.Card, now.Policy.KeysFor(t.Path))
		summary := analysis.Summary{ID: agent.ID, Path: t.Path}
		if pin != nil {
			summary.PinPath = pin.Path
		}
		file.agents = append(file.agents, agent)
		file.cards = append(file.cards, summary)
	}
	return file, nil
}

// checkSignatures gives the state that a scan gives. keys may be nil.
func (a *Agent) checkSignatures(card *rules.Card, keys *rules.Keys) {
	if keys != nil {
		a.Signature = signature.Verify(card, keys).Status
	}
	signatures := signature.States(card)
	verifies := a.Signature == rules.SignatureVerified || a.Signature == rules.SignaturePartial
	if verifies && len(signatures) > 1 {
		signatures = slices.DeleteFunc(signature.States(card, keys), func(s signature.State) bool {
			return s.Status != rules.SignatureVerified
		})
	}
	for _, signature := range signatures {
		a.KeyIDs = append(a.KeyIDs, signature.KeyID)
	}
	a.KeyIDs = Distinct(a.KeyIDs)
}

// inventoryOf adds what depends on several files: the pins that cards share, and the links to checked cards.
func inventoryOf(s *scan.Selection, all listedFile) (*Inventory, error) {
	shared, err := scan.Sharers(s.Now, s.Scope, all.cards)
	if err != nil {
		return nil, err
	}
	for _, agent := range all.agents {
		if len(shared[agent.ID]) > 0 {
			agent.Pin = rules.PinMismatch
		}
	}
	unchecked, err := snapshot.DropLinkTargets(s.Now.Files, all.unchecked, all.cards)
	return &Inventory{Agents: all.agents, Unchecked: unchecked}, err
}
