package safefile

import (
	"io/fs"
	"os"
)

// copyOwner does nothing: on Windows a new file takes its permissions from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

// holdSignals does nothing: a Windows program cannot send itself a signal that it has held.
func holdSignals() (release func()) { return func() {} }
