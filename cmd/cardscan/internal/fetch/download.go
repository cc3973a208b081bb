package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"cardscan/rules/card"
)

// timeLimit is for one download, with its redirects and retries and all the paths that it tries.
const timeLimit = 30 * time.Second

// The versions of A2A that a request may name.
const (
	Version10 = "1.0"
	Version03 = "0.3"
)

const (
	wellKnownPath = "/.well-known/agent-card.json"
	oldPath       = "/.well-known/agent.json"
)

// Server is an address that the user typed or listed, with the headers for its origin.
type Server struct {
	URL     *url.URL
	Headers Headers
}

// Download is what a server gives the clients that ask for its card.
type Download struct {
	URL   *url.URL // where the card was found, before any redirect
	Card  []byte   // for 1.0 clients, or else the only one
	Older []byte   // for 0.3 clients; nil unless it is another card

	Refused       string // the version whose clients get no card, if there is one
	OnlyAtOldPath bool
}

// Base is the path that the well-known path was found below. It reports false if the card is somewhere else.
func (d Download) Base() (string, bool) {
	if base, found := strings.CutSuffix(d.URL.Path, wellKnownPath); found {
		return base, true
	}
	return strings.CutSuffix(d.URL.Path, oldPath)
}

// Download tries the URL itself if it has a path, then the well-known path below it, and then the older one.
// It goes on only when there is no card: during an outage, the card at the next path would pass for a change.
func (c *Client) Download(ctx context.Context, server Server) (Download, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeLimit)
	defer cancel()
	typed := server.URL
	var failures []string
	for queue := placesToTry(typed); len(queue) > 0; queue = queue[1:] {
		place := queue[0]
		download, err := c.downloadAt(ctx, Server{place, server.Headers}, place == typed && len(queue) > 1)
		if err == nil {
			download.OnlyAtOldPath = strings.HasSuffix(place.Path, oldPath) && (place != typed || c.lacksNewPath(ctx, server))
			return download, nil
		}
		if errors.Is(err, errFolder) {
			queue = append(queue, below(typed, "/"))
			continue
		}
		failures = append(failures, Show(place)+": "+err.Error())
		if !meansNoCardThere(err) {
			break
		}
	}
	return Download{}, errors.New(strings.Join(failures, "; "))
}

func placesToTry(typed *url.URL) []*url.URL {
	wellKnown := []*url.URL{below(typed, wellKnownPath), below(typed, oldPath)}
	switch {
	case strings.Trim(typed.Path, "/") == "":
		return wellKnown
	case strings.HasSuffix(strings.ToLower(typed.Path), ".json"):
		return []*url.URL{typed}
	}
	return append([]*url.URL{typed}, wellKnown...)
}

func below(address *url.URL, path string) *url.URL {
	changed := *address
	changed.Path = strings.TrimRight(address.Path, "/") + path
	changed.RawPath = strings.TrimRight(address.EscapedPath(), "/") + path
	return &changed
}

// lacksNewPath is for a server whose URL is the old well-known path.
func (c *Client) lacksNewPath(ctx context.Context, server Server) bool {
	base := *server.URL
	base.Path = strings.TrimSuffix(base.Path, oldPath)
	_, err := c.get(ctx, cardRequest(Server{below(&base, wellKnownPath), server.Headers}, Version10), false)
	return meansNoCardThere(err)
}

// downloadAt asks as a client of each version, since a server may choose its card by that.
func (c *Client) downloadAt(ctx context.Context, place Server, mayBeFolder bool) (Download, error) {
	current, err := c.getWithRetries(ctx, cardRequest(place, Version10), mayBeFolder)
	if err != nil && !meansNoCardThere(err) {
		return Download{}, err
	}
	older, olderErr := c.getWithRetries(ctx, cardRequest(place, Version03), mayBeFolder)
	switch {
	case olderErr != nil && !meansNoCardThere(olderErr):
		return Download{}, olderErr
	case err != nil && olderErr != nil:
		return Download{}, err
	case err != nil:
		return Download{URL: place.URL, Card: older, Refused: Version10}, nil
	case olderErr != nil:
		return Download{URL: place.URL, Card: current, Refused: Version03}, nil
	case sameCard(current, older):
		older = nil
	}
	return Download{URL: place.URL, Card: current, Older: older}, nil
}

func cardRequest(place Server, version string) Request {
	return Request{URL: place.URL, Version: version, Accept: "application/json, */*;q=0.1", Headers: place.Headers}
}

func sameCard(a, b []byte) bool {
	if string(a) == string(b) {
		return true
	}
	digest := card.Parse(a).Digest()
	return digest != "" && digest == card.Parse(b).Digest()
}

// cardIn returns the answer if it is a card that is safe to print.
func cardIn(answer []byte, sent Headers) ([]byte, error) {
	switch parsed := card.Parse(answer); {
	case parsed.IsCard():
		return answer, sent.checkNotRepeated(answer, parsed)
	case parsed.Err() != nil && len(sent) == 0: // the cause may quote the answer, and the answer a header
		return nil, fmt.Errorf("%w (%w)", errNoCard, parsed.Err())
	}
	return nil, errNoCard
}
