package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"cardscan/rules"
	"cardscan/scanner"
)

// document is a buffer that is open in the editor.
type document struct {
	uri     uri.URI // as the editor spells it
	path    string  // "" if the buffer has no file
	version int32
	text    text
	session *scanner.Session // nil until its root is known

	stale     bool // the editor waits for diagnostics
	wasCard   bool // by its content alone; it stays one while it is half typed
	findings  []rules.Finding
	rules     []rules.Rule
	published []byte // the last diagnostics, encoded
}

func (s *server) open(m message) error {
	params, err := decode[protocol.DidOpenTextDocumentParams](m)
	if err != nil {
		return err
	}
	// The library respells a URI in one standard way, which not every editor recognizes as its own.
	var original struct{ TextDocument struct{ URI string } }
	if err := json.Unmarshal(m.params, &original); err != nil {
		return err
	}
	item := params.TextDocument
	d := &document{
		uri:     uri.URI(original.TextDocument.URI),
		version: item.Version,
		text:    newText(item.Text, s.editor.encoding),
		stale:   true,
	}
	if item.URI.IsFile() {
		folder, name := filepath.Split(pathOf(item.URI))
		d.path = filepath.Join(realFolder(filepath.Clean(folder)), name)
	}
	s.documents[item.URI] = d
	return nil
}

func (s *server) change(m message) error {
	params, err := decode[protocol.DidChangeTextDocumentParams](m)
	if err != nil {
		return err
	}
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return fmt.Errorf("%s is not open", params.TextDocument.URI)
	}
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			d.text = d.text.replace(change.Range, change.Text)
		case *protocol.TextDocumentContentChangeWholeDocument:
			d.text = newText(change.Text, s.editor.encoding)
		}
	}
	d.version = params.TextDocument.Version
	d.stale = true
	return nil
}

func (s *server) close(ctx context.Context, m message) error {
	params, err := decode[protocol.DidCloseTextDocumentParams](m)
	if err != nil {
		return err
	}
	if d := s.documents[params.TextDocument.URI]; d != nil {
		delete(s.documents, params.TextDocument.URI)
		s.sendDiagnostics(ctx, d, []protocol.Diagnostic{})
	}
	return nil
}

func (s *server) publishStale(ctx context.Context) {
	for _, d := range s.documents {
		if d.stale {
			s.publish(ctx, d)
		}
	}
}

// publish lints a document, and sends the diagnostics if the editor waits for them or they have changed.
func (s *server) publish(ctx context.Context, d *document) {
	verdict := s.lint(ctx, d)
	d.findings = verdict.findings
	d.rules = verdict.rules
	s.sendDiagnostics(ctx, d, s.diagnostics(d, verdict))
	d.stale = false
}

func (s *server) sendDiagnostics(ctx context.Context, d *document, diagnostics []protocol.Diagnostic) {
	params, err := protocol.Marshal(protocol.PublishDiagnosticsParams{
		URI:         d.uri,
		Version:     protocol.NewOptional(d.version),
		Diagnostics: diagnostics,
	})
	switch {
	case err != nil:
		s.conn.log(ctx, err.Error())
	case d.stale || !bytes.Equal(params, d.published):
		s.conn.notify(ctx, protocol.MethodTextDocumentPublishDiagnostics, params)
		d.published = params
	}
}
