package builtin

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

const opPattern = "pattern"

func texts() table {
	all := table{
		"text": func(m *eval.Machine, c *eval.Call) *term.Term {
			if len(c.Args) == 0 {
				return term.Text("", c.Node.Span)
			}
			return m.Concat(c.Node.Span, c.Args[:1])
		},
		"pattern": func(m *eval.Machine, c *eval.Call) *term.Term {
			written, _ := c.Arg(0).KnownText()
			pattern := m.Pure(opPattern, written, c.Node.Span)
			pattern.Default = &term.Term{Kind: term.String, Label: written}
			return pattern
		},
		"format": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			if !isText(c.Arg(0)) {
				return nil
			}
			return fill(m, c, "format", braceSlot)
		}),
		"printf": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term { return fill(m, c, "%", percentSlot) }),
		"join":   needs(1, join),
		"host and port": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			if host, _ := c.Arg(0).KnownText(); strings.Contains(host, ":") {
				return nil
			}
			return m.Concat(c.Node.Span, []term.Entry{c.Args[0], {Value: term.Text(":", c.Node.Span)}, c.Args[1]})
		}),
		"replace": needs(3, replace("replace", -1)), "replace first": needs(3, replace("replace first", 1)),
		"split": needs(1, split),
	}
	for name, change := range rewrites() {
		all[name] = onText(name, func(_ *eval.Call, value *term.Term, text string, args []string) *term.Term {
			return value.Rewritten(change(text, args))
		})
	}
	for name, holds := range map[string]func(string, string) bool{"starts": strings.HasPrefix, "ends": strings.HasSuffix} {
		all[name] = onText(name, func(c *eval.Call, _ *term.Term, text string, args []string) *term.Term {
			return term.Boolean(holds(text, strings.Join(args, "")), c.Node.Span)
		})
	}
	all["lines"] = func(m *eval.Machine, c *eval.Call) *term.Term {
		return onText("lines", func(_ *eval.Call, value *term.Term, text string, _ []string) *term.Term {
			if text == "" {
				return m.NewList(c.Node, nil).Term()
			}
			return parts(m, c, value, strings.Split(strings.TrimSuffix(text, "\n"), "\n"))
		})(m, c)
	}
	all["partition"] = func(m *eval.Machine, c *eval.Call) *term.Term {
		return onText("partition", func(_ *eval.Call, value *term.Term, text string, args []string) *term.Term {
			before, after, _ := strings.Cut(text, strings.Join(args, ""))
			return parts(m, c, value, []string{before, text[len(before) : len(text)-len(after)], after})
		})(m, c)
	}
	return all
}

// onText makes a function of a text, whose other arguments are texts or numbers.
func onText(name string, function textFunction) eval.Primitive {
	return needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
		if c.Arg(0).Object != nil {
			return nil
		}
		if trimmed := trimHoles(m, name, c); trimmed != nil {
			return trimmed
		}
		return m.Lift(name, c.Node.Span, m.Inputs(c), func(values []*term.Term) *term.Term {
			args := make([]string, len(values))
			for i, value := range values {
				var isKnown bool
				if args[i], isKnown = value.KnownKey(); !isKnown {
					return nil
				}
			}
			m.Steps += len(args[0]) / 64
			if values[0].Kind != term.String {
				values = []*term.Term{term.Text(args[0], values[0].Span)}
			}
			return function(c, values[0], args[0], args[1:])
		})
	})
}

// trimHoles trims a string with holes, if that reaches none of them. It returns nil otherwise.
func trimHoles(m *eval.Machine, name string, c *eval.Call) *term.Term {
	value := c.Arg(0)
	if !value.HasHoles() || !strings.HasPrefix(name, "trim") || len(c.Args) > 1 && !c.Arg(1).IsScalar() {
		return nil
	}
	isHole := func(piece term.Piece) bool { return piece.Hole != nil }
	start, end := slices.IndexFunc(value.Pieces, isHole), len(value.Pieces)
	for !isHole(value.Pieces[end-1]) {
		end--
	}
	trimmed := []term.Entry{{}, {Value: &term.Term{Kind: term.String, Pieces: value.Pieces[start:end]}}, {}}
	for side, pieces := range map[int][]term.Piece{0: value.Pieces[:start], 2: value.Pieces[end:]} {
		trimmed[side].Value = &term.Term{Kind: term.String, Span: value.Span, Pieces: pieces}
		own := map[int]string{0: "trim start", 2: "trim end"}[side]
		if name != own && name != "trim" {
			if !ir.Listed(name[len("trim "):], "start end") {
				return nil
			}
			continue
		}
		args := append([]*term.Term{trimmed[side].Value}, term.Values(c.Args[1:])...)
		if trimmed[side].Value = m.CallPrimitive(own, c.With(args...)); trimmed[side].Value.IsEmpty() {
			return nil
		}
	}
	return m.Concat(value.Span, trimmed)
}

func rewrites() map[string]func(text string, args []string) string {
	plain := func(change func(string) string) func(string, []string) string {
		return func(text string, _ []string) string { return change(text) }
	}
	cutting := func(change func(string, string) string) func(string, []string) string {
		return func(text string, args []string) string { return change(text, append(args, " \t\r\n")[0]) }
	}
	return map[string]func(string, []string) string{
		"trim": cutting(strings.Trim), "trim start": cutting(strings.TrimLeft), "trim end": cutting(strings.TrimRight),
		"trim prefix": cutting(strings.TrimPrefix), "trim suffix": cutting(strings.TrimSuffix),
		"lower": plain(strings.ToLower), "upper": plain(strings.ToUpper), "title": plain(title),
		"capitalize": plain(func(text string) string {
			letters := []rune(strings.ToLower(text))
			return strings.ToUpper(string(letters[:min(1, len(letters))])) + string(letters[min(1, len(letters)):])
		}),
		"character": func(text string, args []string) string {
			at, _ := strconv.Atoi(strings.Join(args, ""))
			letters := []rune(text)
			return string(letters[min(max(at, 0), len(letters)):min(max(at+1, 0), len(letters))])
		},
		"dedent":    plain(func(text string) string { return ir.Dedent(text, 0) }),
		"clean doc": plain(CleanDoc),
		"join url": func(text string, args []string) string {
			base, err := url.Parse(text)
			if err == nil {
				base, err = base.Parse(strings.Join(args, ""))
			}
			if err != nil {
				return text + strings.Join(args, "")
			}
			return base.String()
		},
	}
}

// CleanDoc is Python's inspect.cleandoc.
func CleanDoc(doc string) string {
	return strings.Trim(strings.TrimLeft(ir.Dedent(doc, 1), " \t"), "\n")
}

func title(text string) string {
	isInWord := false
	return strings.Map(func(r rune) rune {
		wasInWord := isInWord
		if isInWord = unicode.IsLetter(r); wasInWord {
			return unicode.ToLower(r)
		}
		return unicode.ToTitle(r)
	}, text)
}

func parts(m *eval.Machine, c *eval.Call, whole *term.Term, texts []string) *term.Term {
	if len(texts) > term.MaxEntries {
		return nil
	}
	m.Steps += len(texts) * (1 + len(whole.Pieces)/8)
	text, _ := whole.KnownText()
	items := make([]term.Entry, len(texts))
	offset := 0
	for i, part := range texts {
		offset += max(0, strings.Index(text[offset:], part))
		items[i] = term.Entry{Value: whole.Part(offset, offset+len(part)), Expr: c.Node}
		offset += len(part)
	}
	return m.NewList(c.Node, items).Term()
}

// searchOf returns what a text or a pattern of JavaScript finds, and whether it is a pattern for all matches.
func searchOf(value *term.Term) (search *regexp.Regexp, isGlobal bool) {
	written := cmp.Or(value.Label, value.Literal)
	if text, isKnown := value.KnownText(); isKnown && !strings.HasPrefix(value.Label, "/") {
		search, _ = regexp.Compile(regexp.QuoteMeta(text))
		return search, false
	}
	end := strings.LastIndexByte(written, '/')
	if value.Op != opPattern && value.Kind != term.String || end < 1 {
		return nil, false
	}
	flags := strings.NewReplacer("g", "", "u", "").Replace(written[end+1:])
	search, _ = regexp.Compile("(?" + flags + ":" + written[1:end] + ")")
	return search, strings.Contains(written[end:], "g")
}

func replace(name string, most int) eval.Primitive {
	return func(m *eval.Machine, c *eval.Call) *term.Term {
		if c.Arg(0).Object != nil {
			return nil
		}
		return m.Lift(name, c.Node.Span, m.Inputs(c), func(args []*term.Term) *term.Term {
			text, isKnown := args[0].KnownText()
			search, isGlobal := searchOf(args[1])
			count := most
			if len(args) > 3 {
				count, _ = args[3].KnownInteger()
			}
			with, isPlain := args[2].KnownText()
			if !isKnown || search == nil || count == 0 || args[2].Code != nil || isPlain && strings.Contains(with, "$") {
				return nil
			}
			if isGlobal {
				count = -1
			}
			m.Steps += len(text) / 16
			var pieces []term.Entry
			offset := 0
			for _, match := range search.FindAllStringIndex(text, count) {
				if m.Steps += 1 + len(args[0].Pieces)/8; m.Exhausted() {
					return nil
				}
				pieces = append(pieces, term.Entry{Value: args[0].Part(offset, match[0])},
					term.Entry{Value: args[2], Expr: c.Args[2].Expr})
				offset = match[1]
			}
			return m.Concat(args[0].Span, append(pieces, term.Entry{Value: args[0].Part(offset, len(text))}))
		})
	}
}

func split(m *eval.Machine, c *eval.Call) *term.Term {
	if c.Arg(0).Object != nil {
		return nil
	}
	return m.Lift("split", c.Node.Span, m.Inputs(c), func(args []*term.Term) *term.Term {
		text, isKnown := args[0].KnownText()
		if !isKnown || len(c.Keywords) > 0 {
			return nil
		}
		if len(args) == 1 {
			return parts(m, c, args[0], strings.Fields(text))
		}
		most := -1
		if len(args) > 2 {
			if most, isKnown = args[2].KnownInteger(); !isKnown || !m.File().Language.CallsTypes {
				return nil
			}
			most++
		}
		search, _ := searchOf(args[1])
		if search == nil || m.File().Language.FieldsAreVariables && strings.Contains(search.String(), `\`) {
			return nil
		}
		return parts(m, c, args[0], search.Split(text, cmp.Or(most, -1)))
	})
}

// join takes its list and its separator in either order.
func join(m *eval.Machine, c *eval.Call) *term.Term {
	args := slices.Clone(c.Args)
	switch {
	case isForeign(c):
		return nil
	case len(args) == 1 && args[0].Value.IsList():
		args = append(args, term.Entry{Value: term.Text(",", c.Node.Span)})
	case len(args) == 1:
		return nil
	case len(args) > 2 || isText(args[0].Value) && args[1].Value.Kind == term.String:
		args = []term.Entry{{Value: m.NewList(c.Node, args[1:]).Term()}, args[0]}
	case isText(args[0].Value):
		args[0], args[1] = args[1], args[0]
	}
	return m.Lift("join", c.Node.Span, term.Values(args), func(values []*term.Term) *term.Term {
		items, isCertain := m.Exactly(values[0])
		if !isCertain {
			return nil
		}
		var pieces []term.Entry
		for i, item := range items {
			if i > 0 {
				pieces = append(pieces, term.Entry{Value: values[1], Expr: args[1].Expr})
			}
			pieces = append(pieces, item)
		}
		return m.Concat(c.Node.Span, pieces)
	})
}

// textFunction gets a call whose first value is a known text, and the texts of its other values.
type textFunction func(c *eval.Call, value *term.Term, text string, args []string) *term.Term
