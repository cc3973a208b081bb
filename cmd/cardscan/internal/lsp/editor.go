package lsp

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// capabilities is what the editor has said that it understands.
type capabilities struct {
	encoding           protocol.PositionEncodingKind
	hoverFormat        protocol.MarkupKind
	relatedInformation bool
	quickFixes         bool // code actions that carry their edits
	preferredFixes     bool
}

func capabilitiesOf(editor protocol.ClientCapabilities) capabilities {
	document := orZero(editor.TextDocument)
	actions := orZero(document.CodeAction)
	return capabilities{
		encoding: firstKnown(orZero(editor.General).PositionEncodings,
			protocol.PositionEncodingKindUTF16, protocol.PositionEncodingKindUTF8, protocol.PositionEncodingKindUTF32),
		hoverFormat: firstKnown(orZero(document.Hover).ContentFormat,
			protocol.MarkupKindPlainText, protocol.MarkupKindMarkdown),
		relatedInformation: orZero(orZero(document.PublishDiagnostics).RelatedInformation),
		quickFixes:         actions.CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		preferredFixes:     orZero(actions.IsPreferredSupport),
	}
}

func orZero[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}

// firstKnown takes the editor's first choice among the known ones. Every editor supports the first of those.
func firstKnown[T comparable](choices []T, known ...T) T {
	for _, choice := range choices {
		if slices.Contains(known, choice) {
			return choice
		}
	}
	return known[0]
}

// watch has the server end with the editor's process. One that it cannot see, as from a container, is not watched.
func (s *server) watch(pid int) {
	if pid > 0 && !hasEnded(pid) {
		s.editorProcesses = append(s.editorProcesses, pid)
	}
}

func hasEnded(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil { // only on Windows
		return true
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// pathOf gives the path of a file URI, in which the host "localhost" means the same as none.
func pathOf(file uri.URI) string {
	if file.Authority() == "localhost" {
		return filepath.Clean(uri.File(file.Path()).FsPath())
	}
	return filepath.Clean(file.FsPath())
}
