package tui

import "time"

// step is work's way back into the program.
type step func()

// live is false where one frame is printed. Work is then done at once.
func (m *model) live() bool { return m.send != nil }

// later does work beside the program, and hands its result to then.
func later[T any](m *model, work func() T, then func(T)) {
	if !m.live() {
		then(work())
		return
	}
	go func() {
		result := work()
		m.send(func() { then(result) })
	}()
}

// each hands then every value of a stream.
func each[T any](m *model, stream <-chan T, then func(T)) {
	if !m.live() {
		then(<-stream)
		return
	}
	go func() {
		for value := range stream {
			m.send(func() { then(value) })
		}
	}()
}

// fetched is a value that takes time to work out from a key.
type fetched[K comparable, V any] struct {
	key       K
	value     V
	has, busy bool
	// pause, if set, spaces the work out: by this much, or by more where it is slow.
	pause time.Duration
}

// want starts on the value for key, unless there is work in hand. Until that is done, the
// last key and value stand.
func (f *fetched[K, V]) want(m *model, key K, work func() V) {
	if f.busy || f.has && f.key == key {
		return
	}
	f.busy = true
	began := time.Now()
	later(m, work, func(value V) {
		f.key, f.value, f.has = key, value, true
		if f.busy = f.pause > 0 && m.live(); f.busy {
			time.AfterFunc(max(f.pause, 20*time.Since(began)), func() { m.send(func() { f.busy = false }) })
		}
	})
}
