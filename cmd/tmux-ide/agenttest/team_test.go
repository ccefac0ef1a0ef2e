//go:build agents

// Package agenttest drives the real Claude Code and Codex through the built
// program, against a mock model on loopback.
package agenttest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/agentrig"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
)

func TestMain(m *testing.M) { os.Exit(sandbox.Main(m)) }

var commands = map[agentrig.Program]string{
	agentrig.Claude: "claude --permission-mode manual",
	agentrig.Codex:  "codex",
}

// team is a project whose agents are one real program.
type team struct {
	*sandbox.Sandbox
	program agentrig.Program
	model   *agentrig.Model
}

// forEachProgram runs a test once for each program. script plays the model.
func forEachProgram(t *testing.T, test func(*testing.T, func(script func(agentrig.Turn) agentrig.Reply) *team)) {
	t.Parallel()
	for _, program := range []agentrig.Program{agentrig.Claude, agentrig.Codex} {
		t.Run(string(program), func(t *testing.T) {
			t.Parallel()
			test(t, func(script func(agentrig.Turn) agentrig.Reply) *team {
				model := agentrig.NewModel(t, script)
				s := sandbox.New(t)
				agentrig.Install(s, model)
				return &team{s, program, model}
			})
		})
	}
}

// launch starts one agent for each name, and waits until they are idle.
func (m *team) launch(orchestrator string, names ...string) {
	m.T.Helper()
	config := "orchestrator: {enabled: true, " + orchestrator + "}\nrows:\n  - panes:\n"
	for _, name := range names {
		config += "      - {title: " + name + ", command: " + commands[m.program] + "}\n"
	}
	m.Launch(config)
	for _, name := range names {
		m.awaitState(name, observe.Idle)
	}
}

func (m *team) agent(name string) plan.Agent {
	m.T.Helper()
	for _, agent := range sandbox.JSON[[]plan.Agent](m.Sandbox, "agent", "list") {
		if agent.Name == name {
			return agent
		}
	}
	return plan.Agent{}
}

func (m *team) awaitState(name string, state observe.AgentState) {
	m.T.Helper()
	if result := m.Try("tmux-ide", "wait", "agent", name, "--state", string(state), "--timeout", "60"); result.Status != 0 {
		m.T.Fatalf("%s%s%s", result.Stderr, m.Try("tmux-ide", "agent", "explain", name).Stdout, m.Dump())
	}
}

func (m *team) awaitDone(id string) {
	m.T.Helper()
	if result := m.Try("tmux-ide", "wait", "task", id, "--timeout", "90"); result.Status != 0 {
		m.T.Fatalf("%s%s", result.Stderr, m.Dump())
	}
}

// heard returns the prompts that hold some text.
func (m *team) heard(text string) []agentrig.Prompt {
	return slices.DeleteFunc(m.model.Prompts(), func(p agentrig.Prompt) bool { return !strings.Contains(p.Text, text) })
}

// say sends a message, and waits until the model has it and the agent is idle again.
func (m *team) say(name, text string) agentrig.Prompt {
	m.T.Helper()
	m.IDE("send", name, text)
	m.Await("the model hears "+text, func() bool { return len(m.heard(text)) > 0 })
	m.awaitState(name, observe.Idle)
	return m.heard(text)[0]
}

func (m *team) transcripts(conversation string) []string {
	claude, _ := filepath.Glob(filepath.Join(m.Home, ".claude/projects/*", conversation+".jsonl"))
	codex, _ := filepath.Glob(filepath.Join(m.Home, ".codex/sessions/*/*/*", "*"+conversation+".jsonl"))
	return append(claude, codex...)
}

var doneLine = regexp.MustCompile(`tmux-ide task done \d+`)

// diligent plays a model that finishes each task at once, by the line in its prompt.
func diligent(turn agentrig.Turn) agentrig.Reply {
	if line := doneLine.FindString(turn.Text); line != "" && !turn.AfterTool {
		return agentrig.Reply{Command: line + ` --summary "Made it, and checked it."`}
	}
	return agentrig.Reply{}
}

func chatty(agentrig.Turn) agentrig.Reply { return agentrig.Reply{} }
