package extract

import (
	"errors"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/beans"
	"cardscan/rules/internal/extract/framework"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/extract/tree"
	"cardscan/rules/internal/jsontree"
)

const maxCards = 2000

// reader reads one file.
type reader struct {
	*project
	forest    *tree.Forest
	file      *File
	asWritten bool

	versions []*version
	skills   map[int]*jsontree.Node // by where they are written; nil for one that a card holds
	unread   []string               // the files of its programs that cannot be read
}

func (r *reader) isFocus(source *ir.Source) bool { return source != nil && source.Path == r.focus.Path }

func (r *reader) read() (err error) {
	r.skills = map[int]*jsontree.Node{}
	// No other file can call a function of this one, unless it is in the same package or imports it.
	if r.own, err = lower(r.focus, mayAffectCard); errors.Is(err, ir.ErrTooComplex) {
		return errTooComplex
	} else if err != nil {
		return err
	}
	var first *program
	if matters(r.own) {
		if first, err = r.runPrograms(); err != nil {
			return err
		}
	}
	cards := r.choose()
	if len(cards) > maxCards {
		return errTooComplex
	}
	for _, card := range cards {
		if strings.HasPrefix(card.Fault, tree.NotUTF8) { // the fault is the file's, and not the card's
			return errors.New(card.Fault)
		}
	}
	r.addCards(cards)
	r.addSkills()
	r.file.Unchecked = append(r.file.Unchecked, r.unreadCards(first, cards)...)
	return nil
}

func matters(file *ir.File) (found bool) {
	var host sdk.Host
	file.Body.Walk(func(n *ir.Node) bool {
		found = found || host.Matters(n) || framework.Matters(n)
		return !found
	})
	return found
}

// runPrograms runs the file and, if it may build a card, each program that it is part of. It returns the first run.
func (r *reader) runPrograms() (*program, error) {
	files, unread := r.lowerProgram(nil)
	first := r.run(files)
	if first.Exhausted() {
		return nil, errTooComplex
	}
	var above importers
	if r.own.Language.Resolve != nil && r.mayBuildCard(first) {
		var err error
		if above, err = r.importersOf(r.focus.Path); err != nil {
			return nil, err
		}
	}
	programs := above.programs()
	if len(programs) == 0 {
		r.unread = unread
		return first, r.collect(first, true)
	}
	whole, err := loweredFiles.get(r.focus)
	if err != nil {
		return nil, err
	}
	r.own = whole
	for _, names := range programs {
		files, unread := r.lowerProgram(names)
		r.unread = append(r.unread, unread...)
		if p := r.run(files); p.Exhausted() {
			r.unread = append(r.unread, names[0])
		} else if err := r.collect(p, false); err != nil {
			return nil, err
		}
	}
	if len(r.versions) == 0 {
		return first, r.collect(first, true)
	}
	r.noteElsewhere(first, r.cards(first))
	return first, nil
}

// mayBuildCard reports whether the focus makes an object that some caller may make a card or a skill of.
func (r *reader) mayBuildCard(p *program) bool {
	return slices.ContainsFunc(p.Maps, func(o *term.Object) bool {
		site := r.siteOf(o)
		isModelCode := r.file.Generated && !hasOwnText(o, true) // such as that of protobuf
		return site != nil && r.isFocus(site.Span.File) && !o.Consumed && !isModelCode &&
			(isTyped(o) || looksLikeCard(o) || isSkill(o))
	})
}

// collect writes out the cards and the skills of the focus, as one program has them.
func (r *reader) collect(p *program, startsAtFocus bool) error {
	cards := r.cards(p)
	if p.Exhausted() || len(cards) > 4*maxCards {
		return errTooComplex
	}
	adopted := map[*candidate]bool{}
	if startsAtFocus {
		adopted = r.noteElsewhere(p, cards)
	}
	conditions := make([]logic.Cond, len(cards))
	for i, c := range cards {
		conditions[i] = c.when(p)
	}
	held := map[*ir.Node]bool{}
	for i, c := range cards {
		isOwn := r.isFocus(r.siteOf(c.origin).Span.File) || adopted[c]
		if !isOwn && len(r.versions) > 0 {
			continue
		}
		v, parts := r.write(p, c, conditions[i], conditions)
		for _, o := range parts {
			held[o.Site] = true
		}
		if isOwn {
			written := framework.Written{Object: c.object, Servings: c.servings, Root: v.Root, Place: r.forest.Span}
			v.Server = p.host.Describe(written)
			r.versions = append(r.versions, v)
		}
	}
	if len(r.versions) == 0 {
		r.collectSkills(p, held)
	}
	if p.Exhausted() {
		return errTooComplex
	}
	return nil
}

// noteElsewhere notes the files that own the other cards of a program that starts at the focus. It returns the cards
// that the focus serves or changes, where their own file would not see that. The focus must then take them for its own.
func (r *reader) noteElsewhere(p *program, cards []*candidate) map[*candidate]bool {
	adopted := map[*candidate]bool{}
	for _, c := range cards {
		owner := r.siteOf(c.origin).Span.File
		at := slices.IndexFunc(c.servings, func(s sdk.Serving) bool {
			return s.Call != nil && r.isFocus(s.Call.Node.Span.File)
		})
		changed := slices.IndexFunc(c.object.Entries, func(member term.Entry) bool {
			return member.Expr != nil && !member.IsLatent && r.isFocus(member.Expr.Span.File)
		})
		if r.isFocus(owner) || at < 0 && changed < 0 {
			continue
		}
		above, _ := r.importersOf(owner.Path)
		isSeenThere := above[r.focus.Path] != nil || changed < 0 && beans.IsProvided(c.origin)
		switch {
		case p.Entries[owner.Path] || isSeenThere && isFoundBySearch(owner.Text):
			if !slices.Contains(r.file.Elsewhere, owner.Path) {
				r.file.Elsewhere = append(r.file.Elsewhere, owner.Path)
			}
		case at >= 0:
			adopted[c], c.site = true, c.servings[at].Call.Node
		default:
			adopted[c], c.site = true, c.object.Entries[changed].Expr
		}
	}
	return adopted
}

func isFoundBySearch(text string) bool {
	_, words := Search()
	return ir.ContainsAny(text, words...) && mayHoldCard(text)
}

func (r *reader) collectSkills(p *program, held map[*ir.Node]bool) {
	for _, o := range p.Maps {
		if o.Consumed || !r.isFocus(o.Site.Span.File) || !isSkill(o) {
			continue
		}
		if _, isKnown := r.skills[o.Site.Span.Start]; held[o.Site] {
			r.skills[o.Site.Span.Start] = nil
		} else if !isKnown {
			p.Path = p.Context(o)
			b := r.forest.NewBuilder(p.State, r.formatOf(p, &candidate{object: o}))
			r.skills[o.Site.Span.Start] = b.Build(o.Term(), o.Site.Span)
		}
	}
}
