package jsontree

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

func (f *Fault) Error() string { return f.Cause }

// explain turns the decoder's error into the cause as a person would put it.
func explain(text string, err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	at := len(text)
	detail := err.Error()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntax.Err != nil {
		at = min(int(syntax.ByteOffset), len(text))
		detail = syntax.Err.Error()
	}
	if marker := strings.Index("\n"+text, "\n<<<<<<<"); marker >= 0 {
		return &Fault{Span: Span{marker, marker + len("<<<<<<<")}, Cause: "it holds a merge conflict marker"}
	}
	if strings.TrimSpace(text) == "" {
		return &Fault{Cause: "the file is empty"}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		end := len(strings.TrimRight(text, " \t\r\n"))
		return &Fault{Span: Span{end, end}, Cause: "it ends before its brackets or quotes are closed"}
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return &Fault{Span: Span{at, at + size}, Cause: cause(text, text[at:], detail)}
}

func cause(text, rest, detail string) string {
	starts := func(s string, prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
	}
	next, size := utf8.DecodeRuneInString(rest)
	switch {
	case starts(text, "version https://git-lfs"):
		return "it is a Git LFS pointer, not the card"
	case starts(strings.TrimSpace(text), "<"):
		return "it is HTML or XML, such as an error page"
	case strings.IndexByte(text[:min(len(text), 4)], 0) >= 0:
		return "it holds NUL bytes, as UTF-16 without a byte-order mark does"
	case starts(rest, "//", "/*", "#"):
		return "it holds a comment, which JSON does not allow"
	case next == ',' && starts(strings.TrimSpace(rest[size:]), "}", "]"):
		return "it has a trailing comma"
	case starts(rest, "'", "“", "”", "‘", "’"):
		return "it uses single or curly quotes, where JSON needs straight double ones"
	case next == utf8.RuneError && size == 1:
		return "it is not UTF-8"
	case starts(rest, `\u`):
		return `a \u escape is incomplete or half of a surrogate pair`
	case next == '\\':
		return "a backslash starts no JSON escape"
	}
	return "it is not JSON: " + detail
}
