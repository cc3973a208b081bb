package a2a

import (
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

// The core protocol bindings.
const (
	JSONRPC  = "JSONRPC"
	GRPC     = "GRPC"
	HTTPJSON = "HTTP+JSON"
)

// Endpoint is a place where the card says the agent answers. Any of the values may be absent.
type Endpoint struct {
	Owner                 *jsontree.Node // the interface, or the card itself for its top-level url
	URL, Binding, Version *jsontree.Node
	Legacy                bool // from url or additionalInterfaces
}

// Endpoints lists supportedInterfaces, then the top-level url, then additionalInterfaces.
func (c *Card) Endpoints() []Endpoint {
	if c.Generation == None {
		return nil
	}
	endpoints := c.interfacesIn(c.Root.Field("supportedInterfaces"), false)
	version := c.Root.Field("protocolVersion")
	url := c.Root.Field("url")
	given := url != nil && url.Kind != jsontree.Null
	if given || c.Generation.Legacy() && (url != nil || len(endpoints) == 0) {
		endpoints = append(endpoints, Endpoint{c.Root, url, c.Root.Field("preferredTransport"), version, true})
	}
	return append(endpoints, c.interfacesIn(c.Root.Field("additionalInterfaces"), true)...)
}

// EndpointsWithTwins is Endpoints, and then those that only a client of the snake_case names finds. See [Twin].
func (c *Card) EndpointsWithTwins() []Endpoint {
	if c.Generation == None {
		return nil
	}
	return slices.Concat(c.Endpoints(),
		c.interfacesIn(Twin(c.Root, "supportedInterfaces"), false),
		c.interfacesIn(Twin(c.Root, "additionalInterfaces"), true))
}

// interfacesIn reads supportedInterfaces or, if legacy is set, additionalInterfaces.
func (c *Card) interfacesIn(list *jsontree.Node, legacy bool) []Endpoint {
	var endpoints []Endpoint
	for _, item := range list.Elements() {
		binding, versioned := "protocolBinding", item
		if legacy {
			binding, versioned = "transport", c.Root
		}
		if item.Is(jsontree.Object) {
			endpoints = append(endpoints,
				Endpoint{item, item.Field("url"), item.Field(binding), versioned.Field("protocolVersion"), legacy})
		}
	}
	return endpoints
}

// Address is the URL without a trailing slash, which makes no difference to clients.
func (e Endpoint) Address() string { return strings.TrimRight(e.URL.Str(), "/") }

// Protocol is the binding that the author means: the default where there is one, and a core one spelt right.
func (e Endpoint) Protocol() string {
	if e.Binding.Empty() && e.Owner.Parent == nil {
		return JSONRPC
	}
	if core := CoreBinding(e.Binding.Str()); core != "" {
		return core
	}
	return e.Binding.Str()
}

// Speaks is the protocol version as Major.Minor, or "" when the endpoint names none.
func (e Endpoint) Speaks() string {
	if version, ok := VersionOf(e.Version); ok {
		return version.String()
	}
	return ""
}

// CoreBinding returns the core binding that a name is or nearly is, else "".
func CoreBinding(name string) string {
	if name == JSONRPC || name == GRPC || name == HTTPJSON {
		return name
	}
	if len(name) > 32 {
		return ""
	}
	switch squashed := spelling.Squash(name); squashed {
	case "jsonrpc2", "jsonrpc20", "jsonrpchttp", "httpjsonrpc":
		return JSONRPC
	case "grpc", "grcp", "gprc":
		return GRPC
	case "rest", "restful", "restapi", "restjson", "httprest", "jsonhttp":
		return HTTPJSON
	}
	for _, core := range [...]string{JSONRPC, HTTPJSON} {
		if spelling.Near(name, core) {
			return core
		}
	}
	return ""
}

// IsURI reports whether a binding is named as a custom one should be.
func IsURI(binding string) bool { return strings.Contains(binding, ":") }

// Skills lists the skills that are objects.
func (c *Card) Skills() []*jsontree.Node {
	var skills []*jsontree.Node
	if c.Generation != None {
		for _, skill := range c.Root.Field("skills").Elements() {
			if skill.Is(jsontree.Object) {
				skills = append(skills, skill)
			}
		}
	}
	return skills
}

// MediaType returns the media type that a well-known shorthand for a mode stands for, else the mode.
func MediaType(mode string) string {
	switch strings.ToLower(mode) {
	case "text":
		return "text/plain"
	case "json":
		return "application/json"
	}
	return mode
}
