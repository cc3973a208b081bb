package fetch

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"cardscan/rules/card"
	"cardscan/testdata/cardtest"
)

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func quickClient() *Client {
	client := NewClient("cardscan/test")
	client.firstWait = time.Millisecond
	return client
}

func serverAt(t *testing.T, text string, headerLines ...string) Server {
	t.Helper()
	address, err := ParseURL(text)
	if err != nil {
		t.Fatal(err)
	}
	headers, err := ParseHeaders(headerLines, os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	return Server{address, headers}
}

func download(t *testing.T, client *Client, text string, headerLines ...string) ([]byte, error) {
	t.Helper()
	d, err := client.Download(t.Context(), serverAt(t, text, headerLines...))
	return d.Card, err
}

func answer(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func wantError(t *testing.T, data []byte, err error, want string) {
	t.Helper()
	if data != nil || err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %.40q and %v, want the error %q", data, err, want)
	}
}

func TestParseURL(t *testing.T) {
	for text, want := range map[string]string{
		"https://a.example":             "",
		" HTTPS://A.example/card.json ": "",
		"http://LocalHost:9000":         "",
		"http://127.0.0.2":              "",
		"http://[::1]:9000":             "",
		"http://a.example":              "only on loopback",
		"http://localhost.a.example":    "only on loopback",
		"http://10.0.0.1":               "only on loopback",
		"https://me:hunter2@a.example":  "no credentials",
		"https://me:hunter2@a b":        "not a URL",
		"file:///card.json":             "not a URL",
		"a.example/card.json":           "not a URL",
	} {
		_, err := ParseURL(text)
		if said := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(said, want) ||
			strings.Contains(said, "hunter2") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestBadAnswerIsAFailedDownload(t *testing.T) {
	spaces := bytes.Repeat([]byte(" "), 1<<16)
	for want, handler := range map[string]http.HandlerFunc{
		"404 Not Found":            status(http.StatusNotFound),
		"204 No Content":           status(http.StatusNoContent),
		"503 Service Unavailable":  status(http.StatusServiceUnavailable),
		"not an Agent Card (line ": answer([]byte("<html>Back soon</html>")),
		"not an Agent Card":        answer([]byte(`{"error": "maintenance"}`)),
		"broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100000")
			_, _ = w.Write(cardtest.Card())
		},
		"larger than the limit": func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				_, _ = w.Write(spaces)
			}
		},
		"limit of 4 MiB": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			_, _ = packer.Write(append(cardtest.Card(), bytes.Repeat([]byte(" "), card.MaxSize)...))
			_ = packer.Close()
		},
		"429 Too Many Requests": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "999999")
			w.WriteHeader(http.StatusTooManyRequests)
		},
	} {
		data, err := download(t, quickClient(), serve(t, handler)+"/card.json")
		wantError(t, data, err, want)
	}
}

func TestSlowAnswerEndsAtTheTimeLimit(t *testing.T) {
	client := quickClient()
	client.timeLimit = 50 * time.Millisecond
	for _, startsToAnswer := range []bool{false, true} {
		address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if startsToAnswer {
				_ = http.NewResponseController(w).Flush()
			}
			<-r.Context().Done()
		}))
		data, err := download(t, client, address)
		wantError(t, data, err, "no complete answer within 50ms")
	}
}

func TestOnlyPassingFailuresAreRetried(t *testing.T) {
	for _, c := range []struct {
		code, failures, requests int
	}{
		{http.StatusTooManyRequests, 1, 2},
		{http.StatusRequestTimeout, 1, 2},
		{http.StatusBadGateway, maxTries - 1, maxTries},
		{http.StatusBadGateway, maxTries, maxTries},
		{http.StatusForbidden, 1, 1},
	} {
		var requests atomic.Int64
		_, err := download(t, quickClient(), serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("A2A-Version") == Version03 {
				w.WriteHeader(http.StatusBadRequest)
			} else if int(requests.Add(1)) <= c.failures {
				w.WriteHeader(c.code)
			}
			_, _ = w.Write(cardtest.Card())
		}))+"/card.json")
		if int(requests.Load()) != c.requests || (err == nil) != (c.requests > c.failures) {
			t.Errorf("%+v: %d requests, and %v", c, requests.Load(), err)
		}
	}
}

func TestNoPathMeansTheWellKnownPathThenTheOlderOne(t *testing.T) {
	current := cardtest.Card()
	older := append(cardtest.Card(), "\r\n"...)
	for name, c := range map[string]struct {
		current http.HandlerFunc
		want    []byte
	}{
		"both":      {answer(current), current},
		"missing":   {status(http.StatusNotFound), older},
		"home page": {answer([]byte("<html>")), older},
		"outage":    {status(http.StatusServiceUnavailable), nil},
		"timeout":   {status(http.StatusRequestTimeout), nil},
	} {
		paths := http.NewServeMux()
		paths.Handle("/.well-known/agent-card.json", c.current)
		paths.Handle("/.well-known/agent.json", answer(older))
		if data, err := download(t, quickClient(), serve(t, paths)+"/"); !bytes.Equal(data, c.want) {
			t.Errorf("%s: got %.40q and %v", name, data, err)
		}
	}
}

func TestRedirects(t *testing.T) {
	plain := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("followed to another origin")
	}))
	paths := http.NewServeMux()
	paths.HandleFunc("/to", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: "1"})
		http.Redirect(w, r, r.FormValue("url"), http.StatusFound)
	})
	paths.HandleFunc("/hops/{left}", func(w http.ResponseWriter, r *http.Request) {
		if leaked := r.Referer() + r.Header.Get("Cookie") + r.Header.Get("Authorization"); leaked != "" {
			t.Error("sent", leaked)
		}
		if left, _ := strconv.Atoi(r.PathValue("left")); left > 0 {
			http.Redirect(w, r, strconv.Itoa(left-1), http.StatusMovedPermanently)
			return
		}
		_, _ = w.Write(cardtest.Card())
	})
	secure := httptest.NewTLSServer(paths)
	defer secure.Close()
	client := quickClient()
	client.transport = secure.Client().Transport
	origin := serve(t, paths)
	withPassword := strings.Replace(secure.URL, "//", "//me:hunter2@", 1)

	for address, want := range map[string]string{
		origin + "/hops/5":                             "",
		origin + "/hops/6":                             "more than 5 times",
		origin + "/to?url=" + secure.URL + "/hops/0":   "",
		origin + "/to?url=" + plain + "?key=hunter2":   "neither https nor the same origin",
		secure.URL + "/to?url=" + plain:                "neither https nor the same origin",
		origin + "/to?url=" + withPassword + "/hops/0": "user name or password",
	} {
		_, err := download(t, client, address)
		if said := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(said, want) ||
			strings.Contains(said, "hunter2") {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestWhereACardIsLookedFor(t *testing.T) {
	for _, c := range []struct {
		typed, served, found string // served is a list of patterns
		onlyAtOldPath        bool
	}{
		{"/pay", "/pay /pay/.well-known/agent-card.json", "/pay", false},
		{"/pay", "/pay/.well-known/agent-card.json /.well-known/agent-card.json", "/pay/.well-known/agent-card.json", false},
		{"/pay/", "/pay/.well-known/agent.json", "/pay/.well-known/agent.json", true},
		{"/pay", "/pay/{$}", "/pay/", false},
		{"/pay", "/pay/{$} /pay/.well-known/agent-card.json", "/pay/.well-known/agent-card.json", false},
		{"/pay", "/.well-known/agent-card.json", "", false},
		{"/.well-known/agent.json", "/.well-known/agent.json", "/.well-known/agent.json", true},
		{"/.well-known/agent.json", "/.well-known/", "/.well-known/agent.json", false},
	} {
		paths := http.NewServeMux()
		for _, pattern := range strings.Fields(c.served) {
			paths.Handle(pattern, answer(cardtest.Card()))
		}
		d, err := quickClient().Download(t.Context(), serverAt(t, serve(t, paths)+c.typed))
		if (err != nil) != (c.found == "") || err == nil && d.URL.Path != c.found || d.OnlyAtOldPath != c.onlyAtOldPath {
			t.Errorf("%+v: got %v, %v and %v", c, d.URL, d.OnlyAtOldPath, err)
		}
	}
}

func TestEachVersionIsAskedFor(t *testing.T) {
	one, other := cardtest.Card(), cardtest.Card("/name=Other")
	for name, c := range map[string]struct {
		current, older http.HandlerFunc
		want           Download
	}{
		"the same":       {answer(one), answer(append([]byte(" "), one...)), Download{Card: one}},
		"different":      {answer(one), answer(other), Download{Card: one, Older: other}},
		"only 1.0":       {answer(one), status(http.StatusBadRequest), Download{Card: one, Refused: Version03}},
		"only 0.3":       {status(http.StatusBadRequest), answer(other), Download{Card: other, Refused: Version10}},
		"outage for 1.0": {status(http.StatusBadGateway), answer(other), Download{}},
		"outage for 0.3": {answer(one), status(http.StatusBadGateway), Download{}},
	} {
		address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			map[string]http.HandlerFunc{"1.0": c.current, "0.3": c.older}[r.Header.Get("A2A-Version")](w, r)
		}))
		got, err := quickClient().Download(t.Context(), serverAt(t, address))
		if got.URL = nil; !reflect.DeepEqual(got, c.want) || (err != nil) != (c.want.Card == nil) {
			t.Errorf("%s: got %.30q and %v", name, []string{string(got.Card), string(got.Older), got.Refused}, err)
		}
	}
}
