// Package interop tests the cardscan binary against the official Go and JS SDKs. It is a module
// of its own so that the SDKs stay out of cardscan's go.mod. Run it with
//
//	npm ci && go test -count=1 ./...
//
// Go's test cache does not see changes to cardscan, hence -count=1.
// No test calls an address in a card: the clients' requests are answered in memory,
// and the only connections are to servers that the tests start on loopback.
package interop

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "cardscan-interop")
	if err == nil {
		binary = filepath.Join(dir, "cardscan.exe") // Windows needs the suffix, and others ignore it
		build := exec.Command("go", "build", "-o", binary, "./cmd/cardscan")
		build.Dir, build.Stderr = filepath.Join("..", ".."), os.Stderr
		if err = build.Run(); err == nil {
			m.Run()
		}
		err = errors.Join(err, os.RemoveAll(dir))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run returns a command's standard output, and fails the test unless it exits with 0.
func run(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

// cardscan runs the binary on a card, from the card's directory so that this repository's config does not apply.
func cardscan(t *testing.T, card string, args ...string) []byte {
	t.Helper()
	return run(t, filepath.Dir(card), binary, append(args, card)...)
}

// js runs a command of sdk.js.
func js(t *testing.T, args ...string) []byte {
	t.Helper()
	if _, err := os.Stat("node_modules"); err != nil {
		t.Fatalf("run npm ci first: %v", err)
	}
	return run(t, ".", "node", append([]string{"sdk.js"}, args...)...)
}

// serve serves a card until the test ends, and returns the base URL.
func serve(t *testing.T, card string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary, "serve", "--addr", "127.0.0.1:0", card)
	cmd.Dir, cmd.Stderr = filepath.Dir(card), os.Stderr
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it by then
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()

	announcement := regexp.MustCompile(`^serving .* at (http://127\.0\.0\.1:\d+)/`)
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if match := announcement.FindStringSubmatch(lines.Text()); match != nil {
			return match[1]
		}
		t.Log(lines.Text())
	}
	t.Fatal("cardscan serve printed no address")
	return ""
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

// tempFile writes data to a new directory, and returns the file's path.
func tempFile(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, data, 0o600))
	return path
}

// copyCard returns the path of a disposable copy of a file in cards.
func copyCard(t *testing.T, name string) string {
	t.Helper()
	return tempFile(t, "card.json", readFile(t, filepath.Join("cards", name)))
}

// edit replaces text that the file has exactly once.
func edit(t *testing.T, path, from, to string) {
	t.Helper()
	text := string(readFile(t, path))
	if n := strings.Count(text, from); n != 1 {
		t.Fatalf("%s occurs %d times in\n%s", from, n, text)
	}
	check(t, os.WriteFile(path, []byte(strings.Replace(text, from, to, 1)), 0o600))
}

func decode[T any](t *testing.T, data []byte) T {
	t.Helper()
	var value T
	check(t, json.Unmarshal(data, &value))
	return value
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	check(t, err)
	return data
}
