package checks

import (
	"cardscan/rules/analysis"
	"cardscan/rules/internal/clients"
)

// noteOnCause is a note about a client's cause. The effect ends its message.
func noteOnCause(p *analysis.Pass, cause clients.Cause, effect string) analysis.Note {
	message, help := p.Card.Describe(cause)
	n := analysis.Note{
		At: cause.Node, Message: message + "; " + effect, Help: help, Proof: analysis.ByShape,
		Cause: string(cause.Fault) + " " + cause.Name + " " + cause.Node.Str(),
	}
	if cause.Node.Implied() || cause.Node.Open() {
		n.Proof = analysis.ByRule // the verdict has allowed for what is not known
	}
	return n
}
