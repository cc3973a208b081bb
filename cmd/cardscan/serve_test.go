package main

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cardscan/testdata/cardtest"
)

func TestServeKeepsTheLastGoodCard(t *testing.T) {
	needsUnix(t)
	dir := t.TempDir()
	file, first := filepath.Join(dir, "card.json"), append(cardtest.Card("URL=http://localhost:9000/a2a"), "  \r\n"...)
	writeFile(t, file, first)
	cmd := exec.CommandContext(t.Context(), binary, "serve", "card.json", "--addr", "127.0.0.1:0")
	cmd.Dir = dir
	log, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("serve did not start", err)
	}
	lines := bufio.NewReader(log)
	announcement, err := lines.ReadString('\n')
	_, url, found := strings.Cut(strings.TrimSpace(announcement), " at ")
	if err != nil || !found {
		t.Fatal(announcement, err)
	}
	expect := func(url string, want []byte) {
		t.Helper()
		response, err := http.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(response.Body); err != nil || response.Body.Close() != nil || !bytes.Equal(got, want) {
			t.Errorf("%v: %s", err, got)
		}
	}
	expect(url, first)
	expect(strings.Replace(url, "agent-card", "agent", 1), first)

	writeFile(t, file, cardtest.Card("URL=http://10.0.0.1/a2a"))
	expect(url, first)
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	expect(url, first)
	second := cardtest.Card("/version=3.0.0")
	writeFile(t, file, second)
	expect(url, second)

	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	said, _ := io.ReadAll(lines)
	if err := cmd.Wait(); err != nil || !bytes.Contains(said, []byte("CARD-004")) || !bytes.Contains(said, []byte("reloaded")) {
		t.Errorf("%v:\n%s", err, said)
	}
}

func TestServeRefusesABlockedCard(t *testing.T) {
	dir := t.TempDir()
	for url, addr := range map[string]string{"http://10.0.0.1/a2a": "127.0.0.1:0", "http://localhost/a2a": "0.0.0.0:0"} {
		writeFile(t, filepath.Join(dir, "card.json"), cardtest.Card("URL="+url))
		if out, status := run(t, dir, binary, "serve", "card.json", "--addr", addr); status != 1 || !strings.Contains(out, "CARD-004") {
			t.Errorf("%s on %s: exit status %d:\n%s", url, addr, status, out)
		}
	}
}
