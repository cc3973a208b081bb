package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// In a/long.py, the word lies across the end of the search's buffer.
const sampleTree = `repo r
put a/card.json one; put a/deep/CARD.JSON two; put b/card.json three; put b/notes.txt AgentCard
put a/server.py 'card = AgentCard()'; put a/util.py nothing; put b/Main.PY 'x = agent_card'; put tests/t.py AgentCard
{ head -c 65530 /dev/zero | tr '\0' ' '; echo AgentCard; } >a/long.py
printf '\377\376A\0' >b/utf16.py; put b/utf8.py 'ÿþ'
ln -s ../b/notes.txt a/linked.py; ln -s nowhere a/dangling.py; ln -s a shortcut; ln -s ../a/card.json b/link.json
commit
`

func TestEverySourceListsAndReadsAlike(t *testing.T) {
	search := &Search{
		Suffixes: []string{".py"},
		Words:    []string{"AgentCard", "agent_card"},
		Skip:     func(path string) bool { return strings.HasPrefix(path, "tests/") },
	}
	f := newFixture(t, sampleTree)
	sources := f.sources()
	sources["folder outside git"] = NewDisk(t.Context(), f.Root, nil)
	sources["overlay"] = Overlay(nil, f.disk())
	for name, s := range sources {
		t.Run(name, func(t *testing.T) {
			expect(t, "by suffix", listing(t, s, jsonFiles), "a/card.json a/deep/CARD.JSON b/card.json b/link.json@")
			expect(t, "under a folder", listing(t, s, Query{Under: []string{"a/deep", "tests"}}),
				"a/deep/CARD.JSON tests/t.py")
			expect(t, "searched", listing(t, s, Query{Suffixes: []string{".txt"}, Search: search}),
				"a/linked.py@* a/long.py* a/server.py* b/Main.PY* b/notes.txt b/utf16.py*")
			both := Query{Under: []string{"a"}, Suffixes: []string{".py"}, Search: search}
			expect(t, "selected twice", listing(t, s, both),
				"a/dangling.py@ a/linked.py@* a/long.py* a/server.py* a/util.py")

			expect(t, "through a link", content(t, s, "b/link.json"), "one")
			expect(t, "through a linked folder", content(t, s, "shortcut/deep/CARD.JSON"), "two")
			expect(t, "below a file", content(t, s, "a/card.json/x"), "missing")
			expect(t, "a dangling link", content(t, s, "a/dangling.py"), "refused: a symlink leads to nothing")
			expect(t, "a folder", content(t, s, "a"), "refused: it is a folder")
			for dir, want := range map[string]string{
				"": "a b shortcut tests", "shortcut/deep": "CARD.JSON", "nowhere": "", "a/card.json": "",
			} {
				names, err := Children(s, dir)
				must(t, err)
				expect(t, "the children of "+dir, strings.Join(names, " "), want)
			}
		})
	}
}

func TestOverlayPutsBytesInAFilesPlace(t *testing.T) {
	f := newFixture(t, sampleTree)
	s := Overlay(map[string][]byte{
		"a/card.json":       []byte("edited"),
		"a/server.py":       []byte("no card here"),
		"new/app.py":        []byte("AgentCard"),
		"shortcut/new.json": []byte("unsaved"),
	}, f.disk())
	expect(t, "the file", content(t, s, "a/card.json"), "edited")
	expect(t, "a link to it", content(t, s, "b/link.json"), "edited")
	expect(t, "its neighbour", content(t, s, "a/util.py"), "nothing")
	expect(t, "a file in a linked folder", content(t, s, "shortcut/new.json"), "unsaved")
	expect(t, "its neighbour", content(t, s, "shortcut/util.py"), "nothing")
	query := Query{
		Under:    []string{"a", "new"},
		Suffixes: []string{".json"},
		Search:   &Search{Suffixes: []string{"server.py", "app.py"}, Words: []string{"AgentCard"}},
	}
	expect(t, "the listing", listing(t, s, query), "a/card.json a/deep/CARD.JSON new/app.py*")
	_, err := Read(s, "a/card.json", 2)
	expect(t, "past the limit", isRefusal(err), true)
}

func TestIndexIsTheCommitWithTheStagedChanges(t *testing.T) {
	f := newFixture(t, `repo r; put gone.json 1; put file 1; put dir/x.json 1; put kept/x.json old; commit
		git rm -qr gone.json file dir; put file/x.json 2; put dir 2; put kept/y.json 2; git add -A
		put kept/x.json unstaged; put untracked.json 3`)
	ix := f.index()
	expect(t, "changes", describe(ix.Changes), "+dir -dir/x.json -file +file/x.json -gone.json +kept/y.json")
	expect(t, "listing", listing(t, ix, jsonFiles), "file/x.json kept/x.json kept/y.json")
	for name, want := range map[string]string{
		"gone.json": "missing", "file/x.json": "2", "dir": "2", "dir/x.json": "missing",
		"kept/x.json": "old", "untracked.json": "missing",
	} {
		expect(t, name, content(t, ix, name), want)
	}
	expect(t, "the base", content(t, ix.Base, "gone.json"), "1")
	expect(t, "a listing from the cache", listing(t, f.index(), jsonFiles), "file/x.json kept/x.json kept/y.json")
	f.run("git commit -qm next; git rm -qf kept/x.json")
	expect(t, "a listing from the cache of another commit", listing(t, f.index(), jsonFiles), "file/x.json kept/y.json")
}

// git cat-file serves whatever go-git cannot, so every other test would pass if go-git served nothing.
func TestGoGitServesAStagedBlob(t *testing.T) {
	for name, store := range map[string]string{"loose": "true", "packed": "git gc -q"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "repo r; put a/card.json old; commit; put a/card.json staged; git add -A; rm -r a")
			f.run(store)
			ix := f.index()
			listing(t, ix, jsonFiles) // waits for the last git process
			f.family.batches[0].close()
			t.Setenv("PATH", t.TempDir())
			expect(t, "with no git to run", content(t, ix, "a/card.json"), "staged")
		})
	}
}

func TestAMissingObjectIsNotAMissingFile(t *testing.T) {
	f := newFixture(t, `repo r; put a.py AgentCard; commit; rm -f .git/objects/$(git rev-parse :a.py | sed 's|..|&/|')`)
	_, err := Read(f.at("HEAD"), "a.py", 100)
	expect(t, "reading", errors.Is(err, errMissingObject), true)
	query := Query{Search: &Search{Suffixes: []string{".py"}, Words: []string{"AgentCard"}}}
	for _, s := range []Source{f.at("HEAD"), f.index()} {
		expect(t, "searching fails", List(s, query, func(File) {}) != nil, true)
	}
}

func TestARepoSeesLaterChanges(t *testing.T) {
	f := newFixture(t, "repo r; put a.json 1; commit; git gc -q")
	expect(t, "at first", content(t, f.index(), "a.json"), "1")
	f.run("put a.json 2; put b.json 2; commit; git gc -q --prune=now")
	for name, s := range f.sources() {
		expect(t, name, content(t, s, "a.json")+" "+listing(t, s, jsonFiles), "2 a.json b.json")
	}
}

func TestACancelledContextEndsGit(t *testing.T) {
	f := newFixture(t, "repo r --object-format=sha256; put a.json 1; commit") // so that go-git cannot serve
	head := f.commit("HEAD")
	stuck := tempDir(t)
	must(t, os.WriteFile(filepath.Join(stuck, "git"), []byte("#!/bin/sh\nexec sleep 600\n"), 0o755))
	t.Setenv("PATH", stuck+string(os.PathListSeparator)+os.Getenv("PATH"))
	ignore := func(File) {}
	for name, work := range map[string]func(ctx context.Context) error{
		"listing the disk": func(ctx context.Context) error { return List(NewDisk(ctx, f.Root, f.Repo), Query{}, ignore) },
		"listing a revision": func(ctx context.Context) error {
			return List(f.Revision(ctx, head), Query{}, ignore)
		},
		"walking a folder": func(ctx context.Context) error {
			<-ctx.Done()
			return List(NewDisk(ctx, f.Root, nil), Query{}, ignore)
		},
		"reading": func(ctx context.Context) error {
			_, err := Read(f.Revision(ctx, head), "a.json", 100)
			return err
		},
		"the index": func(ctx context.Context) error {
			_, err := f.Index(ctx, head)
			return err
		},
		"the changes": func(ctx context.Context) error {
			_, err := f.Changes(ctx, head)
			return err
		},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		expect(t, name, work(ctx), context.DeadlineExceeded)
		cancel()
	}
}

func TestALinkCheckedOutAsTextIsALink(t *testing.T) {
	f := newFixture(t, `repo origin; put real/card.json card; printf real >plain; ln -s real/card.json link.json
		ln -s real folder; ln -s ../outside out.json; commit
		git clone -q -c core.symlinks=false . ../clone; cd ../clone`)
	expect(t, "on disk", f.run("cat link.json"), "real/card.json")
	expect(t, "a file", content(t, f.disk(), "link.json"), "card")
	expect(t, "a folder", content(t, f.disk(), "folder/card.json"), "card")
	expect(t, "a way out", content(t, f.disk(), "out.json"), "refused: a symlink leads out of the root")
	expect(t, "text that is no link", content(t, f.disk(), "plain"), "real")
	target, err := f.disk().Destination("link.json")
	must(t, err)
	expect(t, "where a write goes", target, f.native("real/card.json"))

	f.run("git config core.symlinks true")
	expect(t, "a link that the user replaced with text", content(t, f.disk(), "link.json"), "real/card.json")
}

func TestMergeHeads(t *testing.T) {
	f := newFixture(t, "repo r; commit; git checkout -qb side; put a 1; commit; git checkout -q main; put b 1; commit")
	heads := func(repo *Repo) string {
		found, err := repo.MergeHeads(t.Context())
		must(t, err)
		return strings.Join(found, " ")
	}
	expect(t, "with no merge", heads(f.Repo), "")

	// A clean merge names the other parent only in its hook's environment.
	variable := f.run(`printf '#!/bin/sh\nenv | grep ^GITHEAD_ >.git/seen; exit 1\n' >.git/hooks/pre-merge-commit
		chmod +x .git/hooks/pre-merge-commit; git merge -q --no-edit side >/dev/null || cut -d= -f1 .git/seen`)
	expect(t, "after the hook refused", heads(f.Repo), f.commit("side"))
	f.run("git merge --abort")
	t.Setenv(variable, "side")
	inHook, err := Open(t.Context(), f.Root)
	must(t, err)
	defer inHook.Close()
	expect(t, "in the hook", heads(inHook), f.commit("side"))
}

func TestIgnored(t *testing.T) {
	f := newFixture(t, `repo sub; put .gitignore inner.json; commit; cd ..
		repo r; put pins/tracked.json 1; ln -s pins shortcut; git submodule -q add ../sub m; commit
		printf 'pins/\n:odd.json\nouter.json\n' >.gitignore`)
	ignored, err := f.Ignored(t.Context(), []string{
		"pins/new/a.json", "pins/tracked.json", "shortcut/b.json", ":odd.json", "plain.json",
		"m/inner.json", "m/outer.json", "../outside.json",
	})
	must(t, err)
	expect(t, "ignored", strings.Join(ignored, " "), "pins/new/a.json shortcut/b.json :odd.json m/inner.json")
}

func TestFilesThatGitIsToldNotToLookAt(t *testing.T) {
	for _, bit := range []string{"--skip-worktree", "--assume-unchanged"} {
		t.Run(bit, func(t *testing.T) {
			f := newFixture(t, `repo sub; put card 1; commit; cd ..
				repo r; git submodule -q add ../sub m; put edited 1; put 'same "name"' 1; put deleted 1; put relinked 1
				ln -s edited link; ln -s edited turned; commit
				git update-index `+bit+` edited 'same "name"' deleted relinked link turned
				git -C m update-index `+bit+` card
				put edited 2; put m/card 2; rm deleted; ln -sf edited relinked; ln -sf deleted turned`)
			expect(t, "git's own view", f.run("git status --short"), "")
			expect(t, "changes", f.changesSince("HEAD"), "-deleted edited m/card relinked@ turned@")
			expect(t, "the disk", content(t, f.disk(), "edited")+" "+content(t, f.disk(), "deleted"), "2 missing")
			expect(t, "the index", content(t, f.index(), "edited"), "1")
		})
	}
}

func TestASparseCheckoutReadsTheRestFromTheIndex(t *testing.T) {
	f := newFixture(t, `repo r; put in/a.json 1; put out/b.json 2; put out/c.py AgentCard; commit
		git sparse-checkout set in`)
	expect(t, "listing", listing(t, f.disk(), jsonAndCode), "in/a.json out/b.json out/c.py*")
	expect(t, "reading", content(t, f.disk(), "out/b.json"), "2")
	expect(t, "changes", f.changesSince("HEAD"), "")
	names, err := Children(f.disk(), "out")
	must(t, err)
	expect(t, "children", strings.Join(names, " "), "b.json c.py")
	_, err = f.disk().Destination("out/b.json")
	expect(t, "writing", err, error(errOutsideSparse))
	_, err = f.disk().Location("out/b.json")
	expect(t, "removing", err, error(errOutsideSparse))
}

func TestAPartialCloneFetchesFilesTogether(t *testing.T) {
	const clone = `repo origin; git config uploadpack.allowFilter true
		for n in 1 2 3 4 5 6; do
			put s$n/card.json $n; put s$n/app.py "AgentCard $n"; put s$n/large.bin "large $n"
			ln -s ../s$n/card.json s$n/link.json
		done
		commit; git clone -q --filter=blob:none --sparse "file://$PWD" ../clone; cd ../clone`
	query := jsonAndCode
	query.WillRead = func(string) bool { return true }
	for _, name := range []string{"disk", "index", "revision"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, clone)
			packs := func() int { return len(f.objects.packFiles(".pack")) }
			before := packs()
			s := f.sources()[name]
			var read []string
			must(t, List(s, query, func(file File) { read = append(read, content(t, s, file.Path)) }))
			expect(t, "files read", len(read), 18)
			// The search and the reading each fetch links first, and then files.
			if fetches := packs() - before; fetches > 4 {
				t.Errorf("%d fetches", fetches)
			}
			expect(t, "blobs left unfetched", f.run("git rev-list --objects --missing=print HEAD | grep -c '^?'"), "6")

			f.run("rm -rf ../origin")
			must(t, Prefetch(s, []string{"s1/card.json", "nowhere"}))
			expect(t, "an unreachable remote fails", Prefetch(s, []string{"s1/large.bin"}) != nil, true)
		})
	}
}

func TestABlobPastTheLimitIsRefused(t *testing.T) {
	for name, script := range map[string]string{
		"loose":           "repo r; head -c 3000000 /dev/zero >large; put small ok; commit",
		"packed":          "repo r; head -c 3000000 /dev/zero >large; put small ok; commit; git gc -q",
		"through git too": "repo r --object-format=sha256; head -c 3000000 /dev/zero >large; put small ok; commit",
	} {
		head := newFixture(t, script).at("HEAD")
		const refused = "refused: it is larger than the limit of 1 MiB (it has 3000000 bytes)"
		expect(t, name, content(t, head, "large"), refused)
		expect(t, name+", the next file", content(t, head, "small"), "ok")
		data, err := Read(head, "large", 4<<20)
		must(t, err)
		expect(t, name+", with a higher limit", len(data), 3000000)
		expect(t, name+", again", content(t, head, "large"), refused)
	}
}
