package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/rules/card"
)

// operation is one of the calls that change nothing, as each version and binding spells it.
type operation struct {
	name             string
	rpc03, rpc10     string
	rest03, rest10   string // with ID for the task
	parameterOfTask  string // in 1.0; 0.3 always has "id"
	returnsAgentCard bool
}

var (
	getTask = operation{
		name: "the task call", rpc03: "tasks/get", rpc10: "GetTask", parameterOfTask: "id",
		rest03: "/v1/tasks/ID", rest10: "/tasks/ID",
	}
	subscribe = operation{
		name: "the subscribe call", rpc03: "tasks/resubscribe", rpc10: "SubscribeToTask", parameterOfTask: "id",
		rest03: "/v1/tasks/ID:subscribe", rest10: "/tasks/ID:subscribe",
	}
	// REST gets one config, since the Python SDK 0.3 fails to list them.
	readPushConfigs = operation{
		name: "the push config call", parameterOfTask: "taskId",
		rpc03: "tasks/pushNotificationConfig/list", rpc10: "ListTaskPushNotificationConfigs",
		rest03: "/v1/tasks/ID/pushNotificationConfigs/ID", rest10: "/tasks/ID/pushNotificationConfigs/ID",
	}
	getExtendedCard = operation{
		name: "the extended card call", rpc03: "agent/getAuthenticatedExtendedCard", rpc10: "GetExtendedAgentCard",
		rest03: "/v1/card", rest10: "/extendedAgentCard", returnsAgentCard: true,
	}
)

// request is an operation at an endpoint. It is a GET unless it has a body.
type request struct {
	path, version, body string
	streams             bool
	withHeaders         bool
}

type rpcRequest struct {
	JSONRPC string            `json:"jsonrpc"`
	ID      int               `json:"id"`
	Method  string            `json:"method"`
	Params  map[string]string `json:"params,omitzero"`
}

func (o operation) at(e endpoint, taskID string) request {
	r := request{path: e.path, version: e.version, streams: o == subscribe}
	call := rpcRequest{JSONRPC: "2.0", ID: 1, Method: o.rpc03}
	route := o.rest03
	parameter := "id"
	if e.version == fetch.Version10 {
		call.Method, route, parameter = o.rpc10, o.rest10, o.parameterOfTask
	}
	if e.version == fetch.Version10 || !o.returnsAgentCard { // the Go SDK needs even empty parameters
		call.Params = map[string]string{}
	}
	if !o.returnsAgentCard {
		call.Params[parameter] = taskID
	}
	route = strings.ReplaceAll(route, "ID", taskID)
	if e.version == fetch.Version10 && e.Tenant != "" {
		call.Params["tenant"] = e.Tenant
		route = "/" + url.PathEscape(e.Tenant) + route
	}
	if e.Binding == card.HTTPJSON {
		r.path = strings.TrimRight(e.path, "/") + route
		return r
	}
	body, _ := json.Marshal(call) // it holds only strings
	r.body = string(body)
	return r
}

// caller makes the calls of one probe, each at most once.
type caller struct {
	*Prober
	server  fetch.Server
	taskID  string
	replies map[request]reply

	stopped string // why it makes no more calls
	err     error
}

func (c *caller) call(ctx context.Context, e endpoint, o operation) reply {
	r := o.at(e, c.taskID)
	r.withHeaders = len(c.server.Headers) > 0
	return c.send(ctx, e, o, r)
}

func (c *caller) callWithoutHeaders(ctx context.Context, e endpoint, o operation) reply {
	return c.send(ctx, e, o, o.at(e, c.taskID))
}

func (c *caller) send(ctx context.Context, e endpoint, o operation, r request) reply {
	if known, found := c.replies[r]; found {
		return known
	}
	if c.stopped == "" && len(c.replies) == maxCalls {
		c.stopped = fmt.Sprintf("the probe stopped at its limit of %d calls", maxCalls)
	}
	if c.stopped != "" {
		return reply{meaning: notSent, summary: c.stopped}
	}
	answer, err := c.exchange(ctx, r)
	switch {
	case err != nil:
		c.err = fmt.Errorf("%s to %s: %w", o.name, e.name, err)
		c.stopped = "the probe failed"
		return reply{meaning: notSent, summary: c.stopped}
	case answer.meaning == result && (!o.returnsAgentCard || !card.Parse(answer.result).IsCard()):
		// A server that ignores the method runs its agent on each call.
		c.stopped = "the probe stopped, since " + o.name + " got a result that it should not: the agent may have run"
		answer = reply{meaning: notSent, summary: c.stopped}
	}
	c.replies[r] = answer
	return answer
}

// exchange takes only the path from the card. The scheme, host and port are always those that the user gave.
func (c *caller) exchange(probeCtx context.Context, r request) (reply, error) {
	ctx, cancel := context.WithTimeout(probeCtx, c.callTimeLimit)
	defer cancel()
	path, err := url.PathUnescape(r.path)
	if err != nil {
		return reply{}, err
	}
	sent := fetch.Request{
		URL:     &url.URL{Scheme: c.server.URL.Scheme, Host: c.server.URL.Host, Path: path, RawPath: r.path},
		Version: r.version,
		Accept:  "application/json",
	}
	if r.streams {
		sent.Accept = "text/event-stream, application/json"
	}
	if r.body != "" {
		sent.JSON = []byte(r.body)
	}
	if r.withHeaders {
		sent.Headers = c.server.Headers
	}
	var answer reply
	response, err := c.client.Send(ctx, sent)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		answer, err = readReply(response, r.streams)
	}
	switch {
	case err != nil && probeCtx.Err() != nil:
		return reply{}, fetch.Explain(err, timeLimit)
	case err != nil:
		return reply{}, fetch.Explain(err, c.callTimeLimit)
	case answer.meaning == outage:
		return reply{}, fmt.Errorf("the server answered %s", answer.summary)
	}
	return answer, nil
}
