package probe

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cardscan/cmd/cardscan/internal/fetch"
)

// meaning is what a reply says about a call.
type meaning int

const (
	unclear         meaning = iota
	notSent                 // the probe has stopped
	outage                  // the server is down or busy
	result                  // the call was carried out
	taskNotFound            // the call was understood
	unauthenticated         // it needs other credentials
	unknownMethod           // something there speaks JSON-RPC, but not this call
	wrongVersion            // the A2A-Version is refused
	unsupported             // the call is known, and the server does not offer it
	noRoute                 // nothing at that path takes such a request
)

const (
	codeInvalidRequest = -32600
	codeUnknownMethod  = -32601
)

// sign is how servers say one thing. The SDKs give a code or a reason. The Python SDK gives only words when it
// speaks 0.3, and so do hand-written servers.
type sign struct {
	meaning meaning
	codes   []int
	reasons []string
	words   *regexp.Regexp
}

// signs are in the order in which their words are tried.
var signs = sync.OnceValue(func() []sign {
	words := func(pattern string) *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) }
	return []sign{
		{
			taskNotFound, []int{-32001}, []string{"TASK_NOT_FOUND"},
			words(`\btask:? (with )?(id:? )?(\S+ )?(was |is )?(not found|does not exist)|(no such|unknown) task\b`),
		},
		{
			unauthenticated, []int{-31401, -31403}, []string{"UNAUTHENTICATED", "UNAUTHORIZED"},
			words(`unauthenticated|unauthori[sz]ed|not authenticated|authentication (is )?(required|failed)`),
		},
		{
			unknownMethod, []int{codeUnknownMethod}, []string{"METHOD_NOT_FOUND"},
			words(`(unknown|unsupported|invalid|no such) (\S*rpc |a2a )?method(\W*$|:| \S+$)|` +
				`\bmethod:? (\S+ )?(is )?not (found|supported|implemented)`),
		},
		{
			wrongVersion, []int{-32009}, []string{"VERSION_NOT_SUPPORTED"},
			words(`(a2a|protocol) version \S+ is not supported`),
		},
		{
			unsupported, []int{-32003, -32004, -32007},
			[]string{"PUSH_NOTIFICATION_NOT_SUPPORTED", "UNSUPPORTED_OPERATION", "EXTENDED_AGENT_CARD_NOT_CONFIGURED"},
			words(`(operation|streaming|notifications?|card) (is |are )?not (supported|configured)|not support .*card`),
		},
	}
})

// meaningOf trusts words over codes, since hand-written servers use the codes of A2A for other things.
func meaningOf(r reply, details []struct{ Reason string }) meaning {
	switch {
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		return unauthenticated
	case r.code == codeUnknownMethod:
		return unknownMethod
	case fetch.IsOutage(r.status) && r.status != http.StatusInternalServerError && r.status != http.StatusNotImplemented:
		return outage
	}
	const longestMessage = 500
	for _, s := range signs() {
		if s.words.MatchString(r.message[:min(len(r.message), longestMessage)]) &&
			(s.meaning != unsupported || r.status != http.StatusInternalServerError) { // a crash proves nothing
			return s.meaning
		}
	}
	for _, s := range signs() {
		hasReason := func(detail struct{ Reason string }) bool { return slices.Contains(s.reasons, detail.Reason) }
		if slices.Contains(s.codes, r.code) || slices.ContainsFunc(details, hasReason) {
			return s.meaning
		}
	}
	if r.code == 0 && (r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed) {
		return noRoute
	}
	return unclear
}

// speaksOfTheCall tells an error page that an agent's author has worded from one about a missing path.
func speaksOfTheCall(page []byte) bool {
	return regexp.MustCompile(`(?i)\b(method|task)\b`).Match(page)
}

func isStockMessage(message string) bool {
	message = strings.ToLower(strings.TrimSpace(message))
	return slices.Contains([]string{"not found", "404 not found", "404 page not found"}, message)
}
