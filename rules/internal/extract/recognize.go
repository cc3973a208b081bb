package extract

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/builtin"
	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
)

// Which objects are cards, where no server says so.

func isTyped(o *term.Object) bool { return sdk.ModelOf(o) == sdk.Card }

func hasEndpoint(o *term.Object) bool {
	return o.Find("url") >= 0 || sdk.Field(o, "url") != nil || sdk.Field(o, "supportedInterfaces") != nil
}

// looksLikeCard reports whether an object with no declared type has the fields that tell a card.
func looksLikeCard(o *term.Object) bool {
	isOwnStruct := o.IsStruct && o.Class != nil && sdk.ModelOf(o) == ""
	if o.Type != "" && o.Type != builtin.DecodedType && !isOwnStruct || o.Site.Parent == nil {
		return false
	}
	name := sdk.Field(o, "name")
	if skills := o.Get("skills"); name == nil && skills != nil && skills.IsList() {
		return isNamedCard(o.Site) // a framework adds the name
	}
	if name == nil || name.Kind != term.String && name.Kind != term.Unknown || isReplyOfMCP(o) {
		return false
	}
	count := countTellingFields(o)
	hasURL := sdk.Field(o, "url") != nil
	if isNamedCard(o.Site) && (count >= 2 || count == 1 && !hasURL) {
		return true
	}
	// A name, a URL and a list of capabilities are what any registry of services holds.
	capabilities := sdk.Field(o, "capabilities")
	listsCapabilities := capabilities != nil && capabilities.Kind == term.List
	isRegistryEntry := count == 2 && hasURL && listsCapabilities && sdk.Field(o, "version") == nil
	return count >= 2 && !isRegistryEntry || sdk.Field(o, "supportedInterfaces") != nil
}

var datePattern = ir.Pattern(`^\d{4}-\d\d-\d\d`)

// isReplyOfMCP knows the reply of that protocol by its version, which is a date, or by what it can do.
func isReplyOfMCP(o *term.Object) bool {
	version, _ := sdk.Field(o, "protocolVersion").KnownText()
	capabilities := sdk.Field(o, "capabilities")
	hasTools := capabilities != nil && capabilities.Kind == term.Map && capabilities.Object.Get("tools") != nil
	return sdk.Field(o, "skills") == nil &&
		(version != "" && datePattern().MatchString(version) || hasTools && !hasEndpoint(o))
}

// tellingKeys are those of the fields of which two tell a card.
var tellingKeys = [...]string{"protocolVersion", "url", "skills", "capabilities", "defaultInputModes"}

func countTellingFields(o *term.Object) int {
	count := 0
	for _, key := range tellingKeys {
		value := sdk.Field(o, key)
		if value != nil && (value.Kind == term.Unknown || value.Object != nil || key == "url" || key == "protocolVersion") {
			count++
		}
	}
	return count
}

// isNamedCard reports whether the variable, key or function that holds a literal calls it an agent card.
func isNamedCard(site *ir.Node) bool {
	holder := holderOf(site)
	switch {
	case site.Parent == nil || site.Parent.Op == ir.List:
		return false
	case site.Parent.Op == ir.Field:
		holder = site.Parent.Kids[0].Text()
	}
	return strings.HasSuffix(ir.Fold(holder), "agentcard")
}

// isDeclaration tells a card from a conversion of another, which has no text of its own.
func isDeclaration(o *term.Object) bool {
	if isPlaceholder(o) {
		return false
	}
	if hasOwnText(o, true) {
		return true
	}
	at := o.Find("name")
	if at < 0 {
		return isTyped(o) && o.Site.Op == ir.Call && slices.ContainsFunc(o.Changes, func(change term.Change) bool {
			return change.Expr != nil && change.Expr.Op == ir.Spread && !isForeign(change.What) // AgentCard(**config)
		})
	}
	if !isTyped(o) && !isNamedCard(o.Site) || sdk.IsReceived(o.Entries[at].Value) && !isPosted(o.Entries[at].Value) {
		return false
	}
	name := o.Entries[at].Expr
	if name != nil && name.Op == ir.Assign { // card.name = x
		name = name.Last()
	}
	isWhole := isTyped(o) && hasEndpoint(o) && sdk.Field(o, "skills") != nil
	return name != nil && !readsCard(name, isWhole)
}

// isOnlyForClients reports whether a function writes the card of another agent, only to connect to that one.
func isOnlyForClients(o *term.Object) bool {
	function := o.Site.Enclosing(ir.Func)
	if function == nil || len(o.Changes) == 0 {
		return false
	}
	return !slices.ContainsFunc(o.Changes, func(change term.Change) bool {
		call := change.Expr
		return call == nil || call.Op != ir.Call && call.Op != ir.New || call.Enclosing(ir.Func) != function ||
			!ir.ContainsAny(ir.Fold(ir.Short(call.Kids[0])), "a2aclient", "clientfactory", "remotea2aagent")
	})
}

// isOnlyAnAddress reports whether a card cannot be served, since it is in a variable of a function that only reads its
// URL. Code that has the card by another way would spoil the proof: a constructor, a method, or reflection.
func isOnlyAnAddress(o *term.Object) bool {
	holder := o.Site.Parent
	for holder != nil && (holder.Op == ir.Cast || holder.Op == ir.Address) {
		holder = holder.Parent
	}
	if holder == nil || holder.Op != ir.Assign || !holder.IsStatement() || !sdk.IsSDK(o) && o.Site.Op != ir.Object {
		return false
	}
	target := holder.Kids[0]
	if target.Variable == nil || target.Variable.Owner == nil || target.Variable.Owner.Op != ir.Func {
		return false
	}
	isRead, mayLeave := false, len(o.Changes) > 0
	target.Variable.Owner.Walk(func(n *ir.Node) bool {
		switch {
		case n.Op != ir.Name || n.Name != target.Name || n == target: // a use above the declaration has no Variable
			mayLeave = mayLeave || ir.Listed(n.ImportedName(), "locals vars eval exec f_locals") ||
				slices.Contains(ir.Words(n.TypeName), target.Name) // as in Annotated[T, Depends(lambda: card)]
		case n.Parent.Op == ir.Attr && ir.Fold(n.Parent.Name) == "url" && !isCalled(n.Parent): // a builder returns itself
			isRead = true
		default:
			mayLeave = true
		}
		return !mayLeave
	})
	hasMethod := slices.ContainsFunc(o.Entries, func(member term.Entry) bool { return member.Value.Code != nil })
	return isRead && !mayLeave && !hasMethod
}

func isCalled(n *ir.Node) bool {
	return n.Parent != nil && (n.Parent.Op == ir.Call || n.Parent.Op == ir.New) && n == n.Parent.Kids[0]
}

// isPosted reports whether a value is a part of the body of a request that a handler gets, and not of a reply.
func isPosted(value *term.Term) bool {
	for (value.Op == term.OpMember || value.Op == term.OpIndex) && len(value.Args) > 0 {
		value = value.Args[0]
	}
	return value.Op == term.OpMethod && value.Args[0].Op == term.OpParameter &&
		strings.HasPrefix(strings.TrimPrefix(value.Span.Text(), "await "), "req")
}

// isForeign reports whether an unknown value comes from a caller or a reply, and not from the program's own settings.
func isForeign(value *term.Term) bool { return sdk.IsReceived(value) || sdk.IsFromCaller(value) }

// isPlaceholder reports whether a card only fills a parameter: it has no skills, and its name or URL is empty.
func isPlaceholder(o *term.Object) bool {
	isEmpty := func(key string) bool { return sdk.Field(o, key) != nil && sdk.Field(o, key).IsEmpty() }
	isBlank := func(key string) bool { return isEmpty(key) && sdk.Field(o, key).Kind == term.String }
	return !o.Open && (isEmpty("skills") || sdk.Field(o, "skills") == nil) && (isBlank("name") || isBlank("url"))
}

// readsCard reports whether an expression reads a card. That is known by the type of a parameter, or else by a name.
func readsCard(expression *ir.Node, onlyByType bool) (found bool) {
	expression.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Attr || n.Op == ir.Index {
			found = found || isCardParameter(n.Kids[0]) || !onlyByType && strings.Contains(ir.Fold(n.Kids[0].LastName()), "card")
		}
		return !found
	})
	return found
}

func isCardParameter(n *ir.Node) bool {
	if n.Variable == nil || n.Variable.Owner == nil || n.Variable.Owner.Op != ir.Func {
		return false
	}
	return slices.ContainsFunc(n.Variable.Owner.AllButLast(), func(param *ir.Node) bool {
		return param.Kids[0].Variable == n.Variable && strings.Contains(param.TypeName, sdk.Card)
	})
}

// hasOwnText reports whether the source spells out some of the text of an object, or its URL.
func hasOwnText(o *term.Object, withInherited bool) bool {
	for _, key := range []string{"name", "description", "skills", "url"} {
		value := sdk.Field(o, key)
		at := slices.IndexFunc(o.Entries, func(member term.Entry) bool { return member.Value == value })
		if at < 0 || o.Entries[at].Inherited && (!withInherited || o.Class != nil && o.Base == nil) {
			continue
		}
		if url, _ := value.KnownText(); key == "url" && url != "" || key != "url" && spellsText(value, 0) {
			return true
		}
	}
	return false
}

func spellsText(t *term.Term, depth int) bool {
	const maxDepth, most = 3, 16
	if slices.ContainsFunc(t.Pieces, func(p term.Piece) bool { return strings.ContainsFunc(p.Text, ir.IsNameRune) }) {
		return true
	}
	var inner []*term.Term
	switch {
	case depth == maxDepth:
	case t.Kind == term.List:
		inner = term.Values(t.Object.Entries)
	case t.Kind == term.Map:
		inner = []*term.Term{t.Object.Get("name"), t.Object.Get("description")}
	case t.Cases != nil:
		if !t.MayBe(func(t *term.Term) bool { return t.IsOperation() && t.Op != term.OpSetting }) {
			inner = t.Parts()
		}
	case depth == 0:
		inner = slices.DeleteFunc(slices.Clone(t.Args), func(t *term.Term) bool {
			text, _ := t.KnownText()
			return !strings.Contains(strings.TrimSpace(text), " ")
		})
	}
	return slices.ContainsFunc(inner[:min(len(inner), most)], func(t *term.Term) bool {
		return t != nil && spellsText(t, depth+1)
	})
}

// isSummary reports whether an untyped object may only repeat the name of a card, as a status page does.
func isSummary(o *term.Object) bool {
	at := o.Find("name")
	if isTyped(o) || at < 0 || o.Base != nil || o.Entries[at].Expr == nil {
		return false
	}
	form := o.Entries[at].Expr.Op
	return o.Get("skills") == nil || form == ir.Attr || form == ir.Index || form == ir.Call
}

// isSettings reports whether an object is what other code makes a card from, and may complete.
func isSettings(o *term.Object, language *ir.Language) bool {
	outer := o.Site.Parent
	switch {
	// a data file: it has no endpoint, or it is inside a config and names no protocol version
	case language.Resolve == nil:
		isDocument := outer.Op == ir.Block
		skills := o.Get("skills")
		refers := skills != nil && skills.Kind == term.List && !isDocument &&
			slices.ContainsFunc(skills.Object.Entries, func(skill term.Entry) bool { return skill.Value.Kind == term.String })
		return refers || o.Get("supportedInterfaces") == nil &&
			(o.Get("url") == nil || !isDocument && o.Get("protocolVersion") == nil)
	// a format of the project's own, under the same name
	case !sdk.IsSDK(o) && countTellingFields(o) < 2 && !hasEndpoint(o):
		return true
	case o.Type != "" || outer == nil:
		return false
	case o.Get("name") == nil, !hasEndpoint(o) && (outer.Op == ir.Field || outer.Op == ir.List): // a stored record
		return true
	case outer.Op == ir.Cast:
		return ir.ContainsAny(outer.TypeName, "Config", "Options", "Settings", "Param", "Input", "Def", "Spec", "Info")
	case outer.Op == ir.Call || outer.Op == ir.New: // it goes to a function that does more than send it
		return !ir.ContainsAny(ir.Fold(outer.Kids[0].LastName()), "json", "send", "respon", "handler", "stringify", "dump",
			"encode", "marshal", "ok", "freeze")
	}
	return false
}

// isFinishedElsewhere reports whether other code got the builder of a card, which cannot be built with no endpoint.
func isFinishedElsewhere(o *term.Object, language *ir.Language) bool {
	return language.Name == "java" && !hasEndpoint(o) && slices.ContainsFunc(o.Changes, func(change term.Change) bool {
		return change.Expr != nil && change.Expr.IsStatement()
	})
}

// isBareSkill reports whether an untyped object has the fields of a skill and none of a card. A route may reach one.
func isBareSkill(o *term.Object) bool {
	return o.Type == "" && o.Get("id") != nil && o.Get("tags") != nil && countTellingFields(o) == 0
}

func isSkill(o *term.Object) bool {
	isUntyped := o.Type == "" && o.Get("id") != nil && o.Get("tags") != nil && o.Get("description") != nil &&
		o.Get("name") != nil && strings.Contains(ir.Fold(holderOf(o.Site)), "skill")
	return (sdk.ModelOf(o) == sdk.Skill || isUntyped) && hasOwnText(o, true)
}

// siteOf returns the place in code that builds an object, or nil if there is none.
// One that the code of its own class makes, such as its builder, stands where that code is called.
func (r *reader) siteOf(o *term.Object) *ir.Node {
	site := o.Site
	if file := site.Span.File; file != nil && !r.isFocus(file) &&
		(languageOf(file.Path) == nil || languageOf(file.Path).Resolve == nil) {
		for _, member := range o.Entries { // it is in a data file, and counts as code once code has changed it
			if member.Expr != nil && member.Expr.Span.File != file && member.Expr.Parent != nil {
				return member.Expr
			}
		}
		return nil
	}
	class := eval.ClassOf(o)
	for trail := o.Trail; class != nil && !o.IsStruct && site.Span.Touches(class.Node.Span); trail = trail.Outer {
		if trail == nil || trail.Call.Op == ir.Func {
			return nil
		}
		site = trail.Call
	}
	if site.Span.File == nil {
		return nil
	}
	return site
}

// holderOf returns the name of the variable or function that holds a value.
func holderOf(site *ir.Node) string {
	for n := site; n != nil; n = n.Parent {
		name := ""
		switch {
		case n.Op == ir.Func || n.Op == ir.Class:
			name = n.Name
		case n.Op == ir.Assign:
			name = targetName(n.Kids[0])
		case n.Op == ir.Field && n.Role == ir.Holder:
			name = n.Kids[0].Text()
		}
		if name = strings.Join(ir.Words(name), "_"); name != "" && name != "_" {
			return name
		}
	}
	return "card"
}

func targetName(target *ir.Node) string {
	switch {
	case (target.Op == ir.List || target.Op == ir.Results) && len(target.Kids) > 0, target.Op == ir.Index &&
		target.LastName() == "":
		return targetName(target.Kids[0])
	}
	return target.Uncast().LastName()
}
