package extract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/extract/tree"
	"cardscan/rules/internal/jsontree"
)

// Unserved describes the handling of a card that no server is seen to get.
const Unserved = "given to no known server"

// version is a card as one run of the place that builds it makes it.
type version struct {
	Card
	site      *ir.Node
	declared  ir.Span
	isServed  bool
	isGuessed bool
	broken    *ir.Span // a syntax error that may affect it
	unread    []string // the files that it depends on, and that may not be read
}

func (r *reader) formatOf(p *program, c *candidate) *sdk.Format {
	o, language := c.object, r.own.Language
	isModern := sdk.Field(o, "supportedInterfaces") != nil ||
		!hasEndpoint(o) && sdk.Field(o, "securityRequirements") != nil
	format := &sdk.Format{Language: language, SDK: sdk.For(language.Name, o.Type, isModern)}
	format.Sending = p.host.SendingOf(o, c.servings)
	format.AsWritten = r.asWritten
	if len(c.servings) == 0 && c.site != nil && (isSettings(o, language) || p.host.IsBuilder(o)) ||
		isFinishedElsewhere(o, language) {
		format.Settings = o
	}
	return format
}

// write writes a card out. The conditions are those of all the program's cards.
func (r *reader) write(p *program, c *candidate, when logic.Cond, conditions []logic.Cond) (*version, []*term.Object) {
	p.Path = when
	v := &version{site: c.site, declared: c.site.Span, isServed: c.servings != nil, isGuessed: c.isGuessed()}
	if !r.isFocus(v.declared.File) {
		v.declared = r.siteOf(c.origin).Span
	}
	v.Span = r.forest.Span(v.declared)
	if r.own.Language.Resolve == nil {
		v.Span = r.forest.Span(c.object.Site.Span)
	}
	format := r.formatOf(p, c)
	v.IsLegacy = format.Language.Name == "java" && sdk.IsSDK(c.object) && !format.SDK.IsModern
	b := r.forest.NewBuilder(p.State, format)
	v.Root = b.Build(withCopies(p, c).Term(), v.declared)
	if v.Fault = b.Fault; v.Root == nil {
		return v, nil
	}
	v.Root.Span = v.Span
	handling := b.Changes
	for _, copied := range c.copies {
		if differs(copied) {
			handling = append(handling, term.Join("copy", copied.Site.Span, b.Of(copied.Term()).Unplaced()))
		}
	}
	if roles := c.roles(p); roles != "" {
		for _, serving := range c.servings {
			if serving.Call != nil {
				handling = append(handling, term.Join(roles, serving.Call.Node.Span))
			}
		}
		handling = append(handling, term.Join(roles, ir.Span{}))
	}
	if format.WithCompat { // the fields that it adds are not pinned
		handling = append(handling, term.Join("with 0.3", ir.Span{}))
	}
	if choice := alternatives(p, when, conditions); choice != when {
		p.Path = choice
		slicer := p.NewSlicer()
		if handling = append(handling, term.Join("only if", ir.Span{}, slicer.OfCondition(when))); slicer.Exhausted() {
			b.GiveUp()
		}
	}
	if handling = append(handling, r.unsure(p, b, v)...); v.Fault != "" {
		v.Root = nil
		return v, nil
	}
	if len(handling) > 0 {
		v.Root.Origin.Handling = tree.Unknown(jsontree.Span{}, "")
		b.Describe(v.Root.Handling(), term.JoinSet("handling", handling), nil)
		v.Root.Handling().Origin.Expression = describeRoles(c)
	}
	if r.own.Language.Name == "yaml" { // a program has one meaning, but readers of YAML disagree on which key counts
		v.Duplicates = duplicates(r.forest, v.Root, b.Objects)
	}
	return v, b.Objects
}

func describeRoles(c *candidate) string {
	for _, role := range []sdk.Role{sdk.Public, sdk.Extended} {
		if sdk.HasRole(c.servings, role) {
			return "served as the " + string(role) + " card"
		}
	}
	return Unserved
}

// withCopies returns a card in which each member that a copy changes is a default, since the copy may be served.
func withCopies(p *program, c *candidate) *term.Object {
	card := c.object
	for _, copied := range c.copies {
		for _, member := range copied.Entries {
			at := card.Find(member.Key)
			if member.Inherited || at < 0 || hasOwnText(copied, false) {
				continue
			}
			if card == c.object {
				card = p.Copy(card, card.Site)
			}
			card.Entries[at].Value = p.Weaken(card.Entries[at].Value, member.Value)
		}
	}
	return card
}

func differs(copied *term.Object) bool {
	return len(copied.Changes) > len(copied.Base.Changes) ||
		slices.ContainsFunc(copied.Entries, func(member term.Entry) bool {
			return !member.Inherited && !member.IsLatent ||
				member.Value.Object != nil && member.Value.Object.Base != nil && differs(member.Value.Object)
		})
}

// alternatives returns the condition that a card, or one that the program has only in its place, is there.
func alternatives(p *program, when logic.Cond, conditions []logic.Cond) logic.Cond {
	either := when
	if slices.ContainsFunc(conditions, func(other logic.Cond) bool { return other != when }) {
		for _, other := range conditions {
			if p.And(when, other) == logic.False {
				either = p.Or(either, other)
			}
		}
	}
	return either
}

// unsure returns the slices of what was not read rightly, so that a change to it is a change to the card.
func (r *reader) unsure(p *program, b *tree.Builder, v *version) []*term.Slice {
	var parts []*term.Slice
	for _, file := range p.Files {
		for _, line := range file.Broken {
			if !r.isFocus(file.Source) || r.mayAffect(line, v) {
				parts = append(parts, term.Join(strings.Join(strings.Fields(line.Text()), " "), line))
				if r.isFocus(file.Source) && v.broken == nil {
					v.broken = &line
				}
			}
		}
		if b.Exhausted() {
			parts = append(parts, term.Join(file.Source.Text, ir.Span{}))
		}
	}
	for _, doubt := range p.Doubts {
		parts = append(parts, b.Of(doubt))
	}
	for _, unreadable := range slices.Concat(b.Unreadable, p.Unread) {
		name := unreadable.Literal
		digest, err := r.Digest(name)
		if err != nil {
			v.Fault = "no pin can cover " + name + ", on which it depends: " + err.Error()
			break
		}
		if digest != "" {
			parts = append(parts, term.Join(name+" "+digest, ir.Span{}))
		}
		if digest == "" || slices.Contains(p.Unread, unreadable) { // a module may import others
			v.unread = append(v.unread, name)
		}
	}
	return parts
}

// duplicates returns the members whose key stands twice in their mapping.
func duplicates(forest *tree.Forest, root *jsontree.Node, objects []*term.Object) []*jsontree.Node {
	repeated := map[jsontree.Span]bool{}
	for _, o := range objects {
		seen := map[string]bool{}
		for _, field := range o.Site.Kids {
			if field.Op == ir.Field {
				repeated[forest.Span(field.Kids[0].Span)] = seen[field.Kids[0].Text()]
				seen[field.Kids[0].Text()] = true
			}
		}
	}
	var members []*jsontree.Node
	for n := range root.All() {
		if repeated[n.KeySpan] && n.Parent.Is(jsontree.Object) {
			members = append(members, n)
		}
	}
	return members
}

// knownPart is what tells two versions of a card apart.
func knownPart(root *jsontree.Node) string {
	var known strings.Builder
	for n := range root.All() {
		known.WriteString("\x00" + n.Key + "\x00" + n.TextWith("", jsontree.Unknown))
	}
	return known.String()
}

func (v *version) name() string {
	if v.Root.Get("name") == nil {
		return ""
	}
	return strings.Join(ir.Words(strings.ToLower(v.Root.Get("name").TextWith("", jsontree.Unknown))), "_")
}

// choose returns the cards of the file, in its order.
// A place gives one for each run of it that differs in what is known.
func (r *reader) choose() []*version {
	type siteKey struct {
		path       string
		start, end int
	}
	bySite := map[siteKey][]*version{}
	for _, v := range r.versions {
		key := siteKey{v.site.Span.File.Path, v.site.Span.Start, v.site.Span.End}
		if r.isFocus(v.site.Span.File) {
			key.path = ""
		}
		bySite[key] = append(bySite[key], v)
	}
	var chosen []*version
	taken := anchors{}
	for _, key := range slices.SortedFunc(maps.Keys(bySite), func(a, b siteKey) int {
		return cmp.Or(strings.Compare(a.path, b.path), a.start-b.start, b.end-a.end)
	}) {
		versions := distinct(withoutStandIns(bySite[key]))
		if r.asWritten {
			versions = versions[:1]
		}
		for _, v := range versions {
			holder := holderOf(v.site)
			if slices.ContainsFunc(versions, func(other *version) bool { return other.name() != v.name() }) && v.name() != "" {
				holder += "-" + v.name()
			}
			v.Anchor = taken.next(holder)
			chosen = append(chosen, v)
		}
	}
	return chosen
}

// withoutStandIns drops guesses, and the versions that a served card of that name replaces.
func withoutStandIns(versions []*version) []*version {
	served := map[string]bool{}
	hasCaller := false
	for _, v := range versions {
		served[v.name()] = served[v.name()] || v.isServed
		served[""] = served[""] || v.isServed
		hasCaller = hasCaller || !v.isGuessed
	}
	return slices.DeleteFunc(versions, func(v *version) bool {
		return !v.isServed && served[v.name()] || v.isGuessed && hasCaller
	})
}

// distinct keeps the first of the versions that agree in what is known. Its pin covers the others too.
func distinct(versions []*version) []*version {
	var kept []*version
	first := map[string]*version{}
	others := map[*version][]string{}
	for _, v := range versions {
		key := v.Fault
		if v.Root != nil {
			key = knownPart(v.Root)
		}
		if first[key] == nil {
			first[key] = v
			kept = append(kept, v)
		}
		first[key].Server.KeepShared(&v.Server)
		others[first[key]] = append(others[first[key]], slicesOf(v.Root))
	}
	for _, v := range kept {
		if all := sortedSet(others[v]); len(all) > 1 {
			if v.Root.Handling() == nil {
				v.Root.Origin.Handling = tree.Unknown(jsontree.Span{}, "made in several ways")
			}
			v.Root.Handling().Origin.Slice = jsontree.DigestOf([]byte(strings.Join(all, "\n")))
		}
	}
	return kept
}

func slicesOf(root *jsontree.Node) string {
	all := root.Handling().Slice()
	if root != nil {
		for n := range root.All() {
			all += n.Slice()
		}
	}
	return all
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

func (r *reader) addCards(versions []*version) {
	for _, v := range versions {
		if v.broken != nil {
			r.file.Unchecked = append(r.file.Unchecked, doesNotParse(*v.broken))
			continue
		}
		r.file.Cards = append(r.file.Cards, v.Card)
		if unread := slices.Concat(v.unread, r.unread); len(unread) > 0 {
			r.file.Unchecked = append(r.file.Unchecked, dependsOnUnread(v.declared, unread[0]))
		}
	}
}

func (r *reader) addSkills() {
	list := &jsontree.Node{Kind: jsontree.Array, Key: "skills", Origin: &jsontree.Origin{}}
	for _, start := range slices.Sorted(maps.Keys(r.skills)) {
		if skill := r.skills[start]; skill.Is(jsontree.Object) && len(r.versions) == 0 {
			list.Items = append(list.Items, skill)
		}
	}
	if len(list.Items) > 0 {
		root := &jsontree.Node{Kind: jsontree.Object, Items: []*jsontree.Node{list}, Origin: &jsontree.Origin{}}
		list.Adopt()
		root.Adopt()
		r.file.Skills = &Card{Root: root}
	}
}
