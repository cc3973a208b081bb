package clients

import (
	"sync"
	"unicode/utf8"

	"cardscan/rules/internal/a2a"
)

// Platform is a product that hosts, lists or calls agents. None was run: a row holds only what its sources say.
type Platform struct {
	ID      string
	demands []demand
}

// A demand is one thing that a platform asks of a card. It notes each obstacle in the trial.
type demand func(*trial)

// Platforms lists the platforms. docs/clients.md has the source of each demand.
var Platforms = sync.OnceValue(func() []*Platform {
	byteCount := func(text string) int { return len(text) }
	return []*Platform{
		{"gemini-enterprise", []demand{hasTopLevel03, hasOnlyMediaTypes}},
		// Streaming is left out, since only some releases of its SDK refuse it.
		{"agent-engine", []demand{unlessRESTIn03(listsRESTFirst), unlessRESTIn03(offersRESTIn10)}},
		{"google-agent-registry", []demand{validForGoogle(), atMost(150<<10, "bytes", byteCount)}},
		{"agentcore", []demand{offersJSONRPC}},
		{"aws-agent-registry", []demand{validForAWS(), atMost(102400, "characters", utf8.RuneCountInString)}},
		// It takes 0.2 as well: the release notes of its kit 1.15 call that deprecated, but working.
		{"watsonx", []demand{offers03}},
		{"servicenow", []demand{offersJSONRPC, offersJSONRPCOverHTTPS}},
		// This is RemoteA2aAgent with a card's address. It runs on the Python SDK of either generation.
		{"adk", []demand{parsedByOneOf(python03(), python10()), hasOneSecureOrigin}},
	}
})

// validForGoogle wants a valid card of A2A 0.3 or 1.0.
func validForGoogle() demand {
	// The registry's page calls these fields optional, though the spec does not.
	lenient := func(card *shape) *shape {
		return card.with(may("capabilities", card.of("capabilities")),
			may("defaultInputModes", texts), may("defaultOutputModes", texts))
	}
	v03, v10 := lenient(spec03Model()), lenient(spec10Model())
	return func(t *trial) {
		root := t.card.Root
		if root.Get("supportedInterfaces") != nil {
			t.decode(root, v10)
			return
		}
		t.decode(root, v03)
		if version := root.Get("protocolVersion"); isText(version) && t.card.Generation < a2a.V03 {
			t.stop(Cause{Fault: Before03, Node: version})
		}
	}
}

// validForAWS wants a valid card of A2A 0.3. Whether the registry takes one that is only 1.0 is not known.
func validForAWS() demand {
	v03 := spec03Model()
	return func(t *trial) {
		if t.card.Generation == a2a.V10 {
			t.undecided = true
		} else {
			t.decode(t.card.Root, v03)
		}
	}
}
