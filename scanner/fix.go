package scanner

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"cardscan/rules"
)

// FixOptions are the flags of the fix command.
type FixOptions struct {
	Migrate    bool // add the 1.0 shape to older cards
	DropLegacy bool // migrate, then remove the old fields
	Force      bool // edit signed cards too
	Diff       bool // print the changes and write nothing
}

// Fix applies, in place, the fixes that have one right answer, and says what it did and left on log.
// With FixOptions.Diff the patch goes to patch and no file changes.
func Fix(options Options, fix FixOptions, patch, log io.Writer) error {
	w, err := open(options)
	if err != nil {
		return err
	}
	defer w.close()
	out, changed := journal{log: log}, 0
	err = w.eachCard(&out, func(t target, card *rules.Card) error {
		if err := card.Err(); err != nil {
			return fmt.Errorf("cannot be fixed: %w", err)
		}
		fixed := rules.Fix(card, w.settingsFor(t.path), rules.FixOptions{
			Migrate: fix.Migrate || fix.DropLegacy, DropLegacy: fix.DropLegacy, Skip: w.newJudge(t.path).excuses,
		})
		name := w.show(t.path)
		switch {
		case fixed.Data == nil && len(fixed.Left) > 0:
			out.say("unchanged %s", name)
		case fixed.Data == nil:
		case card.Signed() && !fix.Force:
			out.say("skipped %s: it is signed, and an edit would break the signature; use --force, then sign it again", name)
			return nil
		case fix.Diff:
			changed++
			if _, err := io.WriteString(patch, unifiedDiff(name, card, rules.Parse(fixed.Data))); err != nil {
				return err
			}
		default:
			changed++
			if err := w.saveFixed(t, card, fixed, &out); err != nil {
				return err
			}
		}
		for _, left := range fixed.Left {
			out.say("  left: %s", left)
		}
		return nil
	})
	if err == nil && changed == 0 && len(out.failures) == 0 {
		out.say("no card was changed")
	}
	return cmp.Or(err, out.end())
}

func (w *workspace) saveFixed(t target, old *rules.Card, fixed rules.Fixed, out *journal) error {
	if err := t.rewrite(fixed.Data); err != nil {
		return err
	}
	out.say("fixed %s", w.show(t.path))
	for _, done := range fixed.Done[:min(len(fixed.Done), maxShown)] {
		out.say("  %s", done)
	}
	if more := len(fixed.Done) - maxShown; more > 0 {
		out.say("  and %d more", more)
	}
	if old.Signed() {
		out.say(`  its signature no longer holds; run "cardscan sign"`)
	}
	return w.sayIfStale(t, old, fixed.Data, out)
}

func unifiedDiff(name string, old, current *rules.Card) string {
	name = filepath.ToSlash(name)
	return udiff.Unified("a/"+name, "b/"+name, old.Listing(), current.Listing())
}
