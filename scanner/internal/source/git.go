package source

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cardscan/rules/safetext"
)

// command is one run of git. It is killed when its context ends.
type command struct {
	*exec.Cmd
	ctx    context.Context
	stderr bytes.Buffer
}

func (r *Repo) command(ctx context.Context, args ...string) *command {
	c := &command{Cmd: exec.CommandContext(ctx, "git", args...), ctx: ctx}
	c.Dir = r.Root
	c.Env = r.env
	c.Stderr = &c.stderr
	c.WaitDelay = time.Second // a child of git, such as ssh, may outlive it and keep its pipes open
	return c
}

// indexCommand is a command that loads the index.
//
// In a large repository, half of that time goes on page faults as git's heap grows. Asking glibc for huge pages
// saves most of them where Linux gives such pages only on request. Other systems ignore the setting.
func (r *Repo) indexCommand(ctx context.Context, args ...string) *command {
	const largeIndex = 2 << 20 // the size of a huge page; a smaller index gains nothing
	c := r.command(ctx, args...)
	if info, err := os.Stat(filepath.Join(r.gitDir, "index")); err == nil && info.Size() > largeIndex {
		c.Env = slices.Concat([]string{"GLIBC_TUNABLES=glibc.malloc.hugetlb=1"}, c.Env) // the user's own setting wins
	}
	return c
}

func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.command(ctx, args...).output()
}

// reading gives git the items as its input, each followed by end.
func (c *command) reading(items []string, end string) *command {
	c.Stdin = strings.NewReader(strings.Join(items, end) + end)
	return c
}

// output returns what git prints, without the last line end, even when it fails.
func (c *command) output() (string, error) {
	out, err := c.Output()
	return strings.TrimSuffix(string(out), "\n"), c.failure(err)
}

// records calls each for every NUL-ended record as git prints it. The bytes are only valid during the call.
func (c *command) records(each func([]byte)) error {
	out, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return c.failure(err)
	}
	scanner := bufio.NewScanner(out)
	scanner.Buffer(make([]byte, 64<<10), 1<<20)
	scanner.Split(splitAtNUL)
	for scanner.Scan() {
		each(scanner.Bytes())
	}
	if scanner.Err() != nil {
		_ = c.Process.Kill() // or it would wait for ever on a full pipe
	}
	return c.failure(cmp.Or(scanner.Err(), c.Wait()))
}

func splitAtNUL(data []byte, _ bool) (advance int, record []byte, err error) {
	if end := bytes.IndexByte(data, 0); end >= 0 {
		return end + 1, data[:end], nil
	}
	return 0, nil, nil
}

// failure adds git's own message, as one line: it may quote a file name.
func (c *command) failure(err error) error {
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	message := safetext.Line(strings.Join(strings.Fields(c.stderr.String()), " "))
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return fmt.Errorf("git %s failed: %s (%w)", c.Args[1], message, exit)
	}
	if errors.Is(err, exec.ErrNotFound) {
		return err
	}
	// The cause is not wrapped: fs.ErrNotExist would make a caller take this for a missing file.
	return fmt.Errorf("git %s failed: %s (%s)", c.Args[1], message, withoutPath(err).Error())
}

// answeredNo reports whether git exited with status 1, which is how it says that it found nothing.
func answeredNo(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	return exited && exit.ExitCode() == 1
}

// The modes that git gives its entries.
const (
	modeFolder    = "40000"
	modeLink      = "120000"
	modeSubmodule = "160000"
	modeNone      = "000000"
	modeConflict  = "conflict" // not git's own: the index has several entries for the path
)

func kindOf(mode string) kind {
	switch mode {
	case modeLink:
		return link
	case modeFolder, modeSubmodule:
		return folder
	case modeConflict:
		return conflicted
	}
	return regular
}

// indexEntry is a line of git ls-files. Its bytes are only valid during the call that it is passed to.
type indexEntry struct {
	mode, hash, path              []byte
	skipWorktree, assumeUnchanged bool // with either, git does not look at the copy on disk
}

// parseIndexEntry reads "H 100644 <hash> 0\t<path>", where the letter is the tag of ls-files -v.
func parseIndexEntry(line []byte) (e indexEntry, ok bool) {
	head, path, _ := bytes.Cut(line, []byte{'\t'})
	if len(head) <= len("H 100644  0") {
		return e, false
	}
	return indexEntry{
		mode:            head[2:8],
		hash:            head[9 : len(head)-2],
		path:            path,
		skipWorktree:    head[0] == 'S' || head[0] == 's',
		assumeUnchanged: head[0] >= 'a',
	}, true
}

// listIndex calls each once for every path in the index.
func (r *Repo) listIndex(ctx context.Context, each func(indexEntry), pathspec ...string) error {
	var previous []byte
	args := append([]string{"ls-files", "-z", "-v", "--stage", "--"}, pathspec...)
	return r.indexCommand(ctx, args...).records(func(line []byte) {
		e, ok := parseIndexEntry(line)
		if ok && !bytes.Equal(e.path, previous) { // a conflict has several lines
			previous = append(previous[:0], e.path...)
			each(e)
		}
	})
}

// suffixPathspec has git keep only the names that end in one of the suffixes, in any case.
func suffixPathspec(suffixes []string) []string {
	escaper := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)
	var pathspec []string
	for _, suffix := range suffixes {
		pathspec = append(pathspec, ":(icase)*"+escaper.Replace(suffix))
	}
	return pathspec
}
