//go:build bench

package bench

import (
	"bufio"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/tmux"
)

// patience is when a benchmark gives up on something that should take milliseconds.
const patience = 30 * time.Second

// rest lets the work that follows one sample end before the next begins.
func rest() { time.Sleep(30 * time.Millisecond) }

// awaitAttached returns once the daemon, if it has the project, has attached to its
// session. tmux crashes if it has news for a control client that is still connecting.
func awaitAttached(s *sandbox.Sandbox) { s.Try("tmux-ide", "status") }

// probe is the benchmark's own control client.
type probe struct {
	s        *sandbox.Sandbox
	client   *tmux.Client
	reshaped chan struct{}
}

func newProbe(s *sandbox.Sandbox) *probe {
	p := &probe{s: s, reshaped: make(chan struct{}, 1)}
	awaitAttached(s)
	var err error
	p.client, _, err = tmux.NewServer(s.Env).Connect(s.T.Context(), tmux.Line{{"attach-session", "-f", "no-output"}})
	if err != nil {
		s.T.Fatal(err)
	}
	p.client.Notify(func(event tmux.Event) {
		if event.Name == "layout-change" {
			select {
			case p.reshaped <- struct{}{}:
			default:
			}
		}
	})
	s.T.Cleanup(p.client.Close)
	return p
}

func (p *probe) do(command ...string) []string {
	output, err := tmux.Do(p.s.T.Context(), p.client, command)
	if err != nil {
		p.s.T.Fatal(err)
	}
	return output
}

// await looks at the window after each change of layout, until it is the grid.
func (p *probe) await(want grid) {
	for limit := time.After(patience); ; {
		select {
		case <-p.reshaped:
		case <-limit:
			p.s.T.Fatalf("the window did not become %v\n%s", want, p.s.Dump())
		}
		if want.matches(p.do("list-panes", "-t", ":main", "-F", gridFormat)) {
			return
		}
	}
}

// pipe is a FIFO on which programs in panes say that they have got somewhere.
type pipe struct {
	s     *sandbox.Sandbox
	path  string
	file  *os.File
	lines *bufio.Reader
}

func newPipe(s *sandbox.Sandbox) *pipe {
	p := &pipe{s: s, path: filepath.Join(s.Base, "pipe")}
	err := syscall.Mkfifo(p.path, 0o600)
	if err == nil {
		p.file, err = os.OpenFile(p.path, os.O_RDWR, 0) // as a writer too, it never reads an end
	}
	if err != nil {
		s.T.Fatal(err)
	}
	s.T.Cleanup(func() { _ = p.file.Close() })
	p.lines = bufio.NewReader(p.file)
	return p
}

func (p *pipe) read() string {
	_ = p.file.SetReadDeadline(time.Now().Add(patience)) // macOS has none for a FIFO
	line, err := p.lines.ReadString('\n')
	if err != nil {
		p.s.T.Fatalf("waiting for a pane: %v\n%s", err, p.s.Dump())
	}
	return line
}
