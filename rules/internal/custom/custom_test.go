package custom

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/theory/jsonpath"

	"cardscan/rules/internal/jsontree"
)

const card = `{
	"name": "Ferry", "limit": 2,
	"skills": [
		{"id": "book", "tags": ["a", "b"], "seats": 3},
		{"id": "Refund", "tags": [], "seats": 1.5},
		{"id": "rebook", "parts": [{"id": "inner", "parts": []}]}
	]
}`

func check(t testing.TB, document, given, schema string) Outcome {
	t.Helper()
	path, err := ParsePath(given)
	if err != nil {
		t.Fatal(given, err)
	}
	parsed, err := ParseSchema([]byte(schema))
	if err != nil {
		t.Fatal(schema, err)
	}
	return NewDocument(jsontree.Read([]byte(document), 100).Root).Check(path, parsed)
}

func pointers(nodes []*jsontree.Node) []string {
	var list []string
	for _, n := range nodes {
		list = append(list, n.Pointer())
	}
	return list
}

var paths = []string{
	"$", "$.name", "$.*", "$..*", "$..id", "$..parts..id", "$.skills[-1]", "$.skills[::-2].id", "$.skills[0,0,1]",
	"$.skills[?@.seats > $.limit]", "$..[?length(@.tags) == 0]", "$.skills[?!@.tags]", "$.nothing[*]", "$.name[0]",
	"$.skills[?search(@.id, 'book')]", "$.skills[?match(@.id, '[a-z]{4}')]", "$.skills[?count(@..id) > 1]",
}

func TestPathPicksWhatTheLibraryDoes(t *testing.T) {
	var plain any
	if err := json.Unmarshal([]byte(card), &plain); err != nil {
		t.Fatal(err)
	}
	for _, given := range paths {
		var want []string
		for _, located := range jsonpath.MustParse(given).SelectLocated(plain).Deduplicate() {
			want = append(want, located.Path.Pointer())
		}
		got := pointers(check(t, card, given, "false").Failed)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	const tree = `{"$anchor": "part", "properties": {"id": {"maxLength": 6}, "parts": {"items": {"$ref": "#part"}}}}`
	for _, c := range []struct{ given, schema, failed string }{
		{"$.skills[*].id", `{"pattern": "^[a-z]+$"}`, "/skills/1/id"},
		{"$.skills[*]", `{"required": ["tags"], "properties": {"tags": {"minItems": 1}}}`, "/skills/1 /skills/2"},
		{"$..seats", `{"type": "integer"}`, "/skills/1/seats"},
		{"$.name", `{"$ref": "#/$defs/a~1b", "$defs": {"a/b": {"enum": ["Bus"]}}}`, "/name"},
		{"$.skills[*]", tree, ""},
		{"$.skills[*]", strings.Replace(tree, `"maxLength": 6`, `"not": {"const": "inner"}`, 1), "/skills/2"},
		{"$.skills[?match(@.id, 're|book')]", "false", "/skills/0"}, // each alternative must match the whole
		{"$.skills[?search(@.seats, '3')]", "false", ""},
	} {
		outcome := check(t, card, c.given, c.schema)
		if got := strings.Join(pointers(outcome.Failed), " "); got != c.failed || outcome.TooCostly {
			t.Errorf("%s with %s: got %q, want %q", c.given, c.schema, got, c.failed)
		}
	}
}

var badPaths = map[string]string{
	"skills[*]":                       `must start with "$"`,
	"$.skills[":                       "unexpected",
	"$[?size(@) > 1]":                 "size",
	"$[?match(@.a, @.b)]":             "text in quotes",
	"$[?search(@.a)]":                 "one value and a pattern",
	"$[?search(@.a, '(')]":            "missing closing )",
	"$[?match(@.a, '(?!x)')]":         "no lookaround",
	"$[?match(@, '" + repeats + "')]": "too large",
}

var repeats = strings.Repeat("[ab]{1,1000}c", 10)

var badSchemas = map[string]string{
	`[]`:                                  "not a list",
	`{"patern": "a"}`:                     `did you mean "pattern"?`,
	`{"items": {"MinLength": 1}}`:         `at /items: unknown keyword "MinLength"; did you mean "minLength"?`,
	`{"type": "String"}`:                  `did you mean "string"?`,
	`{"type": ["string", null]}`:          "needs quotes",
	`{"pattern": null}`:                   "has no value",
	`{"pattern": "["}`:                    "missing closing ]",
	`{"pattern": 5}`:                      `"pattern" does not take`,
	`{"pattern": "` + repeats + `"}`:      "too large",
	`{"patternProperties": {"(": true}}`:  "missing closing )",
	`{"minLength": -1}`:                   "whole number",
	`{"multipleOf": 0}`:                   "above 0",
	`{"required": true}`:                  "list of names",
	`{"enum": "a"}`:                       `"enum" does not take`,
	`{"items": [true]}`:                   "not a list",
	`{"anyOf": []}`:                       "list of schemas",
	`{"properties": []}`:                  "mapping of schemas",
	`{"$schema": "draft-04"}`:             "the only $schema",
	`{"$ref": "other.json"}`:              "no file and no URL",
	`{"$ref": "http://127.0.0.1:1/s#/a"}`: "no file and no URL",
	`{"$ref": "#/$defs/a"}`:               "leads to no schema",
	`{"$ref": "#"}`:                       "loop",
	`{"not": {"anyOf": [{"$ref": "#"}]}}`: "loop",
	`{"$dynamicRef": "#a"}`:               "not supported",
	`{"not": {"$id": "urn:a"}}`:           "only at the top",
}

func TestBadPathOrSchemaIsRefused(t *testing.T) {
	for given, want := range badPaths {
		if _, err := ParsePath(given); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", given, err, want)
		}
	}
	for schema, want := range badSchemas {
		if _, err := ParseSchema([]byte(schema)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", schema, err, want)
		}
	}
}

type costlyCheck struct{ document, given, schema string }

// costlyChecks would each take from minutes to years with no limit.
func costlyChecks() map[string]costlyCheck {
	deep := strings.Repeat("[", 90) + strings.Repeat("]", 90)
	wide := "[" + strings.Repeat("1,", 20_000) + "1]"
	long := `"` + strings.Repeat("a", 1<<20) + `"`
	doubling := `{"$ref": "#/$defs/0", "$defs": {"60": true`
	for i := range 60 {
		doubling += fmt.Sprintf(`, "%d": {"allOf": [{"$ref": "#/$defs/%d"}, {"$ref": "#/$defs/%[2]d"}]}`, i, i+1)
	}
	return map[string]costlyCheck{
		"descents in a filter": {deep, "$[?@" + strings.Repeat("..*", 12) + "]", "true"},
		"unions in a filter":   {deep, "$[?@" + strings.Repeat("[0,0]", 60) + "]", "true"},
		"root in filters":      {wide, "$[?$[?$[?@ == 2]]]", "true"},
		"search":               {"[" + long + "]", "$[?search(@, '(a?){1000}b')]", "true"},
		"pattern":              {long, "$", `{"pattern": "(a?){1000}b"}`},
		"doubling references":  {"1", "$", doubling + "}}"},
		"doubling recursion":   {deep, "$", `{"anyOf": [{"items": {"$ref": "#"}}, {"items": {"$ref": "#"}}]}`},
	}
}

func TestCostlyCheckStopsAtItsLimit(t *testing.T) {
	for name, c := range costlyChecks() {
		if outcome := check(t, c.document, c.given, c.schema); !outcome.TooCostly {
			t.Errorf("%s: got %+v", name, outcome)
		}
	}
}

func TestPlainChecksOfALargeCardStayWithinTheLimit(t *testing.T) {
	skill := `{"id": "book", "description": "` + strings.Repeat("Books a seat. ", 30) + `", "tags": ["a", "b"]}`
	large := `{"limit": 2, "skills": [` + strings.Repeat(skill+",", 200) + skill + "]}"
	for _, given := range append(paths, "$..*..*..*", "$..[?search(@, '(?i)internal|secret')]") {
		if check(t, large, given, `{"pattern": "^[A-Za-z .-]+$", "maxLength": 500}`).TooCostly {
			t.Errorf("%s is past the limit", given)
		}
	}
}

// BenchmarkLimit shows how long the limit of steps lasts. The patterns get a text that is just short enough.
func BenchmarkLimit(b *testing.B) {
	checks := costlyChecks()
	text := `"` + strings.Repeat("a", 24_000) + `"`
	checks["pattern that runs"] = costlyCheck{text, "$", `{"pattern": "(a?){1000}b"}`}
	checks["many small values"] = costlyCheck{
		"[" + strings.Repeat("1,", jsontree.MaxValues-2) + "1]",
		"$[*]", `{"anyOf": [{"minimum": 2}, {"maximum": 0}, {"const": 3}]}`,
	}
	for name, c := range checks {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				check(b, c.document, c.given, c.schema)
			}
		})
	}
}

func FuzzCheck(f *testing.F) {
	for _, given := range paths {
		f.Add(given, `{"items": {"$ref": "#"}, "required": ["id"]}`)
	}
	for schema := range badSchemas {
		f.Add("$..*", schema)
	}
	document := NewDocument(jsontree.Read([]byte(card), 100).Root)
	f.Fuzz(func(t *testing.T, given, schemaText string) {
		path, pathErr := ParsePath(given)
		schema, schemaErr := ParseSchema([]byte(schemaText))
		if pathErr != nil || schemaErr != nil {
			return
		}
		if outcome := document.Check(path, schema); len(outcome.Unknown) > 0 {
			t.Errorf("%q of a JSON card is not known", pointers(outcome.Unknown))
		}
	})
}
