package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clients"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// SaveAsUTF8 is the advice for a file in another encoding.
const SaveAsUTF8 = "save it as UTF-8 without a byte-order mark"

// Describe puts a client's cause into words. They name no client, since several may share the cause.
func (c *Card) Describe(cause clients.Cause) (message, help string) {
	n := cause.Node
	switch cause.Fault {
	case clients.NotJSON:
		return "the card cannot be read: " + c.tree.Fault.Cause, "make the file one JSON object"
	case clients.ByteOrderMark:
		return "the file starts with a byte-order mark", SaveAsUTF8
	case clients.UTF16:
		return "the file is in UTF-16", SaveAsUTF8
	case clients.Missing:
		return describeMissing(c, n, cause.Name)
	case clients.WrongType:
		return fmt.Sprintf("%s is %s, not %s", c.Label(n), n.Kind, cause.Name), "make it " + cause.Name
	case clients.UnknownValue:
		return c.Label(n) + " is " + c.Quote(n.Text), "use one of " + cause.Name
	case clients.UnusedBinding:
		return describeBinding(c, n)
	case clients.UnusedVersion:
		return "the interface speaks A2A " + c.Quote(n.Text),
			`give the version that the server speaks as Major.Minor, or add an interface that speaks "1.0"`
	case clients.BadAddress:
		return c.Quote(n.Text) + " is no address for its binding", "use an absolute https:// URL, or host:port for gRPC"
	case clients.WrongBinding:
		return fmt.Sprintf("url has the binding %s, and is called with %s", c.Quote(n.Text), cause.Name),
			"serve " + cause.Name + " at the top-level url"
	case clients.WrongWire:
		return fmt.Sprintf("the interface speaks A2A %s, and is called with %s", c.Shorten(n.Text), cause.Name),
			"serve A2A " + cause.Name + " too, and list that interface where these clients look first"

	// Only platforms have these.
	case clients.NoBinding:
		return "no interface has the binding " + cause.Name, "serve " + cause.Name + ", and list that interface"
	case clients.NotFirst:
		how := "list that interface first"
		if c.tree.Generation.Legacy() {
			how = `name it in "preferredTransport"`
		}
		return "the preferred binding is not " + cause.Name, "serve " + cause.Name + ", and " + how
	case clients.Not03:
		if n.Parent == c.tree.Root {
			return "the top-level url speaks A2A " + c.Quote(n.Text), `serve A2A 0.3 there, and write "0.3.0"`
		}
		return "no interface speaks A2A 0.3", c.howToAdd03()
	case clients.Not10:
		return "no " + cause.Name + ` interface has the version "1.0"`, `serve A2A 1.0 there, and write exactly "1.0"`
	case clients.Before03:
		return "the card is for A2A " + c.Quote(n.Text), "serve A2A 0.3 or 1.0"
	case clients.NotHTTPS:
		return c.Quote(n.Str()) + " is no https:// address", "give the agent's public https:// address"
	case clients.OtherOrigin:
		return c.Quote(n.Text) + " has another origin than the first interface",
			"serve the card and every interface on one scheme, host and port"
	case clients.NotMediaType:
		return "the mode " + c.Quote(n.Text) + " is not a media type", `list only media types, such as "text/plain"`
	case clients.TooLarge:
		return "the card is longer than " + cause.Name, "shorten its descriptions and examples, or list fewer skills"
	}
	return describeSecurity(c, cause)
}

func (c *Card) howToAdd03() string {
	if c.InCode() {
		return `turn on the SDK's support for A2A 0.3, and list an interface with the version "0.3"`
	}
	return `if the server speaks A2A 0.3 too, add "url", "preferredTransport" and "protocolVersion" for it`
}

func describeMissing(c *Card, owner *jsontree.Node, name string) (message, help string) {
	message = fmt.Sprintf("%s has no %q", c.Label(owner), name)
	switch given := owner.Field(name); {
	case given != nil && given.Key != name:
		message = fmt.Sprintf("%s has %s in place of %q", c.Label(owner), c.Quote(given.Key), name)
		return message, fmt.Sprintf("rename it to %q", name)
	case given != nil:
		return c.Label(given) + " is empty", "give it a value"
	case name == "preferredTransport":
		return message, `add "preferredTransport" with the binding of url, which is usually "JSONRPC"`
	case name == "supportedInterfaces" && owner.Get("url") != nil:
		return message, c.HowToMigrate()
	case name == "url" && owner.Get("supportedInterfaces") != nil:
		return message, c.howToAdd03()
	}
	return message, "add the field"
}

func describeBinding(c *Card, n *jsontree.Node) (message, help string) {
	message = "the binding is " + c.Quote(n.Text)
	switch core := a2a.CoreBinding(n.Text); {
	case core == n.Text || core == "" && a2a.IsURI(n.Text):
		return message, "offer JSONRPC too, or turn this binding on in the client"
	case core != "":
		return message, fmt.Sprintf("write %q", core)
	}
	return message, "use JSONRPC, GRPC or HTTP+JSON, or a URI for a custom binding"
}

func describeSecurity(c *Card, cause clients.Cause) (message, help string) {
	place := c.Label(cause.Node)
	switch cause.Fault {
	case clients.NoType:
		return place + ` is not in the 0.3 form, which has a "type"`,
			`write the scheme in both forms: "type" and its fields, beside the 1.0 wrapper`
	case clients.NoWrapper:
		return place + " is not in the 1.0 form, which has a wrapper such as httpAuthSecurityScheme",
			`add the wrapper, as "cardscan fix --migrate" does`
	case clients.UnknownType:
		return "the type of scheme is " + c.Quote(cause.Node.Text),
			"use apiKey, http, oauth2, openIdConnect or, from A2A 0.3 on, mutualTLS"
	case clients.SeveralKinds:
		return place + " is several kinds of scheme at once", "declare one scheme for each kind"
	case clients.NoFlow:
		return place + " has no known OAuth flow", "add authorizationCode or clientCredentials"
	case clients.SeveralFlows:
		return place + " has several flows", `declare one scheme for each flow, as "cardscan fix --migrate" does`
	case clients.UnknownFlow:
		return "the OAuth flow is " + c.Quote(cause.Node.Key), "offer authorizationCode or clientCredentials"
	case clients.OldAuthentication:
		return `the schemes are only in "authentication", from A2A 0.1`, "declare securitySchemes and require them"
	case clients.UnreadRequirements:
		return fmt.Sprintf("the requirements are only in %s, not in %q", place, cause.Name),
			fmt.Sprintf("write them in %q too", cause.Name)
	case clients.RequirementForm:
		return place + " has the other generation's form",
			`write {NAME: […]} in "security", and {"schemes": {NAME: {"list": […]}}} in "securityRequirements"`
	default:
		return place + " has bare scope lists", `write each as {"list": […]}`
	}
}

// HowToMigrate is the advice for a card that lacks the 1.0 shape.
func (c *Card) HowToMigrate() string {
	if c.InCode() {
		return "add supportedInterfaces, with an SDK for A2A 1.0"
	}
	return `run "cardscan fix --migrate"`
}

// NameClients names some clients in a sentence.
func NameClients(ids []string) string {
	if len(ids) == len(clients.All()) {
		return "every official client"
	}
	return strings.Join(ids, ", ")
}

// SharedCause is a cause with the clients and the platforms that have it.
type SharedCause struct {
	clients.Cause
	Stopped, misled, platforms []string
}

// GroupByCause lists each cause of some verdicts once, in the order of the file.
func GroupByCause(verdicts []clients.Verdict, fits ...clients.Fit) []*SharedCause {
	var list []*SharedCause
	byCause := map[clients.Cause]*SharedCause{}
	entryOf := func(cause clients.Cause) *SharedCause {
		if byCause[cause] == nil {
			byCause[cause] = &SharedCause{Cause: cause}
			list = append(list, byCause[cause])
		}
		return byCause[cause]
	}
	for _, v := range verdicts {
		for _, problem := range v.Problems {
			shared := entryOf(problem.Cause)
			if problem.Stops || problem.Fault == clients.BadAddress {
				shared.Stopped = append(shared.Stopped, v.Client.ID)
			} else {
				shared.misled = append(shared.misled, v.Client.ID)
			}
		}
	}
	for _, fit := range fits {
		for _, cause := range fit.Obstacles {
			shared := entryOf(cause)
			shared.platforms = append(shared.platforms, fit.Platform.ID)
		}
	}
	slices.SortStableFunc(list, func(a, b *SharedCause) int {
		return cmp.Compare(a.Node.Span.Start, b.Node.Span.Start)
	})
	return list
}

// Effect says what a cause does to its clients.
func (c *SharedCause) Effect() string {
	var parts []string
	if len(c.Stopped) > 0 {
		parts = append(parts, NameClients(c.Stopped)+" cannot call the agent")
	}
	switch {
	case len(c.misled) == 0:
	case c.Fault == clients.WrongWire || c.Fault == clients.WrongBinding:
		parts = append(parts, "the server will not understand "+NameClients(c.misled))
	default:
		parts = append(parts, NameClients(c.misled)+" will not see how to authenticate")
	}
	if len(c.platforms) > 0 {
		parts = append(parts, "that is an obstacle for "+strings.Join(c.platforms, ", "))
	}
	return strings.Join(parts, ", and ")
}

// InWords gives a cause and its effect as printable text.
func (c *Card) InWords(cause *SharedCause) string {
	message, _ := c.Describe(cause.Cause)
	return safetext.Printable(c.Mask(message)) + "; " + cause.Effect()
}
