package interop

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"

	a2a03 "github.com/a2aproject/a2a-go/a2a"
	client03 "github.com/a2aproject/a2a-go/a2aclient"
	card03 "github.com/a2aproject/a2a-go/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
)

// outcome is what a real client did with a card. call.js prints the same.
type outcome struct {
	Status          string
	Request         *request // nil if it failed before it sent one
	SeesRequirement bool     // in the card as it read it, the agent asks for authentication
}

type request struct {
	URL, Body, Version string
	GRPC               bool
}

const site = "https://cards.invalid"

// network serves a card and records one other request, all in memory.
type network struct {
	card    []byte
	request *request
}

func (n *network) RoundTrip(r *http.Request) (*http.Response, error) {
	if "https://"+r.URL.Host == site {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(n.card))}, nil
	}
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body) // it is in memory
	}
	n.request = &request{URL: r.URL.String(), Body: string(body), Version: r.Header.Get("A2A-Version")}
	return nil, errors.New("no server")
}

// grpcRecorder stands in for the gRPC transport, which would dial.
type grpcRecorder struct {
	client03.Transport
	network *network
	url     string
}

func (r grpcRecorder) GetTask(context.Context, *a2a03.TaskQueryParams) (*a2a03.Task, error) {
	r.network.request = &request{URL: r.url, GRPC: true}
	return nil, errors.New("no server")
}

func callWithGo03(ctx context.Context, data []byte) outcome {
	n := &network{card: data}
	web := &http.Client{Transport: n}
	card, err := card03.NewResolver(web).Resolve(ctx, site)
	if err != nil {
		return outcome{Status: "unreadable"}
	}
	grpc := func(_ context.Context, url string, _ *a2a03.AgentCard) (client03.Transport, error) {
		return grpcRecorder{network: n, url: url}, nil
	}
	client, err := client03.NewFromCard(ctx, card,
		client03.WithJSONRPCTransport(web),
		client03.WithTransport(a2a03.TransportProtocolGRPC, client03.TransportFactoryFn(grpc)))
	if err != nil {
		return outcome{Status: "no-transport"}
	}
	_, _ = client.GetTask(ctx, &a2a03.TaskQueryParams{ID: "task"}) // only the request matters
	return outcome{"calls", n.request, slices.ContainsFunc(card.Security, namesScheme)}
}

func callWithGo10(ctx context.Context, data []byte, compat bool) (did outcome) {
	n := &network{card: data}
	web := &http.Client{Transport: n}
	resolver := agentcard.NewResolver(web)
	options := []a2aclient.FactoryOption{a2aclient.WithJSONRPCTransport(web), a2aclient.WithRESTTransport(web)}
	if compat {
		resolver.CardParser = a2av0.NewAgentCardParser()
		options = append(options,
			a2av0.WithJSONRPCTransport(a2av0.JSONRPCTransportConfig{Client: web}),
			a2av0.WithRESTTransport(a2av0.RESTTransportConfig{Client: web}))
	}
	card, err := resolver.Resolve(ctx, site)
	if err != nil {
		return outcome{Status: "unreadable"}
	}
	defer func() {
		if recover() != nil { // the factory panics on a null interface
			did = outcome{Status: "no-transport"}
		}
	}()
	client, err := a2aclient.NewFromCard(ctx, card, options...)
	if err != nil {
		return outcome{Status: "no-transport"}
	}
	_, _ = client.GetTask(ctx, &a2a.GetTaskRequest{ID: "task"}) // only the request matters
	return outcome{"calls", n.request, slices.ContainsFunc(card.SecurityRequirements, namesScheme)}
}

func namesScheme[M ~map[K]V, K comparable, V any](requirement M) bool { return len(requirement) > 0 }
