package snapshot

import "sync"

// memo remembers values by path. It is safe for concurrent use.
type memo[T any] struct {
	limit int // it starts afresh when it has this many; zero means never

	mu     sync.Mutex
	values map[string]T
}

func (m *memo[T]) get(key string) (value T, known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, known = m.values[key]
	return value, known
}

func (m *memo[T]) set(key string, value T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) == m.limit {
		m.values = map[string]T{}
	}
	m.values[key] = value
}
