// Package parallel spreads work over the cores, and lets goroutines share what they have worked out.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Map converts the items on every core, and keeps their order. It stops at the first error.
func Map[T, U any](ctx context.Context, items []T, convert func(T) (U, error)) ([]U, error) {
	results := make([]U, len(items))
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() (err error) {
			for err == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					return nil
				}
				results[i], err = convert(items[i])
				err = cmp.Or(ctx.Err(), err)
			}
			return err
		})
	}
	return results, group.Wait()
}
