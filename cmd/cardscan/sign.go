package main

import (
	"errors"

	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func signCommand() *cobra.Command {
	var options scanner.Options
	var sign scanner.SignOptions
	cmd := &cobra.Command{
		Use:   "sign CARD --key FILE --kid ID",
		Short: "Add a signature over the whole card",
		Long: `Signs with an EC, Ed25519 or RSA private key in PEM or JWK form, and replaces an older signature
with the same kid. It says which official SDKs would not verify the result, and why.`,
		Example: `  openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out ~/card-key.pem
  cardscan sign agent-card.json --key ~/card-key.pem --kid 2027-01 --jwks-out jwks.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Paths = args; sign.Key == "" || sign.KeyID == "" {
				return errors.New("sign needs --key FILE and --kid ID")
			}
			return scanner.Sign(options, sign, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&sign.Key, "key", "", "the `FILE` with the private key")
	cmd.Flags().StringVar(&sign.KeyID, "kid", "", "the `ID` by which verifiers find the public key")
	cmd.Flags().StringVar(&sign.JWKSOut, "jwks-out", "", "add the public key to the key set in `FILE`")
	addConfigFlag(cmd, &options)
	return cmd
}
