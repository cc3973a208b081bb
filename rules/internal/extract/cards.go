package extract

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
)

// candidate is one card of one program.
type candidate struct {
	object   *term.Object
	origin   *term.Object // the first card in its chain of copies; that one's file owns them all
	site     *ir.Node     // which gives it its anchor
	servings []sdk.Serving
	copies   []*term.Object // those that are no cards of their own, and may be served in its place
}

// family is a card with its copies.
type family struct {
	origin  *term.Object
	members []*term.Object // the origin first
}

// cards returns the cards of a program, whichever file builds them.
// The card that a handler holds is the public one, if the program serves no other.
func (r *reader) cards(p *program) []*candidate {
	servings := map[*term.Object][]sdk.Serving{}
	servesPublic := sdk.HasRole(p.host.Servings, sdk.Public)
	for _, serving := range p.host.Servings {
		if serving.Role == sdk.Held && !servesPublic {
			serving.Role = sdk.Public
		}
		if serving.Role != sdk.Held && !r.asWritten {
			servings[serving.Card] = append(servings[serving.Card], serving)
		}
	}
	var cards []*candidate
	for _, f := range r.families(p, servings) {
		cards = append(cards, r.cardsOf(f, servings)...)
	}
	return withoutSummaries(cards)
}

func (r *reader) families(p *program, servings map[*term.Object][]sdk.Serving) []*family {
	var families []*family
	familyOf := map[*term.Object]*family{}
	for _, o := range p.Maps { // a base comes before its copies
		p.Steps += len(o.Entries) / 8
		isServed := servings[o] != nil
		if p.Exhausted() || isServed && isBareSkill(o) || !isServed && (o.Consumed || !isTyped(o) && !looksLikeCard(o)) {
			continue
		}
		base := o.Base
		for base != nil && familyOf[base] == nil {
			base = base.Base
		}
		f := familyOf[base]
		isShared := f != nil && (!isTyped(base) && !hasEndpoint(base) && hasEndpoint(o) ||
			sdk.Field(base, "name") == nil && !base.Open)
		switch {
		case f != nil && !isShared:
			f.members = append(f.members, o)
			familyOf[o] = f
			continue
		case isShared && servings[base] == nil && f.origin == base: // it only holds what several cards share
			f.members = f.members[:0]
		}
		isOfPeer := !isServed && !r.asWritten && (isOnlyForClients(o) || len(r.own.Broken) == 0 && isOnlyAnAddress(o))
		isOwn := isDeclaration(o) && !isOfPeer || isServed && isServable(o)
		if r.siteOf(o) != nil && !isJSONCard(o) && isOwn {
			familyOf[o] = &family{o, []*term.Object{o}}
			families = append(families, familyOf[o])
		}
	}
	return families
}

// isServable reports whether what a server is given is a card of the program's own, and not its caller's.
func isServable(o *term.Object) bool {
	return len(o.Entries) > 0 || !slices.ContainsFunc(o.Writers(), isForeign)
}

// isJSONCard reports whether a card is a JSON file, loaded whole and not changed. Scans judge that file itself.
func isJSONCard(o *term.Object) bool {
	if len(o.Entries) == 0 || o.Entries[0].Expr == nil || o.Entries[0].Expr.Parent == nil {
		return false
	}
	document := o.Entries[0].Expr.Parent.Parent
	if document == nil || document.Op != ir.Object || document.Parent.Op != ir.Block || document.Span.File == nil ||
		suffixOf(document.Span.File.Path) != ".json" || len(o.Entries) != len(document.Kids) {
		return false
	}
	return hasCardKeys(document.Span.Text(), `"`) && isAllFrom(o, document.Span.File)
}

func isAllFrom(o *term.Object, file *ir.Source) bool {
	return !o.Open && !slices.ContainsFunc(o.Entries, func(entry term.Entry) bool {
		if entry.IsLatent && term.IsBlank(entry.Value) {
			return false
		}
		return entry.Value.Span.File != file || entry.When != logic.True || entry.Value.Cases != nil ||
			entry.Value.Object != nil && !isAllFrom(entry.Value.Object, file)
	})
}

func (r *reader) cardsOf(f *family, servings map[*term.Object][]sdk.Serving) []*candidate {
	if len(f.members) == 0 {
		return nil
	}
	first := &candidate{object: f.origin, origin: f.origin, site: r.siteOf(f.origin), servings: servings[f.origin]}
	cards := []*candidate{first}
	for _, o := range f.members[1:] {
		c := &candidate{object: o, origin: f.origin, site: r.siteOf(o), servings: servings[o]}
		if c.site != nil && (c.servings != nil || !o.IsDump && hasOwnText(o, false)) {
			cards = append(cards, c)
		}
		if !o.IsDump && (c.servings == nil || r.asWritten) {
			first.copies = append(first.copies, o)
		}
	}
	isNotPublic := func(c *candidate) bool { return !sdk.HasRole(c.servings, sdk.Public) }
	public := slices.DeleteFunc(slices.Clone(cards), isNotPublic)
	if len(public) == 0 {
		return cards
	}
	// The public card stands for what it was made from. If a server gets only one, that takes the original's name.
	first.copies = nil
	for _, c := range public {
		isOnly := !slices.ContainsFunc(public, func(other *candidate) bool { return other.site != c.site })
		if isOnly || !hasOwnText(c.object, false) {
			defer func() { c.site = first.site }()
		}
	}
	return slices.DeleteFunc(cards, func(c *candidate) bool {
		return c.servings == nil && slices.ContainsFunc(public, func(served *candidate) bool {
			return served.object.IsMadeFrom(c.object)
		})
	})
}

// withoutSummaries drops the untyped objects that only repeat the name of another card.
func withoutSummaries(cards []*candidate) []*candidate {
	declared := map[ir.Span]bool{}
	for _, c := range cards {
		if name := c.object.Get("name"); name != nil && (c.servings != nil || !isSummary(c.object)) {
			declared[name.Span] = true
		}
	}
	return slices.DeleteFunc(cards, func(c *candidate) bool {
		return c.servings == nil && isSummary(c.object) && declared[c.object.Get("name").Span]
	})
}

// when returns the condition under which a card is served, or else under which it is made.
func (c *candidate) when(p *program) logic.Cond {
	made := p.Context(c.object)
	if c.servings == nil {
		return made
	}
	served := logic.False
	for _, serving := range c.servings {
		served = p.Or(served, serving.When())
	}
	if both := p.And(made, served); both != logic.False {
		return both
	}
	return made
}

// roles says what servers take a card for. Of several public cards, each has its place in the order that they are
// given.
func (c *candidate) roles(p *program) string {
	var roles []string
	for _, serving := range c.servings {
		var others []*term.Object
		for _, earlier := range p.host.Servings {
			if earlier.Role != serving.Role || earlier.Server != serving.Server {
				continue
			}
			if earlier.Card == c.object {
				break
			}
			if !slices.Contains(others, earlier.Card) && p.And(earlier.When(), serving.When()) != logic.False &&
				serving.Server != "" {
				others = append(others, earlier.Card)
			}
		}
		roles = append(roles, string(serving.Role)+strings.Repeat("'", len(others)))
	}
	return strings.Join(sortedSet(roles), " and ")
}

// isGuessed reports whether a card is made by a function that nothing calls.
func (c *candidate) isGuessed() bool {
	trail := c.origin.Trail
	return c.servings == nil && trail != nil && trail.Call.Op == ir.Func
}
