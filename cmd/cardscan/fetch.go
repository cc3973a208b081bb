package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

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
changed. With a PATH it takes only the cards at or under it. It pins nothing, and connects only
to the URLs that you type or list.

--check writes nothing: it judges each live card by the pin, keys and settings of its file.
With --probe it also tests what each card claims.

Exit status: 0 all is well, 1 a finding blocks (only with --check), 2 a download or a probe
failed or, with --check, a card has no pin.`,
		Example: `  cardscan fetch
  cardscan fetch --check --format github
  cardscan fetch http://localhost:9000 --to served/pay/agent-card.json`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.to, "to", "", "the `PATH` of the file for the card at URL")
	flags.BoolVar(&f.check, "check", false, "write nothing, and judge the live cards")
	f.live.addProbeFlag(cmd)
	f.live.addHeaderFlag(cmd)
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
		cards := f.download(cmd, p, remotes)
		switch {
		case len(cards) == 0:
			return nil
		case f.check:
			blocks, err = f.judge(cmd, p, cards, format)
			return err
		}
		contents := map[string][]byte{}
		for path, card := range cards {
			contents[path] = card.Data
		}
		saved, err := s.SaveCards(cmd.Context(), contents)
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
	for _, name := range [...]string{"format", "output", "block", "report", "color", "probe"} {
		if cmd.Flag(name).Changed && !f.check {
			return fmt.Errorf("--%s is for the report of --check", name)
		}
	}
	switch {
	case cmd.Flag("to").Changed && f.to == "":
		return errors.New("--to is empty")
	case f.to != "" && len(args) != 1:
		return errors.New("--to takes the card of one URL")
	case f.to == "" && len(f.live.headers) > 0:
		return errors.New(`--header goes with URL --to PATH; an entry under "remote" has "headers" of its own`)
	case f.to == "" && slices.ContainsFunc(args, fetch.IsURL):
		return errors.New("a URL needs --to PATH, the file that holds its copy and leads to its pin; " +
			`"cardscan URL" judges it without one`)
	}
	return nil
}

func (f *fetchFlags) remotes(cmd *cobra.Command, s *scanner.Session, args []string) ([]scanner.Remote, error) {
	if f.to != "" {
		_, err := s.Remotes(cmd.Context()) // a broken config is better found before the download
		return []scanner.Remote{{URL: args[0], Path: f.to, Headers: f.live.headers}}, err
	}
	remotes, err := s.Remotes(cmd.Context(), args...)
	if err == nil && len(remotes) == 0 {
		err = errors.New(`the config lists no card under "remote"; add one, or run "cardscan fetch URL --to PATH"`)
	}
	return remotes, err
}

// download returns the cards that could be had, by the paths of their copies, and notes each failure.
func (f *fetchFlags) download(cmd *cobra.Command, p *printer, remotes []scanner.Remote) map[string]scanner.LiveCard {
	var servers []fetch.Server
	var paths []string
	for _, remote := range remotes {
		server, err := parseServer(remote.URL, remote.Headers)
		if err != nil {
			p.failAt(remote.Path, err)
			continue
		}
		servers = append(servers, server)
		paths = append(paths, remote.Path)
	}

	cards := map[string]scanner.LiveCard{}
	for i, v := range visitAll(cmd, servers, f.live.probe) {
		path := paths[i]
		if v.err != nil {
			p.failAt(path, v.err)
		}
		if v.place == "" { // if only the probe failed, the card is still compared with its pin
			continue
		}
		cards[path] = v.current
		older, olderPath := v.older, olderCopyOf(path, p.session.Root())
		if _, err := os.Lstat(olderPath); err == nil && older.Data == nil { // 0.3 clients have lost their own card
			older = scanner.LiveCard{Data: v.current.Data, Loopback: v.current.Loopback, Audience: scanner.OlderClients}
		}
		if older.Data != nil {
			older.PinnedWith = path
			cards[olderPath] = older
		}
	}
	return cards
}

// olderCopyOf is the file for the card that a server gives only to 0.3 clients: for pay/agent-card.json, it is
// pay/pay-0.3/agent-card.json. So the same globs find it, and a pin that is named after its folder is its own.
func olderCopyOf(path, root string) string {
	dir, name := filepath.Split(path)
	owner, _ := filepath.Abs(dir)
	if filepath.Base(owner) == ".well-known" {
		owner = filepath.Dir(owner)
	}
	if resolved, _ := filepath.EvalSymlinks(owner); resolved == root {
		owner = "root" // each clone has a name of its own
	}
	return filepath.Join(dir, filepath.Base(owner)+"-0.3", name)
}

// failAt is fail for a path that starts at the current folder.
func (p *printer) failAt(path string, err error) {
	p.failures = append(p.failures, fmt.Errorf("%s: %w", path, err))
}

// judge reports whether a finding blocks. A card with no pin is a failure, since it was compared with nothing.
func (f *fetchFlags) judge(
	cmd *cobra.Command, p *printer, cards map[string]scanner.LiveCard, format report.Options,
) (blocks bool, err error) {
	result, err := p.session.LintLive(cmd.Context(), cards)
	if err != nil {
		return false, err
	}
	if len(p.failures) > 0 {
		step := "download"
		if f.live.probe {
			step = "download or probe"
		}
		result.Notes = append(result.Notes, "this report leaves out "+count(len(p.failures), "failed "+step))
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
