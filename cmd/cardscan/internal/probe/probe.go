// Package probe tests what a card claims against the server that it came from.
//
// It asks only about a task that does not exist, and for the extended card. It never sends a message.
// No text of a reply gets into a result: only its status and its error code do.
package probe

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/scanner"
)

// The limits of one probe. With the download of the card, that is at most 40 requests.
const (
	maxCalls      = 30
	timeLimit     = 30 * time.Second
	callTimeLimit = 10 * time.Second
)

// Prober probes servers.
type Prober struct {
	client        *fetch.Client
	callTimeLimit time.Duration
}

// New makes a prober that connects through the client.
func New(client *fetch.Client) *Prober { return &Prober{client, callTimeLimit} }

// Probe fills in the claims and disagreements of a download. older has only those that the card for 0.3 clients adds.
// An error means that the server is down, slow or endless, so there is no verdict.
func (p *Prober) Probe(
	ctx context.Context, server fetch.Server, d fetch.Download,
) (current, older scanner.LiveCard, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	c := &caller{Prober: p, server: server, taskID: newTaskID(), replies: map[request]reply{}}
	tested := map[string]bool{}
	resultsOf := func(data []byte) (results scanner.LiveCard) {
		for _, claim := range testCard(ctx, c, card.Parse(data), d) {
			if !tested[claim.text] {
				tested[claim.text] = true
				claim.addTo(&results)
			}
		}
		return results
	}
	current = resultsOf(d.Card)
	if d.Older != nil {
		older = resultsOf(d.Older)
	}
	return current, older, c.err
}

// newTaskID returns a random UUID, since some task stores refuse any other id.
func newTaskID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // it never fails
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

func (c claim) addTo(r *scanner.LiveCard) {
	r.Claims = append(r.Claims, card.TestedClaim{Claim: c.text, Outcome: c.outcome, Detail: c.detail})
	if c.outcome == card.ClaimFails {
		r.Disagreements = append(r.Disagreements, analysis.Disagreement{
			Pointer: c.pointer, Level: c.level, Remedy: c.remedy, Cause: c.cause,
			Message: "the card says that " + c.text + ", but " + c.detail,
		})
	}
}

// claim is something that a card says, with what the replies make of it.
type claim struct {
	text    string // reads after "the card says that"
	pointer string
	verdict
}

type verdict struct {
	outcome card.ClaimOutcome
	detail  string

	// The rest is for a claim that fails.
	level         analysis.Severity
	cause, remedy string
}

func holds(detail string) verdict { return verdict{outcome: card.ClaimHolds, detail: detail} }

func notChecked(why string) verdict { return verdict{outcome: card.ClaimNotChecked, detail: why} }

// fails is HIGH if the reply proves it, and MED if a proxy, a gateway or a partial server could explain it.
func fails(proven bool, cause, detail, remedy string) verdict {
	v := verdict{outcome: card.ClaimFails, detail: detail, level: analysis.Med, cause: cause, remedy: remedy}
	if proven {
		v.level = analysis.High
	}
	return v
}

// weightiest picks the verdict on a claim that was tested at several endpoints: one failure is enough.
func weightiest(verdicts []verdict) verdict {
	if len(verdicts) == 0 {
		return notChecked("no interface answered the task call")
	}
	weight := func(v verdict) int {
		if v.outcome == card.ClaimNotChecked {
			return -1
		}
		return int(v.level)
	}
	return slices.MaxFunc(verdicts, func(a, b verdict) int { return weight(a) - weight(b) })
}

func testCard(ctx context.Context, c *caller, public *card.Card, d fetch.Download) []claim {
	stated := public.Claims()
	var claims []claim
	var working, guarded []endpoint
	for _, e := range endpointsOf(public, stated, c.server.URL, d) {
		v, answered, last := testInterface(ctx, c, e)
		claims = append(claims, claim{e.claim(), e.Pointer, v})
		switch last {
		case taskNotFound:
			working = append(working, answered)
		case unauthenticated:
			guarded = append(guarded, answered)
		default:
		}
	}
	claims = append(claims, testAccess(ctx, c, stated, slices.Concat(working, guarded)))
	for _, capability := range capabilitiesOf(stated) {
		var verdicts []verdict
		for _, e := range working {
			verdicts = append(verdicts, capability.test(ctx, c, e, public))
		}
		claims = append(claims, claim{capability.claim, capability.pointer, weightiest(verdicts)})
	}
	return claims
}
