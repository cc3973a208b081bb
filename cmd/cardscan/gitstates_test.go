package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"cardscan/testdata/cardtest"
)

// In each state, ../next is the card that the commit would hold.
// ../decoy is the opposite kind, left where a careless reader would find it.
const statesPrelude = `set -e
C=svc/agent-card.json
tree() { mkdir -p svc lib; cp ../old $C; cp ../old lib/agent-card.json; }
repo() { git init -q -b main "$@" repo; cd repo; tree; git add .; git commit -qm first; }
clone() { repo; git config uploadpack.allowFilter true; git gc -q; cd ..; git clone -q "$@" clone; cd clone; }
staged() { cp ../next $C; git add $C; cp ../decoy $C; }
ondisk() { cp ../decoy $C; git add $C; cp ../next $C; }
side() { git checkout -qb side; cp ../next $1; git commit -qam side; git checkout -q main; }
hooked() { cardscan install; echo "READY"; git "$@"; }
commit() { hooked commit -qm second "$@"; }
`

var gitStates = []struct {
	name, script string
	since        int // the minor version of git 2 that has it
}{
	{"plain", "repo; staged; commit", 0},
	{"all", "repo; ondisk; commit -a", 0},
	{"only a path", "repo; cp ../decoy lib/agent-card.json; git add lib; cp ../next $C; commit svc", 0},
	{"include", "repo; ondisk; commit --include svc", 0},
	{"amend", "repo; staged; commit --amend", 0},
	{"unborn", "git init -q repo; cd repo; tree; git add .; staged; commit", 0},
	{"detached, from a subfolder", "repo; git checkout -q --detach; staged; cd lib; commit", 0},
	{"gone from disk", "repo; staged; rm -r svc; commit", 0},
	{"ignored", "repo; echo out >.gitignore; mkdir out; cp ../next out/agent-card.json; git add -f out; commit", 0},
	{"intent to add", `repo; mkdir new; cp ../decoy new/agent-card.json; git add -N new
		echo 'version: 1' >.cardlint.yaml; git add .cardlint.yaml; staged; commit`, 0},
	{"file becomes folder", `repo; echo >x; git add x; git commit -qm x; git rm -q x; mkdir x
		cp ../next x/agent-card.json; git add x; commit`, 0},
	{"worktree", "repo; git worktree add -q ../linked; cd ../linked; ondisk; commit -a", 0},
	{"worktree config", "repo; git config extensions.worktreeConfig true; staged; commit", 0},
	{"separate git folder", "repo; mv .git ../store; export GIT_DIR=../store GIT_WORK_TREE=.; staged; commit", 0},
	{"inside a submodule", `repo; cd ..; git init -q top; cd top; git submodule -q add ../repo m
		cp ../next ../decoy .; cd m; staged; commit`, 0},
	{"hooksPath", "repo; git config core.hooksPath tools/hooks; staged; commit", 0},
	{"many files", `repo; git config feature.manyFiles true; git config index.skipHash true
		git update-index --index-version 4; staged; commit`, 0},
	{"split index", "repo; git update-index --split-index; staged; commit", 0},
	{"sparse index", "repo; git sparse-checkout set --cone --sparse-index svc; staged; commit", 34},
	{"merge outside the cone", `repo; side lib/agent-card.json; git sparse-checkout set --cone --sparse-index svc
		git merge -q --no-ff --no-commit side; commit`, 34},
	{"clean merge", "repo; side $C; git commit -q --allow-empty -m main; hooked merge -q --no-edit side", 0},
	{"symlink", "repo; cp ../next svc/real; ln -sf real $C; git add svc; cp ../decoy svc/real; commit", 0},
	{"symlink's target", `repo; mv $C real; ln -s ../real $C; git add .; git commit -qm link; cp ../next real
		git add real; cp ../decoy real; commit`, 0},
	{"SHA-256", "repo --object-format=sha256; staged; commit", 0},
	{"reftable", "repo --ref-format=reftable; staged; commit", 45},
	{"relative worktree", "repo; git worktree add -q --relative-paths ../linked; cd ../linked; staged; commit", 48},
	{"partial clone", "clone --filter=blob:none file://$PWD/repo; staged; commit", 0},
	{"alternates", "clone --shared repo; staged; commit", 0},
	{"packed", "repo; staged; git gc -q; commit", 0},
	{"maintenance packs", `repo; git gc -q; staged; git maintenance run --task=loose-objects
		git maintenance run --task=loose-objects; commit`, 0},
	{"replaced blob", "repo; staged; git replace $(git rev-parse :$C) $(git hash-object -w ../decoy); commit", 0},
	{"odd path", "repo; mkdir ':(x) 渡轮 *'; cp ../next ':(x) 渡轮 *'/agent-card.json; git add -A; commit", 0},
	{"pathspec settings", "repo; staged; export GIT_LITERAL_PATHSPECS=1; commit", 0},
	{"diff settings", `repo; git config diff.relative true; git config color.ui always
		git config diff.renames copies; echo '*.json -diff' >.gitattributes; staged; commit`, 0},
	{"skip-worktree", "repo; staged; git update-index --skip-worktree $C; commit", 0},
	{"assume-unchanged", "repo; staged; git update-index --assume-unchanged $C; commit", 0},
	{"clean filter", `repo; git config filter.f.clean base64; echo '*.json filter=f' >svc/.gitattributes
		cp ../next $C; git add svc; commit`, 0},
	{"clean filter, all", `repo; git config filter.f.clean base64; echo '*.json filter=f' >.git/info/attributes
		ondisk; commit -a`, 0},
	{"link checked out as text", `repo; mv $C real; ln -s ../real $C; git add .; git commit -qm link
		git config core.symlinks false; rm $C; git checkout -q $C; cp ../next real; commit -a`, 0},
	{"a submodule's commit", `repo; cd ..; git init -q top; cd top; git submodule -q add ../repo m
		git commit -qm first; cp ../next m/$C; git -C m commit -qam next; cp ../decoy m/$C; git add m; commit`, 0},
	{"config that go-git refuses", `repo
		printf '[remote "o"]\nfetch = ^refs/heads/x\n[branch.main]\nrebase = merges\n' >>.git/config; staged
		commit`, 0},
}

func TestHookJudgesWhatTheCommitWouldHold(t *testing.T) {
	needsUnix(t)
	var minor int
	if _, err := fmt.Sscanf(mustRun(t, ".", "git", "version"), "git version 2.%d", &minor); err != nil {
		minor = 99
	}
	good := cardtest.Card("/version=2.1.0")
	bad := cardtest.Card("URL=https://192.168.0.9/a2a")
	for _, state := range gitStates {
		t.Run(state.name, func(t *testing.T) {
			if minor < state.since {
				t.Skipf("it needs git 2.%d", state.since)
			}
			t.Parallel()
			for _, sound := range []bool{true, false} {
				files := map[string][]byte{"old": cardtest.Card(), "next": good, "decoy": bad}
				if !sound {
					files["next"] = bad
					files["decoy"] = good
				}
				dir := t.TempDir()
				for name, data := range files {
					writeFile(t, filepath.Join(dir, name), data)
				}
				out, status := run(t, dir, "sh", "-c", statesPrelude+state.script)
				blockedRightly := status != 0 && strings.Contains(out, "CARD-004")
				if !strings.Contains(out, "READY") || sound && status != 0 || !sound && !blockedRightly {
					t.Errorf("a sound card: %t; exit status %d:\n%s", sound, status, out)
				}
			}
		})
	}
}
