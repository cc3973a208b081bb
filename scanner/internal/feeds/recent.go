package feeds

import (
	"context"
	"sync"
	"time"

	"cardscan/scanner/internal/snapshot"
)

// Recent keeps the graph of the disk for an editor, which asks at each keystroke. It is safe for concurrent use.
type Recent struct {
	mu    sync.Mutex
	graph *Graph
	until time.Time
}

// Of returns a graph that is old only if making one takes long enough to notice. It is renewed so seldom that this
// takes a fiftieth of the time. In a root too large to search, a card knows only the importers near it.
func (r *Recent) Of(ctx context.Context, disk func(context.Context) *snapshot.Snapshot) (*Graph, error) {
	const noticeable, longest = 50 * time.Millisecond, 20 * time.Second
	r.mu.Lock()
	defer r.mu.Unlock()
	start := time.Now()
	if start.Before(r.until) {
		return r.graph, nil
	}
	limited, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	g, err := Build(disk(limited))
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		g, err = empty(), nil
	}
	if took := time.Since(start); err == nil && took > noticeable {
		r.graph, r.until = g, time.Now().Add(50*took)
	}
	return g, err
}
