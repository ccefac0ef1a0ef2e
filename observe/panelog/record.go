package panelog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"tmux-ide/schema/redact"
)

const (
	// quietTime is how long a line may stay unfinished before it is written anyway.
	quietTime = 200 * time.Millisecond
	// maxBurst is how much is kept of what comes within one quietTime. tmux would
	// buffer without limit for a reader that falls behind, so the middle of a flood
	// is skipped.
	maxBurst = 128 << 10
)

// Record writes what a pane prints to the log, until that ends. It runs in a
// process of its own, under pipe-pane, and so needs no daemon. screen returns the
// lines that the pane shows. secrets is called once, at the first line.
func (l Log) Record(output *os.File, screen func() []string, secrets redact.Source) error {
	if err := os.MkdirAll(filepath.Dir(string(l)), 0o700); err != nil {
		return err
	}
	w := &writer{log: l, secrets: secrets}
	pasteMode := pasteModeTracker{log: l}
	pasteMode.save()
	text, full := newPlainText(w.add), snapshots{screen: screen, emit: w.add}
	chunk, held := make([]byte, 64<<10), []byte(nil)
	var began time.Time
	var taken, skipped int
	for {
		n, err := output.Read(chunk)
		pasteMode.scan(chunk[:n])
		if now := time.Now(); now.Sub(began) >= quietTime || err != nil {
			if skipped > len(held) {
				text.flush()
				w.add(fmt.Sprintf("[%d bytes skipped]", skipped-len(held)))
			}
			text.write(held)
			began, taken, skipped, held = now, 0, 0, held[:0]
		}
		if taken += n; taken <= maxBurst {
			text.write(chunk[:n])
		} else {
			skipped, held = skipped+n, append(held[max(len(held)+n-len(chunk), 0):], chunk[:n]...)
		}
		full.due = text.fullScreen && (full.due || n > 0)
		full.take(err != nil)
		deadline := time.Now().Add(quietTime)
		if err != nil {
			text.flush()
			deadline = time.Time{}
		}
		w.save()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
		if err := output.SetReadDeadline(deadline); err != nil {
			return err
		}
	}
}

type writer struct {
	log     Log
	last    int64
	pending bytes.Buffer
	secrets redact.Source
	stream  *redact.Stream // nil before the first line
}

func (w *writer) add(line string) {
	w.last = max(time.Now().UnixMicro(), w.last+1)
	if w.stream == nil {
		w.stream = &redact.Stream{Redactor: w.secrets.Get()}
	}
	fmt.Fprintf(&w.pending, "%d\t%s\n", w.last, w.stream.Line(line))
}

// save drops what it cannot write: a full disk must not hold up the pane.
func (w *writer) save() {
	if w.pending.Len() == 0 {
		return
	}
	defer w.pending.Reset()
	if info, err := os.Stat(string(w.log)); err == nil && info.Size()+int64(w.pending.Len()) > MaxSize {
		_ = os.Rename(string(w.log), w.log.older())
	}
	if file, err := os.OpenFile(string(w.log), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.Write(w.pending.Bytes())
		_ = file.Close()
	}
}
