package source

import (
	"cmp"
	"runtime"
	"syscall"

	"golang.org/x/sync/errgroup"
)

const (
	searchBatch  = 256      // files handed to a worker at a time
	searchBuffer = 64 << 10 // bytes read at a time
	longestWord  = 1 << 10
)

// diskSearch searches files on every core while they are still being listed.
type diskSearch struct {
	disk   *Disk
	search *Search
	report func(File) // gets every file, matched or not

	batch   []File
	offDisk []File // kept for the end, so that a partial clone can fetch them together
	batches chan []File
	workers errgroup.Group
}

func startSearch(disk *Disk, search *Search, report func(File)) *diskSearch {
	s := &diskSearch{disk: disk, search: search, report: report, batches: make(chan []File, 1<<10)}
	for range runtime.GOMAXPROCS(0) {
		s.workers.Go(s.work)
	}
	return s
}

func (s *diskSearch) add(file File, offDisk bool) {
	if offDisk {
		s.offDisk = append(s.offDisk, file)
		return
	}
	s.batch = append(s.batch, file)
	if len(s.batch) == searchBatch {
		s.batches <- s.batch
		s.batch = make([]File, 0, searchBatch)
	}
}

func (s *diskSearch) finish() error {
	var paths []string
	for _, file := range s.offDisk {
		if !s.search.skips(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	err := Prefetch(s.disk, paths)
	if err == nil {
		s.batch = append(s.batch, s.offDisk...)
	}
	s.batches <- s.batch
	close(s.batches)
	return cmp.Or(err, s.workers.Wait())
}

// work empties the queue even after a failure, so that the listing never waits for it.
func (s *diskSearch) work() (err error) {
	buffer := make([]byte, searchBuffer)
	for batch := range s.batches {
		for _, file := range batch {
			if err != nil || s.disk.ctx.Err() != nil {
				break
			}
			if !s.search.skips(file.Path) {
				file.Matched, err = s.matches(file, buffer)
			}
			s.report(file)
		}
	}
	return err
}

func (s *diskSearch) matches(file File, buffer []byte) (bool, error) {
	if !file.Link {
		if matched, searched := s.matchesPlainFile(s.disk.native(file.Path), buffer); searched {
			return matched, nil
		}
	}
	return s.search.matches(s.disk, file.Path)
}

// matchesPlainFile is the quick way, for a regular file of any size.
// It calls the system directly: an os.File costs about as much again as reading a small file.
func (s *diskSearch) matchesPlainFile(name string, buffer []byte) (matched, searched bool) {
	file, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC|noFollow, 0)
	if err != nil {
		return false, false
	}
	defer func() { _ = syscall.Close(file) }()
	for size := 0; s.disk.ctx.Err() == nil; {
		n, err := syscall.Read(file, buffer[size:])
		if err != nil {
			break
		}
		size += n
		if n > 0 && size < len(buffer) {
			continue
		}
		if matched := s.search.holdsWord(buffer[:size]); matched || n == 0 {
			return matched, true
		}
		size = copy(buffer, buffer[size-longestWord:]) // a word may lie across two reads
	}
	return false, false
}
