package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/cmd/cardscan/internal/probe"
	"cardscan/scanner"
)

// liveFlags are those of a command that takes the card of a running server.
type liveFlags struct {
	headers []string
	probe   bool
}

func (f *liveFlags) addHeaderFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.headers, "header", "H", nil,
		"send `'Name: value'` to the URL's origin; ${NAME} in it is taken from the environment")
}

func (f *liveFlags) addProbeFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.probe, "probe", false, "test what a live card claims, with calls that change nothing")
}

// views says which cards a command takes from a server that gives 0.3 clients a card of their own.
type views bool

const (
	bothCards   views = true
	currentCard views = false
)

// downloadArguments puts the card of each URL into options.Live, and returns the arguments with the cards' names
// in place of the URLs. Any failure is an error, so that no verdict stands for a server that was not seen.
func (f *liveFlags) downloadArguments(
	cmd *cobra.Command, options *scanner.Options, args []string, wanted views,
) ([]string, error) {
	servers, err := f.serversIn(args)
	if err != nil || len(servers) == 0 {
		return args, err
	}
	if options.Staged || options.Changed {
		return nil, errors.New("staged and changed cards come from git, not from a URL")
	}
	visits := visitAll(cmd, servers, f.probe)
	options.Live = map[string]scanner.LiveCard{}
	var names []string
	var failed failures
	for _, arg := range args {
		if !fetch.IsURL(arg) {
			names = append(names, arg)
			continue
		}
		v := visits[0]
		visits = visits[1:]
		if v.place == "" {
			failed = append(failed, v.err)
			continue
		}
		name := v.place
		for n := 2; slices.Contains(names, name); n++ { // the URLs differ only in a query, which is not shown
			name = fmt.Sprintf("%s#%d", v.place, n)
		}
		if v.err != nil {
			failed = append(failed, fmt.Errorf("%s: %w", name, v.err))
		}
		names, options.Live[name] = append(names, name), v.current
		if v.older.Data != nil && wanted == bothCards {
			name += olderSuffix
			names, options.Live[name] = append(names, name), v.older
		} else if v.older.Data != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "note: %s gives 0.3 clients another card; this is the one for 1.0\n", name)
		}
	}
	if len(failed) > 0 {
		return nil, failed
	}
	return names, nil
}

// olderSuffix ends the name of the card that a server gives only to 0.3 clients.
const olderSuffix = "#a2a-0.3"

func (f *liveFlags) serversIn(args []string) ([]fetch.Server, error) {
	var servers []fetch.Server
	for _, arg := range args {
		if fetch.IsURL(arg) {
			server, err := parseServer(arg, f.headers)
			if err != nil {
				return nil, err
			}
			servers = append(servers, server)
		}
	}
	switch {
	case len(servers) == 0 && len(f.headers) > 0:
		return nil, errors.New("--header goes with a URL, such as https://agent.example")
	case len(servers) == 0 && f.probe:
		return nil, errors.New("--probe tests a running server; give its URL, such as http://localhost:9000")
	}
	return servers, nil
}

func parseServer(text string, headerLines []string) (server fetch.Server, err error) {
	if server.Headers, err = fetch.ParseHeaders(headerLines, os.Getenv); err != nil {
		return server, err
	}
	if server.URL, err = fetch.ParseURL(text); err != nil {
		return server, fmt.Errorf("the URL is refused: %w", err)
	}
	return server, nil
}

// visit is what one server gave. If only the probe failed, it has both the cards and an error.
type visit struct {
	place          string           // the printable URL of its card; empty if the download failed
	current, older scanner.LiveCard // older has no Data unless 0.3 clients get another card
	err            error
}

func visitAll(cmd *cobra.Command, servers []fetch.Server, probes bool) []visit {
	const maxParallel = 8
	client := fetch.NewClient("cardscan/" + cmd.Root().Version)
	visits := make([]visit, len(servers))
	var finished atomic.Int64
	defer showProgress(0, fmt.Sprintf("fetching: %%d of %d cards", len(servers)), &finished)()
	var group errgroup.Group
	group.SetLimit(maxParallel)
	for i, server := range servers {
		group.Go(func() error {
			visits[i] = visitServer(cmd.Context(), client, server, probes)
			finished.Add(1)
			return nil
		})
	}
	_ = group.Wait() // each visit keeps its own error
	return visits
}

func visitServer(ctx context.Context, client *fetch.Client, server fetch.Server, probes bool) visit {
	download, err := client.Download(ctx, server)
	if err != nil {
		return visit{err: fmt.Errorf("the download failed: %w", err)}
	}
	v := visit{place: fetch.Show(download.URL)}
	if probes {
		if v.current, v.older, err = probe.New(client).Probe(ctx, server, download); err != nil {
			v.err = fmt.Errorf("the probe failed: %w", err)
		}
	}
	v.current.Data, v.current.Loopback = download.Card, fetch.IsLoopback(server.URL)
	v.current.Disagreements = append(probe.Publication(download), v.current.Disagreements...)
	if download.Older != nil {
		v.older.Data, v.older.Loopback = download.Older, v.current.Loopback
		v.current.Audience, v.older.Audience = scanner.CurrentClients, scanner.OlderClients
	}
	return v
}
