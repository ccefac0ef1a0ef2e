package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// propTexts mean something to tmux or to a shell.
var propTexts = []string{"#{x}", "#(touch x)", "#[y]", "a##b#", "$HOME", "a;", `it's "so"`, `a\b\`, "日本語", "-n", "%H ~"}

// TestPropertyTextStaysLiteral uses each text as the project's folder, and as the
// names of the session, a window and a pane: at a launch, in a rename, and
// through the death of the pane's shell.
func TestPropertyTextStaysLiteral(t *testing.T) {
	for i, text := range propTexts {
		t.Run(text, func(t *testing.T) {
			t.Parallel()
			r := &propRun{Sandbox: sandbox.New(t).Project(text)}
			// With no resync to fall back on, only an event can bring a dead shell back.
			config := func(name string) string {
				quoted, _ := json.Marshal(name) // a string
				return "orchestrator: {poll_interval: 3600000}\n" + fmt.Sprintf("name: %s\nwindows: [{name: %[1]s, layout: tiled, panes: [{title: %[1]s, command: 'printf %%s\\\\n \"$PWD|$TMUX_IDE_ROOT|$TMUX_IDE_AGENT\" > seen'}]}]\n", quoted)
			}
			r.Launch(config(text))
			r.Await("the command has run", func() bool { return strings.HasSuffix(r.Read("seen"), "\n") })
			if got, want := r.Read("seen"), r.Dir+"|"+r.Dir+"|"+text+"\n"; got != want {
				t.Errorf("the command saw %q, want %q", got, want)
			}
			r.checkNames(text)

			pid, renamed := r.Panes()[0].PID, propTexts[(i+1)%len(propTexts)]
			r.Write("ide.yml", config(renamed))
			r.IDE("reconcile")
			if r.checkNames(renamed); r.Panes()[0].PID != pid {
				t.Error("the rename has restarted the pane")
			}

			if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			r.Await("the pane has a new shell", func() bool {
				r.Tmux("run-shell", "true") // tmux built with utempter can miss a child's end until the next one
				return r.Panes()[0].PID != pid
			})
			r.checkNames(renamed)
			_ = filepath.WalkDir(r.Base, func(path string, _ fs.DirEntry, _ error) error {
				if filepath.Base(path) == "x" {
					t.Errorf("a name was run as a command, and made %s", path)
				}
				return nil
			})
		})
	}
}

func (r *propRun) checkNames(text string) {
	r.T.Helper()
	p := r.Panes()[0]
	if r.Tmux("display-message", "-p", "$a") != "$a" { // tmux 3.4
		p.Name, p.Window = strings.ReplaceAll(p.Name, `\$`, "$"), strings.ReplaceAll(p.Window, `\$`, "$")
	}
	session := strings.NewReplacer(`\`, "_", "$", "_").Replace(text) // tmux would rewrite these
	// tmux stores any window name with \ escaped, and some versions with $ too.
	if window := strings.NewReplacer(`\\`, `\`, `\$`, "$").Replace(p.Window); p.Name != text || window != text || p.Session != session {
		r.T.Errorf("%q became pane %q in window %q of session %q", text, p.Name, p.Window, p.Session)
	}
	if second := r.plan("--dry-run"); !second.empty() {
		r.T.Errorf("a second pass is not empty: %+v", second)
	}
}

// TestPropertyDetachedSize guards against tmux 3.2, which can shrink a window to
// the size of a control client.
func TestPropertyDetachedSize(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	check := func(after string) {
		t.Helper()
		for _, p := range s.Panes() {
			if p.WindowWidth != 200 || p.WindowHeight != 50 {
				t.Fatalf("after %s, window %s is %dx%d", after, p.Window, p.WindowWidth, p.WindowHeight)
			}
		}
	}
	s.Launch("rows: [{panes: [{title: A}, {title: B}]}]")
	check("a launch")
	s.Write("ide.yml", "rows: [{panes: [{title: A}]}]\nwindows: [{name: more, layout: tiled, panes: [{id: c, command: cat, title: C}]}, {name: last, layout: tiled, panes: [{title: B}]}]")
	s.Pane("C")
	check("a save")
	s.IDE("daemon", "restart")
	s.IDE("status") // the daemon answers once it has attached
	s.Tmux("select-window", "-t", ":more")
	check("a restart of the daemon")
	s.IDE("daemon", "stop")
	s.Write("ide.yml", "rows: [{panes: [{title: A}]}]")
	s.IDE("reconcile")
	check("reconcile")
}
