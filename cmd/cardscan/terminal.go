package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"cardscan/rules/safetext"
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

// showProgress keeps a count on a terminal once the work has run for a while. Calling done clears it.
func showProgress(after time.Duration, format string, count *atomic.Int64) (done func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for wait, erase := after, ""; ; wait, erase = 200*time.Millisecond, "\r\x1b[K" {
			select {
			case <-time.After(wait):
				fmt.Fprintf(os.Stderr, "\r"+format, count.Load())
			case <-stop:
				fmt.Fprint(os.Stderr, erase)
				return
			}
		}
	})
	return func() {
		close(stop)
		drawing.Wait()
	}
}
