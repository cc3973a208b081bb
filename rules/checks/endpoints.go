package checks

import (
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/endpoint"
	"cardscan/rules/internal/jsontree"
)

// noteOnHost is a note about the host. In code it stands where the host is written.
func noteOnHost(e endpoint.Endpoint, message string) analysis.Note {
	return noteOnPart(e, e.Parsed.Host, e.HostIsDefault(), message)
}

// noteOnScheme is a note about the scheme, or about a flaw of the whole URL.
func noteOnScheme(e endpoint.Endpoint, message string) analysis.Note {
	if e.Parsed.Scheme == "" || e.Parsed.Flaw != "" || e.Parsed.Template && !e.HasHoles() {
		return noteOnAddress(e, message)
	}
	isDefault := !e.URL.Known() && e.Parsed.Scheme != endpoint.ParseURL(e.URL, jsontree.Default).Scheme
	return noteOnPart(e, e.Parsed.Scheme, isDefault, message)
}

// noteOnAddress is a note about the URL as a whole.
func noteOnAddress(e endpoint.Endpoint, message string) analysis.Note {
	isDefault := slices.ContainsFunc(e.URL.Pieces(), func(piece jsontree.Piece) bool {
		return piece.Certainty == jsontree.Default
	})
	return noteOnPart(e, "", isDefault, message)
}

func noteOnPart(e endpoint.Endpoint, part string, isDefault bool, message string) analysis.Note {
	n := analysis.Note{At: e.URL, Message: message}
	if isDefault {
		n.Proof = analysis.ByDefault
	} else if !e.URL.Known() {
		n.Proof = analysis.ByKnownPart
	}
	pieces := e.URL.Pieces()
	if part == "" || len(pieces) == 1 && !isDefault {
		return n
	}
	for _, piece := range pieces {
		if piece.Certainty != jsontree.Unknown && strings.Contains(strings.ToLower(piece.Text), part) {
			n.Span = piece.Span
			break
		}
	}
	return n
}
