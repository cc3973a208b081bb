package interop

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// The generated cards are JSON of any shape, since most of them are wrong on purpose.
type (
	object = map[string]any
	list   = []any
)

// generator makes cards of every generation, with the faults and the odd spellings that real cards have.
type generator struct{ *rand.Rand }

// pick returns the first choice half of the time, so that many cards are nearly sound.
func pick[T any](g generator, choices ...T) T {
	if g.IntN(2) == 0 {
		return choices[0]
	}
	return choices[g.IntN(len(choices))]
}

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g generator) file() []byte {
	card := g.card()
	for range pick(g, 0, 1, 1, 2, 3) {
		g.damage(card)
	}
	data, err := json.Marshal(card)
	if err != nil {
		panic(err)
	}
	switch g.IntN(60) {
	case 0:
		return append([]byte("\ufeff"), data...)
	case 1:
		var encoded []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + string(data))) {
			encoded = append(encoded, byte(unit), byte(unit>>8))
		}
		return encoded
	case 2:
		return []byte("[" + string(data) + "]")
	}
	return data
}

func (g generator) card() object {
	skill := object{"id": "sailings", "name": "Sailings", "description": "Lists sailings.", "tags": list{"ferry"}}
	extension := object{"uri": "https://ferry.example.com/fares", "required": false, "params": object{"pets": true}}
	card := object{
		"name": "Ferry", "description": "Books crossings.", "version": "1.0.0",
		"provider":           object{"organization": "Ferries", "url": "https://ferries.example.com"},
		"capabilities":       object{"streaming": true, "extensions": list{extension}},
		"defaultInputModes":  list{"text/plain"},
		"defaultOutputModes": list{"text/plain"},
		"skills":             list{skill},
		"signatures":         list{object{"protected": "e30", "signature": "c2ln"}},
	}
	generation := []string{"0.3", "1.0", "dual"}[g.IntN(3)]
	if generation != "1.0" {
		g.addOldEndpoints(card)
	}
	if generation != "0.3" {
		var interfaces list
		for range pick(g, 1, 2, 3) {
			interfaces = append(interfaces,
				object{"url": g.url(), "protocolBinding": g.binding(), "protocolVersion": g.version("1.0")})
		}
		card["supportedInterfaces"] = interfaces
	}
	if g.oneIn(2) {
		g.addSecurity(card, skill, generation)
	}
	return card
}

func (g generator) addOldEndpoints(card object) {
	card["url"] = g.url()
	if !g.oneIn(4) {
		card["preferredTransport"] = g.binding()
	}
	if !g.oneIn(4) {
		card["protocolVersion"] = g.version("0.3.0")
	}
	if g.oneIn(3) {
		card["additionalInterfaces"] = list{
			object{"url": pick(g, g.url(), card["url"].(string)), "transport": g.binding()},
			object{"url": g.url(), "transport": g.binding()},
		}[:1+g.IntN(2)]
	}
}

// url is never called: the clients' transports are in memory.
func (g generator) url() string {
	if g.oneIn(15) {
		return pick(g, "", "/a2a", "ferry.example.com:443", "${URL}/a2a")
	}
	return "https://" + string(rune('a'+g.IntN(6))) + ".example.com/a2a"
}

func (g generator) binding() string {
	return pick(g, "JSONRPC", "HTTP+JSON", "HTTP+JSON", "GRPC", "jsonrpc", "http+json", "HTTP", "")
}

func (g generator) version(usual string) string {
	return pick(g, usual, "1.0", "0.3", "0.3", "1", "1.0.0", "1.1", "v1.0", "2.0", "0.2.6", "0.1", "0.3.0-rc1", "x", "")
}

func (g generator) addSecurity(card, skill object, generation string) {
	usually := func(fits bool) bool { return fits != g.oneIn(6) }
	typed := func() bool { return usually(generation != "1.0") }
	wrapped := func() bool { return usually(generation != "0.3") }
	schemes := object{}
	for _, name := range []string{"a", "b"}[:1+g.IntN(2)] {
		schemes[name] = g.scheme(typed(), wrapped())
	}
	card["securitySchemes"] = schemes
	for _, owner := range []object{card, skill}[:pick(g, 1, 2)] {
		old := object{"a": list{"read"}}
		nested := object{"schemes": object{"a": pick[any](g, object{"list": list{"read"}}, object{}, list{"read"})}}
		if typed() {
			owner["security"] = list{pick(g, old, old, nested)}
		}
		if wrapped() {
			owner["securityRequirements"] = list{pick(g, nested, nested, old)}
		}
	}
}

func (g generator) scheme(typed, wrapped bool) object {
	kinds := []struct {
		name, wrapper string
		fields        func() object
	}{
		{"http", "httpAuthSecurityScheme", func() object { return object{"scheme": "bearer"} }},
		{"apiKey", "apiKeySecurityScheme", func() object {
			return object{"in": "header", "location": "header", "name": "X-Key"}
		}},
		{"oauth2", "oauth2SecurityScheme", func() object { return object{"flows": g.flows()} }},
		{"openIdConnect", "openIdConnectSecurityScheme", func() object { return object{"openIdConnectUrl": g.url()} }},
		{"mutualTLS", "mtlsSecurityScheme", func() object { return object{} }},
	}
	kind := kinds[g.IntN(len(kinds))]
	scheme := object{}
	if typed {
		scheme = kind.fields()
		scheme["type"] = pick(g, kind.name, kind.name, kind.name, strings.ToLower(kind.name), "bearer")
	}
	if wrapped {
		scheme[kind.wrapper] = kind.fields()
	}
	if g.oneIn(20) {
		scheme["mtlsSecurityScheme"] = object{}
	}
	return scheme
}

func (g generator) flows() object {
	flows := object{}
	for range pick(g, 1, 2, 0) {
		name := pick(g, "clientCredentials", "authorizationCode", "implicit", "password", "deviceCode", "magic")
		flows[name] = object{"tokenUrl": g.url(), "authorizationUrl": g.url(), "scopes": object{"read": "Read"}}
	}
	return flows
}

var capital = regexp.MustCompile(`[A-Z]`)

// damage changes one value somewhere in a container: it removes it, respells its key, or gives it another type.
func (g generator) damage(container any) {
	other := pick[any](g, nil, "", "text", 0, 1.5, true, false, list{}, list{"text"}, list{object{}}, object{})
	switch container := container.(type) {
	case list:
		if len(container) == 0 {
			return
		}
		i := g.IntN(len(container))
		if isContainer(container[i]) && !g.oneIn(4) {
			g.damage(container[i])
		} else {
			container[i] = other
		}
	case object:
		if len(container) == 0 {
			return
		}
		key := slices.Sorted(maps.Keys(container))[g.IntN(len(container))]
		value := container[key]
		if isContainer(value) && !g.oneIn(3) {
			g.damage(value)
			return
		}
		delete(container, key)
		switch g.IntN(6) {
		case 0: // it stays removed
		case 1:
			container[strings.ToLower(capital.ReplaceAllString(key, "_$0"))] = value
		case 2:
			container[strings.ToUpper(key[:1])+key[1:]] = value
		default:
			container[key] = other
		}
	}
}

func isContainer(value any) bool {
	switch value.(type) {
	case list, object:
		return true
	}
	return false
}
