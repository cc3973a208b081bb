package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

func signCommand() *cobra.Command {
	var options scanner.Options
	var sign scanner.SignOptions
	cmd := &cobra.Command{
		Use:   "sign PATH... --key FILE --kid ID",
		Short: "Add a signature over the whole card",
		Long: `Signs each JSON card with an EC, Ed25519 or RSA private key in PEM or JWK form, and replaces an
older signature with the same kid. It says which official SDKs would not verify the result, and
warns of another signature that no longer verifies. --drop removes one, with or without signing.`,
		Example: `  openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out ~/card-key.pem
  cardscan sign agent-card.json --key ~/card-key.pem --kid 2027-01 --jwks-out jwks.json
  cardscan sign agents --drop 2026-01`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Paths = args
			onlyDrops := sign == scanner.SignOptions{Drop: sign.Drop} && sign.Drop != ""
			if !onlyDrops && (sign.Key == "" || sign.KeyID == "") {
				return errors.New("sign needs --key FILE and --kid ID, or --drop ID")
			}
			return withSession(cmd, options, func(session *scanner.Session, p *printer) error {
				result, err := session.Sign(cmd.Context(), sign)
				if err != nil {
					return err
				}
				return saySigned(p, result, sign, args)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&sign.Key, "key", "", "the `FILE` with the private key")
	flags.StringVar(&sign.KeyID, "kid", "", "the `ID` by which verifiers find the public key")
	flags.StringVar(&sign.JWKSOut, "jwks-out", "", "add the public key to the key set in `FILE`")
	flags.StringVar(&sign.Drop, "drop", "", "remove the signature by the key `ID`")
	addConfigFlag(cmd, &options)
	return cmd
}

func saySigned(p *printer, result *scanner.SignResult, sign scanner.SignOptions, paths []string) error {
	if result.KeyPublished {
		p.say("wrote the public key to %s", sign.JWKSOut)
	}
	if result.KeyDisplaced {
		p.say("  warning: it takes the place of another key with that kid, whose signatures no longer verify")
	}
	var inCode []string
	stale := countStalePins(result.Cards)
	var signed, dropped bool
	for _, card := range result.Cards {
		switch {
		case card.Err != nil:
			p.fail(card.Card, card.Err)
		case card.InCode:
			inCode = append(inCode, card.Card)
		case card.Remote:
			p.say("skipped %s: it is the copy of a remote card; name the file to sign it", p.local(card.Card))
		case card.Signed || card.Dropped:
			saySignatures(p, card, sign)
		}
		if stale == 1 {
			p.sayStalePin(card.Card, card.StalePin)
		}
		signed = signed || card.Signed
		dropped = dropped || card.Dropped
	}
	if stale > 1 {
		p.say(`%d pins are now stale; review the changes and run "cardscan pin %s --reason TEXT"`, stale, shellWords(paths))
	}
	p.sayLeftInCode(inCode, "which only its server can sign")

	noneToDrop := "no card has a signature by the key " + safetext.Quote(sign.Drop)
	switch {
	case signed && !dropped && sign.Drop != "":
		p.say("warning: %s", noneToDrop)
	case signed || dropped || len(p.failures) > 0:
	case sign.Key == "":
		return errors.New(noneToDrop)
	default:
		return errors.New("no card was signed")
	}
	return nil
}

func countStalePins(cards []scanner.SignedCard) int {
	stale := 0
	for _, card := range cards {
		if card.StalePin != "" {
			stale++
		}
	}
	return stale
}

func shellWords(paths []string) string {
	var words []string
	for _, path := range paths {
		words = append(words, safetext.ShellWord(path))
	}
	return strings.Join(words, " ")
}

func saySignatures(p *printer, card scanner.SignedCard, sign scanner.SignOptions) {
	name := p.local(card.Card)
	if card.Signed {
		p.say("signed %s with the key %s", name, safetext.Quote(sign.KeyID))
	}
	if card.Dropped {
		p.say("dropped the signature by the key %s from %s", safetext.Quote(sign.Drop), name)
	}
	for _, warning := range card.Warnings {
		p.say("  warning: %s", warning)
	}
	for _, other := range card.Others {
		kid := safetext.Quote(other.KeyID)
		if other.Status == rules.SignatureInvalid {
			p.say("  warning: the signature by the key %s no longer verifies; sign again with that key, "+
				"or remove it with --drop %s", kid, safetext.ShellWord(other.KeyID))
		} else {
			p.say("  the signature by the key %s was not checked, as no key set here has that key", kid)
		}
	}
	if card.Unverified {
		p.say("  warning: it has no signature that verifies with its key set in the config, so a scan blocks it")
	}
}
