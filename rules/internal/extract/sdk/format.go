package sdk

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/builtin"
	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/extract/tree"
	"cardscan/rules/internal/jsontree"
)

// Format is how the objects of one card are served.
type Format struct {
	Language *ir.Language
	SDK      *SDK // nil in a language that has none
	Sending
	// Settings is the card's own object, if it only holds what other code makes a card from.
	Settings *term.Object
}

// ModelOf returns the part of a card that an object is by its type, or "".
func ModelOf(o *term.Object) string {
	model := Model(o.Type)
	if class := eval.ClassOf(o); class != nil && model == "" {
		for _, base := range class.OutsideBases() {
			model = cmp.Or(model, Model(base))
		}
	}
	return model
}

// IsSDK reports whether an object's type is one of an official SDK. A bare name that nothing declares is taken for one.
func IsSDK(o *term.Object) bool {
	isBare := !strings.Contains(o.Type, ".") && o.Site.Span.File != nil && !isScript(o.Site.Span.File.Path)
	return o.Class == nil && Model(o.Type) != "" && (IsOfficial(o.Type) || isBare)
}

func isScript(path string) bool {
	return ir.ContainsAny(strings.ToLower(ir.LastSegment(path)), "ts", "js", "go")
}

// isCast reports whether an object is a plain one that is only declared to be of a type.
func isCast(o *term.Object) bool {
	return o.Class == nil && !strings.Contains(o.Type, ".") && !IsSDK(o)
}

// FieldName returns the field of a card that a name means, in whatever case it is written, or "".
func FieldName(name string) string {
	if field := a2a.FieldCalled(name); field != nil {
		return field.Name
	}
	return ""
}

// Field returns a member of an object by its name in JSON, or nil.
func Field(o *term.Object, key string) *term.Term {
	if class := eval.ClassOf(o); class != nil && o.IsStruct {
		hasKey := func(_, tags string) bool { name, _ := jsonTag(tags); return name == key }
		key = cmp.Or(class.FieldFor(hasKey), key)
	}
	if at := o.Find(key); at >= 0 && !o.Entries[at].Value.Undefined &&
		(!o.Entries[at].IsLatent || !term.IsBlank(o.Entries[at].Value)) {
		return o.Entries[at].Value
	}
	return nil
}

func jsonTag(tags string) (name string, omitsEmpty bool) {
	name, options, _ := strings.Cut(reflect.StructTag(tags).Get("json"), ",")
	return name, strings.Contains(options, "omit")
}

// Writes is that of tree.Format.
func (f *Format) Writes(o *term.Object) (isKnown, isOpen bool) {
	switch {
	case o == f.Settings:
		return true, true
	case o.Type == "" || o.Type == builtin.DecodedType || IsSDK(o) || isCast(o) || o.IsStruct && o.Class != nil:
		return true, false
	}
	// The defaults of another type are not known. Those of a struct are its zero values.
	isModel := ModelOf(o) != "" && (len(o.Entries) > 0 || !o.Open || ModelOf(o) == Card)
	return isModel || o.IsDump, !o.IsStruct || slices.ContainsFunc(o.Entries, func(member term.Entry) bool {
		return FieldName(member.Key) == "" && member.Key != "Org"
	})
}

// Member is that of tree.Format.
func (f *Format) Member(o *term.Object, member term.Entry, at tree.Place) (tree.Place, bool) {
	key, value := member.Key, member.Value
	isTyped := o.Type != "" && !isCast(o)
	takesSnakeCase := f.Language.CallsTypes || f.SDK == nil
	inner := tree.Place{InModel: at.InModel && at.Key != "params" && at.Key != "header"}
	inner.InModel = inner.InModel || takesSnakeCase && (isTyped || o == f.Settings)
	omitsEmpty := false
	switch {
	case isTyped && (f.Language.StructsAreValues || f.Language.FieldsAreVariables):
		if key, omitsEmpty = f.compiledKey(o, key, at); value.Kind == term.Null && (omitsEmpty || !o.IsStruct) {
			return inner, false
		}
	case inner.InModel && (isTyped || !hasFreeKeys(at.Key)):
		if spelt := camelCase(key, f.Settings != nil); FieldName(spelt) == spelt {
			key = spelt
		}
		inner.IsKeyword = isTyped && f.Language.CallsTypes
	}
	inner.Key = key
	isZero := value.IsEmpty() || value.Literal == "false"
	isHidden := key == "-" || o.Class != nil && strings.HasPrefix(key, "_") && key == member.Key ||
		o == f.Settings && FieldName(key) == "" && (tree.IsPrivate(key) || ir.Fold(key) == "system")
	isLeftOut := omitsEmpty && isZero || value.Kind == term.Null && (inner.InModel || o.IsStruct && IsSDK(o))
	return inner, !isHidden && !isLeftOut
}

// compiledKey returns the JSON name of a field in a language whose fields are checked by a compiler.
func (f *Format) compiledKey(o *term.Object, field string, at tree.Place) (key string, omitsEmpty bool) {
	if class := eval.ClassOf(o); class != nil && class.Declaration(field) != nil {
		key, omitsEmpty = jsonTag(class.Declaration(field).Member)
		if key = cmp.Or(key, class.Alias(field, "JsonProperty SerializedName JsonbProperty")); key != "" {
			return key, omitsEmpty
		}
	}
	model := ModelOf(o)
	key = cmp.Or(f.SDK.Renamed[model+"."+field], f.SDK.Renamed[field], FieldName(field))
	switch {
	case key == "" || o.Type == builtin.DecodedType && key != field:
		return ir.LowerFirst(field), false
	case key == "protocolBinding" && at.Key == "additionalInterfaces" && IsSDK(o):
		key = "transport"
	}
	return key, f.SDK.OmitsEmpty != nil && f.SDK.OmitsEmpty(model, key)
}

// hasFreeKeys reports whether the keys of a field's object are the author's own, not those of a model.
func hasFreeKeys(field string) bool {
	return ir.Listed(field, "params header scopes schemes security securitySchemes")
}

// camelCase turns default_input_modes into defaultInputModes, and for settings default-input-modes too.
func camelCase(name string, inSettings bool) string {
	if inSettings {
		name = strings.ReplaceAll(name, "-", "_")
	}
	parts := strings.Split(name, "_")
	for i, part := range parts[1:] {
		if part != "" {
			parts[i+1] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "")
}

// Reshape is that of tree.Format.
func (f *Format) Reshape(n *jsontree.Node, o *term.Object, at tree.Place) {
	for _, member := range n.Items {
		isPlaceholder := member.Key == "url" && member.Kind == jsontree.String && member.Text == "" && f.SDK != nil
		areReferences := o == f.Settings && member.Key == "skills" &&
			slices.ContainsFunc(member.Items, func(skill *jsontree.Node) bool { return skill.Kind == jsontree.String })
		if isPlaceholder || areReferences {
			leaveToOthers(member)
		}
	}
	if f.SDK == nil {
		return
	}
	site := Site{o, ModelOf(o), IsSDK(o), at, f.Sending}
	f.SDK.Serve(n, site)
	isCard := at.Key == "" && site.Model != Skill && (site.IsSDK || f.SDK.HasPlainCards)
	if isCard && f.SDK.Encode != nil && !f.AsWritten {
		f.SDK.Encode(n, site)
	}
}

// leaveToOthers makes a value unknown, since other code puts the real one in its place. What was written stays pinned.
func leaveToOthers(n *jsontree.Node) {
	written := n.Slice()
	for part := range n.All() {
		if written += "\x00" + part.Key + "\x00" + part.Text + part.Slice(); part != n && part.Kind == jsontree.String {
			n.Origin.Texts = append(n.Origin.Texts, part)
		}
	}
	tree.Forget(n)
	n.Origin.Slice, n.Origin.Expression = jsontree.DigestOf([]byte(written)), "…"
}
