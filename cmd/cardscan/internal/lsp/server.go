// Package lsp is a language server that shows a scan's findings in the buffers of an editor.
//
// One goroutine does all the work, in the order of the messages, so nothing here is locked.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// ErrNoShutdown means that the editor ended, or sent "exit", without "shutdown". The protocol asks for exit status 1.
var ErrNoShutdown = errors.New("the editor left without a shutdown")

// Options are the settings of a server.
type Options struct {
	Scan    scanner.Options // for each repository; Dir is set by the server
	Version string

	EditorProcess int // the server ends when this process does; 0 for none
}

type phase uint8

const (
	starting phase = iota
	running
	shutDown
)

type server struct {
	conn      *connection
	version   string
	roots     roots
	phase     phase
	editor    capabilities
	documents map[uri.URI]*document

	editorProcesses []int
}

// Run serves one editor until it sends "exit", or until its input, its process or ctx ends.
func Run(ctx context.Context, in io.ReadCloser, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{
		conn:      connect(ctx, in, out),
		version:   options.Version,
		roots:     roots{options: options.Scan, sessions: map[string]*scanner.Session{}},
		documents: map[uri.URI]*document{},
	}
	defer s.roots.close()
	s.watch(options.EditorProcess)
	recheck := time.After(recheckInterval)
	for s.conn.writeErr == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-recheck:
			if slices.ContainsFunc(s.editorProcesses, hasEnded) {
				return s.exit()
			}
			recheck = time.After(s.recheckAll(ctx))
		case m, open := <-s.conn.incoming:
			switch {
			case !open && errors.Is(s.conn.readErr, io.EOF):
				return nil
			case !open:
				return fmt.Errorf("reading from the editor: %w", s.conn.readErr)
			case m.method == protocol.MethodExit:
				return s.exit()
			}
			s.handle(ctx, m)
			if len(s.conn.incoming) == 0 { // of a burst of keystrokes, only the last is linted
				s.publishStale(ctx)
			}
		}
	}
	return fmt.Errorf("writing to the editor: %w", s.conn.writeErr)
}

func (s *server) exit() error {
	if s.phase != shutDown {
		return ErrNoShutdown
	}
	return nil
}

const recheckInterval = time.Second

// recheckAll follows changes of the config, pins, keys and baseline, which many editors do not report.
// It returns the time until the next check, which keeps this work to a fiftieth of the server's time.
func (s *server) recheckAll(ctx context.Context) time.Duration {
	start := time.Now()
	for _, d := range s.documents {
		s.publish(ctx, d)
	}
	return max(recheckInterval, 50*time.Since(start))
}

func (s *server) handle(ctx context.Context, m message) {
	switch {
	case m.invalid != nil:
		s.conn.send(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, m.invalid))
	case m.isRequest:
		s.publishStale(ctx) // an answer is about the latest text
		result, err := s.answer(m)
		s.conn.send(ctx, jsonrpc2.NewResponse(m.id, result, err))
	case s.phase == running:
		if err := s.notice(ctx, m); err != nil {
			s.conn.log(ctx, safetext.Printable(err.Error()))
		}
	}
}

func (s *server) answer(m message) ([]byte, error) {
	switch {
	case s.phase == starting && m.method == protocol.MethodInitialize:
		return handleRequest(m, s.initialize)
	case s.phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	}
	switch m.method {
	case protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case protocol.MethodShutdown:
		s.phase = shutDown
		clear(s.documents)
		return []byte("null"), nil
	case protocol.MethodTextDocumentHover:
		return handleRequest(m, s.hover)
	case protocol.MethodTextDocumentCodeAction:
		return handleRequest(m, s.quickFixes)
	}
	return nil, jsonrpc2.NewError(jsonrpc2.MethodNotFound, "unknown method "+safetext.Quote(m.method))
}

// notice acts on a notification. The protocol lets a server pass over those that it does not know.
func (s *server) notice(ctx context.Context, m message) error {
	switch m.method {
	case protocol.MethodTextDocumentDidOpen:
		return s.open(m)
	case protocol.MethodTextDocumentDidChange:
		return s.change(m)
	case protocol.MethodTextDocumentDidClose:
		return s.close(ctx, m)
	case protocol.MethodTextDocumentDidSave, protocol.MethodWorkspaceDidChangeWatchedFiles:
		for _, d := range s.documents {
			d.stale = true
			if d.session != nil && !isRepository(d.session) { // a new config may give it another root
				d.session = nil
			}
		}
	}
	return nil
}

func (s *server) initialize(params *protocol.InitializeParams) protocol.InitializeResult {
	s.phase = running
	s.editor = capabilitiesOf(params.Capabilities)
	s.watch(int(orZero(params.ProcessID)))
	s.roots.workspaces = workspacesOf(params)
	result := protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "cardscan", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: s.editor.encoding,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
				Save:      protocol.Boolean(true),
			},
			HoverProvider: protocol.Boolean(true),
		},
	}
	if s.editor.quickFixes {
		result.Capabilities.CodeActionProvider = &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix},
		}
	}
	return result
}

func workspacesOf(params *protocol.InitializeParams) []string {
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; root != nil { //nolint:staticcheck // deprecated, but all that some editors send
		folders = append(folders, protocol.WorkspaceFolder{URI: *root})
	}
	var paths []string
	for _, folder := range folders {
		if folder.URI.IsFile() {
			paths = append(paths, realFolder(pathOf(folder.URI)))
		}
	}
	return paths
}
