package scanner

import (
	"context"

	"cardscan/scanner/internal/edit"
)

// CheckOutput returns an error if a report of that name would replace a file that a scan with these options may read.
func CheckOutput(ctx context.Context, options Options, name string) error {
	s, err := Open(ctx, options)
	if err != nil {
		return err
	}
	defer s.Close()
	inputs := append([]string{options.Config, options.JWKS, options.Pinned, options.StdinPath}, options.Paths...)
	return edit.CheckOutput(ctx, s.root, s.policy(), inputs, name)
}
