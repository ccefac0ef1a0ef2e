package plan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/job"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// taskEnv is what a process that is run for a task is told of it.
func taskEnv(board *schema.Board, t *schema.Task) map[string]string {
	return map[string]string{
		"TMUX_IDE_TASK": t.ID, "TMUX_IDE_TASK_TITLE": strings.ReplaceAll(t.Title, "\x00", ""), "TMUX_IDE_TASK_FILE": t.File,
		"TMUX_IDE_ATTEMPT": strconv.Itoa(t.LastAttempt().Number), "TMUX_IDE_GOAL": t.Goal, "TMUX_IDE_MILESTONE": board.MilestoneOf(t),
		"TMUX_IDE_BRANCH": t.LastAttempt().Git.Branch, state.EnvWorktree: t.LastAttempt().Git.Worktree,
	}
}

func hookDigest(command string) string { return state.Digest("hook", command) }

// hook runs before_run or after_run for a task.
func (p *planner) hook(name, command string, t *schema.Task) (job.Result, bool) {
	if !p.allowed(hookDigest(command)) {
		p.wait(p.unapproved(SubjectTask, t.ID, name+" is new"))
		return job.Result{}, false
	}
	shell := job.Shell{Command: command, Dir: p.Root, Env: taskEnv(p.Board, t), Timeout: p.Config.Orchestrator.HookTimeout.Duration(), Lingers: true}
	shell.Env[state.EnvAgent] = t.Assignee
	return p.await(StartJob{Step{KindHook, t.ID, name + ": " + redact.Command(command)}, name + " " + AttemptKey(t), shell}, SubjectTask)
}

// prepared reports whether a task that has been claimed is ready for its prompt.
func (p *planner) prepared(t *schema.Task) bool {
	command := p.Config.Orchestrator.BeforeRun
	if ready := p.fetched(t) && p.checkedOut(t); !ready || command == "" {
		return ready
	}
	result, done := p.hook("before_run", command, t)
	if done && result.Failure != "" {
		op := store.Op{Kind: store.OpAbort, ID: t.ID, Attempt: t.LastAttempt().Number, Reason: "before_run failed: " + result.String()}
		p.act(ChangeTask{Step{KindRelease, t.ID, "before_run failed: " + result.Failure}, op})
	}
	return done && result.Failure == ""
}

// afterRun starts the marks of the tasks that are owed their hook. Each holds its agent's id.
const afterRun = "after_run "

// planAfterRuns keeps an agent from its next task, and a milestone from its checks,
// until the hook has had its turn at the files.
func (p *planner) planAfterRuns() {
	const most = 8 // at once
	running := 0
	for _, key := range slices.Sorted(maps.Keys(p.Memory.Marks)) {
		id, owed := strings.CutPrefix(key, afterRun)
		t := p.Board.ByID[id]
		if !owed || t == nil || p.Config.Orchestrator.AfterRun == "" {
			continue
		}
		p.unsettled(t, p.mark(key))
		if running++; running > most {
			continue
		}
		if result, done := p.hook("after_run", p.Config.Orchestrator.AfterRun, t); done {
			note := Note{Step: upkeep(t.ID), Marks: marks(key, "")}
			if result.Failure != "" {
				note.Event = journal.Event{Type: journal.Error, TaskID: t.ID, Message: "after_run failed for task " + t.ID + ": " + result.String()}
			}
			p.keep(note)
		}
	}
}

// unsettled notes that a task is done, and that what follows from it is not.
func (p *planner) unsettled(t *schema.Task, agentID string) {
	p.settling = append(p.settling, t)
	if a := p.findAgent(func(a *agent) bool { return a.ID == agentID }); a != nil {
		a.tidying = t.ID
	}
}
