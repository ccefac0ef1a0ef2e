package e2e

import (
	"cmp"
	"fmt"
	"syscall"
	"testing"

	"tmux-ide/reconcile/repo"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// The sandbox itself is in the tests with the real Codex. This one asks as a command in it does.
func TestLoopServesASandbox(t *testing.T) {
	u := newCoders(t)
	u.IDE("goal", "create", "Paging")
	u.launchCoders(1, oneRow(coder("Ann", "scope: a.txt"))+worktreesOn+"  poll_interval: 600000\n")
	u.create("Work", "-t", "old")
	u.awaitHeard("Ann", "Task 001")
	dir := u.Path(".worktrees/ann")
	ask := func(request spool.Request, failure string) spool.Reply {
		t.Helper()
		reply, err := spool.Ask(t.Context(), dir, request)
		u.contains(fmt.Sprint(err), cmp.Or(failure, "<nil>"))
		return reply
	}
	commit := func(dir, path string) spool.Request {
		return spool.Request{Commit: &repo.Commit{Dir: dir, Paths: []string{path}, Message: "Mine"}}
	}

	u.sh("echo theirs >a.txt; git commit -qm Theirs a.txt; cd .worktrees/ann; echo mine | tee a.txt >stray")
	ask(commit(dir, "stray"), "your scope is a.txt")
	ask(commit(u.Dir, "ide.yml"), "commit from within your own worktree")
	ask(commit(dir, "../../ide.yml"), "is outside the checkout")
	equal(u, "the trailer's task", ask(commit(dir, "a.txt"), "").Committed.Task, "001")
	ask(spool.Request{Rebase: true}, "in conflict: a.txt")
	u.sh("cd .worktrees/ann; echo both >a.txt; rm stray")
	u.contains(ask(spool.Request{Rebase: true}, "").Said, "on top of main")
	ask(spool.Request{}, "asks for nothing")

	ask(spool.Request{Task: &store.Op{Kind: store.OpLand, ID: "001"}}, "not for an agent to ask")
	equal(u, "tags", ask(spool.Request{Task: &store.Op{Kind: store.OpUpdate, ID: "1", Fields: store.Fields{Tags: []string{}}}}, "").Task.Tags, nil)
	goal := ask(spool.Request{Mission: &store.MissionOp{Kind: store.OpUpdateGoal, ID: "1", Fields: store.MissionFields{Title: new("Pages")}}}, "").Mission.Goal
	equal(u, "the goal", goal.ID+" "+goal.Title, "01 Pages")

	// A request outlives the daemon, and an agent cannot skip the queue with its own task.
	u.signal(u.daemonPID(), syscall.SIGKILL)
	done := store.Op{Kind: store.OpUpdate, ID: "1", Fields: store.Fields{Status: new(schema.Done)}}
	equal(u, "what it waits for", ask(spool.Request{Task: &done}, "").Task.WaitingFor, schema.GateLanding)
	u.awaitTask("001", "done")
	u.shows(subjects+"; cat a.txt; ls -A .worktrees/ann/.tmux-ide-spool", "Work Theirs Mine both")
}
