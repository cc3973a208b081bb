// Package redact hides credentials in text that is shown.
package redact

import "cardscan/rules/internal/secret"

// Formats masks the credentials that their format gives away. The length in bytes stays.
func Formats(text string) string { return Star(text, secret.Find(text)) }

// Star overwrites parts of a text with stars, and keeps its lines.
func Star(text string, spans []secret.Match) string {
	if len(spans) == 0 {
		return text
	}
	masked := []byte(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if masked[i] != '\n' && masked[i] != '\r' {
				masked[i] = '*'
			}
		}
	}
	return string(masked)
}
