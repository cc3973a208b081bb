// Package fetch downloads Agent Cards. It is the only part of cardscan that connects to anything.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"cardscan/rules"
	"cardscan/rules/safetext"
)

// The limits of one download. Its time includes redirects, retries and the older well-known path.
const (
	timeLimit     = 30 * time.Second
	maxRedirects  = 5
	maxTries      = 4
	maxHeaderSize = 64 << 10
)

// maxParallel is how many downloads run at a time.
const maxParallel = 8

// Client downloads cards.
type Client struct {
	http      *http.Client
	userAgent string
	timeLimit time.Duration
	firstWait time.Duration // before the first retry
}

// NewClient makes a client that honours the proxy variables, and sends no cookies or credentials.
func NewClient(userAgent string) *Client {
	transport := &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		MaxResponseHeaderBytes: maxHeaderSize,
		DisableKeepAlives:      true, // a long list would otherwise leave one connection open for each host
	}
	return &Client{
		http:      &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		userAgent: userAgent,
		timeLimit: timeLimit,
		firstWait: 500 * time.Millisecond,
	}
}

// Download is a card's bytes, or why they could not be had.
type Download struct {
	Data []byte
	Err  error
}

// Each downloads the cards, a few at a time. It calls done once for each, from one goroutine at a time, in any order.
func (c *Client) Each(ctx context.Context, addresses []*url.URL, done func(i int, download Download)) {
	var (
		running sync.WaitGroup
		turn    sync.Mutex
	)
	slots := make(chan struct{}, maxParallel)
	for i, address := range addresses {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			data, err := c.card(ctx, address)
			turn.Lock()
			defer turn.Unlock()
			done(i, Download{data, err})
		})
	}
	running.Wait()
}

// card takes a URL with no path to mean the well-known path, and then the older one.
func (c *Client) card(ctx context.Context, address *url.URL) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeLimit)
	defer cancel()
	if address.Path != "" && address.Path != "/" {
		return c.getWithRetries(ctx, address)
	}
	data, err := c.getWithRetries(ctx, withPath(address, "/.well-known/agent-card.json"))
	if !meansNoCardThere(err) { // during an outage, the older card would pass for a change
		return data, err
	}
	data, olderErr := c.getWithRetries(ctx, withPath(address, "/.well-known/agent.json"))
	if olderErr != nil {
		return nil, fmt.Errorf("%w; %w", err, olderErr)
	}
	return data, nil
}

func withPath(address *url.URL, path string) *url.URL {
	changed := *address
	changed.Path = path
	return &changed
}

var errNoCard = errors.New("the answer is not an Agent Card")

// statusError is an answer other than 200 OK.
type statusError struct {
	code       int
	retryAfter time.Duration
}

func (e statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.code, http.StatusText(e.code))
}

// mayPass reports whether the same request may succeed a moment later.
func (e statusError) mayPass() bool {
	return e.code == http.StatusTooManyRequests || e.code >= http.StatusInternalServerError
}

func meansNoCardThere(err error) bool {
	status, isStatus := errors.AsType[statusError](err)
	return errors.Is(err, errNoCard) || isStatus && !status.mayPass()
}

func (c *Client) getWithRetries(ctx context.Context, address *url.URL) ([]byte, error) {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval = c.firstWait
	deadline, _ := ctx.Deadline()
	var last error // says more than the error that ends the retries
	data, err := backoff.Retry(ctx, func() ([]byte, error) {
		var data []byte
		data, last = c.get(ctx, address)
		switch status, _ := errors.AsType[statusError](last); {
		case !status.mayPass():
			return data, backoff.Permanent(last)
		case status.retryAfter > 0:
			return nil, &backoff.RetryAfterError{Duration: status.retryAfter}
		}
		return nil, last
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(time.Until(deadline)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Show(address), c.explain(last))
	}
	return data, nil
}

func (c *Client) explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("no complete answer within %s", c.timeLimit)
	}
	if withURL, found := errors.AsType[*url.Error](err); found { // its text has the query, and may have the server's
		return errors.New(safetext.Printable(withURL.Err.Error()))
	}
	return err
}

func (c *Client) get(ctx context.Context, address *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json, */*;q=0.1")
	request.Header.Set("User-Agent", c.userAgent)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // a date gets the usual wait
		return nil, statusError{response.StatusCode, time.Duration(seconds) * time.Second}
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, rules.MaxCardSize+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the answer broke off: %w", err)
	case len(data) > rules.MaxCardSize:
		return nil, fmt.Errorf("the answer is larger than the limit of %d MiB", rules.MaxCardSize>>20)
	}
	switch card := rules.Parse(data); {
	case card.IsCard():
		return data, nil
	case card.Err() != nil:
		return nil, fmt.Errorf("%w (%w)", errNoCard, card.Err())
	}
	return nil, errNoCard
}
