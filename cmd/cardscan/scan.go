package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/safetext"
	"cardscan/scanner"
	"cardscan/scanner/report"
)

type scanFlags struct {
	scanner.Options
	live                                 liveFlags
	format, output, block, report, color string
	printDigest                          bool
}

func scanCommand() *cobra.Command {
	var f scanFlags
	cmd := &cobra.Command{
		Use:   "cardscan [PATH... | URL...]",
		Short: "Check A2A Agent Cards and compare them with their pins",
		Long: `cardscan finds the A2A Agent Cards under each PATH (by default ./...), checks them offline
and compares them with their pins. HIGH findings block, MED ones are reported and LOW ones
are silent; .cardlint.yaml can change that. A file that you name is checked whatever it is
called, and - is standard input. Cards are found by their content, in JSON files and in
source code, outside test, generated and vendored folders.

A URL is a running server: its card is downloaded and judged, and nothing is written. --probe
also tests what that card claims, and never sends a message.

Exit status: 0 nothing blocks, 1 a finding blocks, 2 no verdict.`,
		Example: `  cardscan ./...                                  check every card
  cardscan pin                                    record the cards as reviewed
  cardscan install                                check each commit
  cardscan --format sarif --output cardscan.sarif for code scanning
  cardscan --probe http://localhost:9000          check a running server
  cardscan explain CARD-004                       what a finding means`,
		Args:          cobra.ArbitraryArgs,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          f.run,
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf(`%s; see "%s --help"`, safetext.Printable(err.Error()), cmd.CommandPath())
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	addStagedFlag(flags, &f.Staged)
	flags.StringVar(&f.Base, "base", "", "also compare each card with its version at the merge base of `REV` and HEAD")
	flags.BoolVar(&f.Changed, "changed", false, "check only the cards that the change since --base (or HEAD) affects")
	addCodeFlag(cmd, &f.Options)
	flags.StringVar(&f.PolicyFrom, "policy-from", "", "take the config, baseline and keys from `REV`")
	f.live.addProbeFlag(cmd)
	f.live.addHeaderFlag(cmd)
	f.addReportFlags(cmd)
	addConfigFlag(cmd, &f.Options)
	flags.StringVar(&f.JWKS, "jwks", "", "every card must verify against the key set in `FILE`")
	flags.StringVar(&f.StdinPath, "stdin-path", "", "the `PATH` of the card that standard input stands for")
	flags.StringVar(&f.Pinned, "pinned", "", "check one card against the pin in `FILE`")
	flags.BoolVar(&f.printDigest, "pin", false, "only print one card's digest")
	flags.BoolVar(&f.AllowEmpty, "allow-empty", false, "pass when no card is found")
	flags.BoolVar(&f.NoBaseline, "no-baseline", false, "also report the findings in the baseline")
	return cmd
}

func (f *scanFlags) addReportFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "text", "`FORMAT` of the report: text, json, sarif, github or gitlab")
	flags.StringVar(&f.output, "output", "", "write the report to `FILE`, and text to the terminal")
	flags.StringVar(&f.block, "block", "", "exit 1 on a finding at or above `LEVEL`: HIGH (default), MED, LOW or NONE")
	flags.StringVar(&f.report, "report", "", "show findings at or above `LEVEL` (default MED)")
	flags.StringVar(&f.color, "color", "auto", "`WHEN` to colour text: auto, always or never")
}

func (f *scanFlags) run(cmd *cobra.Command, args []string) error {
	f.Paths = args
	f.Stdin = cmd.InOrStdin()
	if f.printDigest {
		return f.digest(cmd)
	}
	format, err := f.prepare(cmd)
	if err != nil {
		return err
	}
	if f.Paths, err = f.live.downloadArguments(cmd, &f.Options, args, bothCards); err != nil {
		return err
	}
	result, err := scanWithProgress(f.Options)
	if errors.Is(err, scanner.ErrNoCards) && !errors.As(err, new(*scanner.PolicyError)) {
		return errors.New(withAdvice(err) + "; --allow-empty passes with none")
	}
	if err != nil {
		return suggestCommand(cmd, args, err)
	}
	if err := f.write(cmd, result, format); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	if result.Verdict == scanner.Fail {
		return errFound
	}
	return nil
}

func scanWithProgress(options scanner.Options) (*scanner.Result, error) {
	if !slices.Contains(options.Paths, "-") { // the user may be typing
		var scanned atomic.Int64
		options.Progress = func(done int) { scanned.Store(int64(done)) }
		defer showProgress(2*time.Second, "scanning: %d cards so far", &scanned)()
	}
	return scanner.Scan(options)
}

// prepare refuses bad flags before any work is done.
func (f *scanFlags) prepare(cmd *cobra.Command) (format report.Options, err error) {
	if err := refuseEmpty(cmd, "base", "policy-from", "config", "jwks", "pinned", "stdin-path", "output"); err != nil {
		return format, err
	}
	if f.Block, err = levelFlag("block", f.block); err != nil {
		return format, err
	}
	if f.Report, err = levelFlag("report", f.report); err != nil {
		return format, err
	}
	format = report.Options{Format: strings.ToLower(f.format), Version: cmd.Root().Version, Notes: cmd.ErrOrStderr()}
	f.Digests = format.Format == "json"
	format.Color, err = wantsColor(f.color)
	return format, cmp.Or(err, format.Check())
}

func levelFlag(name, value string) (rules.Severity, error) {
	if value == "" {
		return 0, nil
	}
	level, err := analysis.ParseSeverity(value, rules.None)
	if err != nil {
		return 0, fmt.Errorf("--%s: %w", name, err)
	}
	return level, nil
}

func (f *scanFlags) write(cmd *cobra.Command, result *scanner.Result, format report.Options) error {
	if f.output != "" && f.output != "-" && f.output != "/dev/stdout" {
		if err := scanner.CheckOutput(cmd.Context(), f.Options, f.output); err != nil {
			return err
		}
		err := scanner.StreamReport(f.output, func(file io.Writer) error {
			return report.Write(file, result, report.Options{Format: format.Format, Version: format.Version})
		})
		if err != nil {
			return err
		}
		format.Format = "text"
	}
	nothingToSay := result.Verdict == scanner.Pass && len(result.Notes) == 0
	if f.Staged && format.Format == "text" && nothingToSay {
		return nil
	}
	return report.Write(cmd.OutOrStdout(), result, format)
}

func (f *scanFlags) digest(cmd *cobra.Command) error {
	for _, name := range [...]string{"pinned", "jwks", "base", "changed", "policy-from", "output", "probe"} {
		if cmd.Flag(name).Changed {
			return fmt.Errorf("--pin only prints a digest, so it cannot go with --%s", name)
		}
	}
	if len(f.Paths) != 1 || f.Staged {
		return errors.New(`--pin prints the digest of one card file; name it, or write pins with "cardscan pin"`)
	}
	names, err := f.live.downloadArguments(cmd, &f.Options, f.Paths, currentCard)
	if err != nil {
		return err
	}
	digest, err := scanner.Digest(f.Options, names[0])
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), digest)
	}
	return err
}

// suggestCommand helps with a mistyped command, which is taken for a path.
func suggestCommand(cmd *cobra.Command, args []string, err error) error {
	if len(args) == 0 {
		return err
	}
	if _, port, _ := net.SplitHostPort(args[0]); port != "" && strings.Trim(port, "0123456789/") == "" {
		return fmt.Errorf("%w; the URL of a server starts with http:// or https://", err)
	}
	cmd.SuggestionsMinimumDistance = 2
	if _, missing := os.Lstat(args[0]); missing != nil && !strings.ContainsAny(args[0], "./-") {
		if slices.Contains([]string{"scan", "lint", "check", "run"}, args[0]) {
			return fmt.Errorf(`%w; scanning takes no command, as in "cardscan ./..."`, err)
		}
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			return fmt.Errorf(`%w; did you mean "cardscan %s"?`, err, near[0])
		}
	}
	return err
}
