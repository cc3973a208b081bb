// Package server serves a card file for as long as it passes the scan.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"cardscan/hooks/wellknown"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// ErrBlocked is why a card with a blocking finding is not served.
var ErrBlocked = errors.New("the card has a blocking finding")

var errCardInCode = errors.New("serve leaves cards in code alone, since their program serves them; name a JSON card")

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
	options.Scan.Paths = []string{options.File} // its repository is the root
	session, err := scanner.Open(ctx, options.Scan)
	if err != nil {
		return err
	}
	defer session.Close()
	card, err := watch(ctx, session, options)
	if err != nil {
		return fmt.Errorf("%s is not served: %w", safetext.Printable(options.File), err)
	}
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return err
	}
	card.say(fmt.Sprintf("serving %s at http://%s%s", options.File, listener.Addr(), wellknown.Path))

	server := &http.Server{
		Handler:           wellknown.Handler{Card: card, MaxAge: options.MaxAge},
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       10 * time.Second,
		WriteTimeout:      30 * time.Second,
		IdleTimeout:       time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	everySecond := time.Tick(time.Second)
	for {
		select {
		case <-everySecond:
			card.retry()
		case err := <-failed:
			return err
		case <-ctx.Done():
			return shutDown(ctx, server)
		}
	}
}

func shutDown(ctx context.Context, server *http.Server) error {
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
