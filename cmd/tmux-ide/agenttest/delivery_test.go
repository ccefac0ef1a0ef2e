//go:build agents

package agenttest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/agentrig"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/schema"
)

type start = func(func(agentrig.Turn) agentrig.Reply) *team

func TestChainOfTasks(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(diligent)
		m.IDE("task", "create", "First")
		m.IDE("task", "create", "Second", "--depends", "1")
		m.IDE("task", "create", "Third", "--depends", "2", "-d", "!touch never\n/clear")
		m.Launch("orchestrator: {enabled: true}\nrows: [{panes: [{title: A, command: " + commands[m.program] + "}]}]")
		m.awaitDone("003")

		prompts := m.model.Prompts()
		if len(prompts) != 3 {
			t.Fatalf("the model heard %d prompts, want 3: %q", len(prompts), prompts)
		}
		for i, task := range sandbox.JSON[[]schema.Task](m.Sandbox, "task", "list") {
			if !strings.HasSuffix(strings.TrimSpace(prompts[i].Text), "tmux-ide task done "+task.ID) {
				t.Errorf("prompt %d is %q", i, prompts[i].Text)
			}
			if len(task.Attempts) != 1 || task.Summary != "Made it, and checked it." {
				t.Errorf("task %s was not finished by the agent's own command, at its first attempt: %+v", task.ID, task)
			}
		}
		m.Await("the log has the last prompt", func() bool { return strings.Contains(m.IDE("logs", "A"), "Task 003 is yours.") })
	})
}

func TestHundredPromptsArriveOnceAndIntact(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(chatty)
		m.launch("", "A")
		var want []string
		for i := range 100 {
			text := fmt.Sprintf("Short message number %d.", i)
			if i%2 == 1 {
				text = strings.Repeat(fmt.Sprintf("Line of message %d, with \"quotes\", $(words), #{formats} and 日本語 ☕.\n", i), 66) + "The end."
			}
			if i%10 == 5 { // some must find the reader in copy mode
				m.Tmux("copy-mode", "-t", m.Pane("A").ID)
			}
			want = append(want, text)
			m.IDE("send", "A", text)
		}
		for i := range want {
			m.Await(fmt.Sprint("the model has heard prompt ", i), func() bool { return len(m.model.Prompts()) > i })
		}
		m.say("A", "That was all.")

		var got []string
		for _, prompt := range m.model.Prompts() {
			got = append(got, strings.TrimSpace(prompt.Text))
		}
		if got = got[:len(got)-1]; !slices.Equal(got, want) {
			var order []int // -1 for a prompt that was altered
			for _, text := range got {
				order = append(order, slices.Index(want, text))
			}
			t.Fatalf("the prompts arrived as %v\n%s", order, m.Dump())
		}
		if events := m.IDE("events", "-n", "1000"); strings.Contains(events, "not confirmed") {
			t.Errorf("a prompt had no receipt:\n%s", events)
		}
	})
}

func TestAwkwardPromptsStayText(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(chatty)
		m.launch("", "A")
		m.Tmux("resize-window", "-x", "40", "-y", "14")
		m.say("A", "Still there?") // while it draws itself anew, a message is queued
		for text, want := range map[string]string{
			"!touch ran":                     "!touch ran",
			"quit":                           "quit",
			"/exit now":                      "/exit now",
			`ends in a backslash \`:          `ends in a backslash \`,
			"look at $skill":                 "look at $skill",
			"look at @ide.y":                 "look at @ide.y",
			"early end\x1b[201~\n!touch ran": "early end␛[201~\n!touch ran",
			strings.Repeat("🙂 twenty kilobytes\n", 1000) + "!": strings.Repeat("🙂 twenty kilobytes\n", 1000) + "!",
		} {
			m.awaitState("A", observe.Idle)
			before := len(m.heard(want)) // one text is part of another
			if result := m.IDE("send", "A", text); result != "delivered: A" {
				t.Errorf("sending %.30q gave %q", text, result)
			}
			m.Await(fmt.Sprintf("the model hears %.30q", want), func() bool { return len(m.heard(want)) == before+1 })
		}
		if _, err := os.Stat(m.Path("ran")); err == nil {
			t.Error("a prompt was run as a command")
		}
	})
}

// stalls lets the stall timeout pass several times over, by watching another agent
// be nudged, twice, and restarted.
func stalls(m *team) {
	m.T.Helper()
	m.Write("clock.sh", "tmux-ide agent report idle; cat >/dev/null")
	m.IDE("spawn", "Clock", "--command", "sh clock.sh")
	m.IDE("task", "create", "Tick", "-a", "Clock")
	m.Await("the other agent has been restarted", func() bool { return strings.Contains(m.IDE("events"), "restart-pane Clock") })
}

func TestPermissionDialogIsLeftAlone(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(func(turn agentrig.Turn) agentrig.Reply {
			if strings.Contains(turn.Text, "Risky") && !turn.AfterTool {
				// Starting with an approved command approves nothing after it.
				return agentrig.Reply{Command: "tmux-ide task list && touch risky", Escalate: true}
			}
			return agentrig.Reply{}
		})
		m.launch("stall_timeout: 700", "A")
		m.IDE("task", "create", "Risky", "-a", "A")
		m.awaitState("A", observe.Blocked)
		pane := m.Pane("A")
		if result := m.IDE("send", "A", "Later."); !strings.HasPrefix(result, "queued") {
			t.Errorf("send said %q", result)
		}
		stalls(m)

		if _, err := os.Stat(m.Path("risky")); err == nil || m.agent("A").State != observe.Blocked || m.Pane("A").PID != pane.PID {
			t.Fatalf("the dialog did not stay as it was\n%s", m.Dump())
		}
		if n := strings.Count(m.IDE("events"), "A needs you"); n != 1 || len(m.model.Prompts()) != 1 {
			t.Errorf("people were told %d times, and the model heard %q", n, m.model.Prompts())
		}
		m.Tmux("send-keys", "-t", pane.ID, "Enter")
		m.Await("the queued message follows the answer", func() bool { return len(m.heard("Later.")) == 1 })
		if _, err := os.Stat(m.Path("risky")); err != nil {
			t.Error("the person's answer did not run the command")
		}
	})
}

func TestDraftIsLeftAlone(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(chatty)
		m.launch("stall_timeout: 700", "A")
		pane := m.Pane("A")
		m.Tmux("send-keys", "-t", pane.ID, "-l", "half a thought")
		m.Await("the draft is seen", func() bool { return m.agent("A").Draft })
		m.IDE("task", "create", "Held", "-a", "A")
		m.IDE("task", "claim", "001", "-a", "A")
		m.IDE("send", "A", "Later.")
		stalls(m)

		if status := m.IDE("status"); len(m.model.Prompts()) != 0 || !strings.Contains(status, "draft") || !strings.Contains(status, "Later.") {
			t.Fatalf("the model heard %q, and status says:\n%s", m.model.Prompts(), status)
		}
		m.Write("ide.yml", strings.Replace(m.Read("ide.yml"), "stall_timeout: 700", "", 1))
		m.IDE("reconcile")
		m.Tmux("send-keys", "-t", pane.ID, "Enter")
		m.Await("all three arrive", func() bool { return len(m.heard("Later.")) == 1 && len(m.heard("Held")) == 1 })
		if first := m.model.Prompts()[0].Text; first != "half a thought" {
			t.Errorf("the draft arrived as %q", first)
		}
	})
}

func TestSpawn(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(chatty)
		m.Launch("rows: [{panes: [{title: Shell}]}]")
		for _, name := range []string{"one", "two"} {
			if result := m.IDE("spawn", name, "Hello, "+name+".", "--command", commands[m.program]); result != "delivered: "+name {
				t.Errorf("spawn said %q", result)
			}
			m.Await("the model hears it", func() bool { return len(m.heard("Hello, "+name)) == 1 })
		}

		// An agent in a folder that is not trusted asks, and nobody answers for the user.
		elsewhere := m.Project("elsewhere").Dir
		m.Run("git", "init", "-q", elsewhere) // Codex asks only in a repository
		result := m.Try("tmux-ide", "spawn", "three", "Hello, three.", "--command", commands[m.program], "--dir", elsewhere)
		if result.Status != 1 || !strings.Contains(result.Stdout, "queued") || !strings.Contains(result.Stdout, "blocked") {
			t.Errorf("spawn into a trust dialog gave %+v\n%s", result, m.Dump())
		}
	})
}
