package eval

import (
	"path"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// A program can reach code and files in ways that are not followed, such as reflection or an import by a computed name.
// The slice then holds everything that the program may have reached.

// Doubt records something that may change any value of the program.
func (m *Machine) Doubt(what *term.Term) {
	if !m.frame.isBrief {
		m.Doubts = append(m.Doubts, m.Choose(m.Given(m.Path, m.frame.Start()), what, term.Absent(what.Span)))
	}
}

// doubtOverrides takes whole a file that may replace the defaults of flags, with its values and its data files.
func doubtOverrides(m *Machine, f *frame) {
	names := f.file.Language.Overriders
	if !ir.ContainsAny(f.file.Source.Text, names...) {
		return
	}
	var use *ir.Node
	var texts []*term.Term
	f.file.Body.Walk(func(n *ir.Node) bool {
		if n.Op == ir.String {
			texts = append(texts, term.FromPieces(n.Pieces, n.Span))
		}
		if slices.Contains(names, n.Text()) || n.Op == ir.Attr && slices.Contains(names, n.Name) {
			use = n
		}
		return true
	})
	if use != nil {
		m.Doubts = append(m.Doubts, Whole(f.file, use.Span), f.module.term(use))
		m.in(f, func() { m.Doubts = append(m.Doubts, withNamedFiles(m, texts)[len(texts):]...) })
	}
}

// Whole returns the Shape of a file, as a value.
func Whole(file *ir.File, at ir.Span) *term.Term { return &term.Term{Code: wholeFile{file, at}} }

type wholeFile struct {
	file *ir.File
	at   ir.Span
}

func (w wholeFile) Parts() (shape string, span ir.Span, uses []*term.Term) {
	return w.file.Shape(), w.at, nil
}

// withNamedFiles adds, for each text among some values that looks like the name of a data file, that file.
// Code that is not followed may read it. The file is only looked for if a slice needs it.
func withNamedFiles(m *Machine, values []*term.Term) []*term.Term {
	const suffixes = ".json .yaml .yml .toml .ini .cfg .conf .properties .xml .csv .txt .md .j2 .jinja .jinja2 .tmpl"
	for _, value := range values {
		if value.Op == term.OpKeyword {
			value = value.Args[0]
		}
		for _, c := range value.Options() {
			if name, _ := c.Value.KnownText(); path.Ext(name) != "" && ir.Listed(path.Ext(name), suffixes) {
				values = append(values, &term.Term{Code: &namedFile{m, m.frame, name, c.Value.Span}})
			}
		}
	}
	return values
}

type namedFile struct {
	machine *Machine
	frame   *frame
	name    string
	span    ir.Span
}

func (f *namedFile) Parts() (shape string, span ir.Span, uses []*term.Term) {
	f.machine.in(f.frame, func() { uses = []*term.Term{ContentOf(f.machine, f.name, &ir.Node{Span: f.span})} })
	return "file", ir.Span{}, uses
}

// ImportAny stands for an import whose name is not all known. It runs each module of the folder that may be meant.
func ImportAny(m *Machine, name *term.Term, n *ir.Node) *term.Term {
	from := m.frame.file
	var folders []string
	prefix := ""
	for i := 0; i < len(name.Pieces) && name.Pieces[i].Hole == nil; i++ {
		prefix += name.Pieces[i].Text
	}
	if from.Language.ImportsCopy {
		prefix = strings.ReplaceAll(strings.TrimLeft(prefix, "."), ".", "/")
	}
	if strings.Contains(prefix, "/") {
		folders = InRepository(m, path.Dir(prefix))
	}
	if ir.HasAnyPrefix(path.Base(from.Source.Path), "__init__.", "index.") {
		folders = append(folders, path.Dir(from.Source.Path))
	}
	uses := []*term.Term{name}
	for i := 0; i < len(folders) && len(uses) == 1; i++ {
		for _, file := range from.Language.SourcesIn(m.Project, folders[i]) {
			isMeant := m.Fact(m.Operation("imports", path.Base(file), n.Span, name), term.Unsettled)
			if module := load(m, []string{file}, m.And(m.Path, isMeant)); module != m.frame.module {
				uses = append(uses, m.Operation("module", path.Base(file), n.Span, module.term(n)))
			}
		}
	}
	return m.Operation("import", "", n.Span, uses...)
}

// hooks are the methods by which a class takes over how its members are read or written.
const hooks = "__getattribute__ __setattr__ __new__ settings_customise_sources"

// guarded returns a member of an instance as the default of what the class's hooks may make of it.
func (c *Class) guarded(value *term.Term) *term.Term {
	for name := range strings.FieldsSeq(hooks) {
		if owner, _ := c.find(name); owner != nil && value != nil && value.Code == nil && value.Object == nil {
			value = c.machine.Weaken(value, owner.own(name))
		}
	}
	return value
}

// CalledByLibraries returns the methods of Go with some names, on any type that has been read.
func CalledByLibraries(m *Machine, names string) (methods []*term.Term) {
	for name := range strings.FieldsSeq(names) {
		for _, method := range m.methods[name] {
			methods = append(methods, &term.Term{Span: method.Node.Span, Code: method})
		}
	}
	return methods
}
