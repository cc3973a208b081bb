package eval

// Most of a real program has nothing to do with its card, and each unknown branch makes the next cost more. So code
// that has met many is run in haste: only the calls that matter are followed, and a loop is cut short. A call that is
// not followed goes into a slice whole.

const (
	maxCallSteps     = 600_000 // of a program, before haste
	maxFacts         = 3000    // of a program, before haste
	maxFactsOfCall   = 400     // of a call that does not matter, with all that it calls, before haste
	maxFactsOfLoop   = 50      // of the rounds that run one by one in haste
	maxFunctionSteps = 200_000 // over all calls of one function
	maxStepsInHaste  = 20_000  // the same, in haste
	maxCallDepth     = 32
	maxDepth         = 5000 // of expressions and statements, across calls
)

func (m *Machine) isInHaste() bool {
	return m.Steps > maxCallSteps || m.Facts() > maxFacts || m.frame.hasteAfter > 0 && m.Facts() > m.frame.hasteAfter
}

// allot gives the frame of a call its share of the effort.
func (m *Machine) allot(callee *frame) {
	if m.matter[callee.owner] {
		callee.hasteAfter = 0
	} else if callee.hasteAfter == 0 {
		callee.hasteAfter = m.Facts() + maxFactsOfCall
	}
}

// canAfford reports whether a call of a function is worth following.
func (m *Machine) canAfford(f *Closure, matters bool) bool {
	if m.isInHaste() {
		return matters && m.spent[f.Node] < maxStepsInHaste
	}
	isWanted := !m.frame.isBrief || f.frame.file == m.frame.file
	return (matters || isWanted) && m.spent[f.Node] < maxFunctionSteps
}
