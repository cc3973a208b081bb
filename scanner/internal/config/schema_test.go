package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"gopkg.in/yaml.v3"
)

func readFile(t *testing.T, pathFromRoot string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../" + pathFromRoot)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func publishedSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	var schema jsonschema.Schema
	if err := json.Unmarshal(readFile(t, "docs/cardlint.schema.json"), &schema); err != nil {
		t.Fatal(err)
	}
	return &schema
}

func TestSchemaAndParserAcceptTheSameKeys(t *testing.T) {
	root := publishedSchema(t)
	// follow goes from a key to the schema of its mapping, or of one item of its list.
	follow := func(s *jsonschema.Schema) *jsonschema.Schema {
		if len(s.AnyOf) > 0 {
			s = s.AnyOf[len(s.AnyOf)-1]
		}
		if name, isRef := strings.CutPrefix(s.Ref, "#/$defs/"); isRef {
			return root.Defs[name]
		}
		return s
	}
	var compare func(s *jsonschema.Schema, around string, parsed []string)
	compare = func(s *jsonschema.Schema, around string, parsed []string) {
		if listed := slices.Sorted(maps.Keys(s.Properties)); !slices.Equal(listed, parsed) {
			t.Errorf("in %s the schema has %q, and the parser %q", around, listed, parsed)
		}
		if len(parsed) > 0 && s.AdditionalProperties == nil {
			t.Errorf("in %s the schema takes any key", around)
		}
		for key, property := range s.Properties {
			if property.Description == "" && follow(property).Description == "" {
				t.Errorf("%s has no description", key)
			}
			inside := fmt.Sprintf(around, "{"+key+": %s}")
			compare(follow(property), inside, keysIn(inside))
		}
	}
	compare(root, "%s", slices.Sorted(maps.Keys((&parser{config: defaults()}).topFields())))
}

// keysIn asks the parser which keys it takes at the %s, by giving it one that is like no other.
func keysIn(around string) []string {
	const wrong = "zzzzzzzzzzzz"
	_, err := Parse(Name, fmt.Appendf(nil, around, "{"+wrong+": 1}"))
	if _, keys, found := strings.Cut(fmt.Sprint(err), `unknown key "`+wrong+`"; use one of `); found {
		return strings.Split(keys, ", ")
	}
	return nil
}

func TestSchemaAndParserAcceptTheManualsExamples(t *testing.T) {
	schema, err := publishedSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	examples := []string{everyKey, string(readFile(t, Name))}
	for _, page := range []string{"configuration", "clients", "partners"} {
		text := string(readFile(t, "docs/"+page+".md"))
		for _, block := range regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(text, -1) {
			examples = append(examples, block[1])
		}
	}
	for _, example := range examples {
		c, err := files{Name: example, "policy/base.yaml": ""}.load()
		if err != nil || len(c.Warnings) > 0 {
			t.Fatalf("%v in\n%s", err, example)
		}
		if err := schema.Validate(asJSON(t, example)); err != nil {
			t.Errorf("%v in\n%s", err, example)
		}
	}
	for _, mistake := range []string{"rules: {unsigned: LOUD}", "protocol: 0.4", "remote: [{url: u}]", "cod: true"} {
		if schema.Validate(asJSON(t, mistake)) == nil {
			t.Errorf("the schema accepts %s", mistake)
		}
	}
}

func asJSON(t *testing.T, text string) (value any) {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal((&parser{config: defaults()}).schema(document.Content[0]), &value); err != nil {
		t.Fatal(err)
	}
	return value
}
