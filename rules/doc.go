// Package rules checks A2A Agent Cards. It does no I/O, so a gateway or a registry can call it on bytes that it holds.
//
// # Check a card
//
// [Lint] checks a card's bytes against the rules, a pin and public keys:
//
//	keys, err := rules.ParseKeys(jwks)
//	if err != nil {
//		return err
//	}
//	report := rules.Lint(body, rules.Options{Pin: rules.ParsePin("pay.pin.json", pinFile), Keys: keys})
//	if !report.Passed() {
//		return fmt.Errorf("refused: %s", report.Findings[0].Text())
//	}
//
// A pin is the record of a card that somebody reviewed. [EncodePin] writes one, and [Diff] says what changed since.
//
// # Read a card
//
// [Card.Name], [Card.Endpoints], [Card.Skills] and [Card.Auth] read a card of any A2A generation.
// Get the card from [Report] or from [Parse].
// A card's text is untrusted: print it through package [cardscan/rules/safetext].
//
// # Build a scanner
//
// Package [cardscan/scanner] checks a folder or a git repository, applies its configuration, and pins, fixes and
// signs its cards. The other packages below this one are cardscan's own parts, and may change in any release.
package rules
