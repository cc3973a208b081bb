//go:build !unix

package hooks

// copyOwner does nothing here: a new file inherits its access rights from its folder.
func copyOwner(_, _ string) {}
