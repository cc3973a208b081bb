package proof

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"
)

// environments are those in which each program is run. The first sets no variable.
var environments = []map[string]string{{}, {"MODE": "red"}, {"MODE": "blue", "EXTRA": "red"}, {"EXTRA": "Green tea"}}

// interpreter is one process that runs many programs, each against a stand-in for the SDK.
type interpreter struct {
	requests *json.Encoder
	replies  *json.Decoder
}

func startInterpreter(t *testing.T, command []string) *interpreter {
	if err := exec.Command(command[0], "--version").Run(); err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s cannot be run: %v", command[0], err)
	}
	process := exec.Command(command[0], command[1:]...)
	process.Stderr = os.Stderr
	input, err := process.StdinPipe()
	must(t, err)
	output, err := process.StdoutPipe()
	must(t, err)
	must(t, process.Start())
	t.Cleanup(func() {
		must(t, input.Close())
		must(t, process.Wait())
	})
	return &interpreter{json.NewEncoder(input), json.NewDecoder(output)}
}

// serve returns the card that a program serves in each environment, or nothing if it fails in one of them.
func (i *interpreter) serve(t *testing.T, files map[string]string) (cards []json.RawMessage) {
	must(t, i.requests.Encode(struct {
		Files        map[string]string   `json:"files"`
		Environments []map[string]string `json:"environments"`
	}{files, environments}))
	must(t, i.replies.Decode(&cards))
	return cards
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
