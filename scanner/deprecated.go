package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"cardscan/rules/safetext"
	"cardscan/scanner/internal/source"
)

// Init writes a .cardlint.yaml that fits the cards under the root, and prints the verdict of a scan on log.
// It never overwrites one.
//
// Deprecated: use [Session.Init], which returns what it did.
func Init(options Options, log io.Writer) error {
	options = Options{Dir: options.Dir, AllowEmpty: true}
	return logged(options, log, func(ctx context.Context, s *Session, out *journal) error {
		written, err := s.Init(ctx)
		if err != nil {
			return err
		}
		out.say("wrote %s", s.Local(written.Path))
		result, err := s.Scan(ctx, s.Root())
		if err == nil {
			out.say("%s: %d findings in %d cards", result.Verdict, len(result.Findings), len(result.Cards))
		}
		return err
	})
}

// Pin records the selected cards as reviewed, and says what changed on log. Changing a pin needs a reason.
//
// Deprecated: use [Session.Pin], which returns what it did.
func Pin(options Options, reason string, log io.Writer) error {
	return logged(options, log, func(ctx context.Context, s *Session, out *journal) error {
		cards, err := s.Pin(ctx, reason)
		for _, card := range cards {
			out.note(card.Written, card.Err, card.Card, "pinned %s in %s", s.Local(card.Pin))
			for _, change := range card.Changes {
				out.say("  %s: %s", change.Class, change.Text)
			}
		}
		return err
	})
}

// Fix applies, in place, the fixes that have one right answer, and says what it did and left on log.
// With FixOptions.Diff the patch goes to patch and no file changes.
//
// Deprecated: use [Session.Fix], which returns what it did.
func Fix(options Options, fix FixOptions, patch, log io.Writer) error {
	return logged(options, log, func(ctx context.Context, s *Session, out *journal) error {
		cards, err := s.Fix(ctx, fix)
		for _, card := range cards {
			out.note(card.Changed && !fix.Diff, card.Err, card.Card, "fixed %s")
			out.note(card.Data != nil && !card.Changed && card.Signed, nil, card.Card, "skipped %s: it is signed")
			for _, left := range card.Left {
				out.say("  left: %s", left)
			}
			if card.Patch != "" && patch != nil {
				_, writeErr := io.WriteString(patch, card.Patch)
				err = cmp.Or(err, writeErr)
			}
		}
		return err
	})
}

// Sign adds a signature over the whole card to the files in options.Paths,
// and says on log which SDKs will not verify it.
//
// Deprecated: use [Session.Sign], which returns what it did.
func Sign(options Options, sign SignOptions, log io.Writer) error {
	if len(options.Paths) == 0 {
		return errors.New("name the card to sign")
	}
	return logged(options, log, func(ctx context.Context, s *Session, out *journal) error {
		result, err := s.Sign(ctx, sign)
		if err != nil {
			return err
		}
		for _, card := range result.Cards {
			out.note(card.Signed, card.Err, card.Card, "signed %s with the key %s", safetext.Quote(sign.KeyID))
			for _, warning := range card.Warnings {
				out.say("  warning: %s", warning)
			}
		}
		return nil
	})
}

// Baseline accepts the findings that a scan of the whole root reports today, and says so on log.
// With prune it accepts nothing new, and drops the entries whose findings are gone.
//
// Deprecated: use [Session.Baseline] or [Session.PruneBaseline], which return what they did.
func Baseline(options Options, prune bool, log io.Writer) error {
	options.Paths = nil
	return logged(options, log, func(ctx context.Context, s *Session, out *journal) error {
		r, err := s.rewriteBaseline(ctx, !prune)
		if err != nil {
			return err
		}
		out.say("%s: %d findings accepted (%d new, %d dropped)", s.Local(r.Path), r.Accepted, r.New, r.Dropped)
		for _, f := range r.Refused {
			out.say("not accepted: %s:%d: %s %s", s.Local(f.Path), f.Line, f.Rule, f.Message)
		}
		return nil
	})
}

// WriteReport writes a report that is already in memory.
//
// Deprecated: use [StreamReport].
func WriteReport(name string, data []byte) error { return StreamReport(name, source.Bytes(data)) }

// journal is the short log of a deprecated function, with the failures of single cards.
type journal struct {
	session  *Session
	log      io.Writer // may be nil
	failures []error
}

func logged(options Options, log io.Writer, work func(context.Context, *Session, *journal) error) error {
	out, err := once(options, func(ctx context.Context, s *Session) (*journal, error) {
		out := &journal{session: s, log: log}
		return out, work(ctx, s, out)
	})
	if err != nil {
		return err
	}
	return errors.Join(out.failures...)
}

func (j *journal) say(format string, args ...any) {
	if j.log == nil {
		return
	}
	if _, err := fmt.Fprintln(j.log, safetext.Line(fmt.Sprintf(format, args...))); err != nil {
		j.failures = append(j.failures, err)
		j.log = nil
	}
}

// note records a card's failure, and logs a line that starts with the card if something was done.
func (j *journal) note(done bool, err error, card, format string, more ...any) {
	if err != nil {
		j.failures = append(j.failures, j.session.fileError(card, err))
	}
	if done {
		j.say(format, append([]any{j.session.Local(card)}, more...)...)
	}
}
