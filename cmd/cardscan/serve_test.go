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
	"time"

	"cardscan/testdata/cardtest"
)

// servedCard is a running "cardscan serve card.json".
type servedCard struct {
	*testing.T
	cmd       *exec.Cmd
	file, url string
	pipe      io.Closer
	log       *bufio.Reader
}

func startServing(t *testing.T, card []byte) *servedCard {
	t.Helper()
	needsUnix(t)
	s := &servedCard{T: t, cmd: exec.CommandContext(t.Context(), binary, "serve", "card.json", "--addr", "127.0.0.1:0")}
	s.cmd.Dir = t.TempDir()
	s.file = filepath.Join(s.cmd.Dir, "card.json")
	writeFile(t, s.file, card)
	pipe, err := s.cmd.StdoutPipe()
	if err != nil || s.cmd.Start() != nil {
		t.Fatal("serve did not start", err)
	}
	s.pipe = pipe
	s.log = bufio.NewReader(pipe)
	announcement, err := s.log.ReadString('\n')
	_, url, found := strings.Cut(strings.TrimSpace(announcement), " at ")
	if err != nil || !found {
		t.Fatal(announcement, err)
	}
	s.url = url
	return s
}

func (s *servedCard) get(url string) []byte {
	s.Helper()
	response, err := http.Get(url)
	if err != nil {
		s.Fatal(err)
	}
	body, err := io.ReadAll(response.Body)
	if err != nil || response.Body.Close() != nil {
		s.Fatal("the body was not read", err)
	}
	return body
}

func (s *servedCard) expect(want []byte) {
	s.Helper()
	if got := s.get(s.url); !bytes.Equal(got, want) {
		s.Errorf("it serves:\n%s", got)
	}
}

// await waits for the server's next look at a card that it refused.
func (s *servedCard) await(want []byte) {
	s.Helper()
	for tries := 0; tries < 300 && !bytes.Equal(s.get(s.url), want); tries++ {
		time.Sleep(100 * time.Millisecond)
	}
	s.expect(want)
}

// stop returns the rest of the log.
func (s *servedCard) stop() string {
	s.Helper()
	if err := s.cmd.Process.Signal(os.Interrupt); err != nil {
		s.Fatal(err)
	}
	said, _ := io.ReadAll(s.log)
	if err := s.cmd.Wait(); err != nil {
		s.Errorf("%v:\n%s", err, said)
	}
	return string(said)
}

func TestServeKeepsTheLastGoodCard(t *testing.T) {
	first := append(cardtest.Card("URL=http://localhost:9000/a2a"), "  \r\n"...)
	s := startServing(t, first)
	s.expect(first)
	if got := s.get(strings.Replace(s.url, "agent-card", "agent", 1)); !bytes.Equal(got, first) {
		t.Errorf("the older path serves:\n%s", got)
	}

	writeFile(t, s.file, cardtest.Card("URL=http://10.0.0.1/a2a"))
	s.expect(first)
	if err := os.Remove(s.file); err != nil {
		t.Fatal(err)
	}
	s.expect(first)
	second := cardtest.Card("/version=3.0.0")
	writeFile(t, s.file, second)
	s.expect(second)

	if said := s.stop(); !strings.Contains(said, "CARD-004") || !strings.Contains(said, "reloaded") {
		t.Errorf("the log is:\n%s", said)
	}
}

func TestServeRecoversWithoutAnotherEditOfTheCard(t *testing.T) {
	t.Parallel()
	first := cardtest.Card()
	s := startServing(t, first)
	config := filepath.Join(s.cmd.Dir, ".cardlint.yaml")
	writeFile(t, config, []byte("rules: [\n"))
	second := cardtest.Card("/version=3.0.0")
	writeFile(t, s.file, second)
	s.expect(first)
	writeFile(t, config, nil)
	s.await(second)

	third := cardtest.Card("URL=https://10.0.0.1/a2a")
	writeFile(t, s.file, third)
	s.expect(second)
	time.Sleep(1500 * time.Millisecond) // it looks again meanwhile, and must not repeat itself
	writeFile(t, config, []byte("allow-hosts: [10.0.0.1]\n"))
	s.await(third)
	if said := s.stop(); strings.Count(said, "CARD-004") != 1 {
		t.Errorf("the log is:\n%s", said)
	}
}

func TestServeOutlivesTheReaderOfItsLog(t *testing.T) {
	s := startServing(t, cardtest.Card())
	if err := s.pipe.Close(); err != nil {
		t.Fatal(err)
	}
	second := cardtest.Card("/version=3.0.0")
	writeFile(t, s.file, second)
	s.expect(second)
	s.stop()
}

func TestServeRefusesABlockedCard(t *testing.T) {
	dir := t.TempDir()
	for url, addr := range map[string]string{"http://10.0.0.1/a2a": "127.0.0.1:0", "http://localhost/a2a": "0.0.0.0:0"} {
		writeFile(t, filepath.Join(dir, "card.json"), cardtest.Card("URL="+url))
		out, status := run(t, dir, binary, "serve", "card.json", "--addr", addr)
		if status != 1 || !strings.Contains(out, "CARD-004") {
			t.Errorf("%s on %s: exit status %d:\n%s", url, addr, status, out)
		}
	}
}

func TestServeLeavesCardsInCodeAlone(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "agent.py"), []byte(`card = AgentCard(name="Ferry")`))
	for _, name := range []string{"agent.py", "agent.py#card"} {
		out, status := run(t, dir, binary, "serve", name, "--addr", "127.0.0.1:0")
		if status != 2 || !strings.Contains(out, "leaves cards in code alone") {
			t.Errorf("%s: exit status %d:\n%s", name, status, out)
		}
	}
}
