package probe

import (
	"context"
	"net/http"

	"cardscan/rules/card"
)

// testAccess makes the task call without the user's headers. No other call is judged: open servers refuse some.
func testAccess(ctx context.Context, c *caller, stated card.Claims, reached []endpoint) claim {
	text := "it needs no credentials"
	switch stated.Access {
	case card.SkillsNeedCredentials:
		return claim{"some skills need credentials", stated.AccessPointer, notChecked("only a message could tell")}
	case card.NeedsCredentials:
		text = "it needs credentials"
	case card.Open, card.CredentialsOptional:
	}
	var verdicts []verdict
	for _, e := range reached {
		verdicts = append(verdicts, judgeAnonymousReply(stated.Access, e, c.callWithoutHeaders(ctx, e, getTask)))
	}
	return claim{text, stated.AccessPointer, weightiest(verdicts)}
}

func judgeAnonymousReply(access card.Access, e endpoint, r reply) verdict {
	isNeeded := access == card.NeedsCredentials
	switch {
	case r.meaning == taskNotFound && isNeeded:
		return fails(e.direct, "credentials not checked", e.name+" answers the task call without any"+proxyNotice(e),
			"check credentials in the server: a card only declares them")
	case r.meaning == unauthenticated && !isNeeded:
		// A firewall says 403 too, and a server whose credentials are optional may still want them for a task.
		proven := e.direct && access == card.Open && r.status != http.StatusForbidden
		return fails(proven, "credentials not declared", e.name+" refuses a call without them ("+r.summary+")",
			"declare the scheme and require it in the card, so that clients send their credentials")
	case r.meaning == taskNotFound:
		return holds("")
	case r.meaning == unauthenticated:
		return holds("a call without them gets " + r.summary)
	}
	return inconclusive(getTask, r)
}
