package interop

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestShowReadsTheCardThatAGoServerServes(t *testing.T) {
	server := filepath.Join(t.TempDir(), "server.exe")
	run(t, ".", "go", "build", "-o", server, "./source/goserver")
	if diff := cmp.Diff(servedCard(t, server), shownCard(t, "source/goserver/main.go")); diff != "" {
		t.Errorf("-served +shown:\n%s", diff)
	}
}

func TestShowReadsTheCardThatAJSServerServes(t *testing.T) {
	skipWithoutJavaScript(t)
	if diff := cmp.Diff(servedCard(t, "node", "source/server.js"), shownCard(t, "source/server.js")); diff != "" {
		t.Errorf("-served +shown:\n%s", diff)
	}
}

func skipWithoutJavaScript(t *testing.T) {
	t.Helper()
	if string(run(t, ".", "go", "env", "CGO_ENABLED")) != "1\n" {
		t.Skip("a build without cgo does not read JavaScript")
	}
}

func shownCard(t *testing.T, source string) map[string]any {
	t.Helper()
	return decode[map[string]any](t, cardscan(t, tempFile(t, filepath.Base(source), readFile(t, source)), "show"))
}

// startServer runs a server that prints its address on loopback, and returns its URL.
func startServer(t *testing.T, program string, args ...string) string {
	t.Helper()
	server := exec.CommandContext(t.Context(), program, args...)
	server.Stderr = os.Stderr
	out, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the context has killed it by then
	defer time.AfterFunc(time.Minute, func() { _ = server.Process.Kill() }).Stop()

	address, _, err := bufio.NewReader(out).ReadLine()
	check(t, err)
	return "http://" + string(address)
}

// servedCard starts a server, and returns the card that it serves.
func servedCard(t *testing.T, program string, args ...string) map[string]any {
	t.Helper()
	url := startServer(t, program, args...) + "/.well-known/agent-card.json"
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	check(t, err)
	request.Header.Set("A2A-Version", "1.0")
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer func() { check(t, response.Body.Close()) }()
	card, err := io.ReadAll(response.Body)
	check(t, err)
	return decode[map[string]any](t, card)
}
