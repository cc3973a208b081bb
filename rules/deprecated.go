package rules

import "cardscan/rules/safetext"

// Printable makes untrusted text safe to print.
//
// Deprecated: use [safetext.Printable].
func Printable(text string) string { return safetext.Printable(text) }

// PrintableLine makes a whole line of output safe to print.
//
// Deprecated: use [safetext.Line].
func PrintableLine(line string) string { return safetext.Line(line) }

// PrintableJSON makes encoded JSON safe to print.
//
// Deprecated: use [safetext.JSON].
func PrintableJSON(encoded string) string { return safetext.JSON(encoded) }

// Quote puts untrusted text into a message.
//
// Deprecated: use [safetext.Quote].
func Quote(text string) string { return safetext.Quote(text) }

// Suggest completes an error about an unknown word.
//
// Deprecated: use [safetext.Suggest].
func Suggest(word string, valid []string) string { return safetext.Suggest(word, valid) }
