package builtin

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

const opPattern = "pattern"

func texts() table {
	all := table{
		"text": func(c call) *term.Term {
			if len(c.Args) == 0 {
				return c.text("")
			}
			return c.m.Concat(c.Node.Span, c.Args[:1])
		},
		"pattern": func(c call) *term.Term {
			written, _ := c.Arg(0).KnownText()
			pattern := c.m.Pure(opPattern, written, c.Node.Span)
			pattern.Default = &term.Term{Kind: term.String, Label: written}
			return pattern
		},
		"format": needs(1, func(c call) *term.Term {
			if !isText(c.Arg(0)) {
				return nil
			}
			return fill(c, "format", braceSlot)
		}),
		"printf": needs(1, func(c call) *term.Term { return fill(c, "%", percentSlot) }),
		"join":   needs(1, join),
		"host and port": needs(2, func(c call) *term.Term {
			if host, _ := c.Arg(0).KnownText(); strings.Contains(host, ":") {
				return nil
			}
			return c.m.Concat(c.Node.Span, []term.Entry{c.Args[0], {Value: c.text(":")}, c.Args[1]})
		}),
		"replace": replace("replace", -1), "replace first": replace("replace first", 1), "split": ofText(1, split),
		"starts": onText("starts", hasAffix(strings.HasPrefix)), "ends": onText("ends", hasAffix(strings.HasSuffix)),
		"lines": onText("lines", func(c call, value *term.Term, text string, _ []string) *term.Term {
			if text == "" {
				return c.list(nil)
			}
			return parts(c, value, strings.Split(strings.TrimSuffix(text, "\n"), "\n"))
		}),
		"partition": onText("partition", func(c call, value *term.Term, text string, args []string) *term.Term {
			before, after, _ := strings.Cut(text, strings.Join(args, ""))
			return parts(c, value, []string{before, text[len(before) : len(text)-len(after)], after})
		}),
	}
	for name, change := range rewrites() {
		all[name] = onText(name, func(_ call, value *term.Term, text string, args []string) *term.Term {
			return value.Rewritten(change(text, args))
		})
	}
	return all
}

// textFunction gets a call whose first value is a known text, and the texts of its other values.
type textFunction func(c call, value *term.Term, text string, args []string) *term.Term

func hasAffix(holds func(text, affix string) bool) textFunction {
	return func(c call, _ *term.Term, text string, args []string) *term.Term {
		return term.Boolean(holds(text, strings.Join(args, "")), c.Node.Span)
	}
}

// onText makes a function of a text, whose other arguments are texts or numbers.
func onText(name string, function textFunction) primitive {
	return ofText(1, func(c call) *term.Term {
		if trimmed := trimHoles(c, name); trimmed != nil {
			return trimmed
		}
		return c.lift(name, c.inputs(), func(values []*term.Term) *term.Term {
			args := make([]string, len(values))
			for i, value := range values {
				var isKnown bool
				if args[i], isKnown = value.KnownKey(); !isKnown {
					return nil
				}
			}
			c.m.Steps += len(args[0]) / 64
			if values[0].Kind != term.String {
				values = []*term.Term{term.Text(args[0], values[0].Span)}
			}
			return function(c, values[0], args[0], args[1:])
		})
	})
}

// trimHoles trims a string with holes, if that reaches none of them. It returns nil otherwise.
func trimHoles(c call, name string) *term.Term {
	value := c.Arg(0)
	isTrim := name == "trim" || name == "trim start" || name == "trim end"
	if !value.HasHoles() || !isTrim || len(c.Args) > 1 && !c.Arg(1).IsScalar() {
		return nil
	}
	isHole := func(piece term.Piece) bool { return piece.Hole != nil }
	start, end := slices.IndexFunc(value.Pieces, isHole), len(value.Pieces)
	for !isHole(value.Pieces[end-1]) {
		end--
	}
	var trimmed []term.Entry
	for i, pieces := range [][]term.Piece{value.Pieces[:start], value.Pieces[start:end], value.Pieces[end:]} {
		part := &term.Term{Kind: term.String, Span: value.Span, Pieces: pieces}
		if own := [...]string{"trim start", "", "trim end"}[i]; own != "" && (name == own || name == "trim") {
			if part = c.delegate(own, append([]*term.Term{part}, term.Values(c.Args[1:])...)...); part.IsEmpty() {
				return nil
			}
		}
		trimmed = append(trimmed, term.Entry{Value: part})
	}
	return c.m.Concat(value.Span, trimmed)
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
		"clean doc": plain(cleanDoc),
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

// cleanDoc is Python's inspect.cleandoc.
func cleanDoc(doc string) string {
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

func parts(c call, whole *term.Term, texts []string) *term.Term {
	if len(texts) > term.MaxEntries {
		return nil
	}
	c.m.Steps += len(texts) * (1 + len(whole.Pieces)/8)
	text, _ := whole.KnownText()
	items := make([]term.Entry, len(texts))
	offset := 0
	for i, part := range texts {
		offset += max(0, strings.Index(text[offset:], part))
		items[i] = c.entry(whole.Part(offset, offset+len(part)))
		offset += len(part)
	}
	return c.list(items)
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

func replace(name string, most int) primitive {
	return ofText(3, func(c call) *term.Term {
		return c.lift(name, c.inputs(), func(args []*term.Term) *term.Term {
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
			c.m.Steps += len(text) / 16
			var pieces []term.Entry
			offset := 0
			for _, match := range search.FindAllStringIndex(text, count) {
				if c.m.Steps += 1 + len(args[0].Pieces)/8; c.m.Exhausted() {
					return nil
				}
				pieces = append(pieces, term.Entry{Value: args[0].Part(offset, match[0])},
					term.Entry{Value: args[2], Expr: c.Args[2].Expr})
				offset = match[1]
			}
			return c.m.Concat(args[0].Span, append(pieces, term.Entry{Value: args[0].Part(offset, len(text))}))
		})
	})
}

func split(c call) *term.Term {
	return c.lift("split", c.inputs(), func(args []*term.Term) *term.Term {
		text, isKnown := args[0].KnownText()
		if !isKnown || len(c.Keywords) > 0 {
			return nil
		}
		if len(args) == 1 {
			return parts(c, args[0], strings.Fields(text))
		}
		most := -1
		if len(args) > 2 {
			if most, isKnown = args[2].KnownInteger(); !isKnown || !c.language().CallsTypes {
				return nil
			}
			most++
		}
		search, _ := searchOf(args[1])
		if search == nil || c.language().FieldsAreVariables && strings.Contains(search.String(), `\`) {
			return nil
		}
		return parts(c, args[0], search.Split(text, cmp.Or(most, -1)))
	})
}

// join takes its list and its separator in either order.
func join(c call) *term.Term {
	args := slices.Clone(c.Args)
	switch {
	case isForeign(c):
		return nil
	case len(args) == 1 && args[0].Value.IsList():
		args = append(args, term.Entry{Value: term.Text(",", c.Node.Span)})
	case len(args) == 1:
		return nil
	case len(args) > 2 || isText(args[0].Value) && args[1].Value.Kind == term.String:
		args = []term.Entry{{Value: c.list(args[1:])}, args[0]}
	case isText(args[0].Value):
		args[0], args[1] = args[1], args[0]
	}
	return c.lift("join", term.Values(args), func(values []*term.Term) *term.Term {
		items, isCertain := c.m.Exactly(values[0])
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
		return c.m.Concat(c.Node.Span, pieces)
	})
}
