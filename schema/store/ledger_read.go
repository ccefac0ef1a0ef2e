package store

import (
	"bytes"
	"encoding/json"
	"os"
)

// ledgerView is the ledger as it was when opened, for looking up a line or two.
type ledgerView struct {
	file *os.File // nil when there is no ledger
	info os.FileInfo
	size int64
}

func (l ledger) open() ledgerView {
	f, err := os.Open(string(l))
	if err != nil {
		return ledgerView{}
	}
	info, err := f.Stat()
	if err != nil {
		_ = f.Close()
		return ledgerView{}
	}
	return ledgerView{file: f, info: info, size: info.Size()}
}

func (v ledgerView) close() { _ = v.file.Close() }

func (v ledgerView) tally() tally { return lastLine[tally](v, []byte(tallyPrefix)) }

func (v ledgerView) entry(id string) entry {
	quoted, _ := json.Marshal(id) // a string always encodes
	e := lastLine[entry](v, append([]byte(entryPrefix), quoted...))
	e.ID = id
	return e
}

// lastLine decodes the last whole line that starts with prefix. It reads from
// the end, where the tasks in hand are, and decodes no other line.
func lastLine[T entry | tally](v ledgerView, prefix []byte) (value T) {
	for end, window := v.size, int64(32<<10); end > 0; window *= 2 {
		start := max(end-window, 0)
		data := readRange(v.file, start, end)
		if start > 0 {
			// The first line may be cut, so the next round takes it.
			cut, rest, _ := bytes.Cut(data, []byte{'\n'})
			data, start = rest, start+int64(len(cut))
		}
		found := false
		for line := range bytes.Lines(data) {
			if bytes.HasPrefix(line, prefix) {
				if next := new(T); json.Unmarshal(line, next) == nil {
					value, found = *next, true
				}
			}
		}
		if found {
			break
		}
		end = start
	}
	return value
}

// ledgerTail follows the ledger as it grows.
type ledgerTail struct {
	info   os.FileInfo
	offset int64
	mark   []byte // what came just before offset
}

// next returns the whole lines added since the last call. When the ledger has
// been compacted or removed it returns all there is, and afresh is true.
func (t *ledgerTail) next(l ledger) (lines []byte, afresh bool) {
	v := l.open()
	defer v.close()
	// A new file can be given the inode of an old one, so the mark is checked too.
	if t.offset > 0 && (!os.SameFile(t.info, v.info) || !bytes.Equal(t.mark, readRange(v.file, t.offset-int64(len(t.mark)), t.offset))) {
		*t, afresh = ledgerTail{}, true
	}
	lines = readRange(v.file, t.offset, v.size)
	lines = lines[:bytes.LastIndexByte(lines, '\n')+1]
	if len(lines) > 0 {
		t.info, t.mark = v.info, bytes.Clone(lines[max(len(lines)-256, 0):])
		t.offset += int64(len(lines))
	}
	return lines, afresh
}
