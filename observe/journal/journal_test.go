package journal

import (
	"errors"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files fails a write half-way, as a full disk does.
func TestFailedWriteSpoilsNoLaterEvent(t *testing.T) {
	j := Journal(filepath.Join(t.TempDir(), "events.jsonl"))
	var usual syscall.Rlimit
	if err := errors.Join(j.Append([]Event{{Seq: 1}}), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)); err != nil {
		t.Fatal(err)
	}
	const limit = 1 << 20
	err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: usual.Max})
	failure := j.Append([]Event{{Seq: 2, Message: strings.Repeat("x", limit)}})
	if err := errors.Join(err, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual), j.Append([]Event{{Seq: 3}})); err != nil {
		t.Fatal(err)
	}
	if events, err := j.After(0); !errors.Is(failure, syscall.EFBIG) || err != nil || len(events) != 2 || events[1].Seq != 3 {
		t.Errorf("after %v, it has %+v, %v", failure, events, err)
	}
}
