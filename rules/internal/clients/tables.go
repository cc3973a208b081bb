package clients

import (
	"sync"

	"cardscan/rules/internal/a2a"
)

// All lists the clients. A new release of an SDK that behaves differently gets a new table.
var All = sync.OnceValue(func() []*Client {
	return []*Client{
		python02(), python03(), python10(),
		js03(), js10(), js10Compat(),
		go03(), go10(), go10Compat(),
		dotnet10(), java10(),
	}
})

// The JSON libraries that the SDKs use.
var (
	pydantic       = decoder{keys: snakeCaseToo, checksRequired: true, tolerates: pydanticTolerates}
	pythonProtobuf = decoder{keys: snakeCaseToo, tolerates: pythonProtobufTolerates}
	javaProtobuf   = decoder{keys: snakeCaseToo, tolerates: javaProtobufTolerates}
	goJSON         = decoder{keys: anyLetterCase, nullAnywhere: true}
	dotnetJSON     = decoder{keys: anyLetterCase, nullAnywhere: true, checksRequired: true}
	plainJS        = decoder{keys: exactKeys, checksRequired: true}
	protobufJS     = decoder{keys: snakeCaseToo, checksRequired: true, stringifies: true}
)

// What the clients of each generation read of authentication, unless their tables say otherwise.
var (
	auth03 = authReader{lists: []string{"security"}, typed: true, lacksFlows: []string{"deviceCode"}}
	auth10 = authReader{lists: []string{"securityRequirements"}, wrapped: true}
)

var (
	onlyJSONRPC  = []string{a2a.JSONRPC}
	httpBindings = []string{a2a.JSONRPC, a2a.HTTPJSON}
)

func python02() *Client {
	return &Client{
		ID:       "python-0.2", // a2a-sdk 0.2.16
		encoding: utf16,
		readers: []reader{{
			decoder: pydantic,
			model:   python02Model(),
			source:  source{kind: urlAlone},
			auth:    auth03,
		}},
		picker: picker{bindings: onlyJSONRPC, rate: always(wire03)},
	}
}

func python03() *Client {
	return &Client{
		ID:       "python-0.3", // a2a-sdk 0.3.26
		encoding: utf16,
		readers: []reader{{
			decoder: pydantic,
			model:   python03Model(),
			source:  source{kind: urlAndAdditional, assumesJSONRPC: ifEmpty},
			auth:    auth03,
		}},
		picker: picker{bindings: onlyJSONRPC, rate: lastWins(wire03), skipsURL: isEmptyURL},
	}
}

func python10() *Client {
	auth := authReader{lists: []string{"securityRequirements", "security"}, typed: true, wrapped: true}
	return &Client{
		ID:       "python-1.0", // a2a-sdk 1.1.0
		encoding: utf16,
		readers: []reader{{
			when:    pythonConverts,
			decoder: pythonProtobuf,
			model:   python10LegacyModel(),
			source:  source{kind: urlAndAdditional, assumesJSONRPC: ifAbsent, assumes03: ifAbsent, exactKeys: true},
			auth:    auth,
		}, {
			decoder: pythonProtobuf,
			model:   python10Model(),
			auth:    auth,
		}},
		picker: picker{bindings: onlyJSONRPC, rate: ratePython},
	}
}

func js03() *Client {
	return &Client{
		ID:       "js-0.3", // @a2a-js/sdk 0.3.14
		encoding: markedUTF8,
		readers: []reader{{
			when:    jsTakesForProtobuf,
			decoder: protobufJS,
			model:   js03ProtobufModel(),
			source:  source{kind: urlAndAdditional},
			auth:    authReader{lists: auth03.lists, nestedOnly: true, wrapped: true, lacksFlows: auth03.lacksFlows},
		}, {
			decoder: plainJS,
			source:  source{kind: urlAndAdditional, assumesJSONRPC: ifNull, crashesOnWrongTypes: true},
			auth:    auth03,
		}},
		picker: picker{
			bindings: httpBindings, anyLetterCase: true, firstBindingOnly: true,
			rate: lastWins(wire03), skipsURL: isEmptyURL, failsOnURL: jsCannotTrimURL,
		},
	}
}

func js10() *Client {
	return &Client{
		ID:       "js-1.0", // @a2a-js/sdk 1.3.0
		encoding: markedUTF8,
		readers: []reader{{
			when:    jsTakesForProtobuf,
			decoder: protobufJS,
			model:   js10ProtobufModel(),
			auth:    auth10,
		}, {
			decoder: plainJS,
			source:  source{crashesOnWrongTypes: true},
			auth:    auth10,
		}},
		picker: picker{
			bindings: httpBindings, anyLetterCase: true, firstBindingOnly: true,
			rate: rateJS, failsOnURL: jsCannotTrimURL,
		},
	}
}

func js10Compat() *Client {
	converter := reader{
		when:    jsTakesForLegacy,
		decoder: plainJS,
		model:   jsLegacyModel(),
		source: source{
			kind: urlAndAdditional, assumesJSONRPC: ifNull, assumes03: ifEmpty,
			additionalAre03: true, crashesOnWrongTypes: true,
		},
		auth: auth03,
	}
	c := js10()
	c.ID = "js-1.0-compat" // with legacyCompat
	c.readers = append([]reader{converter}, c.readers...)
	c.picker.rate = rateJSCompat
	return c
}

func go03() *Client {
	return &Client{
		ID: "go-0.3", // a2a-go 0.3.15
		readers: []reader{{
			decoder: goJSON,
			model:   go03Model(),
			source:  source{kind: urlAndAdditional},
			auth:    auth03,
		}},
		picker: picker{bindings: []string{a2a.JSONRPC, a2a.GRPC}, rate: always(wire03)},
	}
}

func go10() *Client {
	auth := auth10
	auth.bareScopes = true
	return &Client{
		ID:      "go-1.0", // a2a-go 2.7.0
		readers: []reader{{decoder: goJSON, model: go10Model(), source: source{crashesOnNull: true}, auth: auth}},
		picker:  picker{bindings: httpBindings, rate: rateGo, skipsURL: goCannotParseURL},
	}
}

func go10Compat() *Client {
	modern := reader{
		decoder: goJSON,
		model:   goCompatModel(),
		source:  source{crashesOnNull: true},
		auth: authReader{
			lists: []string{"securityRequirements", "security"}, skipsEmptyList: true,
			bareScopes: true, typed: true, wrapped: true,
		},
	}
	legacy := modern
	legacy.when = goCompatConverts
	legacy.source = source{kind: urlAndAdditional, assumes03: ifEmpty, skipsRepeatedURL: true}
	return &Client{
		ID:      "go-1.0-compat", // a2a-go 2.7.0 with a2acompat/a2av0
		readers: []reader{legacy, modern},
		picker:  picker{bindings: httpBindings, rate: rateGoCompat, skipsURL: goCannotParseURL},
	}
}

func dotnet10() *Client {
	return &Client{
		ID:       "dotnet-1.0", // A2A 1.0.0-preview2
		encoding: markedUTF8,
		readers:  []reader{{decoder: dotnetJSON, model: dotnetModel(), auth: auth10}},
		picker: picker{
			bindings: httpBindings, anyLetterCase: true, rate: always(wire10), failsOnURL: dotnetCannotParseURL,
		},
	}
}

func java10() *Client {
	auth := auth10
	auth.lacksFlows = []string{"implicit", "password"}
	return &Client{
		ID:       "java-1.0", // a2a-java 1.2.0.Final
		encoding: markedUTF8,
		readers:  []reader{{decoder: javaProtobuf, model: javaModel(), auth: auth}},
		picker:   picker{bindings: onlyJSONRPC, rate: always(wire10)},
	}
}
