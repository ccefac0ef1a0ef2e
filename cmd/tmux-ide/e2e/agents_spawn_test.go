package e2e

import (
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// tiled checks that the agents window holds these panes, of about one size.
func (u user) tiled(titles ...string) {
	u.T.Helper()
	equal(u, "the agents window", u.titles("agents"), titles)
	for _, title := range titles {
		pane := u.Pane(title)
		share := float64(pane.Width*pane.Height*len(titles)) / float64(pane.WindowWidth*pane.WindowHeight)
		if share < 0.75 || share > 1.25 {
			u.T.Fatalf("%s has %.2f of its share: %+v", title, share, pane)
		}
	}
}

func TestSpawnAndDespawn(t *testing.T) {
	u := newUser(t)
	u.launchTeam(shells("Shell"))
	command := u.mimicProgram("claude")
	u.send("delivered", "spawn", "Ann", "Write", "the docs", "--command", command)
	equal(u, "prompts", u.openings("Ann"), []string{"Write the docs"})
	for _, name := range []string{"Bob", "Cy", "Di"} {
		agent := sandbox.JSON[plan.Agent](u.Sandbox, "spawn", name, "--command", "sh ~/stand-in.sh")
		equal(u, name+"'s state", agent.State, observe.Idle)
	}
	u.tiled("Ann", "Bob", "Cy", "Di")
	u.refused(schema.CodeExists, "spawn", "Ann", "--command", command)
	u.refused(schema.CodeExists, "spawn", "Shell", "--command", command)
	u.refused(schema.CodePaneNotFound, "despawn", "Shell")
	equal(u, "ide.yml", u.Read("ide.yml"), shells("Shell"))

	before := u.pids()
	equal(u, "despawn", sandbox.JSON[map[string]string](u.Sandbox, "despawn", "Bob"), map[string]string{"despawned": "Bob"})
	u.IDE("despawn", "Cy")
	u.tiled("Ann", "Di")
	u.survive(before)

	u.killDaemon()
	u.Tmux("kill-pane", "-t", u.Pane("Ann").ID)
	starts := u.awaitTook("Ann", tookStart, 2)
	equal(u, "conversation", starts[1].Conversation, starts[0].Conversation)
}

func TestSpawnedAgentThatAsksFirstKeepsItsPromptQueued(t *testing.T) {
	u := newUser(t)
	u.launchTeam(shells("Shell"))
	command := u.script("asks.sh", "tmux-ide agent report blocked; read -r answer; exec sh ~/stand-in.sh")
	equal(u, "ok", u.send("queued", "spawn", "Ann", "Write the docs", "--command", command).OK, false)
	u.typeLine(u.Pane("Ann").ID, "yes")
	u.awaitHeard("Ann", "Write the docs")
}

func TestSpawnGivesItsPromptToNoOtherPane(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("tests"))
	pane := u.Pane("tests").ID
	u.awaitPrompt(pane)
	u.IDE("pause") // so the agent's pane is not made
	u.refused(schema.CodeConflict, "spawn", "test", "touch ran", "--command", u.mimicProgram("claude"))
	u.awaitShell(pane)
	equal(u, "the prompt was run", u.Try("test", "-e", "ran").Status, 1)
}
