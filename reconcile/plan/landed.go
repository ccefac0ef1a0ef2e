package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
)

// These start the marks of what a landing has left to do.
const (
	pruneMark = "prune " // a task's branches
	pushMark  = "push "  // a branch; it holds the commit that is owed
)

// afterLanding is what the note of a task's completion owes for its attempts in worktrees.
func (p *planner) afterLanding(t *schema.Task, note *Note) {
	last, ok := t.LastWork()
	if !ok || p.Repo.Root == "" {
		return
	}
	note.Marks[pruneMark+t.ID] = "1"
	p.tidying(last, t)
	if last.Git.Commit == "" {
		return
	}
	note.Event.Commit = last.Git.Commit
	if p.Config.Orchestrator.Push != "" {
		note.Marks[pushMark+last.Git.Base] = last.Git.Commit
	}
}

// tidying keeps a worktree as it is until a finished task's branches are pruned.
func (p *planner) tidying(last schema.Attempt, t *schema.Task) {
	p.pruning = append(p.pruning, p.worktreeOf(last))
	if a := p.agentAt(last); a != nil {
		a.tidying = t.ID
	}
}

// planGitChores prunes the branches of finished tasks, and pushes where that is configured.
func (p *planner) planGitChores() {
	if p.Repo.Root == "" || p.Repo.Trouble != "" {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(p.Memory.Marks)) {
		if id, ok := strings.CutPrefix(key, pruneMark); ok && p.Board.Finished(id) {
			p.prune(key, p.Board.ByID[id])
		}
		if branch, ok := strings.CutPrefix(key, pushMark); ok && p.Config.Orchestrator.Push != "" {
			p.publish(key, repo.Publication{Branch: branch})
		}
	}
	if m := p.Board.Mission; m != nil && m.Status == schema.Complete && p.Config.Orchestrator.PullRequest && p.Memory.Marks[pullRequestMark] != "" {
		work := repo.Publication{Branch: string(m.Branch), Title: "Mission: " + m.Title, Body: m.Description}
		if p.Repo.Launched != work.Branch {
			work.Base = p.Repo.Launched
		}
		p.publish(pullRequestMark, work)
	}
}

// pullRequestMark is set when a mission with a branch of its own completes.
const pullRequestMark = "pull request"

func (p *planner) prune(key string, t *schema.Task) {
	last, _ := t.LastWork()
	work := repo.Pruning{Worktree: p.worktree(p.worktreeOf(last), last.Git.Base), Task: t.ID}
	for _, attempt := range t.Attempts {
		if branch := attempt.Git.Branch; branch != "" && !slices.Contains(work.Branches, branch) {
			work.Branches = append(work.Branches, branch)
		}
	}
	p.tidying(last, t)
	p.mark(key)
	result, done := p.attempt(StartJob{Step{KindRemoveBranch, t.ID, "it is done, so its branches go, as far as they are merged"}, key, work}, SubjectTask)
	if !done {
		return
	}
	note := Note{Step: upkeep(t.ID), Marks: marks(key, "")}
	if kept := cmp.Or(result.Failure, result.Output); kept != "" {
		note.Event = journal.Event{Type: journal.Kept, TaskID: t.ID, Message: fmt.Sprintf("Task %s is done, and has branches or files that are kept: %s", t.ID, kept)}
	}
	p.keep(note)
}

func (p *planner) publish(key string, work repo.Publication) {
	wait, owed := Wait{Subject: SubjectAction, Target: work.Branch, Reason: "it could not be pushed"}, p.mark(key)
	if work.Dir, work.Remote = p.Root, p.Config.Orchestrator.Push; !p.mayUseGit(wait) {
		return
	}
	step, event := Step{KindPush, work.Branch, "work has landed, and is pushed to " + work.Remote}, journal.Event{Type: journal.Pushed, Target: work.Branch}
	if work.Title != "" {
		step.Kind, step.Reason, wait.Reason = KindPullRequest, "the mission is complete", "its pull request could not be opened"
	}
	result, done := p.insist(StartJob{step, key + " " + owed, work}, wait, time.Minute)
	if !done {
		return
	}
	if event.Message = work.Branch + " was pushed to " + work.Remote; work.Title != "" {
		event.Message = "The mission's pull request is open"
		if pr, err := repo.PullRequest(result); err == nil {
			event.Message += ": " + pr.URL
		}
	}
	// First, so that it cannot remove a mark which a later landing sets in this pass.
	p.First = append(p.First, Note{Step: upkeep(work.Branch), Marks: marks(key, ""), Event: event})
}
