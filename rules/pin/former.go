package pin

import (
	"slices"
	"strings"
	"unicode"

	"cardscan/rules/card"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/redact"
)

// The migration of the pins that release 1d5f97f wrote for cards in code.
//
// That reader saw one file, and hashed the syntax behind each unknown value in a way that is gone.
// So its pin is compared with the card's file, read alone: the known values, the defaults and the expressions must be
// as they were. What such a pin cannot show, the earlier version of the card does.

// IsOutdated reports whether a pin that matches a card should be written again, so that it guards all of the card.
func (p *Pin) IsOutdated(c *card.Card) bool { return p.isFormer && p.Digest != c.Digest() }

// Misses reports whether a card has changed since its earlier version in a way that its outdated pin cannot see.
func (p *Pin) Misses(earlier, c *card.Card) bool {
	return p.IsOutdated(c) && p.Matches(earlier) && earlier.Digest() != c.Digest()
}

func (p *Pin) matchesAsWritten(c *card.Card) bool {
	file := c.AsWritten()
	if file == nil {
		return false
	}
	return slices.ContainsFunc(file.Cards, func(written *card.Card) bool {
		root := written.Tree().Root
		switch {
		case root == nil || !strings.HasSuffix(p.CardPath, "#"+written.Anchor()) && written.Anchor() != c.Anchor():
			return false
		case p.Snapshot == nil: // it holds a credential; the digest is the same if all of it is known
			return root.Known() && card.DigestOfSnapshot(withoutHandling(written.Snapshot())) == p.Digest
		}
		return formerFile{file}.agree(p.Snapshot.Tree().Root, root)
	})
}

func withoutHandling(snapshot *jsontree.Node) *jsontree.Node {
	return jsontree.NewObject(slices.DeleteFunc(snapshot.Items, func(n *jsontree.Node) bool {
		return n.Key == "$handling"
	})...)
}

type formerFile struct{ *card.AsWritten }

// agree reports whether a value, which may be nil, is as it was pinned. This reader may work out more of it.
func (f formerFile) agree(pinned, current *jsontree.Node) bool {
	if pinned.Uncertain() && (!f.hasExpression(pinned.Origin.Expression) || !f.hasTexts(pinned)) {
		return false
	}
	switch {
	case pinned.Kind == jsontree.Opaque || pinned.Kind == jsontree.String && pinned.Certainty == jsontree.Partial:
		return true
	case current == nil || current.Kind == jsontree.Null:
		return isZero(pinned)
	case current.Kind == jsontree.Opaque:
		return f.hasTexts(pinned) &&
			(pinned.Uncertain() || isZero(pinned) || len(card.TextsOf(current)) > 0 || f.isBehind(pinned, current))
	case pinned.Kind != current.Kind:
		return false
	case pinned.Kind == jsontree.Array:
		return f.itemsAgree(pinned, current)
	case pinned.Kind == jsontree.Object:
		return f.membersAgree(pinned, current)
	}
	return pinned.Text == current.Text || pinned.Uncertain() && current.Certainty == jsontree.Partial
}

// isBehind reports whether the code of an unknown value still builds a pinned object. This reader works out less of a
// function that returns an object or nil. Only an expression can tie the two together, so the object must have one.
func (f formerFile) isBehind(pinned, current *jsontree.Node) bool {
	code := wordsOf(strings.Join(current.Origin.Code, "\n"))
	isInCode := func(member *jsontree.Node) bool {
		isMissing := func(word string) bool { return !slices.Contains(code, word) }
		return member.Uncertain() && !slices.ContainsFunc(wordsOf(member.Origin.Expression), isMissing)
	}
	differs := func(member *jsontree.Node) bool { return !f.agree(member, current) }
	return slices.ContainsFunc(pinned.Members(), isInCode) && !slices.ContainsFunc(pinned.Members(), differs)
}

func isZero(n *jsontree.Node) bool {
	return n.Empty() || n.Text == "false" && n.Kind == jsontree.Bool || n.Implied() ||
		n.Kind == jsontree.Opaque && n.Origin.IsSettled
}

func (f formerFile) itemsAgree(pinned, current *jsontree.Node) bool {
	items := current.Written()
	if !pinned.Open() && len(items) != len(pinned.Items) && (!current.Open() || !pinned.Uncertain()) {
		return false
	}
	for i, item := range pinned.Items {
		if i >= len(items) && !current.Open() || i < len(items) && !f.agree(item, items[i]) {
			return false
		}
	}
	return true
}

func (f formerFile) membersAgree(pinned, current *jsontree.Node) bool {
	for _, member := range pinned.Items {
		counterpart := current.Get(member.Key)
		isLeftOut := counterpart == nil && current.Open() && f.hasTexts(member) // of settings, such as their prompt
		if !isLeftOut && !f.agree(member, counterpart) {
			return false
		}
	}
	// That reader saw neither the entries of a protobuf map, nor what is written to the item that add() returns.
	wasBlind := len(pinned.Items) == 0 && (pinned.Open() || pinned.Key == "securitySchemes" && f.isPython())
	return wasBlind || !slices.ContainsFunc(current.Written(), func(member *jsontree.Node) bool {
		isNew := pinned.Get(member.Key) == nil && !isZero(member) && (!pinned.Open() || member.Known())
		wasUnseen := member.Key == "securitySchemes" && f.isPython() && strings.Contains(f.Text, "security_schemes[")
		return isNew && !wasUnseen
	})
}

func (f formerFile) isPython() bool { return f.Cards[0].Language() == "python" }

// hasTexts reports whether the file still has each word of the texts in a value.
func (f formerFile) hasTexts(pinned *jsontree.Node) bool {
	for n := range pinned.All() {
		texts := card.TextsOf(n)
		if n.Kind == jsontree.String {
			texts = append(texts, n.Text)
		}
		for _, text := range texts {
			if !f.hasWords(text) {
				return false
			}
		}
	}
	return true
}

func (f formerFile) hasWords(text string) bool {
	for i, part := range strings.Split(text, "${") {
		if i > 0 {
			part = part[strings.LastIndexByte(part, '}')+1:]
		}
		for _, word := range wordsOf(part) {
			isSpelt := !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) // not by escapes
			if isSpelt && !strings.Contains(f.Text, word) && !f.shows(word) {
				return false
			}
		}
	}
	return true
}

// shows reports whether a card of the file holds a word that is put together from several.
func (f formerFile) shows(word string) bool {
	return slices.ContainsFunc(f.Cards, func(c *card.Card) bool {
		return c.Tree().Root != nil && strings.Contains(jsontree.Compact(c.Snapshot()), word)
	})
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// hasExpression reports whether the file still has an expression. The two readers differ in their notation, so only
// the words count. One that the first reader had to write in words of its own is taken to be there.
func (f formerFile) hasExpression(pinned string) bool {
	const ownWords = " func class some map slice subscript as case catch key result zero type template get new again " +
		"captured interpolation keys update constructor super if for "
	names := func(expression string) []string {
		return slices.DeleteFunc(wordsOf(redact.Source(expression)), func(word string) bool {
			return slices.Contains(strings.Fields("or and not in is false null undefined this"), word)
		})
	}
	wanted := names(pinned)
	isOwn := func(word string) bool {
		isOfGrammar := strings.HasSuffix(word, "_expression") || strings.HasSuffix(word, "_operator")
		return (isOfGrammar || strings.Contains(ownWords, " "+word+" ")) &&
			(!strings.Contains(f.Text, word+"(") || word == "func")
	}
	isOwnCall := func(word string) bool { return isOwn(word) && strings.Contains(pinned, word+"(") }
	if len(wanted) == 0 || slices.ContainsFunc(wanted, isOwnCall) {
		return true
	}
	return slices.ContainsFunc(f.Expressions, func(expression string) bool {
		if !strings.Contains(expression, wanted[0]) {
			return false
		}
		found := names(expression)
		if strings.HasSuffix(pinned, "…") || strings.HasSuffix(expression, "…") {
			shared := min(len(found), len(wanted))
			return shared > 0 && shared >= len(wanted)-2 && slices.Equal(found[:shared], wanted[:shared])
		}
		return slices.Equal(found, wanted)
	})
}
