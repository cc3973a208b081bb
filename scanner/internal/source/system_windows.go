package source

import (
	"io/fs"
	"os"
)

// noFollow has no equal on Windows. What a search finds behind a link is still read by the usual rules.
const noFollow = 0

// copyOwner does nothing: on Windows a new file takes its permissions from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

// holdSignals does nothing: a Windows program cannot send itself a signal that it has held.
func holdSignals() (release func()) { return func() {} }
