package eval

import (
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// How a file gets a module, or a name of one.

type importKey struct {
	from   *ir.Source
	module string
}

// imported returns a module of the repository, or nil.
func imported(m *Machine, name string, from *ir.File, when logic.Cond) *Module {
	key := importKey{from.Source, name}
	module, isKnown := m.resolved[key]
	if !isKnown && from.Language.Resolve != nil && !m.Host.Owns(name) {
		m.Steps += 8
		if paths := from.Language.Resolve(from.Source, name, m.Project); len(paths) > 0 {
			module = load(m, paths, when)
		}
		m.resolved[key] = module
	}
	return module
}

// importMember returns a name of a module of the repository, or the module below it of that name, or nil.
func importMember(m *Machine, name, member string, when logic.Cond, n *ir.Node) *term.Term {
	from := m.frame.file
	if module := imported(m, name, from, when); module != nil {
		if value := module.Get(member, n); value != nil {
			return value
		}
	}
	if !from.Language.FileIsClass && !from.Language.ImportsCopy {
		return nil
	}
	module := imported(m, ir.Below(name, member), from, when)
	switch {
	case module == nil:
		return nil
	case from.Language.FileIsClass:
		return module.Get(member, n)
	}
	return module.term(n)
}

// Import returns a module, or with a member one of its names. One of another library is a symbol.
func Import(m *Machine, name, member string, n *ir.Node) *term.Term {
	when := logic.True
	if n.Op != ir.Import || n.Enclosing(ir.Func) != nil || n.Enclosing(ir.If) != nil {
		when = m.Path
	}
	if member != "" {
		if value := importMember(m, name, member, when, n); value != nil {
			return value
		}
		if module := imported(m, name, m.frame.file, when); module != nil && m.frame.file.Language.ImportsCopy {
			return module.unbound(member, n)
		}
	} else if module := imported(m, name, m.frame.file, when); module != nil {
		m.dotted[name] = module
		return module.term(n)
	}
	if member == "default" {
		member = ""
	}
	if strings.HasPrefix(name, ".") && !m.frame.file.Language.FileIsClass {
		// The way to its folder is no part of a slice, so that the importer can move.
		missing := m.Symbol(ir.Below("missing "+strings.Join(ir.Words(name), " "), member), n)
		m.Risk(missing, term.Yes)
		return missing
	}
	noteEnvFile(m, name, &Call{Node: n})
	return m.Symbol(ir.Below(name, member), n)
}

// execImport runs the declaration of a name that only stands for an import.
func execImport(m *Machine, v *ir.Variable) {
	language := m.frame.file.Language
	isNeeded := !v.IsUsed && language.ImportsCopy || len(m.Files) < maxEagerFiles || v.Import.Enclosing(ir.If) != nil
	if !language.ImportsRun || v.Import.Role == ir.TypeOnly || !isNeeded {
		return
	}
	// A name that is not there yet may come when a cycle of imports has run.
	value := m.Eval(v.Import)
	if language.ImportsCopy && value.Symbol() == "" && value.Op != opUnbound {
		m.write(v, m.frame, value)
	}
	if value.Symbol() != "" && !m.Host.Owns(v.Import.Name) { // the library may not be installed
		m.Risk(value, term.No)
	}
}
