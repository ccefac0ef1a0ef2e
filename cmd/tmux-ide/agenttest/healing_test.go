//go:build agents

package agenttest

import (
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/agentrig"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/proc"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
)

// recalling plays a model that keeps the history of the last turn.
func recalling(history *atomic.Value) func(agentrig.Turn) agentrig.Reply {
	return func(turn agentrig.Turn) agentrig.Reply {
		history.Store(strings.Join(turn.History, "\n"))
		return agentrig.Reply{}
	}
}

// signal reaches the agent that we started in a pane.
func (m *team) signal(name string, signal syscall.Signal) {
	m.T.Helper()
	if group := proc.Foreground(m.Pane(name).PID); group <= 1 || syscall.Kill(-group, signal) != nil {
		m.T.Fatalf("could not signal group %d", group)
	}
}

func (m *team) awaitRemembered(name string, heard agentrig.Prompt) {
	m.T.Helper()
	m.Await(name+"'s conversation is known", func() bool {
		return m.agent(name).Conversation == heard.Conversation && len(m.transcripts(heard.Conversation)) == 1
	})
	m.IDE("reconcile") // a pass that has seen the transcript
}

func TestKilledAgentResumesItsConversation(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		var history atomic.Value
		m := start(recalling(&history))
		m.launch("", "A")
		first := m.say("A", "The password is swordfish.")
		m.awaitRemembered("A", first)

		pid := m.Pane("A").PID
		m.signal("A", syscall.SIGKILL)
		m.Await("it is started again", func() bool { return m.Pane("A").PID != pid })
		second := m.say("A", "What was the password?")
		if second.Conversation != first.Conversation || !strings.Contains(history.Load().(string), "swordfish") {
			t.Errorf("it went on in conversation %s, not %s, with history %q", second.Conversation, first.Conversation, history.Load())
		}

		m.IDE("agent", "restart", "A")
		if third := m.say("A", "And now?"); third.Conversation != first.Conversation {
			t.Errorf("agent restart lost the conversation\n%s", m.Dump())
		}
		m.IDE("agent", "restart", "A", "--fresh")
		if fourth := m.say("A", "And afresh?"); fourth.Conversation == first.Conversation || strings.Contains(history.Load().(string), "swordfish") {
			t.Error("agent restart --fresh kept the conversation")
		}
	})
}

func TestRestoreGivesEachAgentItsOwnConversation(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(chatty)
		names := []string{"A", "B", "C"}
		m.launch("", names...)
		before := map[string]string{}
		for _, name := range names {
			prompt := m.say(name, "You are "+name+".")
			m.awaitRemembered(name, prompt)
			before[name] = prompt.Conversation
		}

		// A reboot: nothing gets to tidy up.
		m.IDE("daemon", "stop")
		for _, name := range names {
			m.signal(name, syscall.SIGKILL)
		}
		m.Tmux("kill-server")
		m.Await("tmux is gone", func() bool { return strings.Contains(m.Try("tmux", "list-sessions").Stderr, "no server running") })
		if err := os.Remove(m.transcripts(before["C"])[0]); err != nil {
			t.Fatal(err)
		}

		if said := m.IDE("restore"); !strings.Contains(said, "C starts a fresh conversation") || strings.Contains(said, "A starts") {
			t.Errorf("restore said %q", said)
		}
		for _, name := range names {
			if resumed := m.say(name, "Are you still "+name+"?").Conversation == before[name]; resumed != (name != "C") {
				t.Errorf("%s resumed its conversation: %v\n%s", name, resumed, m.Dump())
			}
		}
	})
}

func TestUsageLimitIsWaitedOut(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(func(turn agentrig.Turn) agentrig.Reply {
			if !strings.Contains(turn.Text, "Reminder") {
				return agentrig.Reply{Failure: agentrig.RateLimit}
			}
			return diligent(turn)
		})
		m.launch("stall_timeout: 700", "A")
		pid := m.Pane("A").PID
		m.IDE("task", "create", "Limited", "-a", "A")
		m.awaitState("A", observe.Limited)
		stalls(m)
		if len(m.model.Prompts()) != 1 || m.agent("A").State != observe.Limited {
			t.Fatalf("a limited agent was disturbed\n%s", m.Dump())
		}

		m.Write("ide.yml", strings.Replace(m.Read("ide.yml"), "stall_timeout: 700", "limit_timeout: 1000", 1))
		m.awaitDone("001")
		task := sandbox.JSON[struct{ Task schema.Task }](m.Sandbox, "task", "show", "001").Task
		if len(m.heard("Reminder")) != 1 || len(task.Attempts) != 1 || m.Pane("A").PID != pid {
			t.Errorf("the model heard %q, over attempts %+v", m.model.Prompts(), task.Attempts)
		}
	})
}

func TestFreshConversationAboveAShareOfTheContext(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(func(turn agentrig.Turn) agentrig.Reply {
			reply := diligent(turn)
			if reply.Usage.Input = 1000; strings.Contains(turn.Text, "Big") {
				reply.Usage.Input = 120_000
			}
			return reply
		})
		m.launch("fresh_above_context: 10%", "A")
		for _, title := range []string{"Small", "Big", "Next"} {
			m.IDE("task", "create", title)
		}
		m.awaitDone("003")
		if p := m.model.Prompts(); len(p) != 3 || p[0].Conversation != p[1].Conversation || p[1].Conversation == p[2].Conversation {
			t.Errorf("want a new conversation for the third task alone: %q\n%s", p, m.Dump())
		}
	})
}

func TestExecAgent(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(chatty)
		command := map[agentrig.Program]string{agentrig.Claude: "claude -p", agentrig.Codex: "codex exec --skip-git-repo-check -"}[m.program]
		m.IDE("task", "create", "First")
		m.IDE("task", "create", "Second")
		m.Launch("orchestrator: {enabled: true}\nrows: [{panes: [{title: A, agent: exec, command: " + command + "}]}]")
		m.awaitDone("002")
		if len(m.heard("Task 001: First")) != 1 || len(m.heard("Task 002: Second")) != 1 {
			t.Errorf("the model heard %q", m.model.Prompts())
		}
	})
}

// Codex may write only below its own folder, so from another it needs the rules.
func TestCodexInASubfolderFinishesWithTheIntegration(t *testing.T) {
	t.Parallel()
	refusal := make(chan string, 1)
	model := agentrig.NewModel(t, func(turn agentrig.Turn) agentrig.Reply {
		switch {
		case turn.Text != "Publish it.":
			return diligent(turn)
		case !turn.AfterTool:
			return agentrig.Reply{Command: "tmux-ide task done 001 --pr"}
		}
		refusal <- turn.ToolOutput
		return agentrig.Reply{}
	})
	m := &team{sandbox.New(t), agentrig.Codex, model}
	m.Write("web/index.html", "")
	agentrig.Install(m.Sandbox, model)
	m.Env = append(m.Env, agentrig.Seed(t, m.Home, []string{m.Path("web")}, model)...)
	m.IDE("integration", "install", "codex")
	m.IDE("task", "create", "First")
	// The sandbox has /tmp writable, and with it every test's project.
	m.Launch("orchestrator: {enabled: true}\nrows: [{panes: [{title: A, dir: web, command: codex -c sandbox_workspace_write.exclude_slash_tmp=true}]}]")
	m.awaitDone("001")

	m.say("A", "Publish it.")
	m.Await("it has tried", func() bool { return len(refusal) > 0 })
	if output := <-refusal; !strings.Contains(output, "may not do unasked") {
		t.Errorf("the rules let it push: %s", output)
	}
}

func TestAgentsBehindAWrapperKeepTheirIdentity(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(diligent)
		m.Write("wrapper.sh", "#!/bin/sh\nexec "+commands[m.program]+` "$@"`)
		m.IDE("task", "create", "First", "-a", "W-1")
		m.IDE("task", "create", "Second", "-a", "W-2")
		m.Launch("orchestrator: {enabled: true}\nrows: [{panes: [{title: W, replicas: 2, command: ./wrapper.sh, agent: " + string(m.program) + "}]}]")
		m.awaitDone("001")
		m.awaitDone("002")
		first := m.heard("Second")[0]
		m.awaitRemembered("W-2", first)
		m.IDE("agent", "restart", "W-2")
		if m.say("W-2", "Still there?").Conversation != first.Conversation {
			t.Errorf("it did not resume its conversation\n%s", m.Dump())
		}
	})
}

func TestLimitedAgentWithoutATaskGoesOn(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(func(turn agentrig.Turn) agentrig.Reply {
			if !strings.Contains(turn.Text, prompt.GoOn) && !strings.Contains(turn.Text, "over") {
				return agentrig.Reply{Failure: agentrig.RateLimit}
			}
			return agentrig.Reply{}
		})
		m.launch("limit_timeout: 1000", "A")
		m.IDE("send", "A", "Plan the work.")
		m.Await("it is told to go on", func() bool { return len(m.heard(prompt.GoOn)) > 0 })
		m.say("A", "It is over.")
		if n := len(m.heard(prompt.GoOn)); n != 1 {
			t.Errorf("it was told %d times", n)
		}
	})
}

func TestClaudeWaitingForABackgroundCommandIsLeftAlone(t *testing.T) {
	t.Parallel()
	model := agentrig.NewModel(t, func(turn agentrig.Turn) agentrig.Reply {
		if strings.Contains(turn.Text, "Slow") && !turn.AfterTool {
			return agentrig.Reply{Command: "touch began; while [ -e began ]; do sleep 0.2; done"}
		}
		return agentrig.Reply{}
	})
	m := &team{sandbox.New(t), agentrig.Claude, model}
	agentrig.Install(m.Sandbox, model)
	m.IDE("task", "create", "Slow", "-a", "A")
	config := "rows: [{panes: [{title: A, command: claude --permission-mode manual --allowedTools Bash}]}]\norchestrator:\n  enabled: true\n"
	m.Launch(config)
	m.Await("the command runs", func() bool { _, err := os.Stat(m.Path("began")); return err == nil })
	pane := m.Pane("A")
	m.Await("a person has sent it to the background", func() bool {
		m.Tmux("send-keys", "-t", pane.ID, "C-x", "C-b")
		return m.agent("A").State == observe.Idle
	})
	m.Write("ide.yml", config+"  stall_timeout: 700\n")
	stalls(m)
	if len(m.model.Prompts()) != 1 || m.Pane("A").PID != pane.PID {
		t.Errorf("it was disturbed\n%s", m.Dump())
	}
}
