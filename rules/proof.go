package rules

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// proof says what the source of a card in code must show for a finding to hold. A JSON card shows everything.
type proof uint8

const (
	byValue     proof = iota // the value, with all that it holds
	byShape                  // the value's type, and which items it has, but not their values
	byKnownPart              // the known part of a string, as the rule has checked
	byDefault                // a default in a string, as the rule has checked
	byRule                   // nothing more: the rule has checked all that it needs
)

// defaultNotice ends the message of a finding that holds only while nobody overrides a default.
const defaultNotice = " (this is the default, which a flag, an argument or the environment can replace)"

// certaintyOf says how far the source proves a finding. Unknown means that it is not reported.
// Default and Partial mean that it is MED at most.
func (p *pass) certaintyOf(n note) jsontree.Certainty {
	if p.rule.needs == needsText {
		return jsontree.Known // these rules are only given text that is written in the file
	}
	certainty := ownCertainty(n)
	others := n.given
	if n.proof == byValue {
		others = slices.Concat(n.given, n.all)
	}
	for _, other := range others {
		switch whole := wholeCertainty(other); {
		case whole == jsontree.Unknown || certainty == jsontree.Unknown:
			return jsontree.Unknown
		case whole == jsontree.Default:
			certainty = jsontree.Default
		}
	}
	return certainty
}

func ownCertainty(n note) jsontree.Certainty {
	switch {
	case n.proof == byRule || n.at == nil:
		return jsontree.Known
	case n.at.Implied():
		return jsontree.Unknown
	case n.proof == byKnownPart:
		return jsontree.Partial
	case n.proof == byDefault:
		return jsontree.Default
	case n.span != (jsontree.Span{}) && n.span == n.at.KeySpan: // it is about the key, whatever the value
		if n.at.Parent.Certainty == jsontree.Default {
			return jsontree.Default
		}
		return jsontree.Known
	case n.proof == byValue:
		return wholeCertainty(n.at)
	case n.at.Open():
		return jsontree.Unknown
	}
	return n.at.Certainty
}

// wholeCertainty counts a value that is only partly known as Unknown.
func wholeCertainty(n *jsontree.Node) jsontree.Certainty {
	if least := n.LeastCertain(); least < jsontree.Partial {
		return least
	}
	return jsontree.Unknown
}
