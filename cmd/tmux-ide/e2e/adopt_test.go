package e2e

import (
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

// everything is all that adopting the session called work could change in it.
func (u user) everything() string {
	const session = "work"
	all := []string{
		u.Tmux("show-options", "-t", session), u.Tmux("show-hooks", "-t", session), u.Tmux("show-environment", "-t", session),
		u.Tmux("list-panes", "-s", "-t", session, "-F", "#{pane_id} #{pane_pid} #{window_layout} #{pane_height} #{pane_active} #{window_active}"),
	}
	for pane := range strings.FieldsSeq(u.Tmux("list-panes", "-s", "-t", session, "-F", "#{pane_id}")) {
		all = append(all, u.Tmux("show-options", "-w", "-t", pane), u.Tmux("show-options", "-p", "-t", pane))
	}
	return strings.Join(all, "\n")
}

func TestAdoptAndUnadopt(t *testing.T) {
	u := newUser(t)
	u.Tmux("new-session", "-d", "-s", "work", "-x", "160", "-y", "40")
	u.Tmux("split-window", "-h", "-t", "work")
	u.Tmux("new-window", "-d", "-t", "work")
	const theirs = `$HOME "#{pane_index}" \ #[bold]é;x`
	u.Tmux("set-option", "-w", "-t", "%2", "pane-border-format", theirs)
	u.Tmux("set-option", "-w", "-t", "%2", "pane-border-status", "bottom")
	u.typeLine("%0", u.mimicProgram("claude")+" hookless")
	u.AwaitScreen("%0", "❯")
	before := u.everything()

	u.contains(u.IDE("adopt", "work"), "Adopted work, with 1 agent", "claude-0.0")
	u.awaitState("claude-0.0", observe.Idle)
	border := func(pane string) string {
		return u.Tmux("display-message", "-p", "-t", pane, "#{E:pane-border-format}")
	}
	u.contains(border("%0"), "claude-0.0 · idle")
	u.contains(border("%2"), `"0"`)
	equal(u, "its own border", u.Tmux("show-options", "-wv", "-t", "%2", "pane-border-status"), "bottom")

	u.typeLine("%0", "[ask]")
	u.awaitState("claude-0.0", observe.Blocked)
	u.Await("someone to be told", func() bool {
		return strings.Contains(u.IDE("events", "work"), "claude-0.0 needs you")
	})
	u.Tmux("send-keys", "-t", "%0", "n")
	u.awaitState("claude-0.0", observe.Idle)
	u.IDE("send", "claude-0.0", "[work] on this")
	u.awaitEvent(journal.Send, "claude-0.0")

	// An agent that starts later is seen, and one that ends is forgotten, also by a new daemon.
	u.IDE("daemon", "restart")
	u.typeLine("%1", u.mimicProgram("claude")+" hookless")
	u.awaitState("claude-0.1", observe.Idle)
	u.typeLine("%1", "/exit")
	u.Await("its label to go", func() bool { return !strings.Contains(border("%1"), "claude-0.1") })

	// Any program can report, and its word goes with it.
	u.Write("bot.sh", sandbox.Program()+" agent report blocked; read -r answer\n")
	u.typeLine("%2", "sh "+u.Path("bot.sh"))
	u.awaitState("generic-1.0", observe.Blocked)
	u.contains(u.IDE("status", "work"), "work: running, adopted")
	u.contains(u.IDE("export", "work"), "bot.sh", "agent: generic")
	u.typeLine("%2", "yes")
	u.Await("it is forgotten", func() bool { return !strings.Contains(u.IDE("agent", "list"), "generic-1.0") })

	u.refused(schema.CodeConfigNotFound, "stop")
	u.refused(schema.CodeConflict, "spawn", "Extra", "--command", "claude")
	u.IDE("adopt", "work")
	u.IDE("unadopt", "work")
	u.Await("our client to leave", func() bool { return u.Tmux("list-clients") == "" })
	equal(u, "the session", u.everything(), before)
	u.refused(schema.CodeNotFound, "unadopt", "work")
}

func TestAProjectCannotBeAdopted(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("One"))
	name := sandbox.JSON[statusReport](u.Sandbox, "status").Session
	u.refused(schema.CodeConflict, "adopt", name)
	u.refused(schema.CodeConflict, "unadopt", name)
	u.refused(schema.CodeSessionNotFound, "adopt", "other")
}
