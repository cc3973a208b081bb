package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/cmd/cardscan/internal/fleet"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

type diffFlags struct {
	scanner.Options
	live         liveFlags
	base, format string
}

func diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff {OLD NEW | --base REV | REV1 REV2}",
		Short: "Say what changed between two cards, or what a change does to all the agents",
		Long: `With OLD and NEW, each side is a card, a pin, REV:path, a URL, or - for standard input. Changes are
sorted into contract, text that a model reads, signatures and other. Skills are matched by id.

With --base, it reviews every agent, from the merge base of REV and HEAD to the files on disk. With two
revisions, it does so from the first to the second. Agents come most serious first, each with its
pin's reason, and then the changes to the config, the baseline and the keys. A name that is both a
file and a revision means the file.

Exit status: 0 the same, 1 different, 2 trouble.`,
		Example: `  cardscan diff pins/billing.json agents/billing/agent-card.json
  cardscan diff main:agents/billing/agent-card.json agents/billing/agent-card.json
  cardscan diff server.py https://agent.example
  cardscan diff --base origin/main --format markdown
  cardscan diff v1.4.0 v1.5.0`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.base, "base", "", "review all the agents since the merge base of `REV` and HEAD")
	flags.StringVar(&f.format, "format", "text", "`FORMAT` of a review: text, markdown or json")
	f.live.addHeaderFlag(cmd)
	addCodeFlag(cmd, &f.Options)
	addConfigFlag(cmd, &f.Options)
	return cmd
}

func (f *diffFlags) run(cmd *cobra.Command, args []string) error {
	if err := refuseEmpty(cmd, "base", "config"); err != nil {
		return err
	}
	format, err := fleet.ParseFormat(f.format, fleet.Text, fleet.Markdown, fleet.JSON)
	switch {
	case err != nil:
		return fmt.Errorf("--format: %w", err)
	case f.base != "" && len(args)+len(f.live.headers) > 0:
		return errors.New("--base reviews all the agents, so it takes no other argument")
	case f.base != "":
		return f.review(cmd, format, args)
	case len(args) != 2:
		return errors.New(`diff takes two cards, two revisions, or --base REV; see "cardscan diff --help"`)
	}
	revisions := false
	if len(f.live.headers) == 0 && !slices.ContainsFunc(args, fetch.IsURL) {
		revisions, err = areRevisions(cmd.Context(), args[0], args[1])
	}
	switch {
	case err != nil:
		return err
	case revisions:
		return f.review(cmd, format, args)
	case format != fleet.Text:
		return fmt.Errorf("--format %s is for --base or two revisions; two cards are compared as text", format)
	case f.Config != "":
		return errors.New("--config is for --base or two revisions; two cards are compared without a config")
	}
	return f.diffCards(cmd, args)
}

// areRevisions tells two revisions from two cards. Anything else is an error, here or when the cards are read.
func areRevisions(ctx context.Context, first, second string) (bool, error) {
	if isCardFile(first) && isCardFile(second) {
		return false, nil
	}
	session, err := scanner.Open(ctx, scanner.Options{})
	if err != nil {
		return false, nil // the cards may lie outside a repository that git refuses
	}
	defer session.Close()
	isRevision := func(name string) bool { return !isCardFile(name) && session.HasRevision(ctx, name) }
	revision := first
	other := second
	switch firstIs, secondIs := isRevision(first), isRevision(second); {
	case firstIs == secondIs:
		return firstIs, nil
	case secondIs:
		revision = second
		other = first
	}
	if !isCardFile(other) && !strings.ContainsAny(other, ":#") {
		return false, fmt.Errorf("%s is neither a revision nor a file; in a shallow clone, fetch it first",
			safetext.Printable(other))
	}
	return false, fmt.Errorf("%s is a revision and %s is a card; give two of a kind, and write a card at a revision as %s",
		safetext.Printable(revision), safetext.Printable(other), safetext.Printable(revision+":PATH"))
}

// isCardFile reports whether a name is that of standard input or a file. A folder does not hide a branch of its name.
func isCardFile(name string) bool {
	info, err := os.Stat(name)
	return name == "-" || err == nil && !info.IsDir()
}

// review compares the two revisions, or else the files on disk with the base.
func (f *diffFlags) review(cmd *cobra.Command, format fleet.Format, revisions []string) error {
	return withSession(cmd, f.Options, func(session *scanner.Session, _ *printer) (err error) {
		var review *scanner.Review
		if f.base != "" {
			review, err = session.ReviewSince(cmd.Context(), f.base)
		} else {
			review, err = session.ReviewBetween(cmd.Context(), revisions[0], revisions[1])
		}
		if errors.Is(err, scanner.ErrNeedsGit) {
			return errors.New("--base needs git and a git repository")
		}
		if err != nil {
			return err
		}
		err = fleet.WriteReview(cmd.OutOrStdout(), review, format, session.Local)
		if err == nil && len(review.Agents)+len(review.Files) > 0 {
			return errFound
		}
		return err
	})
}

func (f *diffFlags) diffCards(cmd *cobra.Command, sides []string) error {
	options := scanner.Options{Stdin: cmd.InOrStdin()}
	sides, err := f.live.downloadArguments(cmd, &options, sides, currentCard)
	if err != nil {
		return err
	}
	changes, err := scanner.Diff(options, sides[0], sides[1])
	if err != nil || len(changes) == 0 {
		return err
	}
	var text strings.Builder
	for i, change := range changes {
		if i == 0 || change.Class != changes[i-1].Class {
			fmt.Fprintf(&text, "%s:\n", change.Class)
		}
		fmt.Fprintf(&text, "  - %s\n", change.Text)
	}
	if _, err := io.WriteString(cmd.OutOrStdout(), text.String()); err != nil {
		return err
	}
	return errFound
}
