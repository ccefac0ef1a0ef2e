package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// user does in a sandbox what a person would.
type user struct{ *sandbox.Sandbox }

// newUser also marks the test as parallel.
func newUser(t *testing.T) user {
	t.Parallel()
	return user{sandbox.New(t)}
}

// oneRow is an ide.yml with these panes side by side.
func oneRow(panes ...string) string {
	return "rows:\n  - panes:\n      - {" + strings.Join(panes, "}\n      - {") + "}\n"
}

// shells is an ide.yml with a plain shell for each title.
func shells(titles ...string) string {
	panes := make([]string, len(titles))
	for i, title := range titles {
		panes[i] = "title: " + title
	}
	return oneRow(panes...)
}

// quoted is text as a YAML string.
func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func (u user) must(err error) {
	u.T.Helper()
	if err != nil {
		u.T.Fatal(err)
	}
}

// equal compares values as they print.
func equal[T any](u user, what string, got, want T) {
	u.T.Helper()
	if fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
		u.T.Fatalf("%s: got %+v, want %+v\n%s", what, got, want, u.Dump())
	}
}

func (u user) contains(text string, parts ...string) {
	u.T.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.T.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// refused runs tmux-ide, which must fail with this code, and returns its message.
func (u user) refused(code schema.Code, args ...string) string {
	u.T.Helper()
	result := u.Try("tmux-ide", append(args, "--json")...)
	var failure schema.Failure
	if err := json.Unmarshal([]byte(result.Stderr), &failure); err != nil || result.Status != 1 || failure.Code != code {
		u.T.Fatalf("tmux-ide %q: want %s, got %+v", args, code, result)
	}
	return failure.Message
}

// statusReport is what status and reconcile print.
type statusReport struct {
	Session                    string
	Running, Paused, Converged bool
	Panes                      []reconcile.Pane
	Actions                    []plan.Step
	Waiting                    []plan.Wait
	Problems                   schema.Diagnostics
	Daemon                     struct{ Healthy bool }
}

func (u user) status() statusReport {
	u.T.Helper()
	return sandbox.JSON[statusReport](u.Sandbox, "status")
}

// pass returns once the daemon has acted on all that happened before the call:
// it makes a pass between any two requests.
func (u user) pass() statusReport {
	u.T.Helper()
	u.status()
	return u.status()
}

func (u user) awaitConverged() {
	u.T.Helper()
	u.Await("the session is as declared", func() bool { return u.status().Converged })
}

// awaitReason waits until status gives this reason for a target.
func (u user) awaitReason(target, reason string) (found plan.Wait) {
	u.T.Helper()
	u.Await(fmt.Sprintf("%s waits because %q", target, reason), func() bool {
		return slices.ContainsFunc(u.status().Waiting, func(w plan.Wait) bool {
			found = w
			return w.Target == target && strings.Contains(w.Reason, reason)
		})
	})
	return found
}

func (u user) awaitNotice(text string) {
	u.T.Helper()
	u.Await(fmt.Sprintf("the status line has %q", text), func() bool { return strings.Contains(u.notice(), text) })
}

func (u user) notice() string { return u.Tmux("display-message", "-p", "#{@ide_notice}") }

func (u user) awaitFile(name, content string) {
	u.T.Helper()
	u.Await(fmt.Sprintf("%s holds %q", name, content), func() bool { return u.Read(name) == content })
}

func (u user) home(name string) string { return filepath.Join(u.Home, name) }

// events returns the messages of the events of one type that have this text.
func (u user) events(kind journal.Type, text string) (messages []string) {
	u.T.Helper()
	for _, event := range sandbox.JSON[[]journal.Event](u.Sandbox, "events") {
		if event.Type == kind && strings.Contains(event.Message, text) {
			messages = append(messages, event.Message)
		}
	}
	return messages
}

// titles lists a window's panes in order.
func (u user) titles(window string) (titles []string) {
	for _, pane := range u.Panes() {
		if pane.Window == window {
			titles = append(titles, pane.Name)
		}
	}
	return titles
}

func (u user) awaitTitles(titles ...string) {
	u.T.Helper()
	u.Await(fmt.Sprintf("the main window holds %q", titles), func() bool { return slices.Equal(u.titles("main"), titles) })
}

// pids returns the process of each pane, by the pane's id.
func (u user) pids() map[string]int {
	pids := map[string]int{}
	for _, pane := range u.Panes() {
		pids[pane.ID] = pane.PID
	}
	return pids
}

// survive checks that these panes still have their processes.
func (u user) survive(before map[string]int) {
	u.T.Helper()
	now := u.pids()
	for id, pid := range before {
		equal(u, "the process in "+id, now[id], pid)
	}
}

func (u user) typeLine(pane, line string) {
	u.T.Helper()
	u.Tmux("send-keys", "-t", pane, "-l", line, ";", "send-keys", "-t", pane, "Enter")
}

// awaitShell waits until a pane's shell shows a prompt, and checks that it runs what is typed.
func (u user) awaitShell(pane string) {
	u.T.Helper()
	u.awaitPrompt(pane)
	u.typeLine(pane, "printf 'shell-%s\\n' works")
	u.AwaitScreen(pane, "shell-works")
}

func (u user) awaitPrompt(pane string) {
	u.T.Helper()
	u.Await(pane+" shows a prompt", func() bool {
		screen := strings.TrimSpace(u.Screen(pane))
		return screen != "" && strings.ContainsAny(screen[len(screen)-1:], "$#%>")
	})
}

func (u user) git(args ...string) {
	u.T.Helper()
	u.Run("git", args...)
}

// commit commits everything, on the branch main of a new repository if there is none.
func (u user) commit() {
	u.T.Helper()
	if _, err := os.Stat(u.Path(".git")); err != nil {
		u.git("init", "-b", "main")
	}
	u.git("add", "-A")
	u.git("commit", "--allow-empty", "-m", "Work")
}

// background starts tmux-ide with its output going to a file, which it names.
func (u user) background(args ...string) (cmd *exec.Cmd, output string) {
	u.T.Helper()
	file, err := os.CreateTemp(u.Base, "output")
	u.must(err)
	cmd = u.Command("tmux-ide", args...)
	cmd.Stdout, cmd.Stderr = file, file
	u.must(cmd.Start())
	u.must(file.Close())
	u.T.Cleanup(func() {
		_ = cmd.Process.Kill() // it has usually ended
		_ = cmd.Wait()
	})
	return cmd, file.Name()
}

// daemonPID is 0 when no daemon answers.
func (u user) daemonPID() int {
	u.T.Helper()
	return sandbox.JSON[struct{ PID int }](u.Sandbox, "daemon", "status").PID
}

// signal refuses the numbers that would reach a whole group of processes.
func (u user) signal(pid int, signal syscall.Signal) {
	u.T.Helper()
	if pid <= 1 {
		u.T.Fatalf("there is no process to send %v to", signal)
	}
	u.must(syscall.Kill(pid, signal))
}
