package fetch

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"cardscan/testdata/cardtest"
)

const secret = "hunter2-hunter2"

func TestParseHeaders(t *testing.T) {
	getenv := func(name string) string { return map[string]string{"KEY": secret + "\r\n"}[name] }
	for line, want := range map[string]string{
		" x-key :" + secret:              "map[X-Key:[" + secret + "]]",
		"Authorization: Bearer ${KEY}":   "map[Authorization:[Bearer " + secret + "]]",
		"X-Key: a$KEY:b":                 "map[X-Key:[a$KEY:b]]",
		"X-Key: ${UNSET} " + secret:      "UNSET is not set",
		"X-Key:":                         "has no value",
		"Bearer " + secret:               "'Name: value'",
		"Bearer " + secret + ": x":       "'Name: value'",
		"X-Key: " + secret + "\nHost: a": "line break",
		"a2a-version: " + secret:         "itself",
	} {
		headers, err := ParseHeaders([]string{line}, getenv)
		if !strings.Contains(fmt.Sprint(headers, err), want) || strings.Contains(fmt.Sprint(err), secret) {
			t.Errorf("%q: got %v and %v, want %q", line, headers, err, want)
		}
	}
}

func TestHeadersStayAtTheirOrigin(t *testing.T) {
	var origin string
	other := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "" {
			t.Error("another origin got the header")
		}
		_, _ = w.Write(cardtest.Card())
	}))
	defer other.Close()
	origin = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != secret {
			t.Errorf("%s did not get the header", r.URL)
		}
		next := map[string]string{"/first.json": origin + "/second.json", "/second.json": other.URL}[r.URL.Path]
		http.Redirect(w, r, next, http.StatusFound)
	}))
	client := quickClient()
	client.transport = other.Client().Transport
	if _, err := download(t, client, origin+"/first.json", "X-Key: "+secret); err != nil {
		t.Error(err)
	}
}

func TestAnAnswerThatRepeatsAHeaderIsNotPrinted(t *testing.T) {
	closed := httptest.NewTLSServer(nil)
	closed.Close()
	redirect := func(to string) http.Handler { return http.RedirectHandler(to, http.StatusFound) }
	raw := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			connection, _, _ := http.NewResponseController(w).Hijack()
			_, _ = connection.Write([]byte(text))
			_ = connection.Close()
		}
	}
	for _, c := range []struct {
		want    string
		handler http.Handler
	}{
		{"the card repeats the value of the header Authorization", answer(cardtest.Card("/description=Use " + secret))},
		{"the card repeats", answer(bytes.Replace(cardtest.Card("/description=Use "+secret),
			[]byte(secret), fmt.Appendf(nil, `\u%04x%s`, secret[0], secret[1:]), 1))},
		{"not an Agent Card", answer([]byte(`{"` + secret + `": 1, "` + secret + `": 2}`))},
		{"neither https nor", redirect(strings.Replace(closed.URL, "https", "http", 1) + "/" + secret)},
		{"another origin", redirect(closed.URL + "/" + secret)},
		{"more than 5 times", redirect("/" + secret)},
		{"no valid HTTP answer", raw(secret + "\r\n\r\n")},
		{"no valid HTTP answer", raw("HTTP/1.1 200 OK\r\n" + secret + "\r\n\r\n")},
		{"401 Unauthorized", raw("HTTP/1.1 401 " + secret + "\r\n\r\n" + secret)},
	} {
		data, err := download(t, quickClient(), serve(t, c.handler), "Authorization: Bearer "+secret)
		if wantError(t, data, err, c.want); strings.Contains(fmt.Sprint(err), secret) {
			t.Error("printed the header:", err)
		}
	}
}

func TestACardMayHoldAHeaderThatIsNoCredential(t *testing.T) {
	address := serve(t, answer(cardtest.Card("/description=For harbour-office.")))
	if _, err := download(t, quickClient(), address, "X-Tenant: harbour-office"); err != nil {
		t.Error(err)
	}
}
