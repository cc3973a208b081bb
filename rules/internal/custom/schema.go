package custom

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

const (
	dialect        = "https://json-schema.org/draft/2020-12/schema"
	maxSchemaDepth = 64
)

// The keywords of JSON Schema 2020-12 that a check may use, by what their value is.
var (
	inPlaceKeywords = []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"}
	itemKeywords    = []string{
		"items", "prefixItems", "contains", "unevaluatedItems",
		"additionalProperties", "patternProperties", "propertyNames", "unevaluatedProperties",
	}
	countKeywords = []string{
		"minLength", "maxLength", "minItems", "maxItems",
		"minContains", "maxContains", "minProperties", "maxProperties",
	}
	valueKeywords = []string{
		"enum", "const", "uniqueItems", "pattern", "dependentRequired",
		"multipleOf", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
	}
	noteKeywords = []string{
		"title", "description", "$comment", "default", "examples", "deprecated", "readOnly", "writeOnly",
		"format", "contentEncoding", "contentMediaType", "contentSchema",
	}
	otherKeywords = []string{
		"type", "required", "properties", "$ref", "$defs", "definitions", "$anchor", "$schema", "$id",
	}
)

// Schema is a JSON Schema 2020-12 that refers to nothing outside itself.
type Schema struct {
	resolved *jsonschema.Resolved
	root     *subschema
}

// subschema is what a part of a schema may look at, and what that may cost.
type subschema struct {
	at           string // its JSON pointer
	ref          string
	inPlace      []*subschema          // for the value itself
	properties   map[string]*subschema // for the member of that name
	forItems     []*subschema          // for any item, or for its name
	required     []string
	checksType   bool
	checksValue  bool // beyond its type and the members that are named
	comparesDeep bool // it looks at all that is in the value
	size         int  // of its own keywords, which the library may put in an error
	instructions int  // of its regular expressions
}

// ParseSchema refuses an unknown keyword: the standard ignores one, so a typing mistake would check nothing.
func ParseSchema(data []byte) (*Schema, error) {
	document := jsontree.Read(data, maxSchemaDepth)
	if document.Fault != nil {
		return nil, document.Fault
	}
	reader := schemaReader{byName: map[string]*subschema{}}
	root := reader.subschema(document.Root, "")
	reader.link()
	if reader.err != nil {
		return nil, reader.err
	}
	var parsed jsonschema.Schema
	if err := json.Unmarshal(data, &parsed); err != nil {
		return nil, libraryError(err)
	}
	resolved, err := parsed.Resolve(nil) // with no loader, it reads no file and connects to nothing
	if err != nil {
		return nil, libraryError(err)
	}
	return &Schema{resolved, root}, nil
}

func libraryError(err error) error {
	if wrong, found := errors.AsType[*json.UnmarshalTypeError](err); found {
		keyword := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		return fmt.Errorf("%s does not take this type of value: %s", safetext.Quote(keyword), wrong.Value)
	}
	return errors.New(safetext.Printable(err.Error()))
}

// schemaReader keeps the first error.
type schemaReader struct {
	all     []*subschema
	byName  map[string]*subschema // by pointer and by anchor
	regexps regexpSizes
	err     error
}

func (r *schemaReader) fail(at, format string, args ...any) {
	if r.err != nil {
		return
	}
	r.err = fmt.Errorf(format, args...)
	if at != "" {
		r.err = fmt.Errorf("at %s: %w", safetext.Printable(at), r.err)
	}
}

func (r *schemaReader) subschema(n *jsontree.Node, at string) *subschema {
	s := &subschema{at: at, size: len(at), properties: map[string]*subschema{}}
	r.all = append(r.all, s)
	r.byName[at] = s
	if !n.Is(jsontree.Object) && !n.Is(jsontree.Bool) {
		r.fail(at, "a schema is a mapping, true or false, not %s", n.Kind)
	}
	for _, keyword := range n.Members() {
		r.keyword(s, keyword)
	}
	return s
}

func (r *schemaReader) keyword(s *subschema, n *jsontree.Node) {
	name := n.Key
	switch {
	case slices.Contains(noteKeywords, name) || strings.HasPrefix(name, "x-"):
	case n.Is(jsontree.Null) && name != "const":
		r.fail(s.at, `%s has no value; the word "null" needs quotes`, safetext.Quote(name))
	case slices.Contains(inPlaceKeywords, name):
		s.inPlace = append(s.inPlace, r.subschemas(s, n)...)
		s.checksValue = s.checksValue || name == "dependentSchemas"
	case slices.Contains(itemKeywords, name):
		s.forItems = append(s.forItems, r.subschemas(s, n)...)
		s.checksValue = true
	case slices.Contains(countKeywords, name):
		if _, err := strconv.ParseUint(n.Text, 10, 31); err != nil || !n.Is(jsontree.Number) {
			r.fail(s.at, "%s takes a whole number, 0 or more", name)
		}
		s.checksValue = true
	case slices.Contains(valueKeywords, name):
		r.valueKeyword(s, n)
	case slices.Contains(otherKeywords, name):
		r.otherKeyword(s, n)
	case name == "$dynamicRef" || name == "$dynamicAnchor" || name == "$vocabulary":
		r.fail(s.at, "%s is not supported; use $ref and $defs", name)
	default:
		known := slices.Concat(inPlaceKeywords, itemKeywords, countKeywords, valueKeywords, noteKeywords, otherKeywords)
		r.fail(s.at, "unknown keyword %s; %s", safetext.Quote(name), safetext.Suggest(name, known))
	}
}

// subschemas reads a keyword whose value is a schema, a list of them or a mapping of them.
func (r *schemaReader) subschemas(s *subschema, n *jsontree.Node) []*subschema {
	at := s.at + "/" + n.Key
	switch n.Key {
	case "allOf", "anyOf", "oneOf", "prefixItems":
		if len(n.Elements()) == 0 {
			r.fail(s.at, "%s takes a list of schemas", n.Key)
		}
	case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
		if !n.Is(jsontree.Object) {
			r.fail(s.at, "%s takes a mapping of schemas", n.Key)
		}
	default:
		return []*subschema{r.subschema(n, at)}
	}
	var list []*subschema
	for i, item := range n.Items {
		step := strconv.Itoa(i)
		if n.Is(jsontree.Object) {
			step = strings.ReplaceAll(strings.ReplaceAll(item.Key, "~", "~0"), "/", "~1")
		}
		if n.Key == "patternProperties" {
			r.pattern(s, item.Key)
		}
		s.size += stepsPerValue + len(step)
		list = append(list, r.subschema(item, at+"/"+step))
	}
	return list
}

func (r *schemaReader) valueKeyword(s *subschema, n *jsontree.Node) {
	s.checksValue = true
	s.size += n.Span.End - n.Span.Start
	switch n.Key {
	case "enum", "const", "uniqueItems":
		s.comparesDeep = true
	case "pattern":
		r.pattern(s, n.Str())
	case "multipleOf":
		if number, _ := strconv.ParseFloat(n.Text, 64); number <= 0 {
			r.fail(s.at, "multipleOf takes a number above 0")
		}
	}
}

func (r *schemaReader) pattern(s *subschema, pattern string) {
	if r.err != nil {
		return
	}
	instructions, err := r.regexps.add(pattern)
	if err != nil {
		r.fail(s.at, "%w", err)
	}
	s.instructions += instructions
}

func (r *schemaReader) otherKeyword(s *subschema, n *jsontree.Node) {
	switch n.Key {
	case "type":
		r.types(s, n)
	case "required":
		if !n.Is(jsontree.Array) {
			r.fail(s.at, "required takes a list of names, and stands in the schema of the object that has them")
		}
		for _, name := range n.Items {
			s.required = append(s.required, name.Text)
			s.size += len(name.Text) + 1
		}
	case "properties":
		for i, property := range r.subschemas(s, n) {
			s.properties[n.Items[i].Key] = property
		}
	case "$defs", "definitions":
		r.subschemas(s, n)
	case "$ref":
		s.ref = n.Text
	case "$anchor":
		if n.Text == "" || n.Text[0] == '/' || r.byName[n.Text] != nil {
			r.fail(s.at, "$anchor takes a name that no other has")
		}
		r.byName[n.Text] = s
	case "$schema":
		if n.Text != dialect {
			r.fail(s.at, "the only $schema is %s", dialect)
		}
	case "$id":
		if s.at != "" {
			r.fail(s.at, "$id may stand only at the top; use $anchor")
		}
	}
}

func (r *schemaReader) types(s *subschema, n *jsontree.Node) {
	known := []string{"string", "number", "integer", "boolean", "array", "object", "null"}
	names := []*jsontree.Node{n}
	if len(n.Elements()) > 0 {
		names = n.Items
	}
	for _, name := range names {
		if name.Is(jsontree.Null) {
			r.fail(s.at, `the type "null" needs quotes`)
		} else if !slices.Contains(known, name.Text) {
			r.fail(s.at, "unknown type %s; %s", safetext.Quote(name.Text), safetext.Suggest(name.Text, known))
		}
	}
	s.checksType = true
}

// link follows each $ref, and refuses those that lead back to themselves without going into the value.
func (r *schemaReader) link() {
	for _, s := range r.all {
		if s.ref == "" {
			continue
		}
		fragment, isLocal := strings.CutPrefix(s.ref, "#")
		name, err := url.PathUnescape(fragment)
		switch target := r.byName[name]; {
		case !isLocal:
			r.fail(s.at, `$ref must start with "#": a rule reads no file and no URL`)
		case target == nil || err != nil:
			r.fail(s.at, "the $ref %s leads to no schema", safetext.Quote(s.ref))
		default:
			s.inPlace = append(s.inPlace, target)
		}
	}
	finished := map[*subschema]bool{} // false while it is being visited
	var visit func(s *subschema)
	visit = func(s *subschema) {
		if done, seen := finished[s]; seen {
			if !done {
				r.fail(s.at, "a loop of $ref never ends")
			}
			return
		}
		finished[s] = false
		for _, next := range s.inPlace {
			visit(next)
		}
		finished[s] = true
	}
	for _, s := range r.all {
		visit(s)
	}
}
