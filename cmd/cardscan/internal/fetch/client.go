// Package fetch downloads Agent Cards. Its Client is the only part of cardscan that connects to anything.
package fetch

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"

	"cardscan/rules/card"
	"cardscan/rules/safetext"
)

const maxHeaderSize = 64 << 10

// Client makes requests.
type Client struct {
	transport http.RoundTripper
	userAgent string
	timeLimit time.Duration // of one download
	firstWait time.Duration // before the first retry
}

// NewClient makes a client that honours the proxy variables, and keeps no cookies.
func NewClient(userAgent string) *Client {
	return &Client{
		transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			MaxResponseHeaderBytes: maxHeaderSize,
			DisableKeepAlives:      true, // a long list would otherwise leave one connection open for each host
		},
		userAgent: userAgent,
		timeLimit: timeLimit,
		firstWait: 500 * time.Millisecond,
	}
}

// Request is a GET, or a POST if it has a body.
type Request struct {
	URL     *url.URL
	Version string // of A2A
	Accept  string
	Headers Headers
	JSON    []byte
}

// Send makes one request, and follows no redirect. Reading more of the answer than a card may hold is an error.
// Pass any error through [Explain] before it is printed.
func (c *Client) Send(ctx context.Context, r Request) (*http.Response, error) {
	method := http.MethodGet
	header := http.Header{"User-Agent": {c.userAgent}, "Accept": {r.Accept}}
	if r.JSON != nil {
		method = http.MethodPost
		header.Set("Content-Type", "application/json")
	}
	header.Set(versionHeader, r.Version)
	maps.Copy(header, r.Headers)
	request, err := http.NewRequestWithContext(ctx, method, r.URL.String(), bytes.NewReader(r.JSON))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, card.MaxSize)
	return response, nil
}

// Explain words an error of Send, or of reading its answer, so that it is safe to print.
func Explain(err error, timeLimit time.Duration) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("no complete answer within %s", timeLimit)
	case errors.As(err, new(*http.MaxBytesError)):
		return fmt.Errorf("the answer is larger than the limit of %d MiB", card.MaxSize>>20)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the answer broke off")
	}
	if errors.As(err, new(*net.OpError)) || errors.As(err, new(*tls.CertificateVerificationError)) {
		return errors.New(safetext.Printable(err.Error()))
	}
	return errors.New("there was no valid HTTP answer") // the error quotes the answer, which may repeat a header
}

// IsOutage reports whether a status says that the same request may succeed a moment later.
func IsOutage(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError
}
