//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// copyOwner gives a new file the owner and group of an old one.
func copyOwner(file *os.File, old fs.FileInfo) error {
	current, err := file.Stat()
	if err != nil {
		return err
	}
	has := current.Sys().(*syscall.Stat_t)
	wants := old.Sys().(*syscall.Stat_t)
	if has.Uid == wants.Uid && has.Gid == wants.Gid {
		return nil
	}
	if file.Chown(int(wants.Uid), int(wants.Gid)) != nil {
		return fs.ErrPermission // in a container, also an owner that has no id there
	}
	return nil
}

// holdSignals keeps the signals that end a program from doing so until release is called.
// release sends such a signal again, and it then has its usual effect.
func holdSignals() (release func()) {
	held := make(chan os.Signal, 1)
	signal.Notify(held, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	return func() {
		signal.Stop(held)
		select {
		case received := <-held:
			_ = syscall.Kill(os.Getpid(), received.(syscall.Signal)) // a program may always signal itself
			time.Sleep(100 * time.Millisecond)                       // it must arrive before the next write holds it
		default:
		}
	}
}
