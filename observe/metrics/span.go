package metrics

import (
	"slices"
	"sort"
	"time"
)

// span is a stretch of time.
type span struct{ From, To time.Time }

// spans are in order, and do not touch.
type spans []span

// union merges stretches that come in any order. It reuses their memory.
func union(all []span) spans {
	slices.SortFunc(all, func(a, b span) int { return a.From.Compare(b.From) })
	merged := all[:0]
	for _, s := range all {
		if n := len(merged); n > 0 && !s.From.After(merged[n-1].To) {
			merged[n-1].To = later(merged[n-1].To, s.To)
		} else if !s.To.Before(s.From) {
			merged = append(merged, s)
		}
	}
	return merged
}

func (all spans) length() (total time.Duration) {
	for _, s := range all {
		total += s.To.Sub(s.From)
	}
	return total
}

// within returns the parts that lie in a window.
func (all spans) within(window span) (parts spans) {
	first := sort.Search(len(all), func(i int) bool { return !all[i].To.Before(window.From) })
	for _, s := range all[first:] {
		if s.From.After(window.To) {
			break
		}
		parts = append(parts, span{later(s.From, window.From), earlier(s.To, window.To)})
	}
	return parts
}

func (s span) holds(t time.Time) bool { return !t.Before(s.From) && !t.After(s.To) }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
