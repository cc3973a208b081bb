package scanner_test

import (
	"fmt"
	"log"
	"os"

	"cardscan/scanner"
	"cardscan/scanner/report"
)

// A registry checks a card before it accepts it.
func ExampleLint() {
	card := []byte(`{
	  "name": "Ferry Agent", "description": "Books crossings.", "version": "2.0.0", "capabilities": {},
	  "supportedInterfaces": [{"url": "http://localhost:8080", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
	  "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
	  "skills": [{"id": "book", "name": "Book", "description": "Books a crossing.", "tags": ["ferry"]}]
	}`)
	result, err := scanner.Lint("agent-card.json", card, []byte("rules: {unsigned: LOW}"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict)
	for _, f := range result.Findings {
		fmt.Println(f.Rule, f.Pointer)
	}
	// Output:
	// FAIL
	// CARD-004 /supportedInterfaces/0/url
}

func ExampleScan() {
	result, err := scanner.Scan(scanner.Options{Dir: "..", Paths: []string{"testdata/monorepo/agents"}})
	if err != nil {
		log.Fatal(err)
	}
	if err := report.Write(os.Stdout, result, report.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// PASS: no findings in 2 cards
}
