package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxRedirects = 5
	maxTries     = 4
)

var (
	errNoCard = errors.New("the answer is not an Agent Card")

	// errFolder is a redirect that adds a final slash. An agent's base URL gets one, and its card is further down.
	errFolder = errors.New("it is a folder")
)

// statusError is an answer other than 200 OK.
type statusError struct {
	code       int
	retryAfter time.Duration
}

func (e statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.code, http.StatusText(e.code))
}

func meansNoCardThere(err error) bool {
	status, isStatus := errors.AsType[statusError](err)
	return errors.Is(err, errNoCard) || isStatus && !IsOutage(status.code)
}

func (c *Client) getWithRetries(ctx context.Context, request Request, mayBeFolder bool) ([]byte, error) {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval = c.firstWait
	deadline, _ := ctx.Deadline()
	var last error // says more than the error that ends the retries
	data, _ := backoff.Retry(ctx, func() ([]byte, error) {
		var data []byte
		data, last = c.get(ctx, request, mayBeFolder)
		switch status, _ := errors.AsType[statusError](last); {
		case !IsOutage(status.code):
			return data, backoff.Permanent(last)
		case status.retryAfter > 0:
			return nil, &backoff.RetryAfterError{Duration: status.retryAfter}
		}
		return nil, last
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(time.Until(deadline)))
	return data, last
}

// get follows redirects to a card. The user's headers stay behind at the first one that leaves the origin.
func (c *Client) get(ctx context.Context, request Request, mayBeFolder bool) ([]byte, error) {
	first := request
	for range maxRedirects + 1 {
		answer, next, err := c.getOnce(ctx, request)
		switch {
		case errors.As(err, new(statusError)) || err != nil && len(request.Headers) == len(first.Headers):
			return nil, err
		case err != nil: // it names the other host, and that name may repeat a header
			return nil, errors.New("it redirects to another origin, which gave no complete answer")
		case next == nil:
			return cardIn(answer, first.Headers)
		case next.User != nil:
			return nil, errors.New("it redirects to a URL with a user name or password")
		case Origin(next) == Origin(request.URL):
			if mayBeFolder && next.Path == first.URL.Path+"/" {
				return nil, errFolder
			}
		case next.Scheme == "https":
			request.Headers = nil
		case len(first.Headers) > 0: // the URL may repeat one
			return nil, errors.New("it redirects to a URL that is neither https nor the same origin")
		default:
			return nil, fmt.Errorf("it redirects to %s, which is neither https nor the same origin", Show(next))
		}
		request.URL = next
	}
	return nil, fmt.Errorf("it redirects more than %d times", maxRedirects)
}

// getOnce returns the body of a 200 OK, or else where a redirect leads.
func (c *Client) getOnce(ctx context.Context, request Request) (answer []byte, next *url.URL, err error) {
	response, err := c.Send(ctx, request)
	if err != nil {
		return nil, nil, Explain(err, c.timeLimit)
	}
	defer func() { _ = response.Body.Close() }()
	if next := RedirectOf(response); next != nil {
		return nil, next, nil
	}
	if response.StatusCode != http.StatusOK {
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // a date gets the usual wait
		return nil, nil, statusError{response.StatusCode, time.Duration(seconds) * time.Second}
	}
	if answer, err = io.ReadAll(response.Body); err != nil {
		return nil, nil, Explain(err, c.timeLimit)
	}
	return answer, nil, nil
}

// RedirectOf returns where an answer sends the client, or nil.
func RedirectOf(response *http.Response) *url.URL {
	if next, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		return next
	}
	return nil
}
