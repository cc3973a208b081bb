package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestActionBuildsWithTheLatestPatchOfOurGo(t *testing.T) {
	action, _ := actionLoad(t)
	minor := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindSubmatch(readFile(t, filepath.Join(repoRoot, "go.mod")))[1]
	at := slices.IndexFunc(action.Runs.Steps, func(s actionStep) bool { return strings.Contains(s.Uses, "setup-go") })
	if with := action.Runs.Steps[at].With; with["go-version"] != string(minor)+".x" || with["check-latest"] != "true" {
		t.Errorf("go.mod has %s, and setup-go gets %v", minor, with)
	}
}

func TestActionLeavesTheJobItsOwnGo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs bash")
	}
	action, _ := actionLoad(t)
	goRoot := strings.TrimSpace(mustRun(t, t.TempDir(), "env", "GOTOOLCHAIN=local", "go", "env", "GOROOT"))
	for _, toolchain := range []string{"", "auto"} {
		dir := t.TempDir()
		runStep := func(id string, env ...string) {
			step := action.Runs.Steps[slices.IndexFunc(action.Runs.Steps, func(s actionStep) bool { return s.ID == id })]
			cmd := exec.Command("bash", "-eo", "pipefail", "-c", step.Run)
			cmd.Dir = dir
			cmd.Env = append(append(os.Environ(), "GITHUB_OUTPUT=outputs", "GITHUB_ENV=env", "GITHUB_PATH=path"), env...)
			outputs, _ := os.ReadFile(filepath.Join(dir, "outputs"))
			for name, expression := range step.Env {
				for line := range strings.Lines(string(outputs)) {
					key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
					if expression == "${{ steps.own-go.outputs."+key+" }}" {
						cmd.Env = append(cmd.Env, name+"="+value)
					}
				}
			}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", id, err, out)
			}
		}
		runStep("own-go", "GOTOOLCHAIN="+toolchain)
		runStep("restore-go", "GOTOOLCHAIN=local") // as setup-go leaves it
		got := string(readFile(t, filepath.Join(dir, "env"))) + string(readFile(t, filepath.Join(dir, "path")))
		if want := "GOTOOLCHAIN=" + toolchain + "\n" + goRoot + "/bin\n"; got != want {
			t.Errorf("later steps get %q, want %q", got, want)
		}
	}
}
