package wellknown

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"
)

// The paths at which clients look for a card.
const (
	Path       = "/.well-known/agent-card.json"
	LegacyPath = "/.well-known/agent.json"
)

// Source gives the bytes to serve at Path and at LegacyPath. *Card is one.
// It is asked on every request, from many goroutines.
type Source interface {
	JSON() []byte
	LegacyJSON() []byte
}

// Handler answers GET and HEAD at the well-known paths, with an ETag and 304.
type Handler struct {
	Card Source

	// MaxAge is how long clients may cache the card. Zero is an hour, and a negative one makes them ask each time.
	MaxAge time.Duration
}

// ServeHTTP answers any other path with 404, and any other method with 405.
func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case h.serve(w, r):
	case r.URL.Path == Path || r.URL.Path == LegacyPath:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
	default:
		http.NotFound(w, r)
	}
}

// Middleware serves the card, and passes every other request to next.
func (h Handler) Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !h.serve(w, r) {
			next.ServeHTTP(w, r)
		}
	})
}

func (h Handler) serve(w http.ResponseWriter, r *http.Request) bool {
	var body []byte
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		return false
	case r.URL.Path == Path:
		body = h.Card.JSON()
	case r.URL.Path == LegacyPath:
		body = h.Card.LegacyJSON()
	default:
		return false
	}
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", fmt.Sprintf("public, max-age=%d", max(0, cmp.Or(h.MaxAge, time.Hour)/time.Second)))
	header.Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(body)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	return true
}
