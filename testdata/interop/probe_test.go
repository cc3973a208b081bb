package interop

import (
	"context"
	"iter"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/push"
)

const probeToken = "Bearer only-for-this-test"

type probeReport struct {
	Cards []struct {
		Claims []struct{ Claim, Outcome, Detail string }
	}
	Findings []struct{ Rule, Severity, Message string }
}

// wantProbe takes the finding that a fault gives, as its level and words of its message. A sound server has none.
func wantProbe(t *testing.T, url, want string, flags ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary, append(flags, "--probe", "--format", "json", url)...)
	cmd.Dir = t.TempDir()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	level, words, _ := strings.Cut(want, " ")
	if status := cmd.ProcessState.ExitCode(); status > 1 || (status == 1) != (level == "HIGH") {
		t.Fatalf("exit status %d:\n%s%s", status, out, &stderr)
	}
	report := decode[probeReport](t, out)
	found := false
	for _, f := range report.Findings {
		if f.Rule == "CARD-040" && (f.Severity != level || !strings.Contains(f.Message, words)) {
			t.Errorf("got %+v, want %q", f, want)
		}
		found = found || f.Rule == "CARD-040"
	}
	if found != (want != "") {
		t.Errorf("want %q, got\n%s", want, out)
	}
	for _, claim := range report.Cards[0].Claims {
		if want == "" && claim.Outcome != "holds" {
			t.Errorf("a sound server gets %+v", claim)
		}
	}
}

func TestProbeOfTheJSServers(t *testing.T) {
	for arguments, want := range map[string]string{
		"1.3":           "",
		"1.3 only-1.0":  "",
		"1.3 compat":    "HIGH it speaks only 1.0",
		"1.3 extended":  "HIGH extended card",
		"1.3 streaming": "HIGH it streams",
		"1.3 path":      "HIGH nothing answers",
		"1.3 rest":      "MED the task call is absent",
		"1.3 guarded":   "HIGH needs no credentials",
		"0.3":           "",
		"0.3 extended":  "HIGH extended card",
		"0.3 streaming": "HIGH it streams",
		"0.3 path":      "HIGH nothing answers",
	} {
		t.Run(arguments, func(t *testing.T) {
			wantProbe(t, startServer(t, "node", append([]string{"probe.js"}, strings.Fields(arguments)...)...), want)
		})
	}
}

func TestProbeOfAGoServer(t *testing.T) {
	for setup, want := range map[string]string{
		"":                 "",
		"guarded declared": "",
		"declared":         "HIGH without any",
		"guarded":          "HIGH needs no credentials",
		"push":             "HIGH push",
		"extended":         "HIGH extended card",
		"streaming":        "MED it streams",
		"compat":           "HIGH it speaks only 1.0",
		"path":             "HIGH nothing answers",
	} {
		t.Run(setup, func(t *testing.T) {
			wantProbe(t, goAgent(t, strings.Fields(setup)), want, "--header", "Authorization: "+probeToken)
		})
	}
}

// goAgent serves both bindings in both versions, with all the capabilities, but for what the setup changes.
func goAgent(t *testing.T, setup []string) string {
	has := func(word string) bool { return slices.Contains(setup, word) }
	paths := http.NewServeMux()
	server := httptest.NewServer(paths)
	t.Cleanup(server.Close)
	card := goCard(server.URL)
	if has("declared") {
		card.SecuritySchemes = a2a.NamedSecuritySchemes{"token": a2a.HTTPAuthSecurityScheme{Scheme: "bearer"}}
		card.SecurityRequirements = a2a.SecurityRequirementsOptions{{"token": {}}}
	}
	extended := *card
	extended.Skills = append(slices.Clone(card.Skills), a2a.AgentSkill{ID: "moon", Name: "Moon", Tags: []string{"moon"}})

	var options []a2asrv.RequestHandlerOption
	addIf := func(wanted bool, option a2asrv.RequestHandlerOption) {
		if wanted {
			options = append(options, option)
		}
	}
	addIf(!has("push"), a2asrv.WithPushNotifications(push.NewInMemoryStore(), push.NewHTTPPushSender(nil)))
	addIf(!has("extended"), a2asrv.WithExtendedAgentCard(&extended))
	addIf(has("guarded"), a2asrv.WithCallInterceptors(tokenCheck{}))
	withoutStreaming := *card
	withoutStreaming.Capabilities.Streaming = false
	enforcer, err := a2asrv.NewAgentCardEnforcer(&withoutStreaming)
	check(t, err)
	addIf(has("streaming"), a2asrv.WithCallInterceptors(enforcer))
	executor := a2asrv.AgentExecutorFunc(func(context.Context, *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		t.Error("the probe ran the agent")
		return func(func(a2a.Event, error) bool) {}
	})
	handler := a2asrv.NewHandler(executor, options...)

	paths.Handle(a2asrv.WellKnownAgentCardPath, a2asrv.NewAgentCardHandler(a2av0.NewStaticAgentCardProducer(card)))
	paths.Handle("/rest/", http.StripPrefix("/rest", a2asrv.NewRESTHandler(handler)))
	paths.Handle("/old-rest/", http.StripPrefix("/old-rest", a2av0.NewRESTHandler(handler)))
	if !has("path") {
		paths.Handle("/a2a", a2asrv.NewJSONRPCHandler(handler))
	}
	if has("compat") {
		paths.Handle("/old", a2asrv.NewJSONRPCHandler(handler))
	} else {
		paths.Handle("/old", a2av0.NewJSONRPCHandler(handler))
	}
	return server.URL
}

func goCard(origin string) *a2a.AgentCard {
	return &a2a.AgentCard{
		Name: "Tide Agent", Description: "Answers questions about tides.", Version: "1.4.0",
		SupportedInterfaces: []*a2a.AgentInterface{
			a2a.NewAgentInterface(origin+"/a2a", a2a.TransportProtocolJSONRPC),
			a2a.NewAgentInterface(origin+"/rest", a2a.TransportProtocolHTTPJSON),
			{URL: origin + "/old", ProtocolBinding: a2a.TransportProtocolJSONRPC, ProtocolVersion: a2av0.Version},
			{URL: origin + "/old-rest", ProtocolBinding: a2a.TransportProtocolHTTPJSON, ProtocolVersion: a2av0.Version},
		},
		Capabilities:      a2a.AgentCapabilities{Streaming: true, PushNotifications: true, ExtendedAgentCard: true},
		DefaultInputModes: []string{"text/plain"}, DefaultOutputModes: []string{"text/plain"},
		Skills: []a2a.AgentSkill{{ID: "table", Name: "Table", Description: "Lists the tides.", Tags: []string{"tides"}}},
	}
}

type tokenCheck struct {
	a2asrv.PassthroughCallInterceptor
}

func (tokenCheck) Before(
	ctx context.Context, call *a2asrv.CallContext, _ *a2asrv.Request,
) (context.Context, any, error) {
	if values, _ := call.ServiceParams().Get("authorization"); !slices.Contains(values, probeToken) {
		return ctx, nil, a2a.ErrUnauthenticated
	}
	return ctx, nil, nil
}
