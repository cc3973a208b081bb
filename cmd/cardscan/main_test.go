package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// binary is the real command, built once. It is also on PATH.
var binary string

const repoRoot = "../.."

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "cardscan-test-")
	if err == nil {
		err = setUp(dir)
	}
	status := 1
	if err == nil {
		status = m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// testEnv keeps the machine's own git settings out of the tests.
var testEnv = []string{
	"GORACE=atexit_sleep_ms=0",
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
	"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
	"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
}

func setUp(dir string) error {
	binary = filepath.Join(dir, "cardscan")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	info, _ := debug.ReadBuildInfo() // so that go test -race watches the binary too
	race := fmt.Sprint("-race=", slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
	if out, err := exec.Command("go", "build", race, "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	var err error
	for _, variable := range os.Environ() { // set when the tests themselves run in a hook or a workflow
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "GITHUB_") {
			err = cmp.Or(err, os.Unsetenv(name))
		}
	}
	path := "PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH")
	for _, variable := range slices.Concat(testEnv, []string{path}) {
		name, value, _ := strings.Cut(variable, "=")
		err = cmp.Or(err, os.Setenv(name, value))
	}
	return err
}

// run returns a program's output, standard error included, and its exit status.
func run(tb testing.TB, dir string, argv ...string) (string, int) {
	tb.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		tb.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func mustRun(tb testing.TB, dir string, argv ...string) string {
	tb.Helper()
	out, status := run(tb, dir, argv...)
	if status != 0 {
		tb.Fatalf("%v exits %d:\n%s", argv, status, out)
	}
	return out
}

func writeFile(tb testing.TB, path string, data []byte) {
	tb.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		tb.Fatal(err)
	}
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func needsUnix(tb testing.TB) {
	tb.Helper()
	if runtime.GOOS == "windows" {
		tb.Skip("it needs a POSIX shell and symlinks")
	}
}
