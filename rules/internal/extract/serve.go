package extract

import (
	"slices"
	"strings"
)

const (
	maxValueDepth = 64
	maxOutput     = 500_000 // values, pieces and steps to find texts, for a file
)

// server turns terms into the values that are served.
type server struct {
	*evaluator
	file   *originFile
	output int
	onPath map[*object]bool
}

// position is where in a card a value stands.
type position struct {
	key       string // the field that holds it, or the list that it is in
	parentKey string
	depth     int
	modern    bool    // the card has the shape of 1.0
	keywords  bool    // a model reads it, so snake_case is right
	defaulted bool    // it is inside a default
	related   []*node // what chose between the objects around it
}

func (s *server) isFull() bool { return s.output > maxOutput }

func (s *server) value(member entry, at position) *Value {
	t := member.value
	v := &Value{Kind: t.kind, Span: t.span, Literal: t.literal}
	v.origin = origin{file: s.file, exprs: member.exprs, related: at.related}
	s.output += 1 + len(t.pieces)/4
	if o := s.mergeOptions(t); o != nil {
		t = o.term()
		at.related = slices.Concat(at.related, member.exprs)
	}
	at.defaulted = at.defaulted || t.defaulted
	if at.defaulted {
		v.Certainty = Default
	}
	flows := t.flows
	switch o := t.object; {
	case t.kind == String:
		if at.defaulted {
			t = t.weakened()
		}
		v.Pieces = t.pieces
		v.Certainty = max(v.Certainty, certaintyOf(t.pieces))
	case t.kind != Opaque:
	case o == nil || !s.isServable(o) || s.onPath[o] || at.depth > maxValueDepth || s.isFull():
		v.Certainty = Unknown
		flows = []*term{t}
	default:
		s.onPath[o] = true
		s.fill(v, o, at)
		delete(s.onPath, o)
		flows = slices.Concat(flows, o.flows)
	}
	if v.Certainty != Known {
		s.addTexts(v, flows)
	}
	return v
}

// isServable reports whether it is known how an object is written as JSON.
func (s *server) isServable(o *object) bool {
	if o.foreign || o.class != nil {
		return modelOf(o.typeName) != "" && (len(o.entries) > 0 || !o.open || o.isCard())
	}
	return true
}

// mergeOptions returns one object for a value that is one of several alike, or nil.
func (s *server) mergeOptions(t *term) *object {
	var objects []*object
	for _, option := range t.options {
		o := option.object
		if o == nil || option.defaulted || len(t.flows) > 0 {
			return nil
		}
		if first := t.options[0].object; o.kind != first.kind || o.typeName != first.typeName {
			return nil
		}
		objects = append(objects, o)
	}
	if len(objects) == 0 {
		return nil
	}
	return s.merge(objects)
}

func (s *server) merge(objects []*object) *object {
	merged := *objects[0]
	for _, o := range objects[1:] {
		if s.output += len(merged.entries) + len(merged.flows)/4 + len(o.entries); s.isFull() {
			break
		}
		merged.contents = joinContents(merged.contents, o.contents)
	}
	return &merged
}

func (s *server) fill(v *Value, o *object, at position) {
	v.Kind = o.kind
	v.Open = o.open || o.builder
	v.origin.causes = o.causes
	at.depth++
	if o.kind == List {
		for _, item := range o.entries {
			v.Items = append(v.Items, s.value(item, at))
		}
	} else {
		s.fillMembers(v, o, at)
		s.reshape(v, o, at)
	}
	if v.Open {
		v.Certainty = Partial
	}
	if v.Certainty != Known {
		v.origin.related = slices.Clone(v.origin.related)
		for _, member := range o.entries {
			v.origin.related = append(v.origin.related, member.exprs...)
		}
	}
}

// hasFreeKeys reports whether the keys of a field's object are the author's own, not those of a model.
func hasFreeKeys(field string) bool {
	switch field {
	case "params", "header", "scopes", "schemes", "security", "securitySchemes":
		return true
	}
	return false
}

func (s *server) fillMembers(v *Value, o *object, at position) {
	if at.key == "params" || at.key == "header" {
		at.keywords = false
	}
	at.keywords = at.keywords || o.keywords && s.language.modelsTakeSnakeCase
	places := map[string]int{}
	for _, member := range o.entries {
		key := member.key
		omitEmpty := false
		switch {
		case s.language.fieldsAreRenamed && o.typeName != "":
			key, omitEmpty = s.structKey(o, key, at)
			v.Open = v.Open || o.foreign && fieldName(key) == ""
		case at.keywords && (o.typeName != "" || !hasFreeKeys(at.key)) && fieldName(key) == camelCase(key):
			key = fieldName(key)
		}
		isLeftOut := member.value.undefined || member.value.closure != nil || omitEmpty && isZero(member.value) ||
			member.value.kind == Null && (at.keywords || o.typeName != "" && s.language.fieldsAreRenamed)
		if isLeftOut || key == "-" || o.class != nil && strings.HasPrefix(key, "_") {
			continue
		}
		inner := at
		inner.key = key
		inner.parentKey = at.key
		served := Member{Key: key, KeySpan: member.keySpan, Value: s.value(member, inner)}
		served.Keyword = at.keywords && o.typeName != "" && s.language.callsTypes
		if i, repeated := places[key]; repeated {
			v.Members[i] = served
		} else {
			places[key] = len(v.Members)
			v.Members = append(v.Members, served)
		}
	}
	// The defaults of a type of another library are not known. Those of a struct are its zero values.
	v.Open = v.Open || o.foreign && !s.language.structsAreValues
}

func isZero(t *term) bool { return !t.defaulted && (t.isEmpty() || t.literal == "false") }

// structKey returns the JSON name of a field in a language whose fields are checked by a compiler.
func (s *server) structKey(o *object, field string, at position) (key string, omitEmpty bool) {
	if tag, tagged := s.structs[o.typeName][field]; tagged {
		return tag.key, tag.omitEmpty
	}
	key = fieldName(field)
	switch model := modelOf(o.typeName); {
	case key == "":
		return lowerFirst(field), false
	case !o.sdk:
	case key == "location" && !at.modern:
		key = "in"
	case key == "protocolBinding" && at.key == "additionalInterfaces":
		key = "transport"
	case key == "security" && at.modern && model == "AgentSkill":
		key = "securityRequirements"
	case key == "stateTransitionHistory" && at.modern:
		key = "extendedAgentCard"
	}
	return key, s.language.structsAreValues && isOmittedWhenEmpty(key, modelOf(o.typeName), at.modern)
}

func isOmittedWhenEmpty(key, model string, modern bool) bool {
	switch key {
	case "description":
		return model != "AgentCard" && model != "AgentSkill"
	case "streaming", "pushNotifications":
		return !modern
	case "name", "id", "url", "version", "skills", "tags", "capabilities", "defaultInputModes", "defaultOutputModes",
		"supportedInterfaces", "protocolBinding", "protocolVersion", "transport", "organization", "scheme", "scopes",
		"location", "in", "flows", "tokenUrl", "authorizationUrl", "deviceAuthorizationUrl", "openIdConnectUrl":
		return false
	}
	return true
}
