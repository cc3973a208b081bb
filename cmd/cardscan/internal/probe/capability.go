package probe

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/rules/card"
)

// capability is something that a card may claim, with the call that shows whether it is there.
type capability struct {
	claim, pointer string
	operation      operation
	cause, remedy  string
}

func capabilitiesOf(stated card.Claims) []capability {
	return slices.DeleteFunc([]capability{
		{
			"it has an extended card", stated.ExtendedCard, getExtendedCard,
			"extended card", "give the request handler an extended card, or do not claim one",
		},
		{
			"it streams", stated.Streaming, subscribe,
			"streaming", "give the request handler the card that is served, or do not claim streaming",
		},
		// This comes last, since a server may list the configs of any task, and that result stops the probe.
		{
			"it sends push notifications", stated.Push, readPushConfigs,
			"push", "give the request handler a push config store and a sender, or do not claim push",
		},
	}, func(c capability) bool { return c.pointer == "" })
}

// test is for an endpoint that understood the task call. The SDKs check for a capability before they look for the task.
func (claimed capability) test(ctx context.Context, c *caller, e endpoint, public *card.Card) verdict {
	o := claimed.operation
	if o == getExtendedCard && (e.Version == "0.1" || e.Version == "0.2") {
		return notChecked("A2A " + e.Version + " has no call for it")
	}
	r := c.call(ctx, e, o)
	refusal := func(proven bool) verdict {
		return fails(proven && e.sameServer, claimed.cause, e.name+" refuses "+o.name+" ("+r.summary+")", claimed.remedy)
	}
	words := strings.ToLower(r.message)
	switch {
	case r.meaning == unsupported && o == subscribe && !strings.Contains(words, "streaming"):
		if strings.Contains(words, "subscri") {
			return notChecked("the server has no subscribe call, and may stream all the same")
		}
		return refusal(false)
	case r.meaning == unsupported:
		return refusal(true)
	case r.meaning == unknownMethod && o == getExtendedCard && e.version == fetch.Version10:
		return refusal(false) // 1.0 has no other way to get it
	case r.meaning == taskNotFound && o != getExtendedCard:
		return holds(o.name + " is understood")
	case r.meaning == result && offersTheSame(card.Parse(r.result), public):
		return notChecked("the public card came back, as it does when there is no other and for a stranger")
	case r.meaning == result:
		return holds("")
	}
	return inconclusive(o, r)
}

// offersTheSame compares only what both versions of A2A spell alike.
func offersTheSame(a, b *card.Card) bool {
	description := func(c *card.Card) string { return c.Tree().Root.Field("description").Str() }
	return description(a) == description(b) && reflect.DeepEqual(a.Skills(), b.Skills())
}
