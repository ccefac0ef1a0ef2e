package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/schema"
)

// process is what a leaf declares, with nothing resumed.
func (p *planner) process(l *leaf) Launch {
	command, _ := p.Config.CommandLine(l.Pane, "")
	start := observe.Start{Spec: l.spec, Command: l.commandDigest(), Worktree: l.worktree}
	if l.isolated || p.Fleet.Worker != "" && l.Agent != schema.AgentNone {
		start.Spool, start.Made = l.dir, p.Repo.Worktrees[l.worktree].Made
	}
	return Launch{Identity: p.identity(l), Start: start, Command: command, Declared: l.Command, Dir: l.dir, Env: l.Env}
}

// launch is the process with which a leaf's pane starts. Where its dir is missing,
// that is a plain shell, which holds the place: the command must not run in
// another folder. An agent goes on with its conversation, unless fresh is set.
func (p *planner) launch(l *leaf, restarts int, fresh bool) Launch {
	l.starting = true
	launch := p.process(l)
	switch id := p.conversation(l, fresh); {
	case l.unready:
		launch = Launch{Identity: launch.Identity, Dir: p.Root}
	case l.Agent == schema.AgentExec:
		launch.Command = "echo Waiting for a task."
	case id != "":
		if command, resumes := p.Config.CommandLine(l.Pane, id); resumes {
			launch.Command, launch.Start.Resumed = command, id
		}
	}
	launch.Start.Restarts = restarts
	return launch
}

func (l *leaf) memoryKey() string { return cmp.Or(l.ID, l.name) }

// resumeTime is how soon an agent that cannot resume a conversation gives up.
const resumeTime = 30 * time.Second

// conversation returns the id of the one to resume. One that cannot be resumed
// is forgotten, and people are told.
func (p *planner) conversation(l *leaf, fresh bool) string {
	kept, ok := p.Memory.Conversations[l.memoryKey()]
	trouble := ""
	switch {
	case !ok:
		return ""
	case fresh || kept.Profile != l.Profile || kept.Dir != l.dir:
	case p.Lost[kept.ID]:
		trouble = "its transcript is gone"
	case l.pane != nil && refusedToResume(l.pane, kept.ID):
		trouble = "the agent exited when asked to resume it"
	default:
		return kept.ID
	}
	p.keep(Remember{Step: upkeep(l.name), Agent: l.memoryKey()})
	if trouble != "" {
		p.keep(Alert{Step: upkeep(l.name), Text: l.name + " starts a fresh conversation: " + kept.ID + " is lost, as " + trouble, Clients: p.humans()})
	}
	return ""
}

func refusedToResume(pane *observe.Pane, id string) bool {
	const signalled = 128
	run := pane.Run
	return !pane.Terminating() && run.Resumed == id && run.Exit != nil && run.Exit.Status > 0 && run.Exit.Status < signalled &&
		pane.Delivery.At.IsZero() && run.Exit.At.Sub(run.At) < resumeTime
}

// rememberConversation follows an agent from one conversation to the next, and
// through a retitle.
func (p *planner) rememberConversation(a *agent) {
	seen := a.pane.Agent
	if a.leaving() || a.restarting() || seen.Conversation.ID == "" {
		return
	}
	key := a.leaf.memoryKey()
	now := Conversation{seen.Conversation, a.leaf.Profile, a.leaf.dir}
	kept, ok := p.Memory.Conversations[key]
	switch {
	case now.Transcript != "" && now != kept:
		for _, other := range slices.Sorted(maps.Keys(p.Memory.Conversations)) {
			if other != key && p.Memory.Conversations[other].ID == now.ID {
				p.keep(Remember{Step: upkeep(a.Name), Agent: other})
			}
		}
		p.keep(Remember{upkeep(a.Name), key, now, a.AgentRef, a.pane.Run.At})
	case now.Transcript == "" && ok && kept.ID != now.ID && seen.State == observe.Idle:
		p.keep(Remember{Step: upkeep(a.Name), Agent: key}) // the new one has nothing to resume yet
	}
}

// For completes an exec agent's launch with the task that it has claimed.
func (l Launch) For(board *schema.Board, t *schema.Task) Launch {
	l.Start.Attempt = AttemptKey(t)
	env := taskEnv(board, t)
	maps.Copy(env, l.Env)
	l.Env = env
	return l
}
