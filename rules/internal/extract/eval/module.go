package eval

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/lang/data"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

const (
	// An import may register something, so it runs at once. Past this many files, it waits until one of its names is used.
	maxEagerFiles = 64
	// MaxFiles is the most source files of one program.
	MaxFiles = 2000
	// Root stands for the root of the repository in the paths that a program builds.
	Root = "/«root»"
)

// Module is a source file, or the files of a package, after they have run.
type Module struct {
	machine *Machine
	frames  []*frame
	value   *term.Term   // what stands for all of it: data, or an unknown value if it cannot be read
	self    *term.Object // CommonJS's module
	added   extras
	isAsked map[string]bool
	failure *term.Term // what may fail at its top level, if a try was around its first import
}

type loader struct {
	Files []*ir.File // that have been run
	// Unread holds a value for each module that was imported and may not be read.
	Unread []*term.Term

	modules     map[string]*Module // by the path of the first file
	resolved    map[importKey]*Module
	dotted      map[string]*Module // by the name under which they were imported
	environment *term.Object
	envFiles    []*term.Term // the calls that have loaded a .env file
}

func load(m *Machine, paths []string, when logic.Cond) *Module {
	if m.modules[paths[0]] == nil {
		loadPackage(m, paths[0]) // which may import the module
	}
	if module := m.modules[paths[0]]; module != nil {
		if module.failure != nil {
			m.Risk(module.failure, term.No)
		}
		return module
	}
	module := &Module{machine: m, isAsked: map[string]bool{}}
	m.modules[paths[0]] = module
	if r := m.risks; r != nil {
		defer func(earlier int) {
			if len(r.causes) > earlier {
				module.failure = m.Operation("fails", "", ir.Span{}, r.causes[earlier:]...)
			}
		}(len(r.causes))
	}
	m.Import(when, func() {
		if format := data.FormatOf(paths[0]); format != "" && m.frame != nil {
			module.value = ParseData(m, format, ReadFile(m, Root+"/"+paths[0], ir.Span{}), &ir.Node{})
			return
		}
		for _, name := range paths {
			module.add(name)
		}
		module.run()
	})
	return module
}

// loadPackage runs the __init__.py beside a module, as Python does before it runs the module.
func loadPackage(m *Machine, file string) {
	dir := path.Dir(file)
	if path.Base(file) == "__init__.py" {
		dir = path.Dir(dir)
	}
	if path.Ext(file) != ".py" || dir == "." || len(m.Files) >= maxEagerFiles {
		return
	}
	if found := ir.FirstFile(m.Project, path.Join(dir, "__init__.py")); found != nil {
		load(m, found, logic.True)
	}
}

// mayBeScript reports whether a Python file can run without its package, as it does not always import from it.
func mayBeScript(file *ir.File) bool {
	folders := strings.Split("/"+path.Dir(file.Source.Path), "/") // a relative import starts with ""
	mayBe := file.Language.ImportsCopy && path.Base(file.Source.Path) != "__init__.py"
	file.Body.Walk(func(n *ir.Node) bool {
		top, _, _ := strings.Cut(n.Name, ".")
		mayBe = mayBe && (n.Op != ir.Import || !slices.Contains(folders, top))
		return mayBe && (n.Op == ir.Block || n.Op == ir.Assign)
	})
	return mayBe
}

func (module *Module) add(name string) {
	m := module.machine
	file, err := m.Project.Lowered(name)
	if err == nil && len(m.Files) >= MaxFiles {
		err = ir.ErrTooComplex
	}
	switch {
	case errors.Is(err, ErrNoSource): // such as a style sheet
		module.value = m.Operation("file", "", ir.Span{}, ReadFile(m, Root+"/"+name, ir.Span{}))
	case err != nil:
		module.value = noteUnread(m, name)
	default:
		m.Files = append(m.Files, file)
		f := &frame{Scope: m.NewScope(), file: file, module: module}
		module.frames = append(module.frames, f)
		doubtOverrides(m, f)
	}
}

// noteUnread records a source file that cannot be read, and returns the value that stands for it.
func noteUnread(m *Machine, name string) *term.Term {
	value := m.Operation(term.OpUnreadable, name, ir.Span{})
	m.Unread = append(m.Unread, value)
	return value
}

// ErrNoSource is the error of Project.Lowered for a file in no known language.
var ErrNoSource = errors.New("not a source file")

// run runs the files. Where they share their names, all declarations come before other statements.
func (module *Module) run() {
	m := module.machine
	start := m.Path
	for _, isLate := range []bool{false, true} {
		for _, f := range module.frames {
			m.in(f, func() {
				for _, statement := range f.file.Body.Kids {
					if isLate == (f.file.Language.FolderIsModule && statement.Op != ir.Assign) {
						m.Resume(m.And(start, f.goesOn))
						m.exec(statement)
					}
				}
			})
		}
		if !isLate && len(module.frames) > 1 {
			module.joinVariants()
		}
	}
}

// joinVariants makes a name that several files declare, each for other builds, depend on all of them.
func (module *Module) joinVariants() {
	m := module.machine
	first := map[string]*frame{}
	for _, f := range module.frames {
		for _, name := range slices.Sorted(maps.Keys(f.file.Globals)) {
			v, home := f.file.Globals[name], first[name]
			if v.Import != nil || name == "_" || f.values[v] == nil {
				continue
			}
			if home == nil {
				first[name] = f
				continue
			}
			kept := home.file.Globals[name]
			home.values[kept] = m.Weaken(home.values[kept], f.values[v])
			f.values[v] = home.values[kept]
		}
	}
}

// find returns the variable that a module gives other files under a name, or nil.
func (module *Module) find(name string) (*ir.Variable, *frame) {
	for _, f := range module.frames {
		for _, declared := range []string{ir.Exported(name), name} {
			if v := f.file.Globals[declared]; v != nil && (v.Import == nil || !f.file.Language.FolderIsModule) {
				return v, f
			}
		}
	}
	return nil, nil
}

// read returns the value of the variable that find gives, or nil.
func (module *Module) read(name string) *term.Term {
	if v, f := module.find(name); v != nil {
		return module.machine.read(v, f)
	}
	return nil
}

// Get returns a name of a module, or nil.
func (module *Module) Get(name string, n *ir.Node) *term.Term {
	m := module.machine
	if exports := module.exports(); exports != nil &&
		(name == "default" || len(module.frames) == 0 || module.self != nil) {
		if name == "default" && (exports.Object == nil || exports.Object.Get(name) == nil) {
			return exports
		}
		return m.Attr(exports, name, n)
	}
	if value := module.read(name); value != nil {
		return value
	}
	if value := module.added.get(m, name); value != nil {
		return value
	}
	if name == "__doc__" {
		return docOf(m, module.frames[0].file.Doc, n)
	}
	if value := module.starred(name, module.frames[0], n); value != nil {
		return value
	}
	if first := module.frames[0].file; path.Base(first.Source.Path) == "__init__.py" {
		if submodule := imported(m, "."+name, first, logic.True); submodule != nil {
			return submodule.term(n)
		}
	}
	return module.value
}

const opUnbound = "unbound"

// unbound stands for a name that a module is not seen to have: a cycle of imports asks too early for it, or the module
// makes it in a way that is not followed. Any change to the module may change it.
func (module *Module) unbound(name string, n *ir.Node) *term.Term {
	uses := []*term.Term{module.term(n)}
	for _, f := range module.frames {
		uses = append(uses, Whole(f.file, n.Span))
	}
	value := module.machine.Operation(opUnbound, name, n.Span, uses...)
	module.machine.Risk(value, term.Yes)
	return value
}

// starred looks a name up in the modules of which a file imports every name.
func (module *Module) starred(name string, f *frame, n *ir.Node) *term.Term {
	if module.isAsked[name] {
		return nil
	}
	module.isAsked[name] = true
	defer delete(module.isAsked, name)
	m := module.machine
	var outside *term.Term
	for _, star := range slices.Backward(f.file.Stars) {
		var value *term.Term
		m.in(f, func() {
			if star.Op == ir.Import && star.Member == "" {
				if value = importMember(m, star.Name, name, logic.True, n); value == nil && m.Host.Exports(star.Name, name) {
					value = m.Symbol(ir.Below(star.Name, name), n)
				}
			} else if class, isClass := m.Eval(star).Code.(*Class); isClass {
				value = class.Get(name)
			}
		})
		if value != nil && value.Symbol() == "" {
			return value
		}
		outside = cmp.Or(outside, value)
	}
	return outside
}

func (module *Module) set(member term.Entry) {
	if v, f := module.find(member.Key); v != nil {
		module.machine.write(v, f, member.Value)
	} else {
		module.added.set(module.machine, term.Scope{}, member.Expr, member)
	}
}

func (module *Module) exports() *term.Term {
	if module.self != nil {
		return module.machine.Resolve(module.self.Get("exports"))
	}
	if len(module.frames) == 0 {
		return module.value
	}
	return nil
}

func (module *Module) term(n *ir.Node) *term.Term {
	if exports := module.exports(); exports != nil {
		return exports
	}
	return &term.Term{Span: n.Span, Code: module}
}

// Members returns the names that a module declares, in the order of the alphabet.
func (module *Module) Members() []term.Entry {
	var members []term.Entry
	for _, f := range module.frames {
		for _, name := range slices.Sorted(maps.Keys(f.file.Globals)) {
			v := f.file.Globals[name]
			if v.Import != nil && v.Import.Op == ir.Import && !strings.HasPrefix(name, ir.Exported("")) &&
				imported(module.machine, v.Import.Name, f.file, logic.True) == nil {
				continue
			}
			if value := module.machine.read(v, f); value != nil {
				members = append(members, term.Entry{Key: strings.TrimPrefix(name, ir.Exported("")), Value: value})
			}
		}
		for _, star := range f.file.Stars {
			module.machine.in(f, func() { members = append(members, module.starredMembers(star)...) })
		}
	}
	slices.SortStableFunc(members, func(a, b term.Entry) int { return strings.Compare(a.Key, b.Key) })
	return slices.CompactFunc(members, func(a, b term.Entry) bool { return a.Key == b.Key && a.Key != "*" })
}

func (module *Module) starredMembers(star *ir.Node) []term.Entry {
	value := module.machine.Eval(star)
	inner, isModule := value.Code.(*Module)
	if !isModule || module.isAsked["*"] {
		return []term.Entry{{Key: "*", Value: value}}
	}
	module.isAsked["*"] = true
	defer delete(module.isAsked, "*")
	return inner.Members()
}

// Parts is all that the module declares, with the names, since code that gets it may ask for any.
func (module *Module) Parts() (shape string, span ir.Span, uses []*term.Term) {
	var names []string
	for _, member := range module.Members() {
		names, uses = append(names, member.Key), append(uses, member.Value)
	}
	return "module " + strings.Join(names, " "), ir.Span{}, uses
}
