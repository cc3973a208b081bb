package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner"
	"cardscan/scanner/report"
)

type fetchFlags struct {
	scanFlags
	to    string
	check bool
}

func fetchCommand() *cobra.Command {
	var f fetchFlags
	cmd := &cobra.Command{
		Use:   "fetch [PATH... | URL --to PATH]",
		Short: "Download partners' cards, or check the live ones against their pins",
		Long: `Downloads the cards that the config lists under "remote", each to its file, and says what
changed. With a PATH it takes only the cards at or under it. It pins nothing. This is the only
command that connects, and only to the URLs that you type or list.

--check writes nothing: it judges each live card by the pin, keys and settings of its file.

Exit status: 0 all is well, 1 a finding blocks (only with --check), 2 a download failed or,
with --check, a card has no pin.`,
		Example: `  cardscan fetch
  cardscan fetch --check --format github
  cardscan fetch http://localhost:9000 --to served/pay/agent-card.json`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.to, "to", "", "the `PATH` of the file for the card at URL")
	flags.BoolVar(&f.check, "check", false, "write nothing, and judge the live cards")
	f.addReportFlags(cmd)
	addConfigFlag(cmd, &f.Options)
	return cmd
}

func (f *fetchFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.checkArguments(cmd, args); err != nil {
		return err
	}
	format, err := f.prepare(cmd)
	if err != nil {
		return err
	}
	f.Paths = args // they choose the root
	if f.to != "" {
		f.Paths = []string{f.to}
	}
	blocks := false
	err = withSession(cmd, f.Options, func(s *scanner.Session, p *printer) error {
		remotes, err := f.remotes(cmd, s, args)
		if err != nil {
			return err
		}
		cards := download(cmd, p, remotes)
		switch {
		case len(cards) == 0:
			return nil
		case f.check:
			blocks, err = f.judge(cmd, p, cards, format)
			return err
		}
		saved, err := s.SaveCards(cmd.Context(), cards)
		p.saySaved(saved)
		return err
	})
	if !blocks {
		return err
	}
	if err != nil { // one partner's outage must not hide another's change
		printError(cmd.ErrOrStderr(), err)
	}
	return errFound
}

func (f *fetchFlags) checkArguments(cmd *cobra.Command, args []string) error {
	for _, name := range [...]string{"format", "output", "block", "report", "color"} {
		if cmd.Flag(name).Changed && !f.check {
			return fmt.Errorf("--%s is for the report of --check", name)
		}
	}
	hasURL := slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "://") })
	switch {
	case cmd.Flag("to").Changed && f.to == "":
		return errors.New("--to is empty")
	case f.to != "" && len(args) != 1:
		return errors.New("--to takes the card of one URL")
	case f.to == "" && hasURL:
		return errors.New("a URL needs --to PATH, the file that holds its copy and leads to its pin")
	}
	return nil
}

func (f *fetchFlags) remotes(cmd *cobra.Command, s *scanner.Session, args []string) ([]scanner.Remote, error) {
	if f.to != "" {
		_, err := s.Remotes(cmd.Context()) // a broken config is better found before the download
		return []scanner.Remote{{URL: args[0], Path: f.to}}, err
	}
	remotes, err := s.Remotes(cmd.Context(), args...)
	if err == nil && len(remotes) == 0 {
		err = errors.New(`the config lists no card under "remote"; add one, or run "cardscan fetch URL --to PATH"`)
	}
	return remotes, err
}

// download returns the cards that could be had, by their path, and notes each failure.
func download(cmd *cobra.Command, p *printer, remotes []scanner.Remote) map[string][]byte {
	var addresses []*url.URL
	var paths []string
	for _, remote := range remotes {
		address, err := fetch.ParseURL(remote.URL)
		if err != nil {
			p.failAt(remote.Path, fmt.Errorf("its URL is refused: %w", err))
			continue
		}
		addresses = append(addresses, address)
		paths = append(paths, remote.Path)
	}

	downloads := make([]fetch.Download, len(addresses))
	finished := 0
	drawProgress(finished, len(addresses))
	fetch.NewClient("cardscan/"+cmd.Root().Version).Each(cmd.Context(), addresses, func(i int, d fetch.Download) {
		downloads[i] = d
		finished++
		drawProgress(finished, len(addresses))
	})

	cards := map[string][]byte{}
	for i, d := range downloads {
		if d.Err != nil {
			p.failAt(paths[i], fmt.Errorf("the download failed: %w", d.Err))
		} else {
			cards[paths[i]] = d.Data
		}
	}
	return cards
}

// drawProgress keeps one line on a terminal, and clears it at the end.
func drawProgress(finished, all int) {
	switch {
	case !isTerminal(os.Stderr):
	case finished < all:
		fmt.Fprintf(os.Stderr, "\rfetching: %d of %d cards", finished, all)
	default:
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

// failAt is fail for a path that starts at the current folder.
func (p *printer) failAt(path string, err error) {
	p.failures = append(p.failures, fmt.Errorf("%s: %w", path, err))
}

// judge reports whether a finding blocks. A card with no pin is a failure, since it was compared with nothing.
func (f *fetchFlags) judge(
	cmd *cobra.Command, p *printer, cards map[string][]byte, format report.Options,
) (blocks bool, err error) {
	result, err := p.session.LintAll(cmd.Context(), cards)
	if err != nil {
		return false, err
	}
	if len(p.failures) > 0 {
		result.Notes = append(result.Notes, "this report leaves out "+count(len(p.failures), "failed download"))
	}
	for _, card := range result.Cards {
		if card.Pin == rules.PinNone {
			p.fail(card.Path, fmt.Errorf(`it has no pin to compare with; fetch it, review it and run "cardscan pin %s"`,
				safetext.ShellWord(p.local(card.Path))))
		}
	}
	if slices.ContainsFunc(result.Cards, func(card scanner.CardResult) bool { return card.Pin == rules.PinMismatch }) {
		result.Notes = append(result.Notes, `to accept a live card, first save it: run this without --check`)
	}
	if err := f.write(cmd, result, format); err != nil {
		return false, fmt.Errorf("writing the report: %w", err)
	}
	return result.Verdict == scanner.Fail, nil
}

func (p *printer) saySaved(cards []scanner.SavedCard) {
	needsReview := false
	for _, card := range cards {
		switch {
		case card.Err != nil:
			p.failAt(card.Path, fmt.Errorf("not written: %w", card.Err))
		case !card.Written:
			p.say("unchanged %s", card.Path)
		case card.New:
			p.say("new %s", card.Path)
		case len(card.Changes) == 0:
			p.say("reformatted %s", card.Path)
		default:
			p.say("changed %s", card.Path)
		}
		for _, change := range card.Changes {
			p.say("  %s: %s", change.Class, change.Text)
		}
		needsReview = needsReview || card.New || len(card.Changes) > 0
	}
	if needsReview {
		p.say(`next: "cardscan" checks the cards; review each, then run "cardscan pin CARD --reason TEXT"`)
	}
}
