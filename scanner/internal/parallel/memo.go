package parallel

import "sync"

// Memo is sync.OnceValue for each key. compute may ask for other keys, but a cycle of keys waits forever.
func Memo[K comparable, V any](compute func(K) V) func(K) V {
	var mu sync.Mutex
	answers := map[K]func() V{}
	return func(key K) V {
		mu.Lock()
		answer := answers[key]
		if answer == nil {
			answer = sync.OnceValue(func() V { return compute(key) })
			answers[key] = answer
		}
		mu.Unlock()
		return answer()
	}
}

// MemoErr is Memo for work that can fail. It remembers a failure too.
func MemoErr[K comparable, V any](compute func(K) (V, error)) func(K) (V, error) {
	answer := Memo(func(key K) func() (V, error) {
		value, err := compute(key)
		return func() (V, error) { return value, err }
	})
	return func(key K) (V, error) { return answer(key)() }
}
