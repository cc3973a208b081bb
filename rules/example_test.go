package rules_test

import (
	"fmt"
	"strings"

	"cardscan/rules"
)

const tideCard = `{
  "name": "Tide Agent",
  "description": "Answers questions about tides.",
  "version": "1.4.0",
  "supportedInterfaces": [
    {"url": "https://tides.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
  ],
  "capabilities": {},
  "defaultInputModes": ["text/plain"],
  "defaultOutputModes": ["text/plain"],
  "skills": [{"id": "tide-table", "name": "Tide table", "description": "Lists high water.", "tags": ["tides"]}]
}`

// A gateway pins a partner's card once, and refuses any other card that the partner serves later.
func ExampleLint() {
	pinFile, _ := rules.EncodePin(rules.Parse([]byte(tideCard)), "tides.json", "Reviewed.")
	options := rules.Options{Pin: rules.ParsePin("tides.pin.json", pinFile)}

	report := rules.Lint([]byte(tideCard), options)
	fmt.Println(report.Passed(), report.Pin)

	moved := strings.Replace(tideCard, "example.com", "example.net", 1)
	report = rules.Lint([]byte(moved), options)
	fmt.Println(report.Passed(), report.Pin)
	fmt.Println(report.Findings[0].Rule, report.Findings[0].Details[0])
	// Output:
	// true match
	// false mismatch
	// CARD-009 contract: supportedInterfaces[0].url: "https://tides.example.com/a2a" → "https://tides.example.net/a2a"
}

// With keys, a card passes only if one of them has signed it.
func ExampleLint_keys() {
	keys, err := rules.ParseKeys([]byte(`{"keys": [
		{"kty": "OKP", "crv": "Ed25519", "kid": "k1", "x": "WGZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmY"}
	]}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	report := rules.Lint([]byte(tideCard), rules.Options{Keys: keys})
	fmt.Println(report.Passed(), report.Signature)
	fmt.Println(report.Findings[0].Text())
	// Output:
	// false none
	// the card must be signed, and has no signature
}

// A registry lists what an agent offers.
func ExampleCard() {
	card := rules.Parse([]byte(tideCard))
	name, _ := card.Name()
	fmt.Println(name, card.Generation())
	for _, endpoint := range card.Endpoints() {
		fmt.Println(endpoint.Binding, endpoint.URL)
	}
	for _, skill := range card.Skills() {
		fmt.Println(skill.ID, skill.Tags)
	}
	// Output:
	// Tide Agent 1.0
	// JSONRPC https://tides.example.com/a2a
	// tide-table [tides]
}

func ExampleDiff() {
	changed := strings.Replace(tideCard, "high water", "high and low water", 1)
	for _, change := range rules.Diff(rules.Parse([]byte(tideCard)), rules.Parse([]byte(changed))) {
		fmt.Println(change.Class+":", change.Text)
	}
	// Output:
	// text: skills[tide-table].description: "Lists high water." → "Lists high and low water."
}
