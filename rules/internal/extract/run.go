package extract

const (
	maxSteps      = 3_000_000 // for a file
	maxCallSteps  = 1_000_000 // after these, calls are not followed
	maxUnrolled   = 256       // items of a list for which a loop runs one by one
	maxLoopRepeat = 3         // depth of loops that run twice
)

// evaluator runs a file in the abstract: every branch, no input, and no call that leaves the file.
type evaluator struct {
	*index
	*program
	source string

	frame   *frame
	file    *frame
	journal *journal
	objects []*object
	waiting [turns][]*closure
	spent   map[*node]int // steps, by function
	alone   map[*node]int // runs on its own, by function
	clock   int
	steps   int
	depth   int // of expressions and statements, across calls
	loops   int
}

// frame holds the variables of one run of a file, a class or a function.
type frame struct {
	owner  *node
	parent *frame // that of the code around the owner
	caller *frame
	born   int
	cells  map[*variable]*cell
	done   map[*node]bool // the hoisted declarations that have run

	result          *term
	ended           bool
	mayHaveReturned int // the time of the last return
	followsCalls    bool
}

// A function that nothing has called runs on its own, with unknown arguments. Those that may set what a card reads
// run before the cards, and callers before what they call.
const (
	turnOtherFunction = iota
	turnEntryFunction
	turnConstructor
	turnOtherMethod
	turnEntryMethod
	turnLast
	turns
)

func evaluate(source string, lowered *program, names *index) *evaluator {
	e := &evaluator{index: names, program: lowered, source: source, spent: map[*node]int{}, alone: map[*node]int{}}
	e.file = &frame{followsCalls: true, born: e.tick()}
	e.frame = e.file
	if len(names.telling) == 0 {
		return e
	}
	e.exec(lowered.body)
	e.file.ended = false
	e.file.mayHaveReturned = 0
	for turn := 0; turn < turns && !e.exhausted(); {
		if len(e.waiting[turn]) == 0 {
			turn++
			continue
		}
		next := e.waiting[turn][0]
		e.waiting[turn] = e.waiting[turn][1:]
		e.runAlone(next)
		turn = 0
	}
	return e
}

func (e *evaluator) exhausted() bool { return e.steps > maxSteps }

// wait queues a function to run on its own.
func (e *evaluator) wait(c *closure) {
	function := c.function
	turn := turnLast
	switch isMethod := c.class != nil && function.role != roleFunction; {
	case isMethod && function.role == roleConstructor:
		turn = turnConstructor
	case !e.relevant[function] && isMethod:
		turn = turnOtherMethod
	case !e.relevant[function]:
		turn = turnOtherFunction
	case len(e.callsOf(function)) > 0:
	case isMethod:
		turn = turnEntryMethod
	default:
		turn = turnEntryFunction
	}
	e.waiting[turn] = append(e.waiting[turn], c)
}

// cellOf returns the cell of a variable, and the frame that holds it.
func (e *evaluator) cellOf(v *variable, from *frame) (*cell, *frame) {
	for from.owner != v.owner && from.parent != nil {
		from = from.parent
	}
	if from.cells[v] == nil {
		if from.cells == nil {
			from.cells = map[*variable]*cell{}
		}
		from.cells[v] = &cell{born: from.born}
	}
	return from.cells[v], from
}

// read returns the value of a variable, or nil if it has none.
func (e *evaluator) read(v *variable, from *frame) *term {
	c, home := e.cellOf(v, from)
	if c.value == nil && v.hoisted != nil && !home.done[v.hoisted] {
		frame := e.frame
		journal := e.journal
		e.frame = home
		e.journal = nil
		e.execAssign(v.hoisted)
		e.frame = frame
		e.journal = journal
	}
	return c.value
}

func (e *evaluator) exec(n *node) {
	if e.exhausted() {
		return
	}
	switch n.op {
	case opBlock:
		e.execBlock(n)
	case opIf:
		e.eval(n.kids[0])
		arms := make([]func(), len(n.kids)-1)
		for i, arm := range n.kids[1:] {
			arms[i] = func() { e.exec(arm) }
		}
		e.branch(arms...)
	case opLoop:
		e.execLoop(n)
	case opReturn:
		value := e.eval(n.kids[0])
		if e.frame.owner != nil {
			value = e.cast(value, e.frame.owner.typeName)
		}
		e.frame.result = join(e.frame.result, value)
		e.frame.ended = true
		e.frame.mayHaveReturned = e.tick()
	case opThrow:
		e.eval(n.kids[0])
		e.frame.ended = true
	case opJump, opGlobal:
	default:
		e.eval(n)
	}
}

// execBlock runs statements. Those after a return run too, as a branch: they may declare functions, and the
// return may be one that an exception skips.
func (e *evaluator) execBlock(block *node) {
	for i, statement := range block.kids {
		e.exec(statement)
		if e.frame.ended && i+1 < len(block.kids) {
			e.frame.ended = false
			e.maybe(func() {
				for _, rest := range block.kids[i+1:] {
					e.exec(rest)
				}
			})
			e.frame.ended = true
			return
		}
	}
}

func (e *evaluator) execLoop(loop *node) {
	body := loop.kids[2]
	jumps := false
	body.walk(func(n *node) bool {
		e.steps++
		jumps = jumps || n.op == opJump || n.op == opReturn
		return n.op != opFunc
	})
	e.forEach(e.eval(loop.kids[1]), !jumps, func(item *term) {
		e.assign(loop.kids[0], item, loop)
		if !jumps {
			e.exec(body)
			return
		}
		for _, statement := range body.kids {
			e.maybe(func() { e.exec(statement) })
		}
	})
}

// forEach runs body for each item of a collection, and reports whether it could tell the items apart.
func (e *evaluator) forEach(collection *term, mayUnroll bool, body func(item *term)) bool {
	e.loops++
	defer func() { e.loops-- }()
	list := collection.object
	if mayUnroll && collection.isList() && !list.open && !collection.defaulted && len(list.entries) <= maxUnrolled &&
		e.loops <= maxLoopRepeat && e.steps < maxCallSteps {
		for _, item := range list.entries {
			body(item.value)
		}
		return true
	}
	item := unknown(collection.span, collection)
	if collection.isList() && len(list.entries) <= maxOptions {
		item.options = list.values()
	}
	once := func() { body(item) }
	// The second run sees what the first one changed.
	if e.maybe(once) && e.loops <= maxLoopRepeat && e.frame.followsCalls {
		e.maybe(once)
	}
	return false
}
