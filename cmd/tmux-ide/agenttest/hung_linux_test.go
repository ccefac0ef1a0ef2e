//go:build agents

package agenttest

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"

	"tmux-ide/cmd/tmux-ide/internal/agentrig"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/schema"
)

func TestHungAgentIsRestartedAndFinishesItsTask(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		var held atomic.Bool
		m := start(func(turn agentrig.Turn) agentrig.Reply {
			if held.CompareAndSwap(false, true) {
				return agentrig.Reply{Hold: make(chan struct{})}
			}
			return diligent(turn)
		})
		m.launch("stall_timeout: 3000", "A")
		m.IDE("task", "create", "Hang")
		m.Await("the turn has begun", held.Load)
		first := m.model.Prompts()[0]
		m.awaitRemembered("A", first)

		// It waits for the model for as long as that takes, since it shows activity.
		stalls(m)
		if len(m.model.Prompts()) != 1 || m.agent("A").State != observe.Working {
			t.Fatalf("a working agent was disturbed\n%s", m.Dump())
		}

		// A terminal that takes no output freezes whoever writes to it.
		terminal, err := unix.Open(m.Tmux("display-message", "-p", "-t", m.Pane("A").ID, "#{pane_tty}"), unix.O_RDWR|unix.O_NOCTTY, 0)
		if err == nil {
			err = errors.Join(unix.IoctlSetInt(terminal, unix.TCXONC, unix.TCOOFF), unix.Close(terminal))
		}
		if err != nil {
			t.Fatal(err)
		}
		m.Write("ide.yml", strings.Replace(m.Read("ide.yml"), "3000", "3000, heartbeat_timeout: 1000", 1))
		m.awaitDone("001")
		task := sandbox.JSON[struct{ Task schema.Task }](m.Sandbox, "task", "show", "001").Task
		if last := m.heard("Hang"); task.RetryCount != 0 || last[len(last)-1].Conversation != first.Conversation {
			t.Errorf("it spent %d retries, and the model heard %q", task.RetryCount, last)
		}
	})
}
