package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const maxCards = 2000

// candidate is a place that makes what may be a card. Code that runs several times makes several objects there.
type candidate struct {
	site    *node
	objects []*object
	holder  string
	anchor  string
}

func (c *candidate) first() *object { return c.objects[0] }

// bySite groups the objects that pass a test by the place that makes them, in the order of the file.
func (e *evaluator) bySite(wanted func(*object) bool) []*candidate {
	var found []*candidate
	sites := map[*node]*candidate{}
	for _, o := range e.objects {
		if o.consumed || !wanted(o) {
			continue
		}
		if sites[o.site] == nil {
			sites[o.site] = &candidate{site: o.site, holder: holderOf(o.site)}
			found = append(found, sites[o.site])
		}
		sites[o.site].objects = append(sites[o.site].objects, o)
	}
	slices.SortStableFunc(found, func(a, b *candidate) int { return cmp.Compare(a.site.span.Start, b.site.span.Start) })
	return found
}

func (e *evaluator) findCards() []*candidate {
	isCard := map[*object]bool{}
	for _, o := range e.objects { // a base comes before its copies
		e.steps += (len(o.entries) + len(e.structs[o.typeName])) / 8
		if e.exhausted() || o.consumed || !o.isCard() && !e.looksLikeCard(o) {
			continue
		}
		base := o.base
		for base != nil && !isCard[base] && base.base != nil {
			base = base.base
			e.steps++
		}
		switch {
		case !isCard[base]:
			isCard[o] = e.isDeclaration(o)
		case !base.isCard() && !e.hasEndpoint(base) && e.hasEndpoint(o), base.get("name") == nil:
			isCard[base] = false // it only holds what several cards share
			isCard[o] = true
		case e.hasOwnText(o, false):
			isCard[o] = true
		default:
			e.absorb(base, o)
		}
	}
	cards := e.bySite(func(o *object) bool { return isCard[o] })
	return withoutSummaries(cards)
}

// field returns a field of an object by its name in JSON.
func (e *evaluator) field(o *object, key string) *term {
	for field, tag := range e.structs[o.typeName] {
		if tag.key == key && o.get(field) != nil {
			return o.get(field)
		}
	}
	return o.get(key)
}

func (e *evaluator) hasEndpoint(o *object) bool {
	return e.field(o, "url") != nil || e.field(o, "supportedInterfaces") != nil
}

// looksLikeCard reports whether an object with no declared type has the fields that tell a card.
func (e *evaluator) looksLikeCard(o *object) bool {
	if o.foreign || o.class != nil || modelOf(o.typeName) != "" {
		return false
	}
	name := e.field(o, "name")
	if skills := o.get("skills"); name == nil && skills != nil && skills.isList() {
		return isNamedCard(o.site) // a framework adds the name
	}
	if name == nil || name.kind != String && !name.isUnknown() {
		return false
	}
	count := e.countTellingFields(o)
	hasURL := e.field(o, "url") != nil
	if isNamedCard(o.site) && (count >= 2 || count == 1 && !hasURL) {
		return true
	}
	// A name, a URL and a list of capabilities are what any registry of services holds.
	capabilities := e.field(o, "capabilities")
	listsCapabilities := capabilities != nil && capabilities.isList()
	isRegistryEntry := count == 2 && hasURL && listsCapabilities && e.field(o, "version") == nil
	return count >= 2 && !isRegistryEntry || e.field(o, "supportedInterfaces") != nil
}

// countTellingFields counts the fields of which two tell a card.
func (e *evaluator) countTellingFields(o *object) int {
	count := 0
	for _, key := range []string{"protocolVersion", "url", "skills", "capabilities", "defaultInputModes"} {
		value := e.field(o, key)
		if value != nil && (value.kind == Opaque || key == "url" || key == "protocolVersion") {
			count++
		}
	}
	return count
}

// isNamedCard reports whether the variable, key or function that holds a literal calls it an agent card.
func isNamedCard(site *node) bool {
	holder := holderOf(site)
	switch site.parent.op {
	case opField:
		holder = site.parent.kids[0].text()
	case opList:
		return false
	}
	return strings.HasSuffix(fold(holder), "agentcard")
}

// isDeclaration tells a card from a conversion of another, which has no text of its own.
func (e *evaluator) isDeclaration(o *object) bool {
	if e.isPlaceholder(o) {
		return false
	}
	if e.hasOwnText(o, true) {
		return true
	}
	at := o.find("name")
	if at < 0 || !o.isCard() && !isNamedCard(o.site) || isInOwnClass(o) {
		return false
	}
	name := o.entries[at].exprs[0]
	if name.op == opAssign || name.op == opCall && name.parent.op == opBlock { // card.name = x, card.setName(x)
		name = name.last()
	}
	return !readsCard(name)
}

// isInOwnClass reports whether an object is made inside the declaration of its type, as by its builder.
func isInOwnClass(o *object) bool {
	for n := o.site; n != nil; n = n.parent {
		if n.op == opClass && n.name == o.typeName {
			return true
		}
	}
	return false
}

// isPlaceholder reports whether a card only fills a parameter: it has no skills, and its name or URL is empty.
func (e *evaluator) isPlaceholder(o *object) bool {
	isEmpty := func(key string) bool { return e.field(o, key) != nil && e.field(o, key).isEmpty() }
	isBlank := func(key string) bool { return isEmpty(key) && e.field(o, key).kind == String }
	return !o.open && (isEmpty("skills") || e.field(o, "skills") == nil) && (isBlank("name") || isBlank("url"))
}

func readsCard(n *node) bool {
	found := false
	n.walk(func(n *node) bool {
		found = found || (n.op == opAttr || n.op == opIndex) && mentionsCard(n.kids[0])
		return !found
	})
	return found
}

// mentionsCard reports whether an expression is a card, by its name or by the type of its parameter.
func mentionsCard(n *node) bool {
	if strings.Contains(fold(n.lastName()), "card") {
		return true
	}
	v := n.variable
	return v != nil && len(v.definitions) > 0 && strings.Contains(v.definitions[0].node.typeName, "AgentCard")
}

// hasOwnText reports whether the file spells out some of the text of an object.
func (e *evaluator) hasOwnText(o *object, withInherited bool) bool {
	for _, member := range o.entries {
		if member.inherited && (!withInherited || o.base == nil) {
			continue
		}
		if e.isWording(o, member) || e.isLiteralURL(o, member) {
			return true
		}
	}
	return false
}

// isWording reports whether a member is a name, a description or skills, of which the file spells out some text.
func (e *evaluator) isWording(o *object, member entry) bool {
	switch e.servedKey(o, member) {
	case "name", "description", "skills":
		return spellsText(member.value, 0)
	}
	return false
}

func (e *evaluator) isLiteralURL(o *object, member entry) bool {
	if e.servedKey(o, member) != "url" {
		return false
	}
	url, _ := member.value.knownText()
	return url != ""
}

func (e *evaluator) servedKey(o *object, member entry) string {
	return fieldName(cmp.Or(e.structs[o.typeName][member.key].key, member.key))
}

func spellsText(t *term, depth int) bool {
	const maxDepth = 3
	if slices.ContainsFunc(t.pieces, func(p Piece) bool { return p.Certainty == Known && len(words(p.Text)) > 0 }) {
		return true
	}
	inner := t.options
	switch {
	case depth == maxDepth || t.defaulted:
		return false
	case t.isList():
		inner = t.object.values()
	case t.isObject():
		inner = slices.DeleteFunc([]*term{t.object.get("name"), t.object.get("description")}, func(t *term) bool {
			return t == nil
		})
	case depth == 0:
		inner = slices.Concat(inner, slices.DeleteFunc(slices.Clone(t.flows), func(t *term) bool {
			return !strings.Contains(strings.TrimSpace(joinPieces(t.pieces)), " ")
		}))
	}
	inner = inner[:min(len(inner), maxOptions)]
	return slices.ContainsFunc(inner, func(t *term) bool { return spellsText(t, depth+1) })
}

// withoutSummaries drops the untyped objects that only repeat the name of another card, such as a status page.
func withoutSummaries(cards []*candidate) []*candidate {
	isSummary := func(c *candidate) bool {
		o := c.first()
		at := o.find("name")
		if o.isCard() || at < 0 || o.base != nil {
			return false
		}
		form := o.entries[at].exprs[0].op
		return o.get("skills") == nil || form == opAttr || form == opIndex || form == opCall
	}
	declared := map[Span]bool{}
	for _, c := range cards {
		if name := c.first().get("name"); name != nil && !isSummary(c) {
			declared[name.span] = true
		}
	}
	return slices.DeleteFunc(cards, func(c *candidate) bool {
		return isSummary(c) && declared[c.first().get("name").span]
	})
}

// holderOf returns the name of the variable or function that holds a value.
func holderOf(site *node) string {
	for n := site.parent; n != nil; n = n.parent {
		name := ""
		switch {
		case n.op == opFunc || n.op == opClass:
			name = n.name
		case n.op == opAssign:
			name = targetName(n.kids[0])
		case n.op == opField && n.name == holderKey:
			name = n.kids[0].text()
		}
		if name = strings.Join(words(name), "_"); name != "" && name != "_" {
			return name
		}
	}
	return "card"
}

// holderKey marks an opField whose key names its value, in a language that has no variables.
const holderKey = "holder"

func targetName(target *node) string {
	switch {
	case target.op == opList && len(target.kids) > 0:
		return targetName(target.kids[0])
	case target.op == opIndex && target.lastName() == "":
		return targetName(target.kids[0])
	}
	return target.uncast().lastName()
}

// anchors gives each name once. They are parts of file names, so letter case does not tell them apart.
type anchors map[string]int

func (a anchors) next(name string) string {
	const maxLength = 80
	name = strings.ToValidUTF8(name[:min(len(name), maxLength)], "")
	a[strings.ToLower(name)]++
	if count := a[strings.ToLower(name)]; count > 1 {
		return fmt.Sprintf("%s~%d", name, count)
	}
	return name
}

func (s *server) serve(c *candidate) *Value {
	o := s.merge(c.objects)
	// A project may have a format of its own under the same name.
	isOwnFormat := !o.sdk && s.countTellingFields(o) < 2 && !s.hasEndpoint(o)
	isLeftOpen := s.language.leavesCardsOpen != nil && s.language.leavesCardsOpen(o)
	if isLeftOpen || !s.isSkill(o) && (isOwnFormat || o.typeName == "" && isSettings(o)) {
		o.contents = &contents{o.entries, true, o.flows, o.causes}
		o.keywords = true
	}
	at := position{modern: s.field(o, "supportedInterfaces") != nil}
	return s.value(entry{value: o.term(), exprs: []*node{c.site}}, at)
}

// isSettings reports whether an untyped literal is what other code makes a card from, and may complete: it has no
// name, it is declared to be of another type, or it goes to a function that does more than send it.
func isSettings(o *object) bool {
	switch outer := o.site.parent; {
	case o.get("name") == nil:
		return true
	case outer.op == opCast:
		return containsAny(outer.typeName, "Config", "Options", "Settings", "Param", "Input", "Def", "Spec", "Info")
	case outer.op == opCall || outer.op == opNew:
		callee := fold(outer.kids[0].lastName())
		return !containsAny(callee, "json", "send", "respon", "handler", "stringify", "dump", "encode", "marshal", "ok",
			"freeze")
	}
	return false
}

// read fills in the cards of a file, or else its skills.
func (s *server) read(file *File) {
	cards := s.findCards()
	taken := anchors{}
	kept := cards[:min(len(cards), maxCards)]
	bySite := map[*node]*candidate{}
	for _, c := range kept {
		c.anchor = taken.next(c.holder)
		bySite[c.site] = c
	}
	for _, c := range kept {
		card := Card{Anchor: c.anchor, Span: c.site.span, Root: s.serve(c), Replaces: s.replacedBy(c, bySite)}
		if place, isBroken := s.brokenPartOf(card); isBroken {
			file.Unchecked = append(file.Unchecked, doesNotParse(place))
		} else {
			file.Cards = append(file.Cards, card)
		}
	}
	if len(cards) == 0 {
		for _, c := range s.bySite(s.isSkill) {
			if skill := s.serve(c); skill.Kind == Object && !s.isFull() {
				file.Skills = append(file.Skills, skill)
			}
		}
	}
	if len(cards) > maxCards || s.exhausted() || s.isFull() {
		file.Cards = nil
		file.Skills = nil
		file.Unchecked = tooComplex(s.source, len(cards) > 0)
		return
	}
	file.Unchecked = append(file.Unchecked, s.unreadCards(cards, len(file.Unchecked) > 0)...)
}

func (e *evaluator) isSkill(o *object) bool {
	isUntyped := o.typeName == "" && o.get("id") != nil && o.get("tags") != nil && o.get("description") != nil &&
		o.get("name") != nil && strings.Contains(fold(holderOf(o.site)), "skill")
	return (modelOf(o.typeName) == "AgentSkill" || isUntyped) && e.hasOwnText(o, true)
}
