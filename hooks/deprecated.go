package hooks

import (
	"context"
	"fmt"
	"io"
)

// Install is Add, with each change written to log, which may be nil. It returns the repository's root.
//
// Deprecated: Use [Add].
func Install(dir, binary string, log io.Writer) (root string, err error) {
	result, err := Add(context.Background(), dir, binary)
	if err != nil {
		return "", err
	}
	return result.Root, result.print(log)
}

// Uninstall is Remove, with each change written to log, which may be nil.
//
// Deprecated: Use [Remove].
func Uninstall(dir string, log io.Writer) error {
	result, err := Remove(context.Background(), dir)
	if err != nil {
		return err
	}
	return result.print(log)
}

func (r *Result) print(log io.Writer) error {
	if log == nil {
		return nil
	}
	for _, change := range r.Changes {
		if _, err := fmt.Fprintln(log, change); err != nil {
			return err
		}
	}
	return nil
}
