package probe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/rules/card"
	"cardscan/scanner"
	"cardscan/testdata/cardtest"
)

// answers has a server's replies, as "STATUS BODY". A key is "PATH METHOD" for JSON-RPC and "PATH" for REST, with ID
// for the task; "PATH *" is any method, and "anonymous" any call without the token. The rest gets a plain 404.
// The body of a redirect is its target. One that starts with "data:" is a stream, and "cut" a stream that breaks off.
type answers map[string]string

const token = "Bearer hunter2-hunter2"

// agent is a server on loopback.
type agent struct {
	*httptest.Server
	mu    sync.Mutex
	calls []string // the keys, each with its version and body
}

func newAgent(t *testing.T, replies answers) *agent {
	a := &agent{}
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var call rpcRequest
		_ = json.Unmarshal(body, &call)
		blankIDs := func(text string) string { return regexp.MustCompile(`[0-9a-f-]{36}`).ReplaceAllString(text, "ID") }
		key := strings.TrimSpace(blankIDs(r.URL.RequestURI()) + " " + call.Method)
		params, _ := json.Marshal(call.Params)
		a.mu.Lock()
		a.calls = append(a.calls, fmt.Sprint(r.Header.Get("A2A-Version"), " ", key, " ", blankIDs(string(params))))
		a.mu.Unlock()

		reply := cmp.Or(replies[key], replies[r.URL.Path+" *"], "404 Not Found")
		if r.Header.Get("Authorization") != token {
			reply = cmp.Or(replies["anonymous"], reply)
		}
		writeReply(w, reply)
	}))
	t.Cleanup(a.Close)
	return a
}

func writeReply(w http.ResponseWriter, reply string) {
	number, body, _ := strings.Cut(reply, " ")
	status, _ := strconv.Atoi(number)
	switch {
	case status/100 == 3:
		w.Header().Set("Location", body)
	case body == "cut":
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case strings.HasPrefix(body, "data:"):
		w.Header().Set("Content-Type", "text/event-stream")
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func rpcError(code int, message string) string {
	return fmt.Sprintf(`200 {"jsonrpc": "2.0", "id": 1, "error": {"code": %d, "message": %q}}`, code, message)
}

func restError(status int, reason string) string {
	return fmt.Sprintf(`%d {"error": {"code": %[1]d, "message": "no", "details": [{"reason": %q}]}}`, status, reason)
}

// cardOf makes a card that claims nothing but its interfaces, "BINDING VERSION URL; …", and what the changes add.
// A URL that is only a path is at the origin.
func cardOf(origin, interfaces string, changes ...string) []byte {
	var list []string
	for one := range strings.SplitSeq(interfaces, ";") {
		parts := strings.Fields(one)
		if strings.HasPrefix(parts[2], "/") {
			parts[2] = origin + parts[2]
		}
		list = append(list, fmt.Sprintf(`{"protocolBinding": %q, "protocolVersion": %q, "url": %q}`,
			parts[0], parts[1], parts[2]))
	}
	plain := cardtest.Card("/supportedInterfaces=["+strings.Join(list, ",")+"]", "/capabilities={}",
		"/securitySchemes={}", "/securityRequirements=[]")
	return cardtest.Change(plain, changes...)
}

func runProbe(
	t *testing.T, p *Prober, origin string, headers fetch.Headers, cards ...[]byte,
) (current, older scanner.LiveCard, err error) {
	t.Helper()
	typed, err := url.Parse(origin)
	if err != nil {
		t.Fatal(err)
	}
	d := fetch.Download{URL: &url.URL{Path: "/.well-known/agent-card.json"}, Card: cards[0]}
	if len(cards) > 1 {
		d.Older = cards[1]
	}
	return p.Probe(t.Context(), fetch.Server{URL: typed, Headers: headers}, d)
}

func newProber() *Prober { return New(fetch.NewClient("cardscan/test")) }

// outcomes has a word for each claim: "ok", "?", or the level and cause of its finding.
func outcomes(r scanner.LiveCard) string {
	var words []string
	findings := r.Disagreements
	for _, c := range r.Claims {
		word := map[card.ClaimOutcome]string{card.ClaimHolds: "ok", card.ClaimNotChecked: "?"}[c.Outcome]
		if c.Outcome == card.ClaimFails {
			word, findings = findings[0].Level.String()+" "+findings[0].Cause, findings[1:]
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}
