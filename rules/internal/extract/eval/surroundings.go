package eval

import (
	"path"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// The names that a language gives every file, such as __file__ and exports.

// surroundings returns what a language tells a file about where it runs.
func surroundings(m *Machine, what string, n *ir.Node) *term.Term {
	file, module := m.frame.file, m.frame.module
	switch what {
	case "environment":
		return Environment(m).Term()
	case "this file":
		return term.Text(Root+"/"+file.Source.Path, n.Span)
	case "this folder":
		return term.Text(path.Join(Root, path.Dir(file.Source.Path)), n.Span)
	case "module doc":
		return docOf(m, file.Doc, n)
	case "module name":
		if m.Entries[file.Source.Path] {
			return term.Text("__main__", n.Span)
		}
		return term.Text(path.Base(strings.TrimSuffix(strings.TrimSuffix(file.Source.Path, ".py"), "/__init__")), n.Span)
	}
	if module.self == nil {
		m.Within(module.frames[0].Scope, func() {
			module.self = m.NewMap(n, []term.Entry{{Key: "exports", Value: m.NewMap(n, nil).Term()}})
		})
	}
	if what == "exports" {
		return module.exports()
	}
	return module.self.Term()
}

// isExports reports whether a `this` is that of a file of CommonJS, which no function or class has replaced.
func isExports(file *ir.File, this *ir.Node) bool {
	for n := this; n != nil; n = n.Parent {
		if n.Op == ir.Class || n.Op == ir.Func && n.Role != ir.Function {
			return false
		}
	}
	return file.Language.HasPrototypes && !file.HasExports
}

func docOf(m *Machine, doc, n *ir.Node) *term.Term {
	if doc == nil || doc.Op != ir.String {
		return &term.Term{Kind: term.Null, Span: n.Span}
	}
	return m.Eval(doc)
}
