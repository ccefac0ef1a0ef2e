package job

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tmux-ide/schema/redact"
)

// capture takes the output of cmd, and returns the function to call for it once that has
// ended. The pipe is read for as long as anything holds it: a server that a hook has
// started would otherwise die of its next word.
func capture(cmd *exec.Cmd) (output func() *Excerpt, err error) {
	const patience = 100 * time.Millisecond
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = theirs, theirs
	var kept Excerpt
	ended := make(chan struct{})
	go func() {
		if _, err := io.Copy(&kept, ours); err != nil {
			_ = ours.SetReadDeadline(time.Time{})
			drain(&kept, ours)
		}
		close(ended)
		_, _ = io.Copy(io.Discard, ours)
		_ = ours.Close()
	}()
	return func() *Excerpt {
		_ = errors.Join(theirs.Close(), ours.SetReadDeadline(time.Now().Add(patience)))
		<-ended
		return &kept
	}, nil
}

// drain copies what a pipe holds now, which a stall may have kept us from reading in time.
func drain(to io.Writer, pipe *os.File) {
	held := make([]byte, 1<<20)  // no pipe holds more
	raw, _ := pipe.SyscallConn() // it is open
	_ = raw.Read(func(fd uintptr) bool {
		n, _ := syscall.Read(int(fd), held)
		_, _ = to.Write(held[:max(n, 0)])
		return true
	})
}

// Excerpt keeps the start and the end of what is written to it.
type Excerpt struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    int
}

const (
	headSize = 1 << 10
	tailSize = 3 << 10
	// marginSize is retained beyond each of those until redaction, so that a secret that crosses the cut is still whole.
	marginSize = 16 << 10
)

func (e *Excerpt) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	n := min(len(p), headSize+marginSize-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	if over := len(e.tail) - tailSize - marginSize; over > marginSize {
		e.tail, e.dropped = e.tail[:copy(e.tail, e.tail[over:])], e.dropped+over
	}
	return len(p), nil
}

// Text returns the excerpt as redacted plain text, with a note on what is left out. It calls source only if there is output.
func (e *Excerpt) Text(source redact.Source) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.head) == 0 {
		return ""
	}
	redactor := source.Get()
	var head, tail string
	if e.dropped == 0 {
		text := redactor.Text(stripControls(string(e.head) + string(e.tail)))
		if len(text) <= headSize+tailSize {
			return strings.TrimSpace(text)
		}
		head, tail = text[:headSize], text[headSize:]
	} else {
		head, tail = redactor.Text(stripControls(string(e.head))), redactor.Text(stripControls(string(e.tail)))
		// If a margin has shrunk to nothing, the word at its edge may be part of a secret.
		if len(head) <= headSize {
			head = head[:strings.LastIndexAny(head, " \n")+1]
		}
		if len(tail) <= tailSize {
			tail = strings.TrimLeftFunc(tail, func(r rune) bool { return r != ' ' && r != '\n' })
		}
	}
	omitted := e.dropped + max(len(head)-headSize, 0) + max(len(tail)-tailSize, 0)
	text := fmt.Sprintf("%s\n[%d bytes are left out]\n%s", head[:min(len(head), headSize)], omitted, tail[max(len(tail)-tailSize, 0):])
	return strings.TrimSpace(strings.ToValidUTF8(text, ""))
}

// stripControls precedes redaction, because a color sequence may separate a name from its value.
func stripControls(output string) string {
	text := ansi.Strip(strings.ToValidUTF8(output, "\uFFFD"))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "").Replace(text)
}
