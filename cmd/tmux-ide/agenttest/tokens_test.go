//go:build agents

package agenttest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/agentrig"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/metrics"
	"tmux-ide/observe/transcript"
)

// meter plays a model whose replies all differ in size, and adds them up by what they are for.
type meter struct {
	mu      sync.Mutex
	replies int
	spent   map[string]transcript.Tokens // by task, with "" for the agent alone
	helped  chan struct{}
}

func (m *meter) play(turn agentrig.Turn) agentrig.Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	reply, task := diligent(turn), strings.TrimPrefix(doneLine.FindString(turn.Text), "tmux-ide task done ")
	switch {
	case reply.Command != "":
		reply.Preamble = "I will report it." // which makes two lines of one message
	case turn.Text == "Get help." && !turn.AfterTool:
		reply.Delegate = "You are the help."
	case turn.Text == "You are the help.":
		close(m.helped)
	}
	m.replies++
	n := m.replies
	reply.Usage = agentrig.Usage{Input: 1110 * n, Output: n, CacheRead: 100 * n, CacheWrite: 10 * n}
	m.spent[task] = m.spent[task].Plus(transcript.Tokens{Input: int64(1000 * n), Output: int64(n), CacheRead: int64(100 * n), CacheWrite: int64(10 * n)})
	return reply
}

// agrees reports whether metrics has every token, for the right task.
func (m *meter) agrees(s *sandbox.Sandbox) bool {
	tasks, agents := sandbox.JSON[[]metrics.Task](s, "metrics", "tasks"), sandbox.JSON[[]metrics.Agent](s, "metrics", "agents")
	m.mu.Lock()
	defer m.mu.Unlock()
	var all transcript.Tokens
	for _, tokens := range m.spent {
		all = all.Plus(tokens)
	}
	return len(agents) == 1 && agents[0].Usage.Tokens == all && agents[0].Usage.Replies == m.replies &&
		!slices.ContainsFunc(tasks, func(t metrics.Task) bool { return t.Usage.Tokens != m.spent[t.ID] })
}

// command gives agent A one of its own commands, as a person would.
func (m *team) command(command, done string) {
	m.T.Helper()
	pane := m.Pane("A").ID
	m.Tmux("set-buffer", command, ";", "paste-buffer", "-p", "-d", "-t", pane, ";", "send-keys", "-t", pane, "Enter")
	m.Await(command+" is done", func() bool { return strings.Contains(m.Screen(pane), done) })
	m.awaitState("A", observe.Idle)
}

func TestTokensAreCountedOnce(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		model := &meter{spent: map[string]transcript.Tokens{}, helped: make(chan struct{})}
		m := start(model.play)
		check := func(what string) {
			t.Helper()
			m.awaitState("A", observe.Idle)
			m.Await("the tokens agree after "+what, func() bool { return model.agrees(m.Sandbox) })
		}
		m.launch("", "A")
		m.IDE("task", "create", "First")
		m.IDE("task", "create", "Second")
		m.awaitDone("002")
		check("two tasks")

		first := m.say("A", "Get help.")
		<-model.helped
		check("a sub-agent")

		m.awaitRemembered("A", first)
		m.IDE("agent", "restart", "A")
		m.say("A", "Welcome back.")
		check("a resume")

		if m.program == agentrig.Claude {
			m.command("/compact", "Compacted")
			m.command("/branch", "Branched")
		} else {
			m.command("/compact", "Context compacted")
			m.command("/fork", "Fork created")
		}
		m.IDE("task", "create", "Third")
		m.awaitDone("003")
		m.awaitRemembered("A", m.heard("task done 003")[len(m.heard("task done 003"))-1])
		check("a compaction and a fork")
		if m.agent("A").Conversation == first.Conversation {
			t.Error("the conversation was not forked")
		}

		m.IDE("stop")
		usage := func() metrics.Usage { return sandbox.JSON[metrics.Summary](m.Sandbox, "metrics").Usage }
		if m.program == agentrig.Claude {
			// Its bill lacks what it spent before the restart killed it.
			m.Await("its bill is read", func() bool { u := usage(); return u.CostSource == metrics.FromAgents && u.CostPartial })
		} else if u := usage(); u.CostUSD != nil {
			t.Errorf("a cost of %v came from nowhere", *u.CostUSD)
		}
		for _, dir := range []string{".claude/projects", ".codex/sessions"} {
			if err := os.RemoveAll(filepath.Join(m.Home, dir)); err != nil {
				t.Fatal(err)
			}
		}
		if !model.agrees(m.Sandbox) {
			t.Errorf("the totals went with the transcripts:\n%s", m.IDE("metrics"))
		}
	})
}
