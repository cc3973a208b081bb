package safefile

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workdir"
)

// Lock waits until no other run holds any of the paths, and holds them until unlock is called or the program ends.
// A path is absolute. It is a folder, such as the root, or a file that need not exist and stands for its folder.
// Name all the paths in one call: a second call would wait for the first.
func Lock(ctx context.Context, paths ...string) (unlock func(), err error) {
	var dirs []string
	for _, path := range paths {
		if target, err := followLinks(path); err == nil {
			path = target
		}
		dirs = append(dirs, workdir.NearestFolder(path))
	}
	slices.Sort(dirs) // in one order, so that two runs never wait for each other

	var held []*flock.Flock
	unlock = func() {
		for _, lock := range held {
			_ = lock.Unlock() // at worst it lasts until the program ends
		}
	}
	for _, dir := range slices.Compact(dirs) {
		lock, err := lockFolder(ctx, dir)
		if err != nil {
			unlock()
			return nil, fmt.Errorf("cannot take the lock: %w", source.WithoutPath(err))
		}
		held = append(held, lock)
	}
	return unlock, nil
}

// lockFolder locks the folder itself, which leaves no file behind and works for every user.
// Windows and NFS cannot do that. There it locks a file in the temporary folder that is named after dir.
func lockFolder(ctx context.Context, dir string) (*flock.Flock, error) {
	const retry = 5 * time.Millisecond
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, retry); err == nil || ctx.Err() != nil {
		return lock, err
	}
	name := fmt.Sprintf("cardscan-%x.lock", sha256.Sum256([]byte(dir)))
	lock = flock.New(filepath.Join(os.TempDir(), name), flock.SetPermissions(0o644))
	_, err := lock.TryLockContext(ctx, retry)
	return lock, err
}
