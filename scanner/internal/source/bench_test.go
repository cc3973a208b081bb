package source

import (
	"fmt"
	"testing"
)

// atTwoSizes runs a benchmark for n and 4n items. Where the cost is linear, ns/item is about the same for both.
func atTwoSizes(b *testing.B, n int, bench func(b *testing.B, n int)) {
	for _, size := range []int{n, 4 * n} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			bench(b, size)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/item")
		})
	}
}

// packedCards is a script that commits n different files of 3 KB, one to a folder, straight into a pack.
func packedCards(n int, name string) string {
	return fmt.Sprintf(`repo r; awk 'BEGIN {
		print "commit refs/heads/main\ncommitter Test <test@example.com> 0 +0000\ndata 0"
		for (i = 0; i < %d; i++) printf "M 100644 inline agents/a%%d/%s\ndata <<END\n%%3000d\nEND\n", i, i
	}' | git fast-import --quiet
	`, n, name)
}

// readEveryCard opens the repository anew, so that nothing is cached.
func readEveryCard(b *testing.B, root string, want int, open func(fixture) Source) {
	repo, err := Open(b.Context(), root)
	must(b, err)
	defer repo.Close()
	s := open(fixture{b, repo})
	query := Query{Suffixes: []string{".json"}, WillRead: func(string) bool { return true }}
	read := 0
	must(b, List(s, query, func(file File) {
		if _, err := Read(s, file.Path, 1<<20); err == nil {
			read++
		}
	}))
	expect(b, "cards read", read, want)
}

func atHead(f fixture) Source { return f.at("HEAD") }

func BenchmarkReadRevision(b *testing.B) {
	atTwoSizes(b, 2500, func(b *testing.B, n int) {
		f := newFixture(b, packedCards(n, "card.json"))
		for b.Loop() {
			readEveryCard(b, f.Root, n, atHead)
		}
	})
}

func BenchmarkPartialClone(b *testing.B) {
	atTwoSizes(b, 500, func(b *testing.B, n int) {
		f := newFixture(b, packedCards(n, "card.json")+"git config uploadpack.allowFilter true")
		for b.Loop() {
			b.StopTimer()
			clone := f.run(`rm -rf ../c; git clone -q --filter=blob:none --sparse "file://$PWD" ../c; cd ../c; pwd`)
			b.StartTimer()
			readEveryCard(b, clone, n, func(f fixture) Source { return f.disk() })
		}
	})
}

func BenchmarkSubmodules(b *testing.B) {
	atTwoSizes(b, 25, func(b *testing.B, n int) {
		f := newFixture(b, fmt.Sprintf(`repo sub; put card.json 1; commit; cd ..
			repo r; for n in $(seq %d); do git clone -q ../sub m$n; done; commit`, n))
		for b.Loop() {
			readEveryCard(b, f.Root, n, atHead)
		}
	})
}

func BenchmarkSearchDisk(b *testing.B) {
	atTwoSizes(b, 2500, func(b *testing.B, n int) {
		f := newFixture(b, packedCards(n, "app.py")+"git reset -q --hard")
		for b.Loop() {
			expect(b, "matches", listing(b, f.disk(), jsonAndCode), "")
		}
	})
}

func BenchmarkPlaceNewFiles(b *testing.B) {
	atTwoSizes(b, 250, func(b *testing.B, n int) {
		f := newFixture(b, "repo r")
		for b.Loop() {
			disk := f.disk()
			for i := range n {
				_, err := disk.Destination(fmt.Sprintf("pins/%d.json", i))
				must(b, err)
			}
		}
	})
}
