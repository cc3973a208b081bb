package jsontree_test

import (
	"fmt"
	"strings"
	"testing"

	"cardscan/rules/internal/jsontree"
)

func read(text string) *jsontree.Document { return jsontree.Read([]byte(text), 10) }

func TestEachValueKnowsItsPlace(t *testing.T) {
	doc := read("{\"a/b~\": [1.50, \"é\\n\"],\r\n \"c\": null}")
	var got []string
	for n := range doc.Root.All() {
		at := doc.Range(n.Span)
		got = append(got, fmt.Sprintf("%s %s %q %d:%d", n.Pointer(), n.Kind, n.Text, at.Line, at.Column))
	}
	const want = ` an object "" 1:1
/a~1b~0 a list "" 1:10
/a~1b~0/0 a number "1.50" 1:11
/a~1b~0/1 a string "é\n" 1:17
/c null "null" 2:7`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAFaultNamesItsCauseAndPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "1:1 the file is empty",
		"{\"a\": 1,\n}":     "1:8 it has a trailing comma",
		"{\n// no\n}":       "2:1 it holds a comment",
		`{'a': 1}`:          "1:2 it uses single or curly quotes",
		`{"a": [1`:          "1:9 it ends before",
		"{\n<<<<<<< HEAD\n": "2:1 it holds a merge conflict marker",
	} {
		doc := read(text)
		at := doc.Range(doc.Fault.Span)
		if got := fmt.Sprintf("%d:%d %s", at.Line, at.Column, doc.Fault); doc.Root != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestLimitsAreExact(t *testing.T) {
	for text, isPast := range map[string]bool{"[[1]]": false, "[[[[]]]]": true, "[1,2,3,4]": false, "[1,2,3,4,5]": true} {
		doc := jsontree.ReadWithin([]byte(text), jsontree.Limits{Depth: 3, Values: 5})
		if got := doc.Fault != nil && doc.Fault.PastLimit; got != isPast {
			t.Errorf("%s: %v", text, doc.Fault)
		}
	}
}

func TestOfTwoEqualKeysTheLastCounts(t *testing.T) {
	for _, others := range []int{0, 100} { // a wide object has an index
		text := `{"a": "first", `
		for i := range others {
			text += fmt.Sprintf(`"k%d": 0, `, i)
		}
		doc := read(text + `"\u0061": "last"}`)
		if len(doc.Duplicates) != 1 || doc.Root.Get("a").Str() != "last" || doc.Digest() != "" {
			t.Errorf("with %d other keys: %+v", others, doc)
		}
	}
}

func TestADigestFollowsTheValueAlone(t *testing.T) {
	want := jsontree.DigestOf([]byte(`{"a":100,"b":"é"}`))
	for text, isSame := range map[string]bool{
		"{\r\n\"b\": \"\\u00e9\", \"a\": 1e2}\n": true,
		"\ufeff" + `{"a":100.0,"b":"é"}`:         true,
		`{"a":"100","b":"é"}`:                    false,
		`{"a":100,"b":"e\u0301"}`:                false,
	} {
		if got := read(text).Digest(); got == "" || (got == want) != isSame {
			t.Errorf("%q has the digest %q", text, got)
		}
	}
}

func TestASpanCarriesItsFile(t *testing.T) {
	long := strings.Repeat("é", 300) + "x\ry"
	doc := jsontree.SourceCode(
		jsontree.File{Path: "own.py", Text: "a\nb"},
		jsontree.File{Path: "empty.py", Base: 4},
		jsontree.File{Path: "long.py", Base: 5, Text: long})
	for span, want := range map[jsontree.Span]string{
		{Start: 2, End: 3}:     `"b" { 2 1 2 2}`,
		{Start: 4, End: 4}:     `"" {empty.py 1 1 1 1}`,
		{Start: 5, End: 7}:     `"é" {long.py 1 1 1 2}`,
		{Start: 605, End: 608}: `"x\ry" {long.py 1 301 2 2}`,
	} {
		if got := fmt.Sprintf("%q %v", doc.Slice(span), doc.Range(span)); got != want {
			t.Errorf("%v: got %s, want %s", span, got, want)
		}
	}
	if !doc.SameText(doc.WithRoot(nil)) || doc.SameText(jsontree.SourceCode(jsontree.File{Text: "a\nb"})) {
		t.Error("SameText does not compare every file")
	}
}
