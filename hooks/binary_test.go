//go:build unix

package hooks_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cardscan/hooks"
)

// Each case installs version 1 and then upgrades it, as a package manager would. A program prints its version.
func TestAHookSurvivesAnUpgrade(t *testing.T) {
	const (
		prelude = `set -e; program() { mkdir -p "${1%/*}"; printf '#!/bin/sh\necho %s\n' "$2" >"$1"; chmod +x "$1"; }
			link() { mkdir -p "${2%/*}"; ln -sfn "$PWD/$1" "$2"; }; `
		inNPM = "node_modules/@cardscan/linux-x64/bin/cardscan"
		pnpm  = "node_modules/.pnpm/"
	)
	for name, c := range map[string]struct{ binary, install, upgrade, want string }{
		"pip":          {"venv/bin/cardscan", "", "program venv/bin/cardscan 2", "2"},
		"npm":          {inNPM, "", "program " + inNPM + " 2; program node_modules/.bin/cardscan launcher", "2"},
		"npm moves it": {inNPM, "", "rm -r node_modules; program node_modules/.bin/cardscan launcher", "launcher"},
		"pnpm": {pnpm + "x@1/" + inNPM, "",
			"program " + pnpm + "x@2/" + inNPM + " 2; link " + pnpm + "x@2/node_modules " + pnpm + "node_modules", "2"},
		"a link to a version": {"bin/cardscan", "program 1/cardscan 1; link 1/cardscan bin/cardscan",
			"program 2/cardscan 2; link 2/cardscan bin/cardscan", "2"},
		"npx": {"cache/_npx/a1/" + inNPM, "", "rm -r cache", "1"},
		"uvx": {"cache/archive-v0/a1/bin/cardscan", "", "rm -r cache", "1"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, hook := newRepository(t)
			home := t.TempDir()
			shell := func(script string) string {
				cmd := exec.Command("sh", "-c", prelude+script)
				cmd.Dir = home
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", script, err, out)
				}
				return string(out)
			}
			shell("program " + c.binary + " 1; " + c.install)
			result, err := hooks.Add(t.Context(), dir, filepath.Join(home, c.binary))
			check(t, err)
			shell(c.upgrade)
			if got := strings.Fields(shell("'" + hook + "'")); got[len(got)-1] != c.want {
				t.Errorf("the hook prints %q, want %s", got, c.want)
			}
			_, err = hooks.Remove(t.Context(), dir)
			check(t, err)
			expectOnlyEarlierHook(t, hook)
			if _, err := os.Stat(result.Copy); err == nil {
				t.Errorf("%s is left", result.Copy)
			}
		})
	}
}
