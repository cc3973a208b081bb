package card

import (
	"cardscan/rules/internal/clients"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// The values of Call.Status.
const (
	ClientCalls       = "calls"        // it sends a request
	ClientUnreadable  = "unreadable"   // it cannot parse the card
	ClientNoTransport = "no-transport" // it finds no interface that it can use
	ClientUnknown     = "unknown"      // that depends on a value of a card in code that is not known
)

// Call is what one official client does with a card. Its text is printable and holds no credential.
type Call struct {
	Client string // an id, such as "go-0.3"
	Status string

	// What it calls, when it does. Wire is the protocol that it speaks: "1.0" or "0.3".
	URL, Binding, Wire string

	// Why it fails. If it calls: that it speaks the wrong protocol, cannot use the address,
	// or does not see the authentication.
	Problems []Problem
}

// OK reports whether the client calls the card with no problem.
func (c Call) OK() bool { return c.Status == ClientCalls && len(c.Problems) == 0 }

// Problem is one thing in a card that troubles a client. Clients that have the same trouble have equal Problems.
type Problem struct {
	Pointer       string
	Path          string // empty, unless the value is written in another file than the card
	Line, Column  int
	Message, Help string
}

// Calls predicts what each official client does with the card. The clients always come in the same order.
func (c *Card) Calls() []Call {
	verdicts := clients.Judge(c.tree)
	calls := make([]Call, len(verdicts))
	worded := map[clients.Cause]Problem{}
	for i, v := range verdicts {
		calls[i] = Call{Client: v.Client.ID, Status: v.Status.String(), Binding: v.Binding, Wire: v.Wire}
		if v.URL != nil {
			calls[i].URL = safetext.Printable(c.Mask(v.URL.Str()))
		}
		for _, problem := range v.Problems {
			if _, done := worded[problem.Cause]; !done {
				worded[problem.Cause] = c.problem(problem.Cause)
			}
			calls[i].Problems = append(calls[i].Problems, worded[problem.Cause])
		}
	}
	return calls
}

// The values of Fit.Status. No platform was run, so none of them says that a card is accepted.
const (
	PlatformClear    = "no-known-obstacle"
	PlatformObstacle = "obstacle"
	PlatformUnknown  = "unknown" // a value of a card in code is not known, or the platform's sources do not say
)

// Fit is what stands between a card and one platform. Its text is printable and holds no credential.
type Fit struct {
	Platform string // an id, such as "gemini-enterprise"
	Status   string
	Problems []Problem
}

// Fits holds the card against what each platform is known to ask. The platforms always come in the same order.
func (c *Card) Fits() []Fit {
	var fits []Fit
	for _, platform := range clients.Platforms() {
		judged := platform.Judge(c.tree)
		fit := Fit{Platform: platform.ID, Status: PlatformClear}
		if judged.Undecided {
			fit.Status = PlatformUnknown
		}
		for _, cause := range judged.Obstacles {
			fit.Status = PlatformObstacle
			fit.Problems = append(fit.Problems, c.problem(cause))
		}
		fits = append(fits, fit)
	}
	return fits
}

func (c *Card) problem(cause clients.Cause) Problem {
	message, help := c.Describe(cause)
	var span jsontree.Span
	if cause.Node != nil {
		span = cause.Node.Span
	} else if c.tree.Fault != nil {
		span = c.tree.Fault.Span
	}
	at := c.tree.Range(span)
	return Problem{
		Pointer: c.Mask(cause.Node.Pointer()), Path: at.Path, Line: at.Line, Column: at.Column,
		Message: safetext.Printable(c.Mask(message)), Help: safetext.Printable(help),
	}
}
