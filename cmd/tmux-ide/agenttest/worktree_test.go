//go:build agents

package agenttest

import (
	"strings"
	"sync"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/agentrig"
	"tmux-ide/observe"
)

// Claude Code is allowed the commands. Codex has its sandbox, in which only the worktree can
// be written, so all that it reports goes through the spool.
func TestTasksLandFromAWorktree(t *testing.T) {
	forEachProgram(t, func(t *testing.T, start start) {
		var mu sync.Mutex
		var outputs []string
		var todo []string
		m := start(func(turn agentrig.Turn) agentrig.Reply {
			mu.Lock()
			defer mu.Unlock()
			switch done := doneLine.FindString(turn.Text); {
			case turn.AfterTool:
				outputs = append(outputs, turn.ToolOutput)
			case strings.Contains(turn.Text, "conflicts with main"):
				todo = []string{"tmux-ide rebase", "sh write.sh both", "tmux-ide rebase", done}
			case strings.HasSuffix(done, "001"):
				todo = []string{"sh probe.sh", "sh write.sh first", "tmux-ide commit -m First notes.txt", done}
			case done != "":
				todo = []string{"sh write.sh second", "tmux-ide commit -m Second notes.txt", "tmux-ide goal create Later", done}
			}
			if len(todo) == 0 {
				return agentrig.Reply{}
			}
			defer func() { todo = todo[1:] }()
			return agentrig.Reply{Command: todo[0]}
		})
		// The sandbox leaves /tmp open by default, and this project is in it.
		m.Write(m.Home+"/.codex/config.toml", m.Read(m.Home+"/.codex/config.toml")+"\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n")
		m.Write(m.Home+"/.claude/settings.json", `{"permissions": {"allow": ["Bash(sh:*)", "Bash(tmux-ide:*)"]}}`)
		m.Write("write.sh", `echo "$1" >notes.txt`)
		m.Write("probe.sh", `for dir in .tasks .git; do touch "$TMUX_IDE_ROOT/$dir/.probe" 2>/dev/null || echo "$dir is closed"; done`)
		m.Run("sh", "-ec", "git init -qb main; git add -A; git commit -qm Start")
		// The user commits to the same file once the first task's branch is cut.
		m.launch(`isolation: worktree, gate: test -s notes.txt, before_run: "test -e notes.txt || { sh write.sh user; tmux-ide commit -m User notes.txt; }"`, "A")
		pid := m.Pane("A").PID
		m.IDE("task", "create", "First")
		m.IDE("task", "create", "Second", "--depends", "1")
		m.awaitDone("002")

		if log := m.Run("sh", "-ec", "git log --reverse --format='%s %(trailers:key=Task,valueonly)' | xargs; cat notes.txt"); log != "Start User First 001 Second 002\nsecond" {
			t.Errorf("main has %q", log)
		}
		if m.Pane("A").PID != pid {
			t.Error("the agent was restarted")
		}
		m.awaitState("A", observe.Idle)
		mu.Lock()
		defer mu.Unlock()
		seen := strings.Join(outputs, "\n")
		if sandboxed := strings.Contains(seen, ".tasks is closed\n.git is closed"); sandboxed != (m.program == agentrig.Codex) {
			t.Errorf("sandboxed is %v:\n%s", sandboxed, seen)
		}
		for _, said := range []string{"Committed 1 file", "in conflict: notes.txt", "on top of main", "Task 002 is in the merge queue", "Later"} {
			if !strings.Contains(seen, said) {
				t.Errorf("the agent was not told %q:\n%s", said, seen)
			}
		}
	})
}
