package extract

import "slices"

// journal holds the cells that one arm of a branch has changed, as they were before.
type journal struct {
	start  int
	cells  []*cell
	before map[*cell]cell
}

func (e *evaluator) tick() int {
	e.clock++
	return e.clock
}

// write changes a cell, so that the branch around it can undo the change.
func (e *evaluator) write(c *cell, value *term, state *contents) {
	if j := e.journal; j != nil && c.born < j.start {
		if _, noted := j.before[c]; !noted {
			if j.before == nil {
				j.before = map[*cell]cell{}
			}
			j.before[c] = *c
			j.cells = append(j.cells, c)
		}
	}
	c.value = value
	c.contents = state
}

// branch runs each arm from the same state, and leaves a state that is true after any of them.
// It reports whether any arm changed something that was there before.
func (e *evaluator) branch(arms ...func()) bool {
	type outcome struct {
		after map[*cell]cell
		ended bool
	}
	outer := e.journal
	var changed []*cell
	var outcomes []outcome
	seen := map[*cell]bool{}
	allEnded := true
	for _, arm := range arms {
		j := &journal{start: e.tick()}
		e.journal = j
		arm()
		after := make(map[*cell]cell, len(j.cells))
		for _, c := range j.cells {
			after[c] = *c
			*c = j.before[c]
			if !seen[c] {
				seen[c] = true
				changed = append(changed, c)
			}
		}
		outcomes = append(outcomes, outcome{after, e.frame.ended})
		allEnded = allEnded && e.frame.ended
		e.frame.ended = false
	}
	e.journal = outer
	e.frame.ended = allEnded
	for _, c := range changed {
		if e.exhausted() {
			break
		}
		var joined cell
		for _, outcome := range outcomes {
			after, wrote := outcome.after[c]
			if !wrote {
				after = *c
			}
			switch isLocal := c.value != nil && c.born == e.frame.born; {
			case isLocal && outcome.ended && !allEnded:
			case after.contents == nil:
				joined.value = join(joined.value, after.value)
			case joined.contents == nil:
				joined.contents = after.contents
			default:
				e.charge(joined.contents)
				e.charge(after.contents)
				joined.contents = joinContents(joined.contents, after.contents)
			}
		}
		e.steps += len(outcomes)
		e.write(c, joined.value, joined.contents)
	}
	return len(changed) > 0
}

// maybe runs something that may or may not run.
func (e *evaluator) maybe(run func()) bool { return e.branch(run, func() {}) }

func (e *evaluator) charge(state *contents) {
	e.steps += (len(state.entries) + len(state.flows) + len(state.causes)) / 4
	for _, item := range state.entries {
		e.steps += (len(item.exprs) + len(item.value.pieces)) / 8
	}
}

func (e *evaluator) newObject(kind Kind, site *node) *object {
	e.steps += 4
	o := &object{cell: cell{contents: &contents{}, born: e.tick()}, kind: kind, site: site}
	if kind == Object {
		e.objects = append(e.objects, o)
	}
	return o
}

func (o *object) term() *term { return &term{object: o, span: o.site.span} }

func (e *evaluator) newList(site *node, items []entry) *term {
	list := e.newObject(List, site)
	list.entries = items
	return list.term()
}

// change gives an object new contents: a copy of the old ones, edited.
func (e *evaluator) change(o *object, edit func(*contents)) {
	e.charge(o.contents)
	state := &contents{slices.Clone(o.entries), o.open, slices.Clip(o.flows), slices.Clip(o.causes)}
	edit(state)
	if o.born < e.frame.mayHaveReturned {
		state = joinContents(o.contents, state)
	}
	e.write(&o.cell, nil, state)
}

func (c *contents) reopen(cause *node, flows ...*term) {
	c.open = true
	c.flows = append(c.flows, flows...)
	c.causes = append(c.causes, cause)
}

// weaken says that each entry may have been replaced.
func (c *contents) weaken() {
	for i := range c.entries {
		c.entries[i].value = c.entries[i].value.asDefault()
	}
}

// forget says that the object may have been changed in any way.
func (e *evaluator) forget(o *object, cause *node, flows ...*term) {
	old := &object{cell: cell{contents: o.contents}, kind: o.kind, site: o.site}
	e.change(o, func(c *contents) {
		if o.kind == List {
			c.entries = nil
			c.flows = append(c.flows, old.term())
			c.causes = append(c.causes, o.site)
			for _, item := range old.entries {
				c.causes = append(c.causes, item.exprs...)
			}
		}
		c.weaken()
		c.reopen(cause, flows...)
	})
}

func (e *evaluator) set(o *object, member entry) {
	if o.kind == List {
		e.forget(o, member.exprs[0], member.value)
		return
	}
	at := o.find(member.key)
	e.change(o, func(c *contents) {
		if at < 0 {
			c.entries = append(c.entries, member)
			return
		}
		member.key = c.entries[at].key
		c.entries[at] = member
	})
	if o.held || o.isCard() {
		hold(member.value)
	}
}

// spread adds the entries of a value to the contents of a list or an object.
func (e *evaluator) spread(into *contents, kind Kind, from *term, cause *node) {
	source := from.object
	if from.kind == Null {
		return
	}
	if source == nil || source.kind != kind || from.defaulted || len(into.entries)+len(source.entries) > maxEntries {
		into.reopen(cause, from)
		return
	}
	e.charge(source.contents)
	e.steps += len(into.causes) / 4
	into.entries = append(into.entries, source.entries...)
	if source.open {
		into.reopen(cause, unknown(from.span, source.flows...))
		into.causes = slices.Clip(union(into.causes, source.causes))
	}
}

// withoutRepeats keeps the last value of each key, at the place of the first.
func withoutRepeats(members []entry) []entry {
	places := make(map[string]int, len(members))
	var kept []entry
	for _, member := range members {
		if at, repeated := places[member.key]; repeated {
			kept[at] = member
		} else {
			places[member.key] = len(kept)
			kept = append(kept, member)
		}
	}
	return kept
}

// copyOf returns a new object with the entries of another.
func (e *evaluator) copyOf(from *term, site *node) *term {
	source := from.object
	copied := e.newObject(source.kind, site)
	copied.inherit(source)
	e.charge(source.contents)
	copied.contents = &contents{slices.Clone(source.entries), source.open, source.flows, source.causes}
	for i := range copied.entries {
		copied.entries[i].inherited = true
	}
	return &term{object: copied, span: site.span, byValue: from.byValue, defaulted: from.defaulted}
}

func (o *object) inherit(base *object) {
	o.base = base
	o.typeName = base.typeName
	o.class = base.class
	o.sdk = base.sdk
	o.foreign = base.foreign
	o.keywords = base.keywords
	o.versioned = base.versioned
}

// deepCopy copies an object and all that is in it.
func (e *evaluator) deepCopy(from *term, site *node, depth int) *term {
	if from.object == nil || depth > maxValueDepth || e.exhausted() {
		return from
	}
	e.steps += len(from.object.entries)
	copied := e.copyOf(from, site)
	copied.span = from.span
	for i, item := range copied.object.entries {
		if inner := item.value.object; inner != nil {
			copied.object.entries[i].value = e.deepCopy(item.value, inner.site, depth+1)
		}
	}
	return copied
}

// hold marks a value as part of a card. Code that gets a card is taken to serve it, not to change it.
func hold(t *term) {
	if o := t.object; o != nil && !o.held {
		o.held = true
		for _, item := range o.entries {
			hold(item.value)
		}
	}
}
