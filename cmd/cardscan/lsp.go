package main

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"cardscan/cmd/cardscan/internal/lsp"
)

func lspCommand() *cobra.Command {
	var options lsp.Options
	var report string
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Show findings in an editor, as a language server",
		Long: `Speaks the Language Server Protocol on standard input and output. An editor starts it; see
docs/editors.md. It lints JSON cards, cards in code and .cardlint.yaml as you type, by the config,
pins and baseline of each file's repository. It offers quick fixes, and explains findings on hover.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			level, err := levelFlag("report", report)
			if err != nil {
				return err
			}
			options.Scan.Report = level
			options.Version = version()
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			err = lsp.Run(ctx, io.NopCloser(cmd.InOrStdin()), cmd.OutOrStdout(), options)
			if errors.Is(err, lsp.ErrNoShutdown) {
				return errFound
			}
			return err
		},
	}
	cmd.Flags().StringVar(&report, "report", "", "show findings at or above `LEVEL` (default: as the config says)")
	cmd.Flags().Bool("stdio", true, "use standard input and output, as it always does; some editors pass this")
	cmd.Flags().IntVar(&options.EditorProcess, "clientProcessId", 0, "end when the process `PID` does")
	return cmd
}
