package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"cardscan/testdata/cardtest"
)

// editorsBlock is the block of code in that language on the manual's page about editors.
func editorsBlock(t *testing.T, language string) string {
	t.Helper()
	page := strings.ReplaceAll(string(readFile(t, filepath.Join(repoRoot, "docs", "editors.md"))), "\r\n", "\n")
	_, rest, found := strings.Cut(page, "```"+language+"\n")
	if !found {
		t.Fatalf("the page has no block of %s", language)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

// neovimUser waits for the finding, takes its quick fix, and saves once the finding is gone.
const neovimUser = `
local function wait(condition)
  if not vim.wait(60000, condition) then vim.cmd.cquit() end
end
wait(function() return #vim.diagnostic.get(0) > 0 end)
local finding = vim.diagnostic.get(0)[1]
io.stdout:write(finding.code)
vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
vim.lsp.buf.code_action({ apply = true })
wait(function() return #vim.diagnostic.get(0) == 0 end)
vim.cmd.wq()
`

func TestEditorsNeovim(t *testing.T) {
	if exec.Command("nvim", "--clean", "--headless", "+if !has('nvim-0.11') | cquit | endif", "+quit").Run() != nil {
		t.Skip("it needs Neovim 0.11 or later")
	}
	t.Parallel()
	dir := t.TempDir()
	home := t.TempDir()
	file := filepath.Join(dir, "agent-card.json")
	writeFile(t, file, cardtest.Card("IF/protocolBinding=json-rpc"))
	writeFile(t, filepath.Join(home, "init.lua"), []byte(editorsBlock(t, "lua")))
	writeFile(t, filepath.Join(home, "user.lua"), []byte(neovimUser))

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "nvim", "--headless", "-n", "-u", "init.lua", file, "+luafile user.lua")
	cmd.Dir = home
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "XDG_STATE_HOME="+home)
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "CARD-018") {
		t.Fatalf("%v:\n%s", err, out)
	}
	if saved := string(readFile(t, file)); strings.TrimSpace(saved) != strings.TrimSpace(cardText()) {
		t.Errorf("the saved card is:\n%s", saved)
	}
}

func TestEditorsVSCodeMatcher(t *testing.T) {
	task := unmarshal[struct {
		Tasks [1]struct {
			Command        string
			Args           []string
			ProblemMatcher struct {
				Pattern struct {
					Regexp                                                          string
					Severity, File, Line, Column, EndLine, EndColumn, Code, Message int
				}
			}
		}
	}](t, []byte(editorsBlock(t, "json"))).Tasks[0]
	dir := faultyTree(t)
	writeFile(t, filepath.Join(dir, ".cardlint.yaml"), []byte("severity: {report: LOW}\n"))

	out, _ := run(t, dir, append([]string{task.Command}, task.Args...)...)
	p := task.ProblemMatcher.Pattern
	var got []string
	for _, m := range regexp.MustCompile("(?m)"+p.Regexp).FindAllStringSubmatch(out, -1) {
		got = append(got, fmt.Sprintf("%s %s %s:%s:%s-%s:%s %t",
			m[p.Severity], m[p.Code], m[p.File], m[p.Line], m[p.Column], m[p.EndLine], m[p.EndColumn], m[p.Message] != ""))
	}

	out, _ = run(t, dir, binary, "--format", "json")
	severities := map[string]string{"HIGH": "error", "MED": "warning"} // the matcher's default serves LOW
	var want []string
	for _, f := range unmarshal[jsonReport](t, []byte(out)).Findings {
		want = append(want, fmt.Sprintf("%s %s %s:%d:%d-%d:%d true",
			severities[f.Severity], f.Rule, f.Path, f.Line, f.Column, f.EndLine, f.EndColumn))
	}
	slices.Sort(got)
	slices.Sort(want)
	if len(want) < 5 || !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
