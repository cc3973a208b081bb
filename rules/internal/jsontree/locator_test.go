package jsontree_test

import (
	"strings"
	"testing"

	"cardscan/rules/internal/jsontree"
)

func TestLocatorFollowsPieces(t *testing.T) {
	const code = `FAR = "far away"; text = f"one\ttwo {hole} three" " four " + FAR`
	piece := func(text, written string, certainty jsontree.Certainty) jsontree.Piece {
		start := strings.Index(code, written)
		span := jsontree.Span{Start: start, End: start + len(written)}
		return jsontree.Piece{Text: text, Span: span, Certainty: certainty}
	}
	n := &jsontree.Node{Kind: jsontree.String, Certainty: jsontree.Partial, Origin: &jsontree.Origin{
		Pieces: []jsontree.Piece{
			piece("one", "one", jsontree.Known),
			piece("\t", `\t`, jsontree.Known),
			piece("two ", "two ", jsontree.Known),
			piece("hole", "{hole}", jsontree.Unknown),
			piece(" three", " three", jsontree.Known),
			piece(" four ", " four ", jsontree.Known),
			piece("far away", `"far away"`, jsontree.Known),
		},
	}}
	n.Adopt()
	text := n.TextWith("??", jsontree.Unknown)
	locator := jsontree.SourceCode(jsontree.File{Text: code}).Locator(n, len("??"))
	for part, want := range map[string]string{
		"wo":            "wo",
		"e\tt":          `e\tt`,
		"?? th":         " th",
		"two ?? three":  "two {hole} three",
		"three four":    `three" " four`,
		"away":          "away",
		"four far away": "far away",
	} {
		start := strings.Index(text, part)
		if span := locator.Span(start, start+len(part)); code[span.Start:span.End] != want {
			t.Errorf("%q: got %q, want %q", part, code[span.Start:span.End], want)
		}
	}
}
