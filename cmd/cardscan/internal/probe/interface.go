package probe

import (
	"context"
	"net/http"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/rules/card"
)

// testInterface asks for a task that does not exist. It also returns the endpoint as it was last called, and what
// that call got, since the other claims are tested where this call was understood.
func testInterface(ctx context.Context, c *caller, e endpoint) (verdict, endpoint, meaning) {
	if e.skip != "" {
		return notChecked(e.skip), e, notSent
	}
	r := c.call(ctx, e, getTask)
	if r.otherSlash != "" && e.Binding == card.JSONRPC {
		moved := e
		moved.path = r.otherSlash
		redirect := r
		if r = c.call(ctx, moved, getTask); r.meaning != noRoute && r.meaning != notSent {
			return fails(false, "final slash",
				"the server redirects that path for its final slash ("+redirect.summary+"), which Python clients do not follow",
				"add or drop the final slash of the URL"), moved, r.meaning
		}
	}
	if mayBeOtherVersion(e, r) {
		other := e.inOtherVersion()
		if c.call(ctx, other, getTask).meaning == taskNotFound {
			if e.Version == "" {
				return holds("it speaks " + other.version), other, taskNotFound
			}
			return wrongVersionAt(e, "it speaks only "+other.version+" there: the task call gets "+r.summary), e, unclear
		}
	}
	return judgeTaskReply(c, e, r), e, r.meaning
}

// mayBeOtherVersion reports whether a server of the other version gives such a reply.
func mayBeOtherVersion(e endpoint, r reply) bool {
	switch r.meaning {
	case unknownMethod, wrongVersion:
		return true
	case noRoute:
		return e.Binding == card.HTTPJSON // each version has paths of its own
	case unclear: // the Python SDK 0.2 and FastA2A, which fail to validate the method's name
		return e.version == fetch.Version10 && e.Binding == card.JSONRPC &&
			(r.code == codeInvalidRequest || r.status == http.StatusInternalServerError)
	default:
		return false
	}
}

func wrongVersionAt(e endpoint, detail string) verdict {
	return fails(e.sameServer, "version", detail, "turn that version on in the server, or list the one that it speaks")
}

func judgeTaskReply(c *caller, e endpoint, r reply) verdict {
	hasHeaders := len(c.server.Headers) > 0
	switch {
	case r.meaning == taskNotFound:
		return holds("")
	case r.meaning == notSent:
		return notChecked(r.summary)
	case r.meaning == unauthenticated && hasHeaders:
		return notChecked("the server refuses the credentials that were sent (" + r.summary + ")")
	case r.meaning == unauthenticated:
		return notChecked("it needs credentials; give them in a header")
	case r.meaning == wrongVersion && e.Version != "":
		return wrongVersionAt(e, "the server refuses that version ("+r.summary+")")
	case r.meaning == unknownMethod:
		return notChecked("the server has no task call (" + r.summary + "), and only a message could tell more")
	case r.meaning == noRoute && e.Binding == card.HTTPJSON:
		return fails(false, "path", "the task call is absent there ("+r.summary+"); the binding may not be mounted",
			"mount the REST handler at that path, or correct or remove the interface")
	case r.meaning == noRoute:
		// An agent's own 404 may be for the method or the task, and a gateway may hide a path from strangers.
		proven := e.direct && r.status == http.StatusNotFound && r.isStock && (hasHeaders || !e.guarded)
		return fails(proven, "path", "nothing answers at that path ("+r.summary+")"+proxyNotice(e),
			"give the path at which the server's handler is mounted")
	}
	return inconclusive(getTask, r)
}

func proxyNotice(e endpoint) string {
	if e.direct {
		return ""
	}
	return "; the card names another address, where a proxy may make up for it"
}

func inconclusive(o operation, r reply) verdict {
	switch r.meaning {
	case notSent:
		return notChecked(r.summary)
	case unauthenticated:
		return notChecked(o.name + " needs other credentials (" + r.summary + ")")
	default:
		return notChecked(o.name + " gets " + r.summary + ", which proves nothing")
	}
}
