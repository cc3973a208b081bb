package interop

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	cardCount = flag.Int("cards", 2000, "how many cards to generate for the clients")
	seed      = flag.Uint64("seed", 1, "the seed of the generated cards")
)

// prediction is what `cardscan clients` says of one client.
type prediction struct {
	Status, URL, Binding, Wire string
	Problems                   []struct{ Message string }
}

// writeCards writes generated cards into a new directory, and returns it with their paths in it.
func writeCards(t *testing.T) (dir string, paths []string) {
	t.Helper()
	dir = t.TempDir()
	g := generator{rand.New(rand.NewPCG(*seed, 0))}
	for i := range *cardCount {
		path := fmt.Sprint(i, "/agent-card.json")
		check(t, os.Mkdir(filepath.Join(dir, filepath.Dir(path)), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, path), g.file(), 0o600))
		paths = append(paths, path)
	}
	return dir, paths
}

// callAll runs the six clients on each card.
func callAll(t *testing.T, dir string, paths []string) []map[string]outcome {
	t.Helper()
	script, err := filepath.Abs("call.js")
	check(t, err)
	var outcomes []map[string]outcome
	for some := range slices.Chunk(paths, 1000) { // a command line has a limit
		out := run(t, dir, "node", append([]string{script}, some...)...)
		outcomes = append(outcomes, decode[[]map[string]outcome](t, out)...)
	}
	for i, path := range paths {
		data := readFile(t, filepath.Join(dir, path))
		outcomes[i]["go-0.3"] = callWithGo03(t.Context(), data)
		outcomes[i]["go-1.0"] = callWithGo10(t.Context(), data, false)
		outcomes[i]["go-1.0-compat"] = callWithGo10(t.Context(), data, true)
	}
	return outcomes
}

func predict(t *testing.T, dir string) map[string]map[string]prediction {
	t.Helper()
	type report struct {
		Cards []struct {
			Path    string
			Clients map[string]prediction
		}
	}
	byPath := map[string]map[string]prediction{}
	for _, card := range decode[report](t, run(t, dir, binary, "clients", "--format", "json")).Cards {
		byPath[card.Path] = card.Clients
	}
	return byPath
}

// describe gives the binding and the protocol of a request.
func (r *request) describe() string {
	switch {
	case r.GRPC:
		return "GRPC 0.3"
	case strings.Contains(r.Body, `"GetTask"`):
		return "JSONRPC 1.0"
	case strings.Contains(r.Body, `"tasks/get"`):
		return "JSONRPC 0.3"
	case strings.HasPrefix(r.Version, "1"):
		return "HTTP+JSON 1.0"
	}
	return "HTTP+JSON 0.3"
}

// demandsScheme matches a card whose own requirements, in either generation's form, name the scheme "a".
// The generator sorts the keys, so a skill's requirements come later.
var demandsScheme = regexp.MustCompile(`"security":\[\{"a":\[|"securityRequirements":\[\{"schemes":\{"a":`)

// disagreement says how a prediction differs from what the client did, or is empty.
func disagreement(said prediction, did outcome, card string) string {
	ownFields, _, hasSkills := strings.Cut(card, `"skills":`)
	switch {
	case said.Status != did.Status:
		return "its status is " + did.Status
	case did.Status != "calls":
		return ""
	case did.Request == nil && len(said.Problems) == 0:
		return "it sends no request"
	case did.Request == nil:
		return ""
	case did.Request.describe() != said.Binding+" "+said.Wire:
		return "it speaks " + did.Request.describe()
	case strings.HasPrefix(said.URL, "https://") && !strings.HasPrefix(did.Request.URL, said.URL):
		return "it calls " + did.Request.URL
	case hasSkills && !strings.Contains(card, `"Skills":`) && demandsScheme.MatchString(ownFields) &&
		!did.SeesRequirement && len(said.Problems) == 0:
		return "it loses the authentication"
	}
	return ""
}

func TestTablesAgreeWithTheClients(t *testing.T) {
	dir, paths := writeCards(t)
	predictions := predict(t, dir)
	seen := map[string]int{}
	wrong := 0
	for i, outcomes := range callAll(t, dir, paths) {
		card := readFile(t, filepath.Join(dir, paths[i]))
		for _, client := range slices.Sorted(maps.Keys(outcomes)) {
			did := outcomes[client]
			said := predictions[paths[i]][client]
			seen[client+" "+did.Status]++
			if why := disagreement(said, did, string(card)); why != "" {
				wrong++
				t.Errorf("%s: %s, but the table says %+v\n%s", client, why, said, card)
			}
			if wrong == 20 {
				t.FailNow()
			}
		}
	}
	t.Log(seen)
	if len(seen) != 6*3 {
		t.Errorf("the cards do not bring each of six clients to each of three statuses: %v", seen)
	}
}

func TestMigrationLosesNoClient(t *testing.T) {
	dir, paths := writeCards(t)
	paths = slices.DeleteFunc(paths, func(path string) bool { // fix refuses a file that is a list
		return readFile(t, filepath.Join(dir, path))[0] == '['
	})
	before := callAll(t, dir, paths)
	for some := range slices.Chunk(paths, 1000) {
		run(t, dir, binary, append([]string{"fix", "--migrate", "--force"}, some...)...)
	}
	gained := 0
	for i, after := range callAll(t, dir, paths) {
		for client, did := range after {
			calledBefore := before[i][client].Status == "calls"
			if calledBefore && did.Status != "calls" {
				t.Errorf("%s is lost by\n%s", client, readFile(t, filepath.Join(dir, paths[i])))
			}
			if !calledBefore && did.Status == "calls" {
				gained++
			}
		}
	}
	if gained < len(paths)/4 {
		t.Errorf("only %d clients are gained on %d cards", gained, len(paths))
	}
}
