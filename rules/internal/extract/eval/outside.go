package eval

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/lang/data"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/syntax"
	"cardscan/rules/internal/extract/term"
)

// What a program gets from outside its code: settings and data files.

// maxData is the size of the largest data file that is taken apart. A larger one is unknown, and pinned whole.
const maxData = 1 << 20

// Environment returns the map of the environment. It holds what the program itself sets.
func Environment(m *Machine) *term.Object {
	if m.environment == nil {
		m.Within(term.Scope{}, func() {
			m.environment = m.NewMap(&ir.Node{}, nil)
			m.environment.Consumed = true
			m.Widen(m.environment, m.Operation("environment", "", ir.Span{}), nil)
		})
	}
	return m.environment
}

// Setting returns a value from outside the program, which is usually not set.
func Setting(m *Machine, key string, span ir.Span, parts ...*term.Term) *term.Term {
	if isFlag := strings.HasPrefix(key, "-") && len(parts) == 0 && !strings.Contains(key, "envvar"); !isFlag {
		parts = append(parts, m.envFiles...)
	}
	setting := m.Pure(term.OpSetting, key, span, parts...)
	setting.Default = term.Absent(span)
	return setting
}

// noteEnvFile makes later settings depend on a call or an import that loads a .env file. The file stays unread.
func noteEnvFile(m *Machine, name string, c *Call) {
	if m.frame.isBrief || m.frame.file.Language.Library().Function(name) != "env file" {
		return
	}
	load := m.Pure("env file", name, c.Node.Span, m.Inputs(c)...)
	if !slices.ContainsFunc(m.envFiles, func(t *term.Term) bool { return m.Equal(t, load, load.Span) == logic.True }) {
		m.envFiles = append(m.envFiles, m.Overwrite(term.Scope{}, term.Absent(load.Span), load))
	}
}

func variableOfEnvironment(m *Machine, key string, span ir.Span) *term.Term {
	var changes []*term.Term
	for _, change := range Environment(m).Changes {
		if change.Writes && change.Expr != nil {
			changes = append(changes, change.What)
		}
	}
	return Setting(m, key, span, changes...)
}

func evalSetting(m *Machine, n *ir.Node) *term.Term {
	var fallback *term.Term
	var others []*term.Term
	declaredType := cmp.Or(n.Parent, n).TypeName
	if configured := m.frame.file.Language.Configured; configured != nil && n.Name != "" && m.configuring < 4 {
		m.configuring++ // a value may refer to other keys
		defer func() { m.configuring-- }()
		for i, written := range configured(m.frame.file.Source, n.Name, m.Project) {
			if i > 0 {
				others = append(others, m.Eval(written))
			} else if written != nil {
				fallback = m.Eval(written)
			}
		}
		if len(others) > 0 {
			others = append(others, profiles(m))
		}
		for _, word := range ir.Words(declaredType) {
			if class := classNamed(m, word, n); class != nil { // it has defaults of its own
				others = append(others, &term.Term{Code: class})
			}
		}
	}
	if fallback == nil && len(n.Kids) > 0 {
		fallback = m.Eval(n.Kids[0])
	}
	setting := Setting(m, strings.TrimSpace(n.Name+" "+n.Member), n.Span, others...)
	if fallback == nil {
		return setting
	}
	if _, isText := fallback.KnownText(); isText && ir.Fold(declaredType) == "boolean" { // a framework converts it
		fallback = m.AsBoolean(m.IsTrue(fallback), fallback.Span)
	}
	if n.Role == ir.Parsed {
		m.flags[setting.Literal] = true
	}
	return m.Fallback(m.Exists(setting), setting, fallback)
}

// whenRead returns the value of a variable or a member. A flag that is not parsed yet is not what it will be.
// A function that runs briefly runs out of its order, so it counts for neither.
func whenRead(m *Machine, value *term.Term) *term.Term {
	if len(m.flags) == 0 || m.frame.isBrief ||
		!value.MayBe(func(t *term.Term) bool { return t.Op == term.OpSetting && m.flags[t.Literal] }) {
		return value
	}
	return m.Choose(m.Given(m.unparsed, m.Path), m.Weaken(value, m.Pure("not parsed", "", ir.Span{})), value)
}

// InRepository returns the paths from the root that a program may mean by one, the most likely first.
// A relative path starts at the folder from which the program is run: that of the running file, or one above it.
func InRepository(m *Machine, name string) []string {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if below, isInside := strings.CutPrefix(name+"/", Root+"/"); isInside {
		return []string{path.Clean(below)}
	}
	var paths []string
	for dir := range ir.Folders(m.frame.file.Source.Path) {
		if joined := path.Join(dir, name); !path.IsAbs(name) && fs.ValidPath(joined) {
			paths = append(paths, joined)
		}
	}
	return paths
}

// ReadFile returns the text of a file that the program names.
func ReadFile(m *Machine, name string, span ir.Span) *term.Term {
	base := path.Base(name)
	if strings.HasPrefix(base, ".env") || strings.HasSuffix(base, ".env") {
		return m.Operation("outside file", base, span)
	}
	for _, inside := range InRepository(m, name) {
		source, err := m.Project.Source(inside)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return m.Operation(term.OpUnreadable, inside, span)
		}
		m.Steps += len(source.Text) / 256
		if len(source.Text) > maxData {
			return m.Operation("large file", fmt.Sprintf("%x", sha256.Sum256([]byte(source.Text))), span)
		}
		return term.FromPieces(syntax.Unescape(source.Whole(), nil), source.Whole())
	}
	missing := m.Operation("outside file", strings.TrimPrefix(name, path.Dir(path.Join(Root, m.frame.file.Source.Path))),
		span)
	m.Risk(missing, term.Yes)
	return missing
}

// ContentOf returns what a file holds, whatever its layout.
func ContentOf(m *Machine, name string, n *ir.Node) *term.Term {
	text := ReadFile(m, name, n.Span)
	if format := data.FormatOf(name); format != "" {
		return ParseData(m, format, text, n)
	}
	return text
}

// ParseData returns the value that a text in "json", "toml" or "yaml" holds.
func ParseData(m *Machine, format string, text *term.Term, n *ir.Node) *term.Term {
	return m.Apply(text, func(text *term.Term) *term.Term {
		value := m.Lift(format, n.Span, []*term.Term{text}, func(args []*term.Term) *term.Term {
			return parseKnown(m, format, args[0], n)
		})
		if value.IsOperation() {
			m.Risk(value, term.Unsettled)
		}
		return value
	})
}

func parseKnown(m *Machine, format string, text *term.Term, n *ir.Node) *term.Term {
	written, isKnown := text.KnownText()
	if !isKnown {
		return nil
	}
	m.Steps += len(written) / 16
	source := text.Span.File
	isFile := source != nil && text.Span == source.Whole() && strings.ReplaceAll(source.Text, "\r\n", "\n") == written
	if !isFile {
		source = &ir.Source{Text: written}
	}
	file, err := data.Parse(format, source)
	if err != nil || len(file.Broken) > 0 || len(file.Body.Kids) != 1 {
		return nil
	}
	if !isFile {
		file.Body.Walk(func(part *ir.Node) bool {
			if part.Span = text.Span; part.Op == ir.String {
				part.Pieces = ir.Locate(part.Text(), text.Span)
			}
			return true
		})
	}
	file.Language = data.YAML()
	ir.Bind(file)
	f := &frame{Scope: m.NewScope(), file: file, module: m.frame.module, trail: &term.Trail{Call: n, Outer: m.frame.trail}}
	return evalIn(m, f, file.Body.Kids[0])
}
