package wellknown_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"cardscan/hooks/wellknown"
)

func ExampleNew() {
	config := wellknown.Config{Name: "Build Agent", URL: "https://build.example.com/a2a", Streaming: true}
	card, err := wellknown.New(config)
	if err != nil {
		log.Fatal(err)
	}
	if err := card.AddSkill(wellknown.Skill{ID: "rollback", Name: "Rollback"}); err != nil {
		log.Fatal(err)
	}
	for _, skill := range card.Skills() {
		fmt.Println(skill.ID)
	}
	// Output:
	// prd-to-product
	// code-review
	// testing
	// deployment
	// rollback
}

func ExampleHandler_Middleware() {
	card, err := wellknown.New(wellknown.Config{Name: "Build Agent", URL: "https://build.example.com/a2a"})
	if err != nil {
		log.Fatal(err)
	}
	agent := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) })
	site := wellknown.Handler{Card: card, MaxAge: 5 * time.Minute}.Middleware(agent)

	for _, path := range []string{wellknown.Path, "/a2a"} {
		response := httptest.NewRecorder()
		site.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
		fmt.Printf("%s %d %q\n", path, response.Code, response.Header().Get("Cache-Control"))
	}
	// Output:
	// /.well-known/agent-card.json 200 "public, max-age=300"
	// /a2a 202 ""
}
