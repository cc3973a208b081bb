package main

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"cardscan/rules/card"
	"cardscan/testdata/cardtest"
)

// TestScripts runs the command scripts against the real binary and real git.
func TestScripts(t *testing.T) {
	needsUnix(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(repoRoot, "testdata", "scripts"),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testEnv...)
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("SECRET", cardtest.Expand("«36»"))
			return nil
		},
		// [cgo] holds if the binary reads every language.
		Condition: func(name string) (bool, error) {
			if name != "cgo" {
				return false, errors.New("unknown condition " + name)
			}
			return readsEveryLanguage(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS PROGRAM ARG... runs a program that must end with that status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status, exit := 0, new(exec.ExitError)
				if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
					status = exit.ExitCode()
				} else {
					ts.Check(err)
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
			// card FILE CHANGE... writes a sound card with cardtest's changes, and edit changes a file.
			"card": func(ts *testscript.TestScript, _ bool, args []string) { put(ts, args[0], cardtest.Card(args[1:]...)) },
			"edit": func(ts *testscript.TestScript, _ bool, args []string) {
				put(ts, args[0], cardtest.Change([]byte(ts.ReadFile(args[0])), args[1:]...))
			},
			// put FILE LINE... writes lines.
			"put": func(ts *testscript.TestScript, _ bool, args []string) {
				put(ts, args[0], []byte(strings.Join(args[1:], "\n")+"\n"))
			},
			// key FILE writes a new private key.
			"key": func(ts *testscript.TestScript, _ bool, args []string) {
				key, err := newKey()
				ts.Check(err)
				put(ts, args[0], key)
			},
			// commit commits the whole tree past any hook, in a new repository if need be.
			"commit": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(ts.Exec("sh", "-c", "{ test -e .git || git init -q -b main; } && "+
					"git add -A && git commit -q --no-verify --allow-empty -m step"))
			},
			// undo goes back to the last commit.
			"undo": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(ts.Exec("sh", "-c", "git reset -q --hard && git clean -qffdx"))
			},
		},
	})
}

// readsEveryLanguage is false in a build without cgo.
func readsEveryLanguage() bool {
	return !errors.Is(card.Read("a.py", []byte("AgentCard"), nil).Err, card.ErrLanguageNotBuilt)
}

func put(ts *testscript.TestScript, name string, data []byte) {
	path := ts.MkAbs(name)
	ts.Check(cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)))
}

func newKey() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), err
}
