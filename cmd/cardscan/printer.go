package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// printer puts a command's results into words. The work is done by then, so a closed pipe cannot stop it half way.
type printer struct {
	session  *scanner.Session
	out      *bufio.Writer // it keeps its first error for Flush
	failures failures
}

// withSession runs the part of a command that needs the root.
func withSession(cmd *cobra.Command, options scanner.Options, work func(*scanner.Session, *printer) error) error {
	return withSessionTo(cmd.OutOrStdout(), cmd, options, work)
}

func withSessionTo(
	out io.Writer, cmd *cobra.Command, options scanner.Options, work func(*scanner.Session, *printer) error,
) error {
	session, err := scanner.Open(cmd.Context(), options)
	if err != nil {
		return err
	}
	defer session.Close()
	p := &printer{session: session, out: bufio.NewWriter(out)}
	workErr := work(session, p)
	flushErr := p.out.Flush()
	all := slices.DeleteFunc(append(p.failures, workErr, flushErr), func(err error) bool { return err == nil })
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	}
	return all
}

// say prints one line. Names and card text in it stay text.
func (p *printer) say(format string, args ...any) {
	fmt.Fprintln(p.out, safetext.Line(fmt.Sprintf(format, args...)))
}

// fail notes why one card could not be handled. The command goes on, and exits 2.
func (p *printer) fail(card string, err error) {
	p.failures = append(p.failures, fmt.Errorf("%s: %w", p.local(card), err))
}

// local gives a path or an id from the current folder.
func (p *printer) local(path string) string { return p.session.Local(path) }

func (p *printer) sayStalePin(card, pin string) {
	if pin != "" {
		p.say(`  its pin %s is now stale; review the change and run "cardscan pin %s --reason TEXT"`,
			p.local(pin), safetext.ShellWord(p.local(card)))
	}
}

// sayLeftInCode names the cards in code that a command cannot rewrite.
func (p *printer) sayLeftInCode(cards []string, why string) {
	const few = 5
	for _, card := range cards[:min(len(cards), few)] {
		p.say("skipped %s: it is a card in code, %s", p.local(card), why)
	}
	if len(cards) > few {
		p.say("skipped %s in code", count(len(cards)-few, "more card"))
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
