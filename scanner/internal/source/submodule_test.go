package source

import (
	"strings"
	"testing"
)

// withSubmodule commits the submodule m, which holds a card and a link to it.
const withSubmodule = `repo other; put card.json other; commit; cd ..
repo sub; put card.json old; ln -s card.json link.json; commit; cd ..
repo r; git submodule -q add --name lib ../sub m; commit
bump() { (cd $1; put card.json new; commit); git add $1; }
`

func TestSubmoduleChanges(t *testing.T) {
	const moved = "-m -m/card.json -m/link.json@ +n +n/card.json +n/link.json@"
	for _, c := range []struct {
		name, change, want string
		listed             string
	}{
		{"bumped", "bump m", "m m/card.json", "m/card.json m/link.json@"},
		{"moved", "git mv m n; bump n", moved, "n/card.json n/link.json@"},
		{"removed", "git rm -q m", "-m -m/card.json -m/link.json@", ""},
		{
			"added again under a new name", "git rm -q m; rm -rf .git/modules; git submodule -q add ../sub n",
			moved, "n/card.json n/link.json@",
		},
		{
			"added", "git submodule -q add ../other n",
			"+n +n/card.json", "m/card.json m/link.json@ n/card.json",
		},
		{
			"replaced by another", "git rm -q m; git submodule -q add ../other m",
			"m m/card.json -m/link.json@", "m/card.json",
		},
		{
			"replaced by a folder", "git rm -q m; put m/card.json new; git add m",
			"-m m/card.json -m/link.json@", "m/card.json",
		},
		{"replaced by a file", "git rm -q m; put m text; git add m", "m -m/card.json -m/link.json@", ""},
		{"replaced by a link", "git rm -q m; ln -s . m; git add m", "m@ -m/card.json -m/link.json@", ""},
		{
			"only a link's target changes", "(cd m; ln -sf x link.json; commit); git add m",
			"m m/link.json@", "m/card.json m/link.json@",
		},
		{
			"git is told to ignore it",
			"bump m; git config -f .gitmodules submodule.lib.ignore all; git add .gitmodules",
			"m m/card.json", "m/card.json m/link.json@",
		},
		{
			"it gains a submodule", "(cd m; git submodule -q add ../other in; commit); git add m",
			"m +m/.gitmodules +m/in +m/in/card.json", "m/card.json m/in/card.json m/link.json@",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, withSubmodule+c.change)
			ix := f.index()
			expect(t, "staged", describe(ix.Changes), c.want)
			expect(t, "the index's files", listing(t, ix, jsonFiles), c.listed)
			expect(t, "the earlier card", content(t, ix.Base, "m/link.json"), "old")
			for _, change := range ix.Changes {
				if change.Deleted && strings.HasSuffix(change.Path, ".json") && !strings.Contains(c.want, "m@") {
					expect(t, "deleted "+change.Path, content(t, ix, change.Path), "missing")
				}
			}

			f.run("git commit -qm change")
			expect(t, "on disk", f.changesSince("HEAD~"), c.want)
			between, err := f.ChangesBetween(t.Context(), f.commit("HEAD~"), f.commit("HEAD"))
			must(t, err)
			expect(t, "between commits", describe(between), c.want)
			expect(t, "the earlier files", listing(t, f.at("HEAD~"), jsonFiles), "m/card.json m/link.json@")
			for name, s := range f.sources() {
				expect(t, "the files of the "+name, listing(t, s, jsonFiles), c.listed)
			}
		})
	}
}

func TestASubmoduleThatMovesWithItsGitFolder(t *testing.T) {
	f := newFixture(t, "repo r; repo m; put card.json old; commit; cd ..; commit; mv m n; git add -A")
	expect(t, "changes", describe(f.index().Changes), "-m -m/card.json +n +n/card.json")
	expect(t, "listing", listing(t, f.index(), jsonFiles), "n/card.json")
}

func TestAFolderThatBecomesASubmodule(t *testing.T) {
	f := newFixture(t, withSubmodule+"put n/card.json a; put n/b.json b; commit")
	f.run("git rm -qr n; git submodule -q add ../other n")
	ix := f.index()
	expect(t, "changes", describe(ix.Changes), "+n -n/b.json n/card.json")
	expect(t, "reading", content(t, ix, "n/card.json")+" "+content(t, ix, "n/b.json"), "other missing")
}

func TestASubmoduleThatIsNotCheckedOutIsUnseen(t *testing.T) {
	const unseen = "unseen: the submodule m is not checked out"
	f := newFixture(t, withSubmodule+"ln -s m/pins pins; commit; bump m; commit; git clone -q . ../clone; cd ../clone")
	for name, s := range f.sources() {
		expect(t, name, content(t, s, "m/deep/card.json"), unseen)
		told := ""
		listing(t, s, Query{Unseen: func(dir, why string) { told += dir + " is unseen: " + why }})
		expect(t, name+", listing", told, "m is "+unseen)
		expect(t, name+", beside it", content(t, s, "other/card.json"), "missing")
		for _, path := range []string{"m", "pins/a.json"} {
			why, err := Unseen(s, path)
			must(t, err)
			expect(t, name+", "+path, "unseen: "+why, unseen)
		}
	}
	expect(t, "no change", f.changesSince("HEAD"), "")
	expect(t, "a new commit", f.changesSince("HEAD~"), "m?")
	_, refusal := f.disk().Destination("m/pins/a.json")
	expect(t, "writing", refusal, error(Refusal(notCheckedOut("m"))))
	f.run("git reset -q --soft HEAD~")
	expect(t, "a staged commit", describe(f.index().Changes), "m?")
	f.run("git rm -qf m")
	expect(t, "removed", describe(f.index().Changes), "-m?")
}

func TestASubmoduleThatWasCheckedOutOnceIsStillInTheIndex(t *testing.T) {
	f := newFixture(t, withSubmodule+"bump m; git submodule -q deinit -f m")
	expect(t, "changes", describe(f.index().Changes), "m m/card.json")
	expect(t, "the index", content(t, f.index(), "m/card.json"), "new")
	expect(t, "the disk", content(t, f.disk(), "m/card.json"), "unseen: the submodule m is not checked out")
}

func TestAShallowSubmoduleHasNoEarlierFiles(t *testing.T) {
	f := newFixture(t, withSubmodule+`bump m; commit; git -C ../sub pull -q ../r/m; git clone -q "file://$PWD" ../clone
		cd ../clone; git submodule -q update --init --depth 1`)
	expect(t, "changes", f.changesSince("HEAD~"), "m? m/card.json m/link.json@")
	earlier := content(t, f.at("HEAD~"), "m/card.json")
	expect(t, earlier, strings.HasPrefix(earlier, "unseen: the submodule m has not fetched its commit"), true)
}

func TestASubmoduleLeftAtItsEarlierCommitIsUnseen(t *testing.T) {
	f := newFixture(t, withSubmodule+"bump m; commit; git -C m checkout -q HEAD~")
	expect(t, "changes", f.changesSince("HEAD~"), "m?")
}

func TestEditsInsideACheckout(t *testing.T) {
	f := newFixture(t, withSubmodule+"put m/card.json edited; put m/new.json new; git clone -q ../other nested")
	expect(t, "changes", f.changesSince("HEAD"), "m/card.json")
	expect(t, "listing", listing(t, f.disk(), jsonFiles), "m/card.json m/link.json@ m/new.json+ nested/card.json+")
	expect(t, "under a folder", listing(t, f.disk(), Query{Under: []string{"nested"}}), "nested/card.json+")
}

func TestSubmodulesShareAFewProcesses(t *testing.T) {
	// go-git cannot read SHA-256, so every read needs a process.
	f := newFixture(t, `repo sub --object-format=sha256; put card.json 1; commit; cd ..
		repo r --object-format=sha256; for n in $(seq 12); do git clone -q ../sub m$n; done; commit`)
	head := f.at("HEAD")
	read := 0
	must(t, List(head, jsonFiles, func(file File) { read += len(content(t, head, file.Path)) }))
	expect(t, "cards read", read, 12)
	slots := map[*batchSlot]bool{}
	for _, inner := range f.family.inner {
		slots[inner.objects.slot] = true
	}
	expect(t, "processes", len(slots), maxBatches-1)
	f.Close()
	for slot := range slots {
		expect(t, "a process after Close", slot.repo, nil)
	}
}
