package custom

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/registry"
	"github.com/theory/jsonpath/spec"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Path is a parsed JSONPath (RFC 9535).
type Path struct {
	segments []*spec.Segment
	filters  map[*spec.FilterSelector]filterOutline
}

// ParsePath takes only literal patterns in match() and search(), so that a card cannot choose what a check costs.
func ParsePath(text string) (*Path, error) {
	if !strings.HasPrefix(text, "$") {
		return nil, errors.New(`it must start with "$", as in $.skills[*].id`)
	}
	var sizes regexpSizes
	functions := registry.New()
	*functions.Get("match") = *regexpFunction("match", `\A(?:`, `)\z`, &sizes)
	*functions.Get("search") = *regexpFunction("search", "", "", &sizes)
	parsed, err := jsonpath.NewParser(jsonpath.WithRegistry(functions)).Parse(text)
	if err != nil {
		return nil, errors.New(safetext.Printable(strings.TrimPrefix(err.Error(), "jsonpath: ")))
	}
	path := &Path{segments: parsed.Query().Segments(), filters: map[*spec.FilterSelector]filterOutline{}}
	for _, segment := range path.segments {
		for _, selector := range segment.Selectors() {
			if filter, isFilter := selector.(*spec.FilterSelector); isFilter {
				path.filters[filter] = outlineFilter(filter.String(), sizes.total)
			}
		}
	}
	return path, nil
}

// regexpFunction stands in for the library's own, which compiles its pattern on each call and takes a bad one as false.
func regexpFunction(name, before, after string, sizes *regexpSizes) *spec.FuncExtension {
	compiled := map[string]*regexp.Regexp{}
	compile := func(args []spec.FuncExprArg) error {
		if len(args) != 2 || !args[0].ConvertsTo(spec.FuncValue) {
			return errors.New("takes one value and a pattern")
		}
		pattern, isText := "", false
		if literal, isLiteral := args[1].(*spec.LiteralArg); isLiteral {
			pattern, isText = literal.Value().(string)
		}
		if !isText {
			return errors.New("takes its pattern as text in quotes")
		}
		_, err := sizes.add(pattern)
		if err == nil {
			compiled[pattern], err = regexp.Compile(before + pattern + after)
		}
		return err
	}
	return spec.Extension(name, spec.FuncLogical, compile, func(args []spec.PathValue) spec.PathValue {
		text, isText := textOf(args[0])
		pattern, _ := textOf(args[1])
		return spec.Logical(isText && compiled[pattern].MatchString(text))
	})
}

func textOf(arg spec.PathValue) (text string, isText bool) {
	if value, found := arg.(*spec.ValueType); found && value != nil {
		text, isText = value.Value().(string)
	}
	return text, isText
}

// pick walks the segments itself, to count its steps, keep each value once and notice what is not known.
func (r *run) pick(path *Path) []*jsontree.Node {
	current := []*jsontree.Node{r.root}
	for _, segment := range path.segments {
		if segment.IsDescendant() {
			current = r.withDescendants(current)
		}
		var next []*jsontree.Node
		taken := map[*jsontree.Node]bool{}
		for _, n := range current {
			for _, selector := range segment.Selectors() {
				if !r.pay(float64(stepsPerValue * (1 + len(n.Items)))) {
					return nil
				}
				if mayHide(n, selector, segment.IsDescendant()) {
					r.doubt(n)
				}
				for _, item := range r.selectIn(n, selector, path) {
					if !taken[item] {
						taken[item] = true
						next = append(next, item)
					}
				}
			}
		}
		current = next
	}
	return current
}

func (r *run) withDescendants(nodes []*jsontree.Node) []*jsontree.Node {
	var all []*jsontree.Node
	taken := map[*jsontree.Node]bool{}
	for pending := slices.Clone(nodes); len(pending) > 0; pending = pending[1:] {
		if n := pending[0]; !taken[n] {
			taken[n] = true
			all = append(all, n)
			pending = append(pending, itemsOf(n)...)
		}
	}
	return all
}

// mayHide reports whether the selector might pick something in the value that the source does not show.
func mayHide(n *jsontree.Node, selector spec.Selector, descending bool) bool {
	name, byName := selector.(spec.Name)
	switch {
	case n.Is(jsontree.Opaque):
		return !descending || !a2a.HoldsScalar(n)
	case n.Certainty == jsontree.Known || !n.Is(jsontree.Array) && !n.Is(jsontree.Object):
		return false
	case byName && !descending:
		return n.Is(jsontree.Object) && n.Get(string(name)) == nil
	}
	return true
}

func (r *run) selectIn(n *jsontree.Node, selector spec.Selector, path *Path) []*jsontree.Node {
	if filter, isFilter := selector.(*spec.FilterSelector); isFilter {
		outline := path.filters[filter]
		fromRoot := r.readFromRoot(outline)
		return slices.DeleteFunc(itemsOf(n), func(item *jsontree.Node) bool {
			return !r.passes(item, filter, outline, fromRoot)
		})
	}
	var items []*jsontree.Node
	for _, located := range selector.SelectLocated(r.values[n].plain, nil, nil) {
		switch step := located.Path[0].(type) {
		case spec.Name:
			items = append(items, n.Get(string(step)))
		case spec.Index:
			items = append(items, n.Items[step])
		}
	}
	return items
}

// readFromRoot is the size of all that a filter can reach through "$".
func (r *run) readFromRoot(outline filterOutline) (size float64) {
	switch {
	case !outline.readsRoot || !r.pay(float64(len(r.root.Items)*len(outline.text))):
		return 0
	case outline.readsAnyName || !r.root.Is(jsontree.Object):
		return r.values[r.root].size
	}
	for _, member := range r.root.Items {
		if outline.names(member.Key) {
			size += r.values[member].size
		}
	}
	return size
}

func (r *run) passes(n *jsontree.Node, filter *spec.FilterSelector, outline filterOutline, fromRoot float64) bool {
	if !r.pay(outline.cost(r.values[n].size+fromRoot, r.values[r.root].height)) {
		return false
	}
	doubts := r.doubts
	r.doubtWhatFilterReads(n, outline)
	if outline.readsRoot {
		r.doubtWhatFilterReads(r.root, outline)
	}
	return r.doubts == doubts && filter.Eval(r.values[n].plain, r.values[r.root].plain)
}

func (r *run) doubtWhatFilterReads(n *jsontree.Node, outline filterOutline) {
	if n.Known() {
		return
	}
	if n.Certainty != jsontree.Known {
		r.doubt(n)
	}
	for _, item := range n.Items {
		if n.Is(jsontree.Array) || outline.readsAnyName || outline.names(item.Key) {
			r.doubtWhatFilterReads(item, outline)
		}
	}
}

// filterOutline is what a filter's text tells of its cost. The library keeps the parsed parts to itself.
type filterOutline struct {
	text         string  // in the library's spelling, where each name is in double quotes
	passes       float64 // how often it may read all of its scope
	descents     float64 // each may read the scope again for every level
	innerFilters float64 // with readsRoot, each may read the scope again for every value
	readsRoot    bool
	readsAnyName bool
}

func outlineFilter(text string, instructions int) filterOutline {
	syntax := regexp.MustCompile(`"(?:[^"\\]|\\.)*"`).ReplaceAllString(text, "")
	count := func(token string) float64 { return float64(strings.Count(syntax, token)) }
	regexps := count("match(") + count("search(")
	unions := count(",") - regexps // each may double the values that are picked
	passes := (1 + count("@") + count("$") + count("(") + count("=") + count("<") + count(">")) * math.Exp2(unions)
	if regexps > 0 {
		passes += float64(instructions) * math.Exp2(unions)
	}
	return filterOutline{
		text:         text,
		passes:       passes,
		descents:     count(".."),
		innerFilters: count("?") - 1,
		readsRoot:    count("$") > 0,
		readsAnyName: count("*")+count("..") > 0 || count("?") > 1 || count("$") > count("$["),
	}
}

func (f filterOutline) names(key string) bool { return strings.Contains(f.text, strconv.Quote(key)) }

// cost is the most steps that the filter takes on one value. Its scope is that value and what it reads through "$".
func (f filterOutline) cost(scopeSize, height float64) float64 {
	steps := f.passes * scopeSize * math.Pow(height, f.descents)
	if f.readsRoot {
		steps *= math.Pow(scopeSize/stepsPerValue, f.innerFilters)
	}
	return steps
}
