package source

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"cardscan/scanner/git"
)

// maxBatches bounds the open git processes. One is the root repository's, and its submodules share the others.
const maxBatches = 5

// batchSlot is room for one running git cat-file --batch. It serves the repository that used it last.
type batchSlot struct {
	mu   sync.Mutex
	repo *Repo // nil unless git is running
	cmd  *git.Command
	in   io.Writer
	out  *bufio.Reader
}

func (s *batchSlot) read(ctx context.Context, repo *Repo, hash string, limit int) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.start(repo); err != nil {
		return nil, err
	}
	process := s.cmd.Process
	stopWatching := context.AfterFunc(ctx, func() { _ = process.Kill() }) // git may be waiting for the network
	data, err := s.request(hash, limit)
	if !stopWatching() {
		s.stop()
		return nil, ctx.Err()
	}
	if err == nil || errors.Is(err, errMissingObject) {
		return data, err
	}
	s.stop() // it has died, or is in the middle of an object that is too large
	if isRefusal(err) {
		return nil, err
	}
	return nil, s.cmd.Failure(err)
}

func (s *batchSlot) start(repo *Repo) error {
	if s.repo == repo {
		return nil
	}
	s.stop()
	cmd := repo.command(context.Background(), "cat-file", "--batch") // it outlives the scan that starts it
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return cmd.Failure(err)
	}
	s.repo, s.cmd, s.in, s.out = repo, cmd, in, bufio.NewReaderSize(out, 64<<10)
	return nil
}

func (s *batchSlot) request(hash string, limit int) ([]byte, error) {
	if _, err := io.WriteString(s.in, hash+"\n"); err != nil {
		return nil, err
	}
	header, err := s.out.ReadString('\n') // "<hash> <type> <size>", or "<hash> missing"
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil {
		return nil, fmt.Errorf("git object %s %w", hash, errMissingObject)
	}
	if size > limit {
		return nil, tooLarge(int64(size), limit)
	}
	data := make([]byte, size+1) // and a line end
	_, err = io.ReadFull(s.out, data)
	return data[:size], err
}

func (s *batchSlot) stop() {
	if s.repo != nil {
		_ = s.cmd.Process.Kill() // it may have ended already
		_ = s.cmd.Wait()         // only to reap it
		s.repo = nil
	}
}

func (s *batchSlot) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stop()
}
