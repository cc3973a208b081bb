// Package git runs the git program. It is for cardscan's own packages, and may change in any release.
package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"time"

	"cardscan/rules/safetext"
)

// Command is one run of git. It is killed when its context ends.
type Command struct {
	*exec.Cmd
	ctx    context.Context
	stderr bytes.Buffer
}

// In prepares a run in a folder.
func In(ctx context.Context, dir string, args ...string) *Command {
	c := &Command{Cmd: exec.CommandContext(ctx, "git", args...), ctx: ctx}
	c.Dir = dir
	c.Stderr = &c.stderr
	c.WaitDelay = time.Second // a child of git, such as ssh, may outlive it and keep its pipes open
	return c
}

// Reading gives git the items as its input, each followed by end.
func (c *Command) Reading(items []string, end string) *Command {
	c.Stdin = strings.NewReader(strings.Join(items, end) + end)
	return c
}

// Output returns what git prints, without the last line end, even when it fails.
func (c *Command) Output() (string, error) {
	out, err := c.Cmd.Output()
	return strings.TrimSuffix(string(out), "\n"), c.Failure(err)
}

// Records calls each for every NUL-ended record as git prints it. The bytes are only valid during the call.
func (c *Command) Records(each func([]byte)) error {
	out, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return c.Failure(err)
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
	return c.Failure(cmp.Or(scanner.Err(), c.Wait()))
}

func splitAtNUL(data []byte, _ bool) (advance int, record []byte, err error) {
	if end := bytes.IndexByte(data, 0); end >= 0 {
		return end + 1, data[:end], nil
	}
	return 0, nil, nil
}

// Message is what git has said on standard error, as one printable line: it may quote a file name.
func (c *Command) Message() string {
	return safetext.Line(strings.Join(strings.Fields(c.stderr.String()), " "))
}

// name is the first argument that is neither an option nor a setting.
func (c *Command) name() string {
	isName := func(arg string) bool { return !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") }
	return c.Args[1+slices.IndexFunc(c.Args[1:], isName)]
}

// Failure adds git's own message to the error of a run.
func (c *Command) Failure(err error) error {
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return fmt.Errorf("git %s failed: %s (%w)", c.name(), c.Message(), exit)
	}
	if errors.Is(err, exec.ErrNotFound) {
		return err
	}
	if pathErr, found := errors.AsType[*fs.PathError](err); found {
		err = pathErr.Err // the path is the machine's
	}
	// The cause is not wrapped: fs.ErrNotExist would make a caller take this for a missing file.
	return fmt.Errorf("git %s failed: %s (%s)", c.name(), c.Message(), err.Error())
}

// AnsweredNo reports whether git exited with status 1, which is how it says that it found nothing.
func AnsweredNo(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	return exited && exit.ExitCode() == 1
}
