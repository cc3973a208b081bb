package source

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Repo is a git repository. git names the objects, because only git is right in every state of an index.
type Repo struct {
	Root string
	Head string // empty before the first commit

	gitDir  string
	env     []string
	objects *objects

	mu     sync.Mutex
	nested map[string]*Repo // by path
}

// Open finds the repository that holds dir. It returns nil outside one, and where there is no git.
func Open(dir string) (*Repo, error) {
	// A hook's environment says which index is meant, so it is kept. Its pathspec settings are the user's, not ours.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") && strings.Contains(v, "_PATHSPECS=") })
	for _, name := range [...]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"} {
		if value := os.Getenv(name); value != "" {
			absolute, err := filepath.Abs(value)
			if err != nil {
				return nil, err
			}
			env = append(env, name+"="+absolute)
		}
	}
	if os.Getenv("GIT_DIR") != "" && os.Getenv("GIT_WORK_TREE") == "" {
		var err error
		if dir, err = os.Getwd(); err != nil { // git then takes its own folder for the top
			return nil, err
		}
	}
	repo, err := open(dir, append(env, "LC_ALL=C", "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0"))
	if err != nil && (errors.Is(err, exec.ErrNotFound) || strings.Contains(err.Error(), "not a git repository (or any")) {
		return nil, nil
	}
	return repo, err
}

func open(dir string, env []string) (*Repo, error) {
	r := &Repo{Root: dir, env: env, nested: map[string]*Repo{}}
	out, err := r.git("rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--verify", "--quiet", "HEAD")
	lines := strings.Split(out, "\n")
	if unborn := len(lines) == 3 && exitedWith(err, 1); unborn {
		lines = append(lines, "")
	} else if err != nil || len(lines) != 4 {
		return nil, cmp.Or(err, errors.New("git rev-parse gave an answer that cardscan cannot read"))
	}
	common := lines[2]
	if !filepath.IsAbs(common) {
		common = filepath.Join(dir, common)
	}
	r.Root, r.gitDir, r.Head, r.objects = filepath.Clean(lines[0]), lines[1], lines[3], &objects{repo: r, dir: common}
	return r, nil
}

// submodule opens the repository at a path in this one. It returns nil if that is not checked out.
func (r *Repo) submodule(path string) (*Repo, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	dir := filepath.Join(r.Root, filepath.FromSlash(path))
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil || r.nested[path] != nil {
		return r.nested[path], nil
	}
	sub, err := open(dir, slices.DeleteFunc(slices.Clone(r.env), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"}, name)
	}))
	if err != nil || sub.Root != dir { // a .git that is no repository, or a link to a folder
		return nil, err
	}
	r.nested[path] = sub
	return sub, nil
}

// Close ends the processes that the repository keeps. It takes nil.
func (r *Repo) Close() {
	if r != nil {
		r.objects.close()
		for _, sub := range r.nested {
			sub.Close()
		}
	}
}

// Commit resolves a revision.
func (r *Repo) Commit(revision string) (string, error) {
	hash, err := r.git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if exitedWith(err, 1) {
		return "", fmt.Errorf("unknown revision %q; in a shallow clone, fetch it first (fetch-depth: 0)", revision)
	}
	return hash, err
}

// MergeBase is where the revision and HEAD parted.
func (r *Repo) MergeBase(revision string) (string, error) {
	commit, err := r.Commit(revision)
	if err != nil {
		return "", err
	}
	base, err := r.git("merge-base", commit, "HEAD")
	if exitedWith(err, 1) {
		return "", fmt.Errorf(`%q and HEAD have no merge base; in a shallow clone, run "git fetch --unshallow" or set fetch-depth: 0`, revision)
	}
	return base, err
}

func (r *Repo) command(args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd, stderr := exec.Command("git", args...), new(bytes.Buffer)
	cmd.Dir, cmd.Env, cmd.Stderr = r.Root, r.env, stderr
	return cmd, stderr
}

// git returns a command's output without its last line end, even when it fails.
func (r *Repo) git(args ...string) (string, error) {
	cmd, stderr := r.command(args...)
	out, err := cmd.Output()
	return strings.TrimSuffix(string(out), "\n"), gitError(args, stderr, err)
}

// records calls each for every NUL-ended record as git prints it. The bytes are only valid during the call.
func (r *Repo) records(each func([]byte), args ...string) error {
	cmd, stderr := r.command(args...)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return gitError(args, stderr, err)
	}
	scanner := bufio.NewScanner(out)
	scanner.Buffer(make([]byte, 64<<10), 1<<20)
	scanner.Split(func(data []byte, _ bool) (int, []byte, error) {
		if end := bytes.IndexByte(data, 0); end >= 0 {
			return end + 1, data[:end], nil
		}
		return 0, nil, nil
	})
	for scanner.Scan() {
		each(scanner.Bytes())
	}
	if scanner.Err() != nil {
		_ = cmd.Process.Kill() // or it would wait for ever on a full pipe
	}
	return gitError(args, stderr, cmp.Or(scanner.Err(), cmd.Wait()))
}

func gitError(args []string, stderr *bytes.Buffer, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("git %s failed: %s (%w)", args[0], strings.Join(strings.Fields(stderr.String()), " "), err)
}

func exitedWith(err error, code int) bool {
	exit := new(exec.ExitError)
	return errors.As(err, &exit) && exit.ExitCode() == code
}
