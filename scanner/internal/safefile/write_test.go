//go:build unix

package safefile

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"cardscan/scanner/internal/source"
)

func TestWriteKeepsModeAndOwner(t *testing.T) {
	name := filepath.Join(tempDir(t), "card.json")
	must(t, os.WriteFile(name, []byte("old"), 0o600))
	must(t, os.Chmod(name, 0o676)) // more than the umask lets through
	owner := os.Getuid()
	if owner == 0 {
		owner = 1234
		must(t, os.Chown(name, owner, -1))
	}
	must(t, Write(name, Bytes([]byte("new"))))
	info, err := os.Stat(name)
	must(t, err)
	expect(t, "mode", info.Mode(), 0o676)
	expect(t, "owner", int(info.Sys().(*syscall.Stat_t).Uid), owner)
	expect(t, "the folder", shell(t, filepath.Dir(name), "ls -A; cat card.json"), "card.json\nnew")
}

func TestWriteGoesThroughLinks(t *testing.T) {
	dir := tempDir(t)
	shell(t, dir, `put outside old; put root/real/a old; cd root; ln -s real/a link; ln -s real/new dangling
		ln -s real folder; ln -s ../outside out; ln -s ../new out-dangling; ln -s loop loop; ln -s .git/config git
		ln -s gone/../../new sneaky; mkfifo pipe`)
	root := filepath.Join(dir, "root")
	disk := Under(source.NewDisk(t.Context(), root, nil))
	for name, target := range map[string]string{"link": "real/a", "dangling": "real/new", "folder/x/y": "real/x/y"} {
		must(t, disk.Write(name, []byte(name)))
		expect(t, name, shell(t, root, "cat "+target), name)
	}
	for name, want := range map[string]string{
		"out": "out of the root", "out-dangling": "out of the root", "loop": "form a loop", "git": "git's own folder",
		"sneaky": "leads to nothing", "pipe": "not a regular file",
	} {
		if err := disk.Write(name, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
	expect(t, "outside the root", shell(t, dir, "ls; cat outside"), "outside\nroot\nold")

	must(t, Write(filepath.Join(root, "out"), Bytes([]byte("a"))))
	must(t, Write(filepath.Join(root, "out-dangling"), Bytes([]byte("b"))))
	expect(t, "named by the user", shell(t, dir, "test -L root/out; test -L root/out-dangling; cat outside new"), "ab")

	must(t, disk.Remove("link"))
	must(t, disk.Remove("folder/new"))
	must(t, disk.Remove("never/there"))
	expect(t, "after Remove", shell(t, root, "test ! -L link; ls real"), "a\nx")
}

func TestReplaceLooksAgainAtTheLastMoment(t *testing.T) {
	dir := tempDir(t)
	shell(t, dir, "put card old")
	root := Under(source.NewDisk(t.Context(), dir, nil))
	expect(t, "the error", root.Replace("card", []byte("new"), func() bool {
		expect(t, "what is ready by then", shell(t, dir, "cat .cardscan-*"), "new")
		return false
	}), ErrChanged)
	expect(t, "the folder", shell(t, dir, "ls -A; cat card"), "card\nold")
}

func TestErrorsNameNoPath(t *testing.T) {
	dir := tempDir(t)
	disk := Under(source.NewDisk(t.Context(), dir, nil))
	long := "x\nPASS\n" + strings.Repeat("y", 300)
	for _, err := range []error{
		disk.Write(long, nil), disk.Write(long+"/a", nil),
		Write(filepath.Join(dir, "x\nPASS\n", "a"), Bytes(nil)),
	} {
		if err == nil || strings.Contains(err.Error(), "PASS") || strings.Contains(err.Error(), dir) {
			t.Errorf("got %v", err)
		}
	}
	must(t, disk.Write(strings.Repeat("y", 255), nil)) // the temporary file's name is not longer
}

func TestASignalLeavesNoTemporaryFile(t *testing.T) {
	const variable = "CARDSCAN_TEST_WRITE_TO"
	for name := os.Getenv(variable); name != ""; {
		must(t, Write(name, Bytes(make([]byte, 1<<20))))
	}
	for range 3 {
		dir := tempDir(t)
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), variable+"="+filepath.Join(dir, "file"))
		must(t, writer.Start())
		for files := []os.DirEntry(nil); len(files) < 2; files, _ = os.ReadDir(dir) { // until it is in the middle
			time.Sleep(100 * time.Microsecond)
		}
		must(t, writer.Process.Signal(syscall.SIGTERM))
		_ = writer.Wait() // its status is checked below
		expect(t, "ended by", writer.ProcessState.Sys().(syscall.WaitStatus).Signal(), syscall.SIGTERM)
		expect(t, "files", shell(t, dir, "ls -A"), "file")
	}
}

func TestLockKeepsReadModifyWritesApart(t *testing.T) {
	dir := tempDir(t)
	shell(t, dir, "mkdir one two keys; ln -s ../keys/count two/link; printf 0 >keys/count")
	counter := filepath.Join(dir, "keys", "count")
	var runs sync.WaitGroup
	for _, paths := range [][]string{
		{filepath.Join(dir, "one"), counter},
		{filepath.Join(dir, "two", "link"), filepath.Join(dir, "one")},
		{filepath.Dir(counter), counter},
	} {
		runs.Go(func() {
			for range 10 {
				if err := increment(t.Context(), counter, paths); err != nil {
					t.Error(err)
				}
			}
		})
	}
	runs.Wait()
	expect(t, "the count, and the files", shell(t, dir, "cat keys/count; find . -type f"), "30./keys/count")
}

func increment(ctx context.Context, counter string, locks []string) error {
	unlock, err := Lock(ctx, locks...)
	if err != nil {
		return err
	}
	defer unlock()
	text, readErr := os.ReadFile(counter)
	n, parseErr := strconv.Atoi(string(text))
	return errors.Join(readErr, parseErr, Write(counter, Bytes([]byte(strconv.Itoa(n+1)))))
}

func TestLockStopsWaitingWhenCancelled(t *testing.T) {
	dir := tempDir(t)
	unlock, err := Lock(t.Context(), dir)
	must(t, err)
	defer unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err = Lock(ctx, filepath.Join(dir, "new", "file"))
	expect(t, "the second lock", errors.Is(err, context.DeadlineExceeded), true)
}
