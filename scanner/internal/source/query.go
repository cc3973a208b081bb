package source

import (
	"bytes"
	"slices"
	"strings"
)

// Query selects the files of a listing. The zero value selects all.
type Query struct {
	Under    []string // folders; none means the root
	Suffixes []string // in lower case, and matched in any case; none means every file
	Search   *Search  // selects more files, by their content; may be nil

	// Prune reports that nothing in a folder matters. It only saves work: such files may still be listed.
	// It may be nil.
	Prune func(dir string) bool

	// WillRead reports that the caller is going to read a listed file.
	// In a partial clone, those files are fetched together before the first is listed. It may be nil.
	WillRead func(path string) bool

	// Unseen is told of each submodule whose files cannot be listed, and why. It is called as found is, and may be nil.
	Unseen func(dir, why string)
}

// Search selects the files that have one of the suffixes and hold one of the words.
// A file that cannot be searched is selected too: one in UTF-16, or one that will be refused when it is read.
type Search struct {
	Suffixes []string               // in lower case, and matched in any case
	Words    []string               // each at most 1 KiB
	Skip     func(path string) bool // called from several goroutines; may be nil
}

// File is a listed file.
type File struct {
	Path      string
	Link      bool
	Untracked bool
	Matched   bool // Query.Search selected it
}

// List calls found once for each file that the query selects, from one goroutine at a time.
// A listed file may turn out to be missing: git lists a tracked file that was deleted from the disk,
// and one that is only intended to be added.
func List(s Source, query Query, found func(File)) error {
	if query.WillRead == nil || !fetchesLazily(s) {
		return s.list(query, found)
	}
	var files []File
	var wanted []string
	err := s.list(query, func(file File) {
		files = append(files, file)
		if query.WillRead(file.Path) {
			wanted = append(wanted, file.Path)
		}
	})
	if err == nil {
		err = Prefetch(s, wanted)
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		found(file)
	}
	return nil
}

// mayList is the test that most paths of a large repository fail, so it makes no string.
func (q Query) mayList(path []byte) bool {
	return len(q.Suffixes) == 0 || hasSuffix(path, q.Suffixes) || q.Search != nil && hasSuffix(path, q.Search.Suffixes)
}

// selects takes a file that has had its search, if it needs one.
func (q Query) selects(file File) bool {
	return file.Matched || len(q.Suffixes) == 0 || hasSuffix(file.Path, q.Suffixes)
}

// maySearch reports whether the file has one of the search's suffixes.
func (q Query) maySearch(path string) bool {
	return q.Search != nil && hasSuffix(path, q.Search.Suffixes)
}

// covers reports whether the file lies under the query's folders.
func (q Query) covers(path string) bool {
	return len(q.Under) == 0 || slices.ContainsFunc(q.Under, func(dir string) bool { return isBelow(dir, path) })
}

// enters reports whether a folder may hold files that the query selects.
func (q Query) enters(dir string) bool {
	leadsToUnder := func(under string) bool { return under == dir || isBelow(dir, under) }
	if !q.covers(dir) && !slices.ContainsFunc(q.Under, leadsToUnder) {
		return false
	}
	return q.Prune == nil || !q.Prune(dir)
}

func hasSuffix[Text string | []byte](path Text, suffixes []string) bool {
	for _, suffix := range suffixes {
		if len(path) >= len(suffix) && strings.EqualFold(string(path[len(path)-len(suffix):]), suffix) {
			return true
		}
	}
	return false
}

func (s *Search) skips(path string) bool { return s.Skip != nil && s.Skip(path) }

// utf16Marks stand for every word in a file saved as UTF-16. No UTF-8 text holds these bytes.
var utf16Marks = []string{"\xff\xfe", "\xfe\xff"}

func (s *Search) holdsWord(data []byte) bool {
	holds := func(word string) bool { return bytes.Contains(data, []byte(word)) }
	return slices.ContainsFunc(s.Words, holds) || slices.ContainsFunc(utf16Marks, holds)
}

// matches searches one file as Read gives it: through links, filters and a sparse checkout.
func (s *Search) matches(files Source, path string) (bool, error) {
	const limit = 16 << 20
	found, err := resolve(files, path)
	if err != nil || found.kind != regular {
		return false, sourceFailure(err)
	}
	data, err := found.read(limit)
	if isRefusal(err) {
		return true, nil
	}
	return s.holdsWord(data), sourceFailure(err)
}
