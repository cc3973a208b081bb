//go:build unix

package hooks

import (
	"os"
	"syscall"
)

// copyOwner gives path the owner of model, if that exists, so that a run by root does not lock a user out.
func copyOwner(path, model string) {
	info, err := os.Lstat(model)
	if err != nil {
		return
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = os.Lchown(path, int(stat.Uid), int(stat.Gid)) // only root may give a file away
	}
}
