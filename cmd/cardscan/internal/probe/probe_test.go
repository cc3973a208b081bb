package probe

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/testdata/cardtest"
)

// The claims that a test may add to a card.
const (
	streaming = "/capabilities/streaming=true"
	push      = "/capabilities/pushNotifications=true"
	extended  = "/capabilities/extendedAgentCard=true"
	defined   = `/securitySchemes={"key": {"httpAuthSecurityScheme": {"scheme": "bearer"}}}`
	required  = `/securityRequirements=[{"schemes": {"key": {}}}]`
	optional  = `/securityRequirements=[{"schemes": {"key": {}}}, {}]`
	perSkill  = `/skills/0/securityRequirements=[{"schemes": {"key": {}}}]`
)

const (
	rpc10, rpc03   = "JSONRPC 1.0 /a", "JSONRPC 0.3 /a"
	rest10, rest03 = "HTTP+JSON 1.0 /a", "HTTP+JSON 0.3 /a"
	proxied        = "JSONRPC 1.0 https://ferry.example.com/a"
)

var (
	noTask   = rpcError(-32001, "Task not found")
	noMethod = rpcError(-32601, "Method not found")
)

// wantOutcomes takes those of the interfaces, of the credentials, and then of the capabilities.
func wantOutcomes(
	t *testing.T, want string, replies answers, headers fetch.Headers, interfaces string, claims ...string,
) {
	t.Helper()
	a := newAgent(t, replies)
	results, _, err := runProbe(t, newProber(), a.URL, headers, cardOf(a.URL, interfaces, claims...))
	if got := outcomes(results); err != nil || got != want {
		t.Errorf("%s %v with %q:\ngot %s and %v, want %s\n%v", interfaces, claims, replies, got, err, want, results.Claims)
	}
}

func TestInterfaces(t *testing.T) {
	for _, c := range []struct {
		want, interfaces string
		replies          answers
	}{
		{"ok, ok", rpc10, answers{"/a GetTask": noTask}},
		{"ok, ok", "json-rpc 0.3.0 /a", answers{"/a tasks/get": rpcError(-32603, "Task not found")}},
		{"ok, ok", "JSONRPC 0.2 /a", answers{"/a tasks/get": `404 {"detail": "Task 12 not found"}`}},
		{"ok, ok", rest10 + "/", answers{"/a/tasks/ID": restError(404, "TASK_NOT_FOUND")}},
		{"ok, ok", rest03, answers{"/a/v1/tasks/ID": `404 {"code": -32001}`}},
		{"ok, ok", rest03, answers{"/a/v1/tasks/ID": `404 {"message": "Task not found"}`}},
		{"ok, ok", "JSONRPC none /a", answers{"/a tasks/get": noTask, "/a *": noMethod}},

		{"HIGH version, ?", rpc03, answers{"/a GetTask": noTask, "/a *": noMethod}},
		{"HIGH version, ?", rpc03, answers{"/a *": rpcError(-32009, "")}},
		{"HIGH version, ?", rpc10, answers{"/a tasks/get": noTask, "/a *": rpcError(-32600, "Validation error")}},
		{"HIGH version, ?", rpc10, answers{"/a tasks/get": noTask, "/a *": "500 Internal Server Error"}},
		{"HIGH version, ?", rest03, answers{"/a/tasks/ID": restError(404, "TASK_NOT_FOUND")}},
		{"HIGH version, ?", proxied, answers{"/a tasks/get": noTask, "/a *": noMethod}},

		{"HIGH path, ?", rpc10, nil},
		{"HIGH path, ?", rpc10, answers{"/a *": `404 {"detail": "Not Found"}`}},
		{"HIGH path, ?", rpc10, answers{"/a *": "404 <pre>Cannot POST /a</pre>"}},
		{"MED path, ?", proxied, nil},
		{"MED path, ?", rpc10, answers{"/a *": "404 <p>Message: Unknown method.</p>"}},
		{"MED path, ?", rpc10 + "?agent=1", nil},
		{"MED path, ?", rpc10, answers{"/a *": `404 {"error": "nothing here"}`}},
		{"MED path, ?", rpc10, answers{"/a *": "405 Method Not Allowed"}},
		{"MED path, ?", rpc10, answers{"/a *": "200 <html>"}},
		{"MED path, ?", rest10, answers{"/a/tasks/ID": `404 {"message": "Route GET:/a/tasks/12 not found"}`}},
		{"MED final slash, ok", rpc10, answers{"/a *": "307 /a/", "/a/ *": noTask}},
		{"HIGH path, ?", rpc10, answers{"/a *": "307 /a/"}},

		// Servers that know only how to send a message.
		{"?, ?", rpc03, answers{"/a *": noMethod}},
		{"?, ?", rpc03, answers{"/a *": strings.Replace(noMethod, "200", "404", 1)}},
		{"?, ?", rpc03, answers{"/a *": `404 {"detail": "Unknown method: tasks/get"}`}},
		{"?, ?", rpc03, answers{"/a *": `404 {"error": "Method tasks/get not supported"}`}},
		{"?, ?", rpc10, answers{"/a *": "500 Internal Server Error"}},
		{"?, ?", rpc10, answers{"/a *": rpcError(-32602, "message is required")}},
		{"?, ?", rpc10, answers{"/a *": "302 /login"}},

		// Interfaces that may be another server's, or that the probe cannot call.
		{"ok, ?, ok", rpc10 + "; JSONRPC 0.3 https://old.example.com/a", answers{"/a GetTask": noTask, "/a *": noMethod}},
		{"MED version, ?, ?", proxied + "; JSONRPC 0.3 https://old.example.com/a", answers{"/a *": rpcError(-32009, "")}},
		{"?, ?, ?, ?", "GRPC 1.0 ferry.example.com:443; JSONRPC 2.0 /a; JSONRPC 1.0 ferry.example.com", nil},
	} {
		wantOutcomes(t, c.want, c.replies, nil, c.interfaces)
	}
}

func TestCapabilities(t *testing.T) {
	result := func(card []byte) string { return `200 {"result": ` + string(card) + `}` }
	for _, c := range []struct{ want, interfaces, claim, reply string }{
		{"ok", rpc10, streaming, noTask},
		{"ok", rpc03, streaming, "200 data: {}\r\n\r\n: ping\r\n\r\ndata:" + noTask[3:] + "\r\n\r\n"},
		{"HIGH streaming", rpc10, streaming, rpcError(-32004, "Streaming (and resubscription) is off")},
		{"HIGH streaming", rpc03, streaming, "200 data:" + rpcError(-32603, "Streaming is not supported")[3:]},
		{"MED streaming", rpc10, streaming, rpcError(-32004, "this operation is not supported")},
		{"?", rpc03, streaming, rpcError(-32004, "Resubscribe is not offered")},
		{"?", rpc03, streaming, noMethod},
		{"?", rest03, streaming, "200 cut"},
		{"?", rest03, streaming, "502 <html>"},
		{"?", rest03, streaming, `500 {"message": "Streaming is not supported"}`},

		{"ok", rpc10, push, noTask},
		{"HIGH push", rpc10, push, rpcError(-32003, "")},
		{"HIGH push", proxied, push, rpcError(-32003, "")},
		{"HIGH push", rpc03, push, rpcError(-32004, "This operation is not supported")},
		{"HIGH push", rpc03, push, rpcError(-32603, "Push notifications are not supported by the agent")},
		{"HIGH push", rest03, push, `501 {"message": "This operation is not supported"}`},
		{"HIGH push", rest10, push, restError(400, "PUSH_NOTIFICATION_NOT_SUPPORTED")},
		{"?", rpc03, push, rpcError(-32004, "Unsupported method: tasks/pushNotificationConfig/list")},
		{"?", rpc03, push, noMethod},
		{"?", rest10, push, "404 Not Found"},

		{"ok", rpc10, extended, result(cardtest.Card("/skills/0/id=refund"))},
		{"ok", rest10, extended, "200 " + string(cardtest.Card("/description=For partners."))},
		{"?", rpc10, extended, result(cardtest.Card())},
		{"?", rpc10, extended, "401 no"},
		{"?", rpc03, extended, noMethod},
		{"?", "JSONRPC 0.2 /a", extended, rpcError(-32007, "")},
		{"MED extended card", rpc10, extended, noMethod},
		{"HIGH extended card", rpc10, extended, rpcError(-32007, "")},
		{"HIGH extended card", rest10, extended, restError(400, "EXTENDED_AGENT_CARD_NOT_CONFIGURED")},
	} {
		replies := answers{"/a GetTask": noTask, "/a tasks/get": noTask, "/a *": c.reply}
		for _, prefix := range []string{"/a", "/a/v1"} {
			replies[prefix+"/tasks/ID"] = restError(404, "TASK_NOT_FOUND")
			for _, path := range []string{"/tasks/ID:subscribe", "/tasks/ID/pushNotificationConfigs/ID", "/extendedAgentCard"} {
				replies[prefix+path] = c.reply
			}
		}
		wantOutcomes(t, "ok, ok, "+c.want, replies, nil, c.interfaces, c.claim)
	}
}

func TestCredentials(t *testing.T) {
	signedIn := fetch.Headers{"Authorization": {token}}
	for _, c := range []struct {
		want, interfaces, claim, anonymous string
		headers                            fetch.Headers
	}{
		{"?, ok", rpc10, required, "401 no", nil},
		{"ok, ok", rpc10, required, "403 no", signedIn},
		{"?, ok", rpc10, required, "401 no", fetch.Headers{"Authorization": {"Bearer wrong"}}},
		{"?, ok", rpc10, required, rpcError(-31401, ""), nil},
		{"?, ok", rpc10, required, rpcError(-32001, "Unauthorized"), nil},
		{"ok, HIGH credentials not checked", rpc10, required, noTask, nil},
		{"ok, HIGH credentials not checked", rpc10, required, noTask, signedIn},
		{"ok, MED credentials not checked", proxied, required, noTask, nil},
		{"MED path, ?", rpc10, required, "404 Not Found", nil},
		{"ok, ?", rpc10, required, "302 /login", signedIn},
		{"ok, ok", rpc10, optional, noTask, nil},
		{"ok, ?", rpc10, perSkill, noTask, nil},
		{"?, ?", rpc10, perSkill, "401 no", nil},
		{"?, MED credentials not declared", rpc10, defined, "401 no", nil},
		{"ok, HIGH credentials not declared", rpc10, "/version=2.0.0", "401 no", signedIn},
		{"?, MED credentials not declared", rpc10, "/version=2.0.0", "403 no", nil},
		{"?, MED credentials not declared", proxied, "/version=2.0.0", "401 no", nil},
	} {
		wantOutcomes(t, c.want, answers{"/a *": noTask, "anonymous": c.anonymous}, c.headers, c.interfaces, c.claim)
	}
}

func TestItSendsOnlyTheHarmlessCalls(t *testing.T) {
	a := newAgent(t, answers{
		"/a *": noTask, "/r/t%201/tasks/ID": restError(404, "TASK_NOT_FOUND"), "/r/v1/tasks/ID": `404 {"code": -32001}`,
	})
	interfaces := rpc10 + "?key=1;" + rpc03 + "; HTTP+JSON 1.0 /r; HTTP+JSON 0.3 /r; JSONRPC 0.3 /v1/message:send"
	data := cardOf(a.URL, interfaces, streaming, push, extended, "/supportedInterfaces/2/tenant=t 1")
	if _, _, err := runProbe(t, newProber(), a.URL, nil, data, cardtest.Change(data, "/name=Older")); err != nil {
		t.Fatal(err)
	}
	want := []string{
		`0.3 /a agent/getAuthenticatedExtendedCard null`,
		`0.3 /a tasks/get {"id":"ID"}`,
		`0.3 /a tasks/pushNotificationConfig/list {"id":"ID"}`,
		`0.3 /a tasks/resubscribe {"id":"ID"}`,
		`0.3 /r/v1/card null`,
		`0.3 /r/v1/tasks/ID null`,
		`0.3 /r/v1/tasks/ID/pushNotificationConfigs/ID null`,
		`0.3 /r/v1/tasks/ID:subscribe null`,
		`1.0 /a GetExtendedAgentCard {}`,
		`1.0 /a GetTask {"id":"ID"}`,
		`1.0 /a ListTaskPushNotificationConfigs {"taskId":"ID"}`,
		`1.0 /a SubscribeToTask {"id":"ID"}`,
		`1.0 /r/t%201/extendedAgentCard null`,
		`1.0 /r/t%201/tasks/ID null`,
		`1.0 /r/t%201/tasks/ID/pushNotificationConfigs/ID null`,
		`1.0 /r/t%201/tasks/ID:subscribe null`,
	}
	if slices.Sort(a.calls); !slices.Equal(a.calls, want) {
		t.Errorf("it sent:\n%s", strings.Join(a.calls, "\n"))
	}
}

func TestItNeverCallsAnAddressInTheCard(t *testing.T) {
	other := newAgent(t, answers{"/a *": noTask})
	for _, reply := range []string{"404 Not Found", "307 " + other.URL + "/a", "307 " + other.URL + "/a/"} {
		typed := newAgent(t, answers{"/a *": reply})
		for _, path := range []string{"/a", "//" + other.Listener.Addr().String() + "/a"} {
			if _, _, err := runProbe(t, newProber(), typed.URL, nil, cardOf(other.URL, "JSONRPC 1.0 "+path)); err != nil {
				t.Error(err)
			}
		}
		if len(typed.calls) == 0 || len(other.calls) > 0 {
			t.Errorf("the typed origin got %q, and the card's got %q", typed.calls, other.calls)
		}
	}
}

func TestItStopsAtAResult(t *testing.T) {
	for _, reply := range []string{
		`200 {"result": {"kind": "message"}}`, `200 {"result": null}`, `200 {"reply": "Done."}`, "200 Done.", "202 ",
		"200 data: {\"result\": {}}\n\n", "200 data: Done.\n\n",
	} {
		a := newAgent(t, answers{"/a *": reply})
		results, _, err := runProbe(t, newProber(), a.URL, nil, cardOf(a.URL, rpc10+";"+rpc03, streaming))
		if got := outcomes(results); err != nil || len(a.calls) != 1 || got != "?, ?, ?, ?" {
			t.Errorf("%s: got %s and %v after %q", reply, got, err, a.calls)
		}
	}
}

func TestItStopsAtItsLimitOfCalls(t *testing.T) {
	a := newAgent(t, nil)
	var interfaces []string
	for i := range 2 * maxCalls {
		interfaces = append(interfaces, fmt.Sprint(rpc10, i))
	}
	results, _, err := runProbe(t, newProber(), a.URL, nil, cardOf(a.URL, strings.Join(interfaces, ";")))
	if err != nil || len(a.calls) != maxCalls || !strings.Contains(results.Claims[maxCalls].Detail, "limit") {
		t.Errorf("got %v after %d calls: %v", err, len(a.calls), results.Claims)
	}
}

func TestTheOlderCardAddsItsOwnClaims(t *testing.T) {
	a := newAgent(t, answers{"/a GetTask": noTask, "/a *": noMethod})
	current, older, err := runProbe(t, newProber(), a.URL, nil, cardOf(a.URL, rpc10), cardOf(a.URL, rpc10+";"+rpc03))
	if err != nil || outcomes(current) != "ok, ok" || outcomes(older) != "HIGH version" {
		t.Errorf("got %v, %v and %v", current, older, err)
	}
}

func TestNoTextOfAReplyIsRepeated(t *testing.T) {
	const echo = "hunter2"
	for _, reply := range []string{rpcError(-32009, echo), "404 " + echo, "401 " + echo, "302 /" + echo, "503 " + echo} {
		a := newAgent(t, answers{"/a *": reply})
		results, _, err := runProbe(t, newProber(), a.URL, nil, cardOf(a.URL, rpc10))
		if said := fmt.Sprint(results, err); strings.Contains(said, echo) {
			t.Error(said)
		}
	}
}

func TestATroubledServerIsAnError(t *testing.T) {
	endless := func(contentType, text string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", contentType)
			for chunk := []byte(strings.Repeat(text, 1<<12)); r.Context().Err() == nil; {
				if _, err := w.Write(chunk); err != nil {
					return
				}
			}
		}
	}
	release := make(chan struct{})
	defer close(release)
	for _, c := range []struct {
		want    string
		handler http.HandlerFunc
	}{
		{"no complete answer within", func(http.ResponseWriter, *http.Request) { <-release }},
		{"larger than the limit", endless("application/json", " ")},
		{"larger than the limit", endless("text/event-stream", ": ping\n\n")},
		{"larger than the limit", endless("text/event-stream", "data: "+strings.Repeat("x", 200)+"\n\n")},
		{"broke off", func(w http.ResponseWriter, _ *http.Request) { writeReply(w, "200 cut") }},
		{"502 Bad Gateway", func(w http.ResponseWriter, _ *http.Request) { writeReply(w, "502 <html>") }},
		{"dial tcp", nil},
	} {
		server := httptest.NewServer(c.handler)
		t.Cleanup(server.Close)
		p := newProber()
		if c.handler == nil {
			server.Close()
		} else if strings.HasSuffix(c.want, "within") {
			p.callTimeLimit = 50 * time.Millisecond
		}
		_, _, err := runProbe(t, p, server.URL, nil, cardOf(server.URL, rpc10))
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestPublication(t *testing.T) {
	const origin = "https://ferry.example.com"
	old := cardtest.Card("-/supportedInterfaces", "/url="+origin, "/protocolVersion=0.2.5")
	for _, c := range []struct {
		want     string
		download fetch.Download
	}{
		{"", fetch.Download{Card: cardOf(origin, rpc10), Refused: "0.3"}},
		{"card refused", fetch.Download{Card: cardOf(origin, rpc10+";"+rpc03), Refused: "0.3"}},
		{"old path", fetch.Download{Card: cardOf(origin, rpc10), OnlyAtOldPath: true}},
		{"old path", fetch.Download{Card: cardtest.Change(old, "/protocolVersion=0.3.0"), OnlyAtOldPath: true}},
		{"", fetch.Download{Card: old, OnlyAtOldPath: true}},
	} {
		got := ""
		for _, d := range Publication(c.download) {
			got += d.Cause
		}
		if got != c.want {
			t.Errorf("got %q, want %q for %s", got, c.want, c.download.Card)
		}
	}
}
