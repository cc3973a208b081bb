package clients

import (
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// Status is how far a client gets with a card.
type Status uint8

// The statuses.
const (
	Calls       Status = iota // it sends a request
	Unreadable                // it cannot parse the card
	NoTransport               // it finds no interface that it can use
	Unknown                   // the outcome depends on a value of a card in code that is not known
)

func (s Status) String() string {
	return [...]string{"calls", "unreadable", "no-transport", "unknown"}[s]
}

// Fails reports whether the client certainly cannot call.
func (s Status) Fails() bool { return s == Unreadable || s == NoTransport }

// Verdict is what one client does with one card.
type Verdict struct {
	Client *Client
	Status Status

	// What it calls, when it does.
	URL           *jsontree.Node
	Binding, Wire string

	Problems []Problem
}

// OK reports whether the client calls the card with no problem.
func (v Verdict) OK() bool { return v.Status == Calls && len(v.Problems) == 0 }

// Problem is a cause with what it does to one client.
type Problem struct {
	Cause
	Stops bool // otherwise the client would send a request, and that request is wrong
}

// Cause is one fault at one place. Clients that fail for the same reason have equal causes.
type Cause struct {
	Fault Fault
	Node  *jsontree.Node // nil only for NotJSON
	Name  string
}

// Fault is a kind of cause. Fingerprints are made from its value, so that must not change.
type Fault string

// The faults. Each says what Node is, and Name where it has one.
const (
	NotJSON            Fault = "not-json"            // nothing
	ByteOrderMark      Fault = "byte-order-mark"     // the card
	UTF16              Fault = "utf-16"              // the card
	Missing            Fault = "missing"             // the object, in which Name is absent or empty
	WrongType          Fault = "wrong-type"          // the value; Name is the type wanted
	UnknownValue       Fault = "unknown-value"       // the string; Name lists the values known
	NoType             Fault = "no-type"             // the scheme, which lacks the 0.3 form
	NoWrapper          Fault = "no-wrapper"          // the scheme, which lacks the 1.0 form
	UnknownType        Fault = "unknown-type"        // the scheme's type
	SeveralKinds       Fault = "several-kinds"       // the scheme
	NoFlow             Fault = "no-flow"             // the flows
	SeveralFlows       Fault = "several-flows"       // the flows
	UnknownFlow        Fault = "unknown-flow"        // the flow
	UnusedBinding      Fault = "unused-binding"      // the binding
	UnusedVersion      Fault = "unused-version"      // the version
	BadAddress         Fault = "bad-address"         // the URL
	WrongBinding       Fault = "wrong-binding"       // the binding; Name is the one that the client uses
	WrongWire          Fault = "wrong-wire"          // the version; Name is the one that the client speaks
	OldAuthentication  Fault = "old-authentication"  // the "authentication" of A2A 0.1
	UnreadRequirements Fault = "unread-requirements" // the list; Name is the one that the client reads
	RequirementForm    Fault = "requirement-form"    // the list, which has the other generation's form
	BareScopes         Fault = "bare-scopes"         // the list
)

// The faults that only platforms have. Where the value that Node should be is absent, it is the object that lacks it.
const (
	NoBinding    Fault = "no-binding"     // the first binding; Name is the one wanted
	NotFirst     Fault = "not-first"      // the first binding; Name is the one wanted
	Not03        Fault = "not-0.3"        // a version
	Not10        Fault = "not-1.0"        // a version; Name is its binding
	Before03     Fault = "before-0.3"     // the version
	NotHTTPS     Fault = "not-https"      // the URL
	OtherOrigin  Fault = "other-origin"   // the URL
	NotMediaType Fault = "not-media-type" // the mode
	TooLarge     Fault = "too-large"      // the card; Name is the limit
)

// encoding is how a card's text is stored.
type encoding uint8

const (
	plainUTF8 encoding = iota
	markedUTF8
	utf16
)

// maxProblems bounds the problems of one client, so that a hostile card cannot fill the memory.
const maxProblems = 100

// trial is one client's attempt at one card.
type trial struct {
	card *a2a.Card
	*reader

	problems    []Problem
	refused     bool
	noTransport bool
	undecided   bool // a value that is not known may change the outcome
	moreOffers  bool // the card may have interfaces that are not known
}

func (t *trial) add(cause Cause, stops bool) {
	isSame := func(p Problem) bool { return p.Cause == cause }
	if len(t.problems) < maxProblems && !slices.ContainsFunc(t.problems, isSame) {
		t.problems = append(t.problems, Problem{cause, stops})
	}
}

func (t *trial) refuse(cause Cause) {
	t.refused = true
	t.add(cause, true)
}

// refuseAbsence is refuse for something that an object lacks, unless code may add it.
func (t *trial) refuseAbsence(cause Cause) {
	if cause.Node.Open() {
		t.undecided = true
	} else {
		t.refuse(cause)
	}
}

func (t *trial) stop(cause Cause) {
	t.noTransport = true
	t.add(cause, true)
}

func (t *trial) harm(cause Cause) { t.add(cause, false) }

func (t *trial) status() Status {
	switch {
	case t.refused:
		return Unreadable
	case t.noTransport:
		return NoTransport
	case t.undecided:
		return Unknown
	}
	return Calls
}

// Judge predicts what every client does with a card, in the order of All.
func Judge(card *a2a.Card) []Verdict {
	verdicts := make([]Verdict, len(All()))
	for i, c := range All() {
		verdicts[i] = c.Judge(card)
	}
	return verdicts
}

// Judge predicts what the client does with a card.
func (c *Client) Judge(card *a2a.Card) Verdict {
	if card.Root == nil {
		problem := Problem{Cause{Fault: NotJSON}, true}
		return Verdict{Client: c, Status: c.statusWithoutObject(card), Problems: []Problem{problem}}
	}
	t := trial{card: card}
	chosen, wire := t.connect(c)
	v := Verdict{Client: c, Status: t.status()}
	if v.Status == Calls {
		v.URL = chosen.url.node
		v.Binding = strings.ToUpper(chosen.binding.text)
		v.Wire = wire
		t.checkAddress(chosen)
		t.checkProtocol(chosen, wire)
		t.checkAuthentication()
	}
	v.Problems = t.problems
	return v
}

// Fails reports whether the client certainly cannot call a card. It costs less than Judge.
func (c *Client) Fails(card *a2a.Card) bool {
	t := trial{card: card}
	t.connect(c)
	return t.status().Fails()
}

// AnyMayCall reports whether some client calls the card, or may. Every scan asks it, so it starts with the JS clients,
// which read the least of a card, and it stops at the first that calls.
func AnyMayCall(card *a2a.Card) bool {
	mayCall := func(c *Client) bool { return !c.Fails(card) }
	generation := "1.0"
	if card.Generation.Legacy() {
		generation = "0.3"
	}
	for _, c := range All() {
		if strings.HasPrefix(c.ID, "js-") && c.Generation() == generation && mayCall(c) {
			return true
		}
	}
	return slices.ContainsFunc(All(), mayCall)
}

// connect reads the card and picks an interface. It goes on after a refusal, to find every cause.
func (t *trial) connect(c *Client) (chosen offer, wire string) {
	t.read(c)
	return t.pick(&c.picker)
}

// read decodes the card as the client does.
func (t *trial) read(c *Client) {
	root := t.card.Root
	for i := range c.readers {
		t.reader = &c.readers[i]
		if t.when == nil || t.when(root) {
			break
		}
	}
	switch stored := encodingOf(t.card); {
	case stored <= c.encoding:
	case stored == utf16:
		t.refuse(Cause{Fault: UTF16, Node: root})
	default:
		t.refuse(Cause{Fault: ByteOrderMark, Node: root})
	}
	t.decode(root, t.model)
}

func encodingOf(card *a2a.Card) encoding {
	switch {
	case !card.Marked():
		return plainUTF8
	case strings.HasPrefix(string(card.Encode("")), "\ufeff"):
		return markedUTF8
	}
	return utf16
}

// statusWithoutObject tells a file that is no JSON from one that is, say, a list: a client without types reads that.
func (c *Client) statusWithoutObject(card *a2a.Card) Status {
	untyped := c.readers[len(c.readers)-1].model == nil
	if untyped && encodingOf(card) <= c.encoding && jsontree.Read([]byte(card.Text), a2a.MaxDepth).Root != nil {
		return NoTransport
	}
	return Unreadable
}

// isUnknown reports whether code gives a value that cannot be read: all of it, or a part of a string.
// A default counts as the value.
func isUnknown(n *jsontree.Node) bool {
	return n.Is(jsontree.Opaque) || isText(n) && n.Certainty == jsontree.Partial
}
