package wellknown_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"cardscan/hooks/wellknown"
	"cardscan/rules"
	"cardscan/scanner"
)

func newCard(t *testing.T, config wellknown.Config) *wellknown.Card {
	t.Helper()
	config.Name = "Build Agent"
	config.URL = "https://build.example.com/a2a"
	card, err := wellknown.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

var (
	everyAuth = []wellknown.Auth{
		wellknown.Bearer, wellknown.APIKey, wellknown.Basic, wellknown.MutualTLS, wellknown.OAuth2, wellknown.NoAuth,
	}
	forServices = wellknown.OAuth{TokenURL: "https://id.example.com/token"}
	forUsers    = wellknown.OAuth{
		TokenURL: "https://id.example.com/token", AuthorizationURL: "https://id.example.com/authorize",
		Scopes: map[string]string{"builds:read": "Read builds", "builds:start": ""},
	}
)

func TestBuiltCardsLackOnlyASignature(t *testing.T) {
	secured := wellknown.Config{Auth: everyAuth, OAuth: forServices, ExtendedAgentCard: true}
	dual := wellknown.Config{
		Auth: everyAuth, OAuth: forUsers, Protocol: "0.3", Binding: "GRPC", ExtendedAgentCard: true,
	}
	for _, c := range []struct {
		generation string
		data       []byte
	}{
		{"1.0", newCard(t, wellknown.Config{}).JSON()},
		{"1.0", newCard(t, secured).JSON()},
		{"dual", newCard(t, dual).JSON()},
		{"0.1", newCard(t, wellknown.Config{}).LegacyJSON()},
	} {
		result, err := scanner.Lint("card.json", c.data, []byte("protocol: 0.1"))
		if err != nil {
			t.Fatal(err)
		}
		onlyUnsigned := len(result.Findings) == 1 && result.Findings[0].Rule == "CARD-006"
		if result.Cards[0].Generation != c.generation || !onlyUnsigned {
			t.Errorf("%+v\n%s", result, c.data)
		}
	}
}

func TestEveryClientThatSpeaksTheServersVersionCalls(t *testing.T) {
	for protocol, want := range map[string]string{
		"1.0": "python-1.0 js-1.0 js-1.0-compat go-1.0 go-1.0-compat dotnet-1.0 java-1.0",
		"0.3": "python-0.3 python-1.0 js-0.3 js-1.0-compat go-0.3 go-1.0-compat",
	} {
		for _, oauth := range []wellknown.OAuth{forServices, forUsers} {
			card := newCard(t, wellknown.Config{Auth: everyAuth, OAuth: oauth, Protocol: protocol})
			var got []string
			for _, call := range rules.Parse(card.JSON()).Calls() {
				if call.OK() {
					got = append(got, call.Client)
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: %v call\n%s", protocol, got, card.JSON())
			}
		}
	}
}

func TestOAuthMustBeWhole(t *testing.T) {
	onlyOAuth := []wellknown.Auth{wellknown.OAuth2}
	unnamed := wellknown.OAuth{TokenURL: forServices.TokenURL, Scopes: map[string]string{"": "Read"}}
	for want, config := range map[string]wellknown.Config{
		"needs a token URL":   {Auth: onlyOAuth},
		"oauth2 is not among": {OAuth: forServices},
		"scope needs a name":  {Auth: onlyOAuth, OAuth: unnamed},
	} {
		config.Name = "Build Agent"
		config.URL = "https://build.example.com/a2a"
		if _, err := wellknown.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLegacyShape(t *testing.T) {
	card := newCard(t, wellknown.Config{Streaming: true, Skills: []wellknown.Skill{{ID: "a", Name: "A"}}})
	const want = `{"id":"build-agent","name":"Build Agent","description":"Build Agent, an A2A agent.",` +
		`"url":"https://build.example.com/a2a","version":"1.0.0",` +
		`"capabilities":{"streaming":true,"pushNotifications":false,"stateTransitionHistory":false},` +
		`"skills":[{"id":"a","name":"A","description":"A","tags":["a"]}],` +
		`"authentication":{"schemes":["bearer","api-key"]},` +
		`"defaultInputModes":["text/plain","application/json"],"defaultOutputModes":["text/plain","application/json"]}`
	if got, err := json.Marshal(json.RawMessage(card.LegacyJSON())); err != nil || string(got) != want {
		t.Errorf("%v: %s", err, got)
	}
}

func TestSkillsAreCheckedAndCopied(t *testing.T) {
	card := newCard(t, wellknown.Config{})
	tags := []string{"kept"}
	for _, bad := range []wellknown.Skill{{Name: "A"}, {ID: "a", Name: " "}, {ID: "testing", Name: "Again"}} {
		if card.AddSkill(bad) == nil {
			t.Errorf("%+v was added", bad)
		}
	}
	if err := card.AddSkill(wellknown.Skill{ID: "a", Name: "A", Tags: tags}); err != nil {
		t.Fatal(err)
	}
	tags[0] = "changed"
	card.Skills()[4].Tags[0] = "changed"
	if skills := card.Skills(); len(skills) != 5 || skills[4].Tags[0] != "kept" {
		t.Errorf("%+v", skills)
	}
}

func request(h http.Handler, method, path, etag string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, path, nil)
	response := httptest.NewRecorder()
	if etag != "" {
		r.Header.Set("If-None-Match", etag)
	}
	h.ServeHTTP(response, r)
	return response
}

func TestHandler(t *testing.T) {
	card := newCard(t, wellknown.Config{})
	h := wellknown.Handler{Card: card}
	first := request(h, http.MethodGet, wellknown.Path, "")
	etag := first.Header().Get("ETag")
	got := first.Header().Get("Content-Type") + "; " + first.Header().Get("Cache-Control")
	if got != "application/json; public, max-age=3600" {
		t.Error(got)
	}
	for _, c := range []struct {
		method, path, etag string
		status             int
		body               string
	}{
		{http.MethodGet, wellknown.Path + "?v=1", "", 200, string(card.JSON())},
		{http.MethodGet, wellknown.LegacyPath, etag, 200, string(card.LegacyJSON())},
		{http.MethodHead, wellknown.Path, "", 200, ""},
		{http.MethodGet, wellknown.Path, `"other", W/` + etag, 304, ""},
		{http.MethodPost, wellknown.Path, "", 405, "method not allowed\n"},
		{http.MethodGet, "/", "", 404, "404 page not found\n"},
	} {
		if got := request(h, c.method, c.path, c.etag); got.Code != c.status || got.Body.String() != c.body {
			t.Errorf("%s %s: %d %s", c.method, c.path, got.Code, got.Body)
		}
	}
}

func TestAddingSkillsWhileServing(t *testing.T) {
	card := newCard(t, wellknown.Config{})
	h := wellknown.Handler{Card: card}
	etag := request(h, http.MethodGet, wellknown.Path, "").Header().Get("ETag")
	var clients sync.WaitGroup
	for i := range 20 {
		clients.Go(func() {
			id := fmt.Sprint("skill-", i)
			if err := card.AddSkill(wellknown.Skill{ID: id, Name: id}); err != nil {
				t.Error(err)
			}
			got := request(h, http.MethodGet, wellknown.Path, etag)
			if !strings.Contains(got.Body.String(), `"`+id+`"`) {
				t.Errorf("%s is not served: %d", id, got.Code)
			}
		})
	}
	clients.Wait()
}
