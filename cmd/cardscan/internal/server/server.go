// Package server serves a card file for as long as it passes the scan.
package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"cardscan/hooks/wellknown"
	"cardscan/rules"
	"cardscan/scanner"
	"cardscan/scanner/report"
)

// ErrBlocked is why a card with a blocking finding is not served.
var ErrBlocked = errors.New("the card has a blocking finding")

// Options says what to serve, and where.
type Options struct {
	File   string
	Addr   string
	MaxAge time.Duration
	Scan   scanner.Options
	Log    io.Writer
}

// Run serves the file's exact bytes at both well-known paths until ctx ends.
func Run(ctx context.Context, options Options) error {
	addr, err := net.ResolveTCPAddr("tcp", options.Addr)
	if err != nil {
		return err
	}
	if addr.IP.IsLoopback() { // then only this machine gets the card, and it can reach such an endpoint
		options.Scan.AllowHosts = []string{"localhost", "*.localhost", "127.0.0.0/8", "::1"}
	}
	card := &watchedCard{Options: options}
	if err := card.reload(); err != nil {
		return fmt.Errorf("%s is not served: %w", rules.Printable(options.File), err)
	}
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return err
	}
	card.say("serving %s at http://%s%s", options.File, listener.Addr(), wellknown.Path)

	server := &http.Server{
		Handler:           wellknown.Handler{Card: card, MaxAge: options.MaxAge},
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	for tick := time.Tick(time.Second); ; { // so that a bad edit is reported before the next request
		select {
		case <-tick:
			card.JSON()
		case err := <-failed:
			return err
		case <-ctx.Done():
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
			defer cancel()
			if server.Shutdown(grace) != nil {
				return server.Close()
			}
			return nil
		}
	}
}

// watchedCard is the last version of the file that passed.
type watchedCard struct {
	Options
	mu        sync.Mutex
	good      []byte
	seen      []byte // the last version that was judged
	complaint string // the last one made, so that it is made once
}

func (c *watchedCard) LegacyJSON() []byte { return c.JSON() }

func (c *watchedCard) JSON() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.reload(); err != nil && err.Error() != c.complaint {
		c.complaint = err.Error()
		c.say("still serving the last good card: %v", err)
	}
	return c.good
}

// reload lints the very bytes that it will serve.
func (c *watchedCard) reload() error {
	data, err := scanner.ReadCard(c.File)
	if err != nil || c.good != nil && bytes.Equal(data, c.seen) {
		return err
	}
	c.seen, c.complaint = data, ""
	options := c.Scan
	options.Paths, options.Stdin, options.StdinPath = []string{"-"}, bytes.NewReader(data), c.File
	result, err := scanner.Scan(options)
	if err != nil {
		return err
	}
	if len(result.Findings) > 0 {
		_ = report.Write(c.Log, result, report.Options{}) // a broken log does not stop the service
	}
	if result.Verdict == scanner.Fail {
		return ErrBlocked
	}
	if c.good != nil {
		c.say("reloaded %s", c.File)
	}
	c.good = data
	return nil
}

func (c *watchedCard) say(format string, args ...any) {
	_, _ = fmt.Fprintln(c.Log, rules.PrintableLine(fmt.Sprintf(format, args...)))
}
