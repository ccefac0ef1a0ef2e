package e2e

import (
	"regexp"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

// startTaskInWorktree has Ann commit the file feature for task 001, which git has as todo if it is committed.
func startTaskInWorktree(t *testing.T, committed bool, settings string) user {
	u := newCoders(t)
	config := oneRow(coder("Ann")) + worktreesOn + settings
	u.Write("ide.yml", config)
	u.commit()
	u.create("First")
	if committed {
		u.commit()
	}
	u.launchCoders(1, config)
	u.awaitHeard("Ann", "Task 001")
	u.have("Ann", "save feature work")
	return u
}

func (u user) expectMergedOnce() {
	u.T.Helper()
	task := u.awaitTask("001", "done")
	equal(u, "retries", task.RetryCount, 0)
	equal(u, "attempts", len(task.Attempts), 1)
	u.shows("git show main:feature", "work")
	u.Await("the completion is journaled", func() bool { return len(u.events(journal.Completion, "001")) == 1 })
	equal(u, "prompts", u.prompted("Ann"), []string{"001"})
	equal(u, "an overflowed duration", strings.Contains(u.IDE("events"), "2562047h"), false)
}

func TestReportOnARewoundTaskMerges(t *testing.T) {
	t.Parallel()
	for name, rewind := range map[string]string{
		"stash":    "git stash",
		"reset":    "git reset --hard",
		"checkout": "git branch old; git commit -qam Claim; git switch -q old",
	} {
		t.Run(name, func(t *testing.T) {
			u := startTaskInWorktree(t, true, "")
			u.sh(rewind)
			u.awaitReason("001", "its file has gone back")
			equal(u, "exit status", u.have("Ann", "tmux-ide task done 1"), "0")
			u.expectMergedOnce()
		})
	}
}

func TestStashIsPoppedAfterTheMerge(t *testing.T) {
	u := startTaskInWorktree(t, true, "")
	u.git("stash")
	u.have("Ann", "tmux-ide task done 1 --summary Kept")
	u.awaitTask("001", "done")
	u.sh("git restore .tasks; git stash pop")
	u.contains(u.awaitReason("001", "before it was finished").Remedy, "tmux-ide task restore 001")
	u.IDE("task", "restore", "001")
	u.expectMergedOnce()
	u.contains(u.IDE("task", "show", "1"), "Kept", "landed on main")
}

func TestTaskIsRewoundInReview(t *testing.T) {
	u := startTaskInWorktree(t, true, "  review: true\n")
	u.sh("git commit -qam Claim")
	u.have("Ann", "tmux-ide task done 1")
	u.git("reset", "--hard")
	u.awaitReason("001", "before attempt 1 ended")
	u.IDE("task", "approve", "1")
	u.expectMergedOnce()
}

func TestReportOnAStashedUntrackedTaskMergesAfterThePop(t *testing.T) {
	u := startTaskInWorktree(t, false, "")
	u.git("stash", "-u")
	u.pass()
	equal(u, "exit status", u.have("Ann", "tmux-ide task done 1"), "0")
	u.pass()
	u.awaitReason("001", "Ann has reported on it, but its file is gone")
	u.git("stash", "pop")
	u.expectMergedOnce()
}

func TestRemovedAgentKeepsItsScope(t *testing.T) {
	u := newCoders(t)
	u.launchCoders(1, oneRow(coder("Ann", "scope: api"), "title: Shell")+worktreesOn)
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	u.Write("ide.yml", oneRow(coder("Ann", "scope: [api, db]"), "title: Shell")+worktreesOn)
	u.Await("the attempt has the edited scope", func() bool {
		return strings.Contains(u.Read(".tasks/tasks/001-work.json"), `"db"`)
	})

	u.Write("ide.yml", oneRow("title: Shell")+worktreesOn)
	u.awaitReason("Ann", "it finishes task 001 first")
	equal(u, "commit inside the scope", u.have("Ann", "save db/schema inside"), "0")
	equal(u, "commit outside the scope", u.have("Ann", "save stray outside"), "1")
	u.have("Ann", "git add stray; git commit -qm outside")
	u.typeLine(u.Pane("Ann").ID, "run tmux-ide task done 1")
	u.Await("the work is returned", func() bool { return len(u.events(journal.Returned, "outside your scope (api, db)")) == 1 })
	u.shows("git ls-tree --name-only main", "a.txt")
}

func TestFailedBeforeRunKeepsTheLastError(t *testing.T) {
	u := newCoders(t)
	u.create("Work", "--review")
	u.sh("tmux-ide task done 1; tmux-ide task reject 1 --reason 'the last page is empty'")
	u.launchCoders(1, oneRow(coder("Ann"))+orchestratorOn+"  before_run: echo no database; false\n")
	u.awaitReason("001", "no database")
	u.contains(u.IDE("task", "show", "1"), "the last page is empty", "no database")
	prompt := u.IDE("dispatch", "1")
	u.contains(prompt, "the last page is empty")
	equal(u, "the prompt has the hook's error", strings.Contains(prompt, "no database"), false)
}

func TestClosedGoalIgnoresClocks(t *testing.T) {
	u := newCoders(t)
	u.IDE("goal", "create", "Api")
	u.create("Dropped", "-g", "1")
	u.IDE("goal", "done", "1")
	setYear := func(year string) {
		const path = ".tasks/goals/01-api.json"
		u.Write(path, regexp.MustCompile(`"\d{4}-`).ReplaceAllString(u.Read(path), `"`+year+"-"))
	}
	readStatus := func() schema.Status { return sandbox.JSON[[]schema.Goal](u.Sandbox, "goal", "list")[0].Status }
	setYear("2000")
	u.Launch(oneRow("title: Shell") + orchestratorOn)
	u.pass()
	equal(u, "status after a slow clock", readStatus(), schema.Done)
	setYear("2996")
	u.create("Added", "-g", "1")
	u.Await("the goal is open again", func() bool { return readStatus() == schema.Todo })
}
