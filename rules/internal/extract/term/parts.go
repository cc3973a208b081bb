package term

import "slices"

// Parts returns the values that a value is directly made from: its arguments, its cases and its holes.
func (t *Term) Parts() []*Term {
	parts := slices.Clip(t.Args)
	for _, c := range t.Cases {
		parts = append(parts, c.Value)
	}
	for _, piece := range t.Pieces {
		if piece.Hole != nil {
			parts = append(parts, piece.Hole)
		}
	}
	return parts
}

// MayBe reports whether a test holds for a value, or for one of its cases.
func (t *Term) MayBe(test func(*Term) bool) bool {
	return slices.ContainsFunc(t.Options(), func(c Case) bool { return test(c.Value) })
}

// MayHaveKind reports whether a value, or one of its cases, is of a kind.
func (t *Term) MayHaveKind(kind Kind) bool {
	return t.MayBe(func(t *Term) bool { return t.Kind == kind })
}

// Writers returns the code that is meant to change an object.
func (c *Contents) Writers() (writers []*Term) {
	for _, change := range c.Changes {
		if change.Writes {
			writers = append(writers, change.What)
		}
	}
	return writers
}

// IsMadeFrom reports whether an object is another, or a copy of it.
func (o *Object) IsMadeFrom(original *Object) bool {
	for o != nil && o != original {
		o = o.Base
	}
	return o != nil
}
