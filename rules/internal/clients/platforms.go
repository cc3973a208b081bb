package clients

import (
	"sync"

	"cardscan/rules/internal/a2a"
)

// Platform is a product that hosts, lists or calls agents. None was run: a row holds only what its sources say.
type Platform struct {
	ID, Name string
	Demands  []Demand
}

// Demand is one thing that a platform asks of a card.
type Demand struct {
	Text, Source string
	check        func(*trial)
}

// Platforms lists the platforms.
var Platforms = sync.OnceValue(func() []*Platform {
	return []*Platform{
		geminiEnterprise(), agentEngine(), googleAgentRegistry(), agentCore(), awsAgentRegistry(),
		watsonx(), serviceNow(), adk(),
	}
})

func geminiEnterprise() *Platform {
	return &Platform{ID: "gemini-enterprise", Name: "Gemini Enterprise", Demands: []Demand{{
		Text:   "a top-level `url` and `protocolVersion`, for A2A 0.3 or older",
		Source: "https://docs.cloud.google.com/gemini/enterprise/docs/register-and-manage-an-a2a-agent",
		check:  (*trial).hasTopLevel03,
	}, {
		Text:   "every mode is a media type, so `text` is not",
		Source: "https://github.com/a2ui-project/a2ui/pull/1569",
		check:  (*trial).hasOnlyMediaTypes,
	}}}
}

// agentEngine leaves out streaming, which only some releases of its SDK refuse.
func agentEngine() *Platform {
	const source = "https://github.com/googleapis/python-aiplatform/blob/1d042c7/vertexai/agent_engines/templates/a2a.py"
	return &Platform{ID: "agent-engine", Name: "Vertex AI Agent Engine", Demands: []Demand{{
		Text:   "the first interface is HTTP+JSON; in a 0.3 card, that is `preferredTransport`",
		Source: source,
		check:  unlessRESTIn03((*trial).listsRESTFirst),
	}, {
		Text:   "in a 1.0 card, an HTTP+JSON interface has the version `1.0`",
		Source: source,
		check:  unlessRESTIn03((*trial).offersRESTIn10),
	}}}
}

func googleAgentRegistry() *Platform {
	const source = "https://docs.cloud.google.com/agent-registry/json-schemas"
	// The page calls these fields optional, though the spec does not.
	lenient := func(card *shape) *shape {
		return card.with(may("capabilities", card.of("capabilities")),
			may("defaultInputModes", texts), may("defaultOutputModes", texts))
	}
	v03, v10 := lenient(spec03Model()), lenient(spec10Model())
	return &Platform{ID: "google-agent-registry", Name: "Google Cloud Agent Registry", Demands: []Demand{{
		Text:   "a valid card of A2A 0.3 or 1.0",
		Source: source,
		check: func(t *trial) {
			if t.card.Root.Get("supportedInterfaces") != nil {
				t.decode(t.card.Root, v10)
			} else {
				t.decode(t.card.Root, v03)
				t.isNotBefore03()
			}
		},
	}, {
		Text:   "at most 150 KB without white space; older copies of the page say 10 KB",
		Source: source,
		check:  atMost(150<<10, "bytes", func(text string) int { return len(text) }),
	}}}
}

func agentCore() *Platform {
	return &Platform{ID: "agentcore", Name: "Amazon Bedrock AgentCore Runtime", Demands: []Demand{{
		Text:   "a JSONRPC interface",
		Source: "https://docs.aws.amazon.com/bedrock-agentcore/latest/devguide/runtime-a2a-protocol-contract.html",
		check:  offers(a2a.JSONRPC),
	}}}
}

func awsAgentRegistry() *Platform {
	v03 := spec03Model()
	return &Platform{ID: "aws-agent-registry", Name: "AWS Agent Registry", Demands: []Demand{{
		Text:   "valid against the schema of A2A 0.3; whether it takes a card that is only 1.0 is not known",
		Source: "https://docs.aws.amazon.com/bedrock-agentcore/latest/devguide/registry-troubleshooting.html",
		check: func(t *trial) {
			if t.card.Generation == a2a.V10 {
				t.undecided = true
			} else {
				t.decode(t.card.Root, v03)
			}
		},
	}, {
		Text:   "at most 102,400 characters without white space",
		Source: "https://docs.aws.amazon.com/agent-registry-control/latest/APIReference/API_A2aAgentCardDescriptor.html",
		check:  atMost(102400, "characters", func(text string) int { return len([]rune(text)) }),
	}}}
}

// watsonx takes 0.2 as well: the release notes of its kit 1.15 call that deprecated, but working.
func watsonx() *Platform {
	return &Platform{ID: "watsonx", Name: "watsonx Orchestrate", Demands: []Demand{{
		Text:   "an interface that speaks A2A 0.3 or 0.2",
		Source: "https://connect.watson-orchestrate.ibm.com/agent/onboard-external.md",
		check:  (*trial).offers03,
	}}}
}

func serviceNow() *Platform {
	const source = "https://www.servicenow.com/community/ceg-ai-coe-articles/" +
		"servicenow-as-a-primary-a2a-agent-discovering-and-invoking/ta-p/3528579"
	return &Platform{ID: "servicenow", Name: "ServiceNow", Demands: []Demand{
		{Text: "a JSONRPC interface", Source: source, check: offers(a2a.JSONRPC)},
		{Text: "it has an https address", Source: source, check: (*trial).offersJSONRPCOverHTTPS},
	}}
}

// adk is RemoteA2aAgent with a card's address. It runs on the Python SDK of either generation.
func adk() *Platform {
	const source = "https://github.com/google/adk-python/blob/main/src/google/adk/agents/remote_a2a_agent.py"
	return &Platform{ID: "adk", Name: "Google's ADK for Python, as a caller", Demands: []Demand{{
		Text:   "`python-1.0` or `python-0.3` can parse the card",
		Source: source,
		check:  parsedByOneOf(python03(), python10()),
	}, {
		Text:   "every interface has an https or a loopback address, and all have one origin",
		Source: source,
		check:  (*trial).hasOneSecureOrigin,
	}}}
}
