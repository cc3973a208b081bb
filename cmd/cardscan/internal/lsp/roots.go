package lsp

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"cardscan/scanner"
)

// roots keeps a session for each root that has had an open file.
type roots struct {
	options    scanner.Options
	workspaces []string // the editor's folders
	sessions   map[string]*scanner.Session
}

func (r *roots) close() {
	for _, session := range r.sessions {
		session.Close()
	}
}

// sessionFor finds a file's root. Where nothing marks one, the editor's folder counts, as a scan's current folder does.
func (r *roots) sessionFor(ctx context.Context, path string) (*scanner.Session, error) {
	folder := filepath.Dir(path)
	for !exists(folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	session, err := r.open(ctx, folder)
	if err != nil || isRepository(session) || exists(filepath.Join(session.Root(), ".cardlint.yaml")) {
		return session, err
	}
	for _, workspace := range r.workspaces {
		if strings.HasPrefix(folder, workspace+string(filepath.Separator)) {
			return r.open(ctx, workspace)
		}
	}
	return session, nil
}

func (r *roots) open(ctx context.Context, folder string) (*scanner.Session, error) {
	options := r.options
	options.Dir = folder
	session, err := scanner.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	if known := r.sessions[session.Root()]; known != nil {
		session.Close()
		return known, nil
	}
	r.sessions[session.Root()] = session
	return session, nil
}

func isRepository(session *scanner.Session) bool {
	return exists(filepath.Join(session.Root(), ".git"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// realFolder resolves the links in the part of a folder's path that exists, as a session does for its root.
func realFolder(folder string) string {
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return resolved
	}
	parent := filepath.Dir(folder)
	if parent == folder {
		return folder
	}
	return filepath.Join(realFolder(parent), filepath.Base(folder))
}
