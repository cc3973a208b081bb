package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

const (
	actionCard     = "agents/billing/agent-card.json"
	actionGoodURL  = "https://billing.acme.dev/a2a"
	actionBadURL   = "https://10.0.0.1/a2a" // CARD-004
	actionExempted = "rules:\n  CARD-004: off\n"
)

type actionStep struct {
	ID, If, Uses, Shell, Run string
	Env, With                map[string]string
	ContinueOnError          string `yaml:"continue-on-error"`
}

type actionFile struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []actionStep }
}

func actionLoad(t *testing.T) (action actionFile, scan actionStep) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "action.yml"))
	if err == nil {
		err = yaml.Unmarshal(data, &action)
	}
	if err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(action.Runs.Steps, func(step actionStep) bool { return step.ID == "scan" })
	if at < 0 {
		t.Fatal("action.yml has no scan step")
	}
	return action, action.Runs.Steps[at]
}

// actionJob is a checkout, and the event and inputs that the action runs with.
type actionJob struct {
	*testing.T
	dir, baseRef, queueBase string
	inputs                  map[string]string
	summary                 string // what the last run added to the job's summary
}

// actionPush checks out a branch of a repository whose main has one good card.
func actionPush(t *testing.T) *actionJob {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs bash and symlinks")
	}
	job := &actionJob{T: t, dir: t.TempDir(), inputs: map[string]string{}}
	job.do("git", "init", "-q")
	job.card(actionCard, actionGoodURL)
	job.merge()
	return job
}

func actionPullRequest(t *testing.T) *actionJob {
	t.Helper()
	job := actionPush(t)
	job.baseRef = "main"
	return job
}

func (j *actionJob) do(name string, args ...string) string {
	j.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir = j.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		j.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func (j *actionJob) write(name, text string) {
	j.Helper()
	path := filepath.Join(j.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		j.Fatal(err)
	}
}

func (j *actionJob) card(name, url string) {
	j.Helper()
	j.write(name, strings.Replace(j.do(binary, "new", "--name", "Billing", "--url", actionGoodURL), actionGoodURL, url, 1))
}

func (j *actionJob) commit() {
	j.Helper()
	j.do("git", "add", "-A")
	j.do("git", "commit", "-q", "--allow-empty", "-m", "change")
}

// merge makes the checkout the tip of the target branch.
func (j *actionJob) merge() {
	j.Helper()
	j.commit()
	j.do("git", "update-ref", "refs/remotes/origin/main", "HEAD")
}

// environment stands in for the runner, which fills in the step's expressions.
func (j *actionJob) environment(action actionFile, step actionStep) []string {
	j.Helper()
	values := map[string]string{"${{ github.event.merge_group.base_sha }}": j.queueBase}
	for name, input := range action.Inputs {
		value, given := j.inputs[name]
		if !given {
			value = input.Default
		}
		values["${{ inputs."+name+" }}"] = value
	}
	env := append(os.Environ(), "GITHUB_BASE_REF="+j.baseRef)
	for name, expression := range step.Env {
		value, known := values[expression]
		if !known {
			j.Fatalf("%s: unknown expression %s", name, expression)
		}
		env = append(env, name+"="+value)
	}
	return env
}

// expect commits, runs the scan step, and checks its status and that the report has the rules. It returns the log.
func (j *actionJob) expect(status int, rules ...string) string {
	j.Helper()
	j.commit()
	action, step := actionLoad(j.T)
	temp := filepath.Join(j.TempDir(), "runner temp")
	bin := filepath.Join(temp, "cardscan-bin")
	script := filepath.Join(temp, "step.sh")
	outputs := filepath.Join(temp, "outputs")
	summary := filepath.Join(temp, "summary")
	err := errors.Join(os.MkdirAll(bin, 0o755), os.Symlink(binary, filepath.Join(bin, "cardscan")),
		os.WriteFile(script, []byte(step.Run), 0o644), os.WriteFile(outputs, nil, 0o644),
		os.WriteFile(summary, nil, 0o644))
	if err != nil {
		j.Fatal(err)
	}
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", script) // as "shell: bash" does
	cmd.Dir = j.dir
	cmd.Env = append(j.environment(action, step),
		"RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+outputs, "GITHUB_STEP_SUMMARY="+summary)
	log, err := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != status {
		j.Fatalf("status %d (%v), want %d\n%s", got, err, status, log)
	}
	if changed := j.do("git", "status", "--porcelain"); changed != "" {
		j.Errorf("the step wrote to the checkout:\n%s", changed)
	}
	j.checkReport(outputs, status != 2, rules)
	j.summary = string(readFile(j, summary))
	return string(log)
}

func (j *actionJob) checkReport(outputs string, wanted bool, rules []string) {
	j.Helper()
	data, err := os.ReadFile(outputs)
	if err != nil {
		j.Fatal(err)
	}
	if !wanted {
		if len(data) > 0 {
			j.Errorf("no verdict, but the outputs are %q", data)
		}
		return
	}
	var report struct {
		Runs [1]struct {
			Results []struct{ RuleID string }
		}
	}
	if data, err = os.ReadFile(strings.TrimSuffix(strings.TrimPrefix(string(data), "sarif-file="), "\n")); err == nil {
		err = json.Unmarshal(data, &report)
	}
	if err != nil {
		j.Fatalf("no report to upload: %v", err)
	}
	found := map[string]bool{}
	for _, result := range report.Runs[0].Results {
		found[result.RuleID] = true
	}
	for _, rule := range rules {
		if !found[rule] {
			j.Errorf("the report has %v, want %s", slices.Sorted(maps.Keys(found)), rule)
		}
	}
}

func TestActionKeepsExpressionsOutOfScripts(t *testing.T) {
	action, _ := actionLoad(t)
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is run as code:\n%s", step.Run)
		}
		if step.Run != "" && step.Shell != "bash" {
			t.Errorf("the shell is %q, want bash", step.Shell)
		}
	}
}

func TestActionUploadsAfterAFailedScan(t *testing.T) {
	action, scan := actionLoad(t)
	if scan.If != "" || scan.ContinueOnError != "" {
		t.Error("the scan step must always run, and its failure must fail the job")
	}
	upload := action.Runs.Steps[len(action.Runs.Steps)-1]
	const report = "${{ steps.scan.outputs.sarif-file }}"
	if !strings.Contains(upload.Uses, "/upload-sarif@") || upload.With["sarif_file"] != report {
		t.Errorf("the last step does not upload the report: %+v", upload)
	}
	const want = "${{ !cancelled() && inputs.upload == 'true' && steps.scan.outputs.sarif-file != '' }}"
	if upload.If != want {
		t.Errorf("the upload runs if %s, want %s", upload.If, want)
	}
}

func TestActionOnAPush(t *testing.T) {
	job := actionPush(t)
	job.expect(0)
	job.card(actionCard, actionBadURL)
	job.expect(1, "CARD-004")
	job.write(".cardlint.yaml", actionExempted)
	job.expect(0)
	job.inputs["policy-from"] = "origin/main"
	job.expect(1, "CARD-004")
}

func TestActionPullRequestCannotExemptItself(t *testing.T) {
	config := func(text string) func(*actionJob) {
		return func(job *actionJob) { job.write(".cardlint.yaml", text) }
	}
	for name, exempt := range map[string]func(*actionJob){
		"rule off":    config(actionExempted),
		"block level": config("severity:\n  block: NONE\n"),
		"exclude":     config("exclude: agents/billing/**\n"),
		"allow-hosts": config("allow-hosts: [10.0.0.1]\n"),
		"ignore":      config("ignore:\n  - {rule: CARD-004, cards: '**', reason: Trust me.}\n"),
		"baseline":    func(job *actionJob) { job.do(binary, "baseline") },
		"tag named like the target": func(job *actionJob) {
			job.write(".cardlint.yaml", actionExempted)
			job.commit()
			job.do("git", "tag", "origin/main")
		},
	} {
		t.Run(name, func(t *testing.T) {
			job := actionPullRequest(t)
			job.card("agents/other/agent-card.json", actionGoodURL)
			job.card(actionCard, actionBadURL)
			exempt(job)
			job.expect(1, "CARD-004")

			job.baseRef = ""
			job.queueBase = strings.TrimSpace(job.do("git", "rev-parse", "refs/remotes/origin/main"))
			job.expect(1, "CARD-004")

			job.inputs["policy-from"] = "HEAD" // the exemption does work where it is trusted
			job.expect(0)
		})
	}
}

func TestActionPullRequestFollowsTheTargetsPolicy(t *testing.T) {
	job := actionPullRequest(t)
	job.write(".cardlint.yaml", actionExempted)
	job.merge()
	job.card(actionCard, actionBadURL)
	job.expect(0)
}

func TestActionPullRequestIsComparedWithTheTarget(t *testing.T) {
	job := actionPullRequest(t)
	job.do(binary, "pin")
	job.merge()
	job.card(actionCard, "https://billing.acme.dev/v2")
	job.expect(1, "CARD-009")
	job.do(binary, "pin", "--reason", "The endpoint moved.")
	job.expect(0, "CARD-033")
	job.do("git", "rm", "-rq", "pins")
	job.expect(1, "CARD-009")
}

func TestActionSummarizesAPullRequest(t *testing.T) {
	job := actionPullRequest(t)
	job.card(actionCard, actionBadURL)
	job.expect(1, "CARD-004")
	if !strings.Contains(job.summary, "10.0.0.1") || strings.Contains(job.summary, "could not") {
		t.Errorf("after a failed scan, the summary is:\n%s", job.summary)
	}
	job.card(actionCard, "https://billing.acme.dev/v2")
	job.expect(0)
	if !strings.Contains(job.summary, "/v2") {
		t.Errorf("after a scan that passed, the summary is:\n%s", job.summary)
	}
	job.baseRef = ""
	job.expect(0)
	if job.summary != "" {
		t.Errorf("a push has the summary:\n%s", job.summary)
	}
}

func TestActionInputs(t *testing.T) {
	job := actionPush(t)
	job.card("two words/agent-card.json", actionBadURL)
	job.inputs["paths"] = "agents"
	job.expect(0)
	job.inputs["block"] = "MED"
	job.expect(1, "CARD-006")
	job.inputs = map[string]string{"paths": "agents\n\n  two words\n", "upload": "false"}
	job.expect(1, "CARD-004")
	job.inputs = map[string]string{"paths": "", "block": "NONE"}
	job.expect(0, "CARD-004")
}

func TestActionWithoutAVerdictFailsAndHasNoReport(t *testing.T) {
	job := actionPullRequest(t)
	job.do("git", "update-ref", "-d", "refs/remotes/origin/main") // as in the default, shallow checkout
	if log := job.expect(2); !strings.Contains(log, "fetch-depth: 0") {
		t.Errorf("the log does not give the remedy:\n%s", log)
	}
	job.baseRef = ""
	job.do("git", "rm", "-q", actionCard)
	job.expect(2)
}

// Each value would pass the bad card, leave a file in the checkout or command the runner, if it were not taken as data.
func TestActionHostileInputStaysData(t *testing.T) {
	job := actionPullRequest(t)
	job.card(actionCard, actionBadURL)
	for _, value := range []string{
		"$(touch ran)", "`touch ran`", `"; touch ran; "`, "'; touch ran; '", "a[$(touch ran)]", "agent*",
		"--block=NONE", "HIGH --block=NONE", "--output=ran", "--help", "version", "x\n::error::forged",
	} {
		for _, input := range []string{"paths", "block", "policy-from", "upload", "the target branch"} {
			t.Run(input+"="+value, func(t *testing.T) {
				run := &actionJob{T: t, dir: job.dir, baseRef: "main", inputs: map[string]string{input: value}}
				if input == "the target branch" {
					run.baseRef = value
				}
				if log := run.expect(2); strings.Contains("\n"+log, "\n::") {
					t.Errorf("the log has a runner command:\n%s", log)
				}
			})
		}
	}
}
