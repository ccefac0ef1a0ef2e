package store

import "sync"

// shelf keeps files parsed for as long as they do not change. Their values are shared.
type shelf[T any] struct {
	parse parser[T]
	mu    sync.Mutex
	files map[string]*file[T] // by absolute path
}

func newShelf[T any](parse parser[T]) *shelf[T] {
	return &shelf[T]{parse: parse, files: map[string]*file[T]{}}
}

// load returns the present version of a file, and nil if there is none.
func (sh *shelf[T]) load(s *Store, path string) *file[T] {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	f := load(s, path, sh.files[s.abs(path)], sh.parse)
	sh.files[s.abs(path)] = f
	return f
}

// put takes a version that has just been written, to spare parsing it.
func (sh *shelf[T]) put(s *Store, f *file[T]) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.files[s.abs(f.path)] = f
}
