package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"cardscan/cmd/cardscan/internal/server"
)

func serveCommand() *cobra.Command {
	var options server.Options
	cmd := &cobra.Command{
		Use:   "serve CARD",
		Short: "Serve a JSON card at the well-known paths",
		Long: `Serves the file's exact bytes, so that its signatures stay valid. It does not start on a blocking
finding (exit status 1); a loopback endpoint is allowed while it listens on loopback. When the
file changes it is linted again. If the new card blocks, the last good one is served until the
card, its pin or the config is fixed. A card in code is left alone: its own program serves it.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.File = args[0]
			options.Log = cmd.OutOrStdout()
			if options.MaxAge == 0 {
				options.MaxAge = -1 // to the handler, zero is the default
			}
			signal.Ignore(syscall.SIGPIPE) // the service goes on when nobody reads its log
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			err := server.Run(ctx, options)
			if errors.Is(err, server.ErrBlocked) {
				cmd.PrintErrln("cardscan:", err)
				return errFound
			}
			return err
		},
	}
	cmd.Flags().StringVar(&options.Addr, "addr", "127.0.0.1:8080", "listen on `HOST:PORT`")
	cmd.Flags().DurationVar(&options.MaxAge, "max-age", time.Hour, "how long clients may cache the card")
	cmd.Flags().StringVar(&options.Scan.JWKS, "jwks", "", "the card must verify against the key set in `FILE`")
	addConfigFlag(cmd, &options.Scan)
	return cmd
}
