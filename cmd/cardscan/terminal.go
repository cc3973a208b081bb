package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"cardscan/rules/safetext"
	"cardscan/scanner"
)

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColor(when string) (bool, error) {
	switch strings.ToLower(when) {
	case "always":
		return true, nil
	case "never":
		return false, nil
	case "auto":
		return os.Getenv("NO_COLOR") == "" && isTerminal(os.Stdout), nil
	}
	return false, fmt.Errorf("--color: unknown value %s; use auto, always or never", safetext.Quote(when))
}

// progress counts the cards on a terminal once a scan has run for two seconds.
type progress struct {
	mu    sync.Mutex
	timer *time.Timer
	done  int
	shown bool
}

func showProgress(options *scanner.Options) *progress {
	p := &progress{}
	if isTerminal(os.Stderr) && !slices.Contains(options.Paths, "-") {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.timer = time.AfterFunc(2*time.Second, p.draw)
		options.Progress = p.count
	}
	return p
}

func (p *progress) count(done int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done = max(p.done, done)
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		fmt.Fprintf(os.Stderr, "\rscanning: %d cards so far", p.done)
		p.shown = true
		p.timer.Reset(200 * time.Millisecond)
	}
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = nil
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
