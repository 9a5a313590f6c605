package fetch

import "sync"

// Once is [sync.OnceValues] for each key. The zero value is ready for use.
type Once[K comparable, V any] struct {
	mutex sync.Mutex
	calls map[K]func() (V, error)
}

// Do returns the result of the first work that was given for key.
func (m *Once[K, V]) Do(key K, work func() (V, error)) (V, error) {
	m.mutex.Lock()
	if m.calls == nil {
		m.calls = map[K]func() (V, error){}
	}
	if m.calls[key] == nil {
		m.calls[key] = sync.OnceValues(work)
	}
	call := m.calls[key]
	m.mutex.Unlock()
	return call()
}
