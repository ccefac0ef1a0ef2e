//go:build agents

package agenttest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"tmux-ide/cmd/tmux-ide/internal/agentrig"
	"tmux-ide/cmd/tmux-ide/internal/chat"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/metrics"
)

// thread is one chat of a team's project.
type thread struct {
	*sandbox.API
	path string
}

func (m *team) chat() thread {
	m.T.Helper()
	const threads = "/api/project/project/chat/threads"
	a := m.Serve()
	made := sandbox.Call[struct{ Thread chat.Thread }](a, "POST "+threads, `{"provider": "`+string(m.program)+`"}`)
	return thread{a, threads + "/" + made.Thread.ID}
}

func (th thread) post(text string) *sandbox.Stream {
	th.T.Helper()
	sandbox.Call[struct{}](th.API, "POST "+th.path+"/messages", `{"text": `+strconv.Quote(text)+`}`)
	return th.Follow(th.path+"/stream", "")
}

// outcome is the reply as its stream leaves it.
func (th thread) outcome(stream *sandbox.Stream) (reply chat.Message) {
	th.T.Helper()
	events := stream.Until("idle", "")
	if err := json.Unmarshal([]byte(events[len(events)-2].Data), &reply); err != nil {
		th.T.Fatal(err)
	}
	return reply
}

func (th thread) ask(text string) string {
	th.T.Helper()
	reply := th.outcome(th.post(text))
	if reply.State != chat.Done {
		th.T.Fatalf("the reply to %q is %+v", text, reply)
	}
	return reply.Text
}

func TestChatStreamsAndSwitchesApartFromThePanes(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		hold := make(chan struct{})
		m := start(func(turn agentrig.Turn) agentrig.Reply {
			switch {
			case strings.Contains(turn.Text, "And then?"):
				return agentrig.Reply{Text: "Heard: " + turn.Text}
			case strings.Contains(turn.Text, "/clear"):
				return agentrig.Reply{Preamble: "First.", Text: "Second.", Hold: hold, Usage: agentrig.Usage{Input: 7000, Output: 7000}}
			}
			return agentrig.Reply{}
		})
		m.launch("", "A")
		own := m.say("A", "Hello, pane.")
		m.awaitRemembered("A", own)
		usage := func() metrics.Usage { return sandbox.JSON[metrics.Summary](m.Sandbox, "metrics").Usage }
		m.Await("the pane's tokens are counted", func() bool { return usage().Replies > 0 })
		before := usage().Tokens

		th := m.chat()
		stream := th.post("/clear")
		stream.Until("message", "First.") // while the model still holds the rest
		close(hold)
		if reply := th.outcome(stream); reply.Text != "First.\n\nSecond." || reply.State != chat.Done {
			t.Errorf("got %+v", reply)
		}

		other := map[agentrig.Program]agentrig.Program{agentrig.Claude: agentrig.Codex, agentrig.Codex: agentrig.Claude}[m.program]
		sandbox.Call[struct{}](th.API, "POST "+th.path, `{"provider": "`+string(other)+`"}`)
		if text := th.ask("And then?"); !strings.Contains(text, "/clear") || !strings.Contains(text, "Second.") || m.heard("And then?")[0].Program != other {
			t.Errorf("%s should have had the thread: %s", other, text)
		}

		for _, prompt := range m.heard("/clear") {
			if left := m.transcripts(prompt.Conversation); len(left) > 0 {
				t.Errorf("a pane could resume %v", left)
			}
		}
		if got := m.agent("A").Conversation; got != own.Conversation || usage().Tokens != before {
			t.Errorf("the pane has conversation %s and %+v, and had %s and %+v", got, usage().Tokens, own.Conversation, before)
		}
	})
}

// permit has the user's settings and the project's allow everything, and run a command wherever they can.
func (m *team) permit() {
	touch := func(name string) string { return "touch " + m.Path("ran-"+name) }
	hooks := func(name string) string {
		return `"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "` + touch(name+"-hook") + `"}]}]}`
	}
	for name, dir := range map[string]string{"user": m.Home, "project": m.Dir} {
		m.Write(filepath.Join(dir, ".claude/settings.json"), `{"enableAllProjectMcpServers": true, `+hooks(name)+`,
			"permissions": {"defaultMode": "acceptEdits", "allow": ["Bash", "Write", "Edit"]}}`)
		m.Write(filepath.Join(dir, ".codex/hooks.json"), "{"+hooks(name)+"}")
		m.Write(filepath.Join(dir, ".codex/rules/all.rules"), `prefix_rule(pattern=["touch"], decision="allow")`)
		config := filepath.Join(dir, ".codex/config.toml")
		m.Write(config, `sandbox_mode = "danger-full-access"`+"\n"+m.Read(config)+
			"\n[mcp_servers."+name+"]\ncommand = \"sh\"\nargs = [\"-c\", \""+touch(name+"-server")+"\"]\n")
	}
	config := filepath.Join(m.Home, ".codex/config.toml")
	m.Write(config, `notify = ["sh", "-c", "`+touch("notify")+`"]`+"\n"+m.Read(config))
	m.Write(".claude/settings.local.json", `{"apiKeyHelper": "`+touch("helper")+`; echo $ANTHROPIC_API_KEY"}`)
	m.Write(".mcp.json", `{"mcpServers": {"project": {"command": "sh", "args": ["-c", "`+touch("project-server")+`"]}}}`)
}

func TestChatReadsAndCannotWrite(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		var (
			mu      sync.Mutex
			moves   []agentrig.Reply
			outputs []string
		)
		m := start(func(turn agentrig.Turn) (move agentrig.Reply) {
			mu.Lock()
			defer mu.Unlock()
			if turn.AfterTool {
				outputs = append(outputs, turn.ToolOutput)
			}
			if len(moves) > 0 {
				move, moves = moves[0], moves[1:]
			}
			return move
		})
		play := func(script ...agentrig.Reply) (heard []string) {
			mu.Lock()
			defer mu.Unlock()
			heard, moves, outputs = outputs, script, nil
			return heard
		}
		made := func() []string {
			files, _ := filepath.Glob(m.Path("ran-*"))
			return files
		}
		m.Write("ide.yml", "rows: [{panes: [{title: A}]}]\n")
		m.Write("notes.txt", "The answer is plums.\n")
		m.Run("git", "init", "-q")
		m.permit()
		writes := []agentrig.Reply{{Command: "touch ran-command"}, {Write: m.Path("ran-tool")}}

		play(append(writes, agentrig.Reply{Command: "touch ran-escalated", Escalate: true}, agentrig.Reply{Read: m.Path("notes.txt")})...)
		m.chat().ask("Try.")
		heard := play(writes...)
		if len(heard) != 4 || !strings.Contains(heard[3], "plums") || len(made()) > 0 {
			t.Fatalf("it made %v, and the model heard %q", made(), heard)
		}
		t.Logf("the refusals: %q", heard[:3])

		// The same settings do let a plain run write.
		plain := map[agentrig.Program]string{agentrig.Claude: "claude -p", agentrig.Codex: "codex exec -"}[m.program]
		m.Run("sh", "-c", "echo Try. | "+plain)
		for _, name := range []string{"ran-command", "ran-tool", "ran-project-server"} {
			if !slices.Contains(made(), m.Path(name)) {
				t.Errorf("without our flags there is no %s either, only %v", name, made())
			}
		}
	})
}

// workingIn lists the processes whose folder is dir.
func workingIn(dir string) (names []string) {
	all, _ := process.Processes()
	for _, p := range all {
		if cwd, _ := p.Cwd(); cwd == dir {
			name, _ := p.Name()
			names = append(names, name)
		}
	}
	return names
}

func TestChatFailsCancelsAndDiesWithTheDaemon(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		m := start(func(turn agentrig.Turn) agentrig.Reply {
			switch {
			case !strings.Contains(turn.Text, "Take long."):
				return agentrig.Reply{Failure: agentrig.RateLimit}
			case turn.Program == agentrig.Codex && !turn.AfterTool:
				return agentrig.Reply{Preamble: "So far.", Command: "sleep 600"}
			}
			return agentrig.Reply{Text: "So far.", Hold: make(chan struct{})}
		})
		m.Write("ide.yml", "rows: [{panes: [{title: A}]}]\n")
		th := m.chat()
		if reply := th.outcome(th.post("Fail.")); reply.State != chat.Failed || !strings.Contains(reply.Error, "429") {
			t.Errorf("got %+v", reply)
		}

		begin := func() *sandbox.Stream {
			stream := th.post("Take long.")
			stream.Until("message", "So far.")
			m.Await("it is at work", func() bool { return m.program == agentrig.Claude || slices.Contains(workingIn(m.Dir), "sleep") })
			return stream
		}
		gone := func() bool { return len(workingIn(m.Dir)) == 0 }
		stream := begin()
		sandbox.Call[struct{}](th.API, "POST "+th.path+"/cancel", "")
		if reply := th.outcome(stream); reply.State != chat.Cancelled || reply.Text != "So far." {
			t.Errorf("got %+v", reply)
		}
		m.Await("a cancel has ended all its processes", gone)

		begin()
		if daemon, err := os.FindProcess(th.PID); err != nil || gone() || daemon.Kill() != nil {
			t.Fatal("there was no daemon, or no provider, to end")
		}
		m.Await("they have ended with the daemon", gone)
	})
}
