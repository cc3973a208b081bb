package source

import (
	"strings"
	"testing"
)

// The smudge filter leaves a trace, so that a test sees if it ran.
const withFilter = `repo r; git config filter.code.clean 'tr a-z b-za'
git config filter.code.smudge 'touch .git/smudged; tr b-za a-z'
`

func TestAFilteredFileIsReadFromItsUnchangedCopy(t *testing.T) {
	for name, attributes := range map[string]string{
		"at the root":     `put .gitattributes '*.json filter=code'`,
		"in the folder":   `put .gitattributes '* filter=other'; put a/.gitattributes '/card.json text filter=code'`,
		"quoted, in CRLF": `printf '\357\273\277"**/card.json"\tfilter=code\r\n' >.gitattributes`,
		"through a macro": `put .gitattributes '[attr]coded filter=code
			[[:alpha:]]*.json coded'`,
		"in a file that the config names": `put .git/mine '*.json filter=code'; git config core.attributesFile .git/mine`,
		"in another case":                 `git config core.ignoreCase true; put .gitattributes '*.JSON filter=code'`,
		"in git's folder":                 `put .gitattributes '* -filter'; put .git/info/attributes 'a/** filter=code'`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, withFilter+attributes+`; put a/card.json '{"name": 1}'; commit`)
			expect(t, "stored", f.run("git cat-file blob :a/card.json"), `{"obnf": 1}`)
			search := &Search{Suffixes: []string{".json"}, Words: []string{"name"}}
			query := Query{Suffixes: []string{".none"}, Search: search}
			for name, s := range f.sources() {
				expect(t, name, content(t, s, "a/card.json"), `{"name": 1}`)
				expect(t, name+", searched", listing(t, s, query), "a/card.json*")
			}
			expect(t, "the smudge filter", f.run("test -e .git/smudged || echo unused"), "unused")
		})
	}
}

func TestAFilteredFileWithNoUnchangedCopyIsRefused(t *testing.T) {
	for name, change := range map[string]string{
		"edited":           "put card.json decoy",
		"deleted":          "rm card.json",
		"assume-unchanged": "git update-index --assume-unchanged card.json; put card.json decoy",
		"skip-worktree":    "git update-index --skip-worktree card.json; put card.json decoy",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, withFilter+"put .gitattributes '*.json filter=code'; put card.json card; commit")
			f.run(change)
			for _, s := range []Source{f.index(), f.at("HEAD")} {
				got := content(t, s, "card.json")
				expect(t, got, strings.HasPrefix(got, `refused: git stores it through the filter "code"`), true)
			}
		})
	}
}

func TestWhatIsCommittedCountsWhereItIsTheFileItself(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"a filter that takes a secret out": {
			`git config filter.hide.clean 'sed s/secret/hidden/'; put .gitattributes '* filter=hide'
			put card.json '{"key": "secret"}'; commit`, `{"key": "hidden"}`,
		},
		"a filter with no program": {
			`put .gitattributes '* filter=unknown'; put card.json card; commit; put card.json decoy`, "card",
		},
		"a filter for other files": {
			`put .gitattributes '*.json filter=code
			card.json !filter
			# * filter=code'; put card.json card; commit; put card.json decoy`, "card",
		},
		"another encoding on disk": {
			`put .gitattributes '*.json working-tree-encoding=UTF-16LE'; printf 'o\0k\0' >card.json; commit`, "ok",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, withFilter+c.script)
			expect(t, "the index", content(t, f.index(), "card.json"), c.want)
		})
	}
}

func TestEachVersionHasItsOwnAttributes(t *testing.T) {
	f := newFixture(t, withFilter+`put card.py plain; commit; git config core.splitIndex true
		put .gitattributes '*.py filter=code'; put card.py coded; commit; rm .gitattributes
		put .git/hooks/post-index-change '#!/bin/sh
		touch .git/hooked'; chmod +x .git/hooks/post-index-change`)
	before := f.run("ls .git")
	expect(t, "before the filter", content(t, f.at("HEAD~"), "card.py"), "plain")
	expect(t, "with it", content(t, f.at("HEAD"), "card.py"), "coded")
	expect(t, "the index", content(t, f.index(), "card.py"), "coded")
	expect(t, "git's folder", f.run("ls .git"), before)
	f.run("git checkout .gitattributes")
	expect(t, "before the filter that the work tree has", content(t, f.at("HEAD~"), "card.py"), "plain")
}

func TestAnEarlierVersionComesFromTheStoreOfLFS(t *testing.T) {
	const id = "8ed3f6ad685b959ead7022518e1af76cd816f8e8ec7ccdda1ed4018e8f2223f8" // the SHA-256 of "alpha"
	f := newFixture(t, `repo r; put .gitattributes '*.json filter=lfs'
		printf 'version https://git-lfs.github.com/spec/v1\noid sha256:`+id+`\nsize 5\n' >card.json; commit
		git config filter.lfs.clean cat; put card.json beta; commit
		mkdir -p .git/lfs/objects/8e/d3; printf alpha >.git/lfs/objects/8e/d3/`+id)
	expect(t, "kept", content(t, f.at("HEAD~"), "card.json"), "alpha")
	f.run("printf damaged >.git/lfs/objects/8e/d3/" + id)
	got := content(t, f.at("HEAD~"), "card.json")
	expect(t, got, strings.Contains(got, `the filter "lfs"`), true)
}
