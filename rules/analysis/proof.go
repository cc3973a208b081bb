package analysis

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// Proof says what the source of a card in code must show for a finding to hold. A JSON card shows everything.
type Proof uint8

// The kinds of proof.
const (
	ByValue     Proof = iota // the value, with all that it holds
	ByShape                  // the value's type, and which items it has, but not their values
	ByKnownPart              // the known part of a string, as the rule has checked
	ByDefault                // a default in a string, as the rule has checked
	ByRule                   // nothing more: the rule has checked all that it needs
)

// defaultNotice ends the message of a finding that holds only while nobody overrides a default.
const defaultNotice = " (this is the default, which a flag, an argument or the environment can replace)"

// certaintyOf says how far the source proves a finding. Unknown means that it is not reported.
// Default and Partial mean that it is MED at most.
func (p *Pass) certaintyOf(n Note) jsontree.Certainty {
	if p.Rule.Needs == NeedsText && n.At.Repeats() {
		return jsontree.Unknown // it is reported where it is written
	} else if p.Rule.Needs == NeedsText {
		return jsontree.Known // these rules are only given text that is written in the file
	}
	others := n.Given
	if n.Proof == ByValue {
		others = slices.Concat(n.Given, n.All)
	}
	certainty := ownCertainty(n)
	for _, other := range others {
		if certainty != jsontree.Unknown && !other.Known() {
			certainty = wholeCertainty(other)
		}
	}
	return certainty
}

func ownCertainty(n Note) jsontree.Certainty {
	switch {
	case n.Proof == ByRule || n.At == nil:
		return jsontree.Known
	case n.At.Implied():
		return jsontree.Unknown
	case n.Proof == ByKnownPart:
		return jsontree.Partial
	case n.Proof == ByDefault:
		return jsontree.Default
	case n.Span != (jsontree.Span{}) && n.Span == n.At.KeySpan: // it is about the key, whatever the value
		if n.At.Parent.Certainty == jsontree.Default {
			return jsontree.Default
		}
		return jsontree.Known
	case n.Proof == ByValue:
		return wholeCertainty(n.At)
	case n.At.Open():
		return jsontree.Unknown
	}
	return n.At.Certainty
}

// wholeCertainty counts a value that is only partly known as Unknown.
func wholeCertainty(n *jsontree.Node) jsontree.Certainty {
	if least := n.LeastCertain(); least < jsontree.Partial {
		return least
	}
	return jsontree.Unknown
}
