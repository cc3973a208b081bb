package rules

// Check runs cardscan's own rules, as [RuleSet.Check] does. It returns the state of the card's signature.
func Check(in Input, emit func(Finding)) (signature string) {
	return Builtin().Check(in, emit).Signature
}

// All lists cardscan's own rules in order of id.
func All() []Rule { return Builtin().Rules() }

// Lookup finds one of cardscan's own rules, as [RuleSet.Lookup] does.
func Lookup(name string) (Rule, error) { return Builtin().Lookup(name) }
