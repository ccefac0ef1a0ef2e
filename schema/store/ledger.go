package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
)

// ledger is the path of a log with one JSON value per line: a tally or an
// entry. The last line on each subject counts, and torn lines are skipped.
// Writers hold the store's lock. Whatever cannot be read counts as empty.
type ledger string

const (
	tallyPrefix = `{"highest":`
	entryPrefix = `{"id":`

	minCompactSize = 256 << 10
)

// append adds entries, and the tally if it is not nil. It does not sync: what a
// power cut loses here, the loop finds again in the task files.
func (l ledger) append(t *tally, entries ...entry) error {
	if t == nil && len(entries) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(string(l)), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(string(l), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	size, data := info.Size(), encodeLines(t, entries)
	if last := readRange(f, size-1, size); len(last) == 1 && last[0] != '\n' {
		data = append([]byte{'\n'}, data...) // end a torn line
	}
	if _, err := f.Write(data); err != nil {
		return err
	}
	// Looking only when the size passes a power of two spreads the cost thinly.
	if grown := size + int64(len(data)); grown >= minCompactSize && bits.Len64(uint64(grown)) > bits.Len64(uint64(size)) {
		return l.compact(readRange(f, 0, grown))
	}
	return nil
}

// compact drops the lines that no longer count, if they are most of the log.
func (l ledger) compact(log []byte) error {
	t, entries := decodeLines(log)
	maps.DeleteFunc(entries, func(id string, e entry) bool { return e == entry{ID: id} })
	data := encodeLines(t, slices.Collect(maps.Values(entries)))
	if len(data) > len(log)/2 {
		return nil
	}
	return replaceFile(string(l), data)
}

func encodeLines(t *tally, entries []entry) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	for _, e := range entries {
		_ = enc.Encode(e) // strings and numbers always encode
	}
	if t != nil {
		_ = enc.Encode(t)
	}
	return out.Bytes()
}

// decodeLines returns the last tally in data, if any, and the last entry of each task.
func decodeLines(data []byte) (*tally, map[string]entry) {
	var last *tally
	entries := map[string]entry{}
	for _, line := range slices.Backward(bytes.Split(data, []byte{'\n'})) {
		if rest, ok := bytes.CutPrefix(line, []byte(entryPrefix+`"`)); ok {
			id, _, _ := bytes.Cut(rest, []byte{'"'})
			if _, superseded := entries[string(id)]; superseded {
				continue
			}
			var e entry
			if json.Unmarshal(line, &e) == nil && entries[e.ID].ID == "" {
				entries[e.ID] = e
			}
		} else if last == nil && bytes.HasPrefix(line, []byte(tallyPrefix)) {
			if t := new(tally); json.Unmarshal(line, t) == nil {
				last = t
			}
		}
	}
	return last, entries
}

// readRange returns as much as it can of the bytes from start up to end.
func readRange(f *os.File, start, end int64) []byte {
	if start < 0 || end <= start {
		return nil
	}
	data := make([]byte, end-start)
	n, _ := f.ReadAt(data, start)
	return data[:n]
}
