package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

// editor is a client of "cardscan lsp". It shares no code with the server, so the two cannot share a mistake.
type editor struct {
	testing.TB
	dir     string
	host    string // in its URIs
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *textproto.Reader
	counter int // of requests and versions
}

type lspMessage struct {
	ID             *int
	Method         string
	Params, Result json.RawMessage
	Error          struct{ Code int }
}

type lspPosition struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type lspRange struct {
	Start lspPosition `json:"start"`
	End   lspPosition `json:"end"`
}

type lspDiagnostic struct {
	Range                 lspRange
	Severity              int
	Code, Source, Message string
	RelatedInformation    []struct{ Location struct{ Range lspRange } }
}

type lspEdit struct {
	Range   lspRange
	NewText string
}

// startEditor starts the server somewhere else than dir, and does not initialize it.
func startEditor(tb testing.TB, dir string, args ...string) *editor {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), 2*time.Minute) // so that a silent server fails the test
	e := &editor{TB: tb, dir: dir, cmd: exec.CommandContext(ctx, binary, append([]string{"lsp"}, args...)...)}
	e.cmd.Dir = tb.TempDir()
	in, inErr := e.cmd.StdinPipe()
	out, outErr := e.cmd.StdoutPipe()
	if inErr != nil || outErr != nil || e.cmd.Start() != nil {
		tb.Fatal("the server did not start")
	}
	tb.Cleanup(func() {
		cancel()
		_ = e.cmd.Wait()
	})
	e.in = in
	e.out = textproto.NewReader(bufio.NewReader(out))
	return e
}

func newEditor(tb testing.TB, dir string) *editor {
	tb.Helper()
	e := startEditor(tb, dir)
	e.request("initialize", `{"capabilities": {"textDocument": {
		"hover": {"contentFormat": ["markdown", "plaintext"]}, "publishDiagnostics": {"relatedInformation": true},
		"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}}}`)
	e.notify("initialized", `{}`)
	return e
}

func jsonText[T any](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func (e *editor) send(body string) {
	e.Helper()
	if _, err := fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) receive() (m lspMessage) {
	e.Helper()
	header, err := e.out.ReadMIMEHeader()
	if err != nil {
		e.Fatal("the server has ended: ", err)
	}
	length, _ := strconv.Atoi(header.Get("Content-Length"))
	body := make([]byte, length)
	if _, err := io.ReadFull(e.out.R, body); err != nil {
		e.Fatal(err)
	}
	if err := json.Unmarshal(body, &m); err != nil {
		e.Fatalf("%v: %s", err, body)
	}
	return m
}

func (e *editor) notify(method, params string) {
	e.Helper()
	e.send(fmt.Sprintf(`{"jsonrpc": "2.0", "method": %q, "params": %s}`, method, params))
}

// request passes over whatever comes before the response.
func (e *editor) request(method, params string) lspMessage {
	e.Helper()
	e.counter++
	e.send(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`, e.counter, method, params))
	for {
		if m := e.receive(); m.ID != nil && *m.ID == e.counter {
			return m
		}
	}
}

func (e *editor) uri(name string) string {
	if strings.HasPrefix(name, "untitled:") {
		return name
	}
	path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(e.dir, name)), "/")
	return (&url.URL{Scheme: "file", Host: e.host, Path: path}).String()
}

// diagnostics waits for a document's next ones, of that version or a later one.
func (e *editor) diagnostics(name string, version int) []lspDiagnostic {
	e.Helper()
	for {
		m := e.receive()
		if m.Method != "textDocument/publishDiagnostics" {
			continue
		}
		var params struct {
			URI         string
			Version     int
			Diagnostics []lspDiagnostic
		}
		if err := json.Unmarshal(m.Params, &params); err != nil || params.Diagnostics == nil {
			e.Fatalf("%v: %s", err, m.Params)
		}
		if params.URI == e.uri(name) && params.Version >= version {
			return params.Diagnostics
		}
	}
}

func (e *editor) open(name, text string) []lspDiagnostic {
	e.Helper()
	e.counter++
	e.notify("textDocument/didOpen", fmt.Sprintf(
		`{"textDocument": {"uri": %q, "languageId": "json", "version": %d, "text": %s}}`,
		e.uri(name), e.counter, jsonText(text)))
	return e.diagnostics(name, e.counter)
}

// edit replaces a part of a document or, if part is nil, all of it.
func (e *editor) edit(name string, part *lspRange, text string) []lspDiagnostic {
	e.Helper()
	change := jsonText(struct {
		Range *lspRange `json:"range,omitempty"`
		Text  string    `json:"text"`
	}{part, text})
	e.counter++
	e.notify("textDocument/didChange", fmt.Sprintf(
		`{"textDocument": {"uri": %q, "version": %d}, "contentChanges": [%s]}`, e.uri(name), e.counter, change))
	return e.diagnostics(name, e.counter)
}

// quickFixes gives the edits of each fix that is offered for a range.
func (e *editor) quickFixes(name string, part lspRange) (fixes [][]lspEdit) {
	e.Helper()
	response := e.request("textDocument/codeAction", fmt.Sprintf(
		`{"textDocument": {"uri": %q}, "range": %s, "context": {"diagnostics": []}}`, e.uri(name), jsonText(part)))
	var actions []struct {
		Kind string
		Edit struct{ Changes map[string][]lspEdit }
	}
	if err := json.Unmarshal(response.Result, &actions); err != nil {
		e.Fatalf("%v: %+v", err, response)
	}
	for _, action := range actions {
		if action.Kind == "quickfix" {
			fixes = append(fixes, action.Edit.Changes[e.uri(name)])
		}
	}
	return fixes
}

// hover gives the Markdown for a position, or "".
func (e *editor) hover(name string, at lspPosition) string {
	e.Helper()
	response := e.request("textDocument/hover",
		fmt.Sprintf(`{"textDocument": {"uri": %q}, "position": %s}`, e.uri(name), jsonText(at)))
	var hover struct{ Contents struct{ Value string } }
	if err := json.Unmarshal(response.Result, &hover); err != nil {
		e.Fatalf("%v: %+v", err, response)
	}
	return hover.Contents.Value
}

// expect checks the codes of some diagnostics. One without a code is "-".
func (e *editor) expect(diagnostics []lspDiagnostic, want ...string) {
	e.Helper()
	var codes []string
	for _, d := range diagnostics {
		codes = append(codes, cmp.Or(d.Code, "-"))
	}
	if !slices.Equal(codes, want) {
		e.Fatalf("want %v, got %+v", want, diagnostics)
	}
}

// offsetIn finds a position, in UTF-16 units, in a text.
func offsetIn(text string, at lspPosition) int {
	lines := strings.SplitAfter(text, "\n")
	start := string(utf16.Decode(utf16.Encode([]rune(lines[at.Line]))[:at.Character]))
	return len(strings.Join(lines[:at.Line], "")) + len(start)
}

func textIn(text string, part lspRange) string {
	return text[offsetIn(text, part.Start):offsetIn(text, part.End)]
}

func applyEdits(text string, edits []lspEdit) string {
	original := text
	slices.SortStableFunc(edits, func(a, b lspEdit) int {
		return offsetIn(original, a.Range.Start) - offsetIn(original, b.Range.Start)
	})
	for _, edit := range slices.Backward(edits) {
		text = text[:offsetIn(original, edit.Range.Start)] + edit.NewText + text[offsetIn(original, edit.Range.End):]
	}
	return text
}
