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
	mu      sync.Mutex
	running *batch
}

type batch struct {
	repo *Repo
	cmd  *git.Command
	in   io.WriteCloser
	out  *bufio.Reader
}

func (s *batchSlot) read(ctx context.Context, repo *Repo, hash string, limit int) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.start(repo); err != nil {
		return nil, err
	}
	b := s.running
	stopWatching := context.AfterFunc(ctx, b.kill) // in a partial clone, git may be waiting for the network
	data, err := b.request(hash, limit)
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
	return nil, b.cmd.Failure(err)
}

func (s *batchSlot) start(repo *Repo) error {
	if s.running != nil && s.running.repo == repo {
		return nil
	}
	s.stop()
	cmd := repo.command(context.Background(), "cat-file", "--batch") // it outlives the scan that starts it
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return cmd.Failure(err)
	}
	s.running = &batch{repo: repo, cmd: cmd, in: in, out: bufio.NewReaderSize(out, 64<<10)}
	return nil
}

func (b *batch) kill() { _ = b.cmd.Process.Kill() } // it may have ended already

func (b *batch) request(hash string, limit int) ([]byte, error) {
	if _, err := io.WriteString(b.in, hash+"\n"); err != nil {
		return nil, err
	}
	header, err := b.out.ReadString('\n') // "<hash> <type> <size>", or "<hash> missing"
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
	_, err = io.ReadFull(b.out, data)
	return data[:size], err
}

func (s *batchSlot) stop() {
	if s.running != nil {
		s.running.kill()
		_ = s.running.cmd.Wait() // only to reap it
		s.running = nil
	}
}

func (s *batchSlot) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stop()
}
