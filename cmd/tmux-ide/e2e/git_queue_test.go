package e2e

import (
	"fmt"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

func TestFourAgentsLandTwentyTasks(t *testing.T) {
	const tasks = 20
	u := newCoders(t)
	// Alone, each of left and right passes.
	const gate = `test ! -e broken && ! { test -e left && test -e right; } && ! grep -q "^<<<" a.txt`
	u.launchCoders(4, oneRow(coder("Ann"), coder("Bob"), coder("Cy"), coder("Di"))+worktreesOn+"  gate: "+quoted(gate)+"\n")
	before := u.pids()
	// The first four hand in together, so that they are all cut from one commit.
	const together = `; touch ~/ready-$id; until [ "$(ls ~/ready-* | wc -l)" -eq 4 ]; do sleep 0.05; done`
	const resolve = `tmux-ide rebase || { printf '001\n002\n' >a.txt; tmux-ide rebase; }`
	const yield = `tmux-ide rebase; git rm -q $(git diff --name-only main -- left right); git commit -qm Yield`
	planted := map[int][]string{
		1: {"save a.txt 001" + together, resolve}, 2: {"save a.txt 002" + together, resolve},
		3: {"save left 003" + together, yield}, 4: {"save right 004" + together, yield},
		9: {"save broken 009", "git rm -q broken; git commit -qm Mend"}, 14: {"echo 014 >forgotten", "tmux-ide commit -m Remember forgotten"},
	}
	for n := 1; n <= tasks; n++ {
		id, attempts, flags := fmt.Sprintf("%03d", n), planted[n], []string(nil)
		own := "save done/$id $id; "
		if n > 10 {
			own, flags = fmt.Sprintf("test -e done/%03d && ", n-10)+own, []string{"--depends", fmt.Sprint(n - 10)}
		}
		if attempts == nil {
			attempts = once("true")
		}
		u.assign(id, append(once(own+attempts[0]), attempts[1:]...), flags...)
	}
	u.awaitDone(tasks)
	u.Await("every task has landed", func() bool { return len(u.events(journal.Completion, "has landed on main")) == tasks })

	u.shows("ls done | wc -l; cat a.txt forgotten; ls left right 2>/dev/null | wc -l", "20 001 002 014 1")
	for why, count := range map[string]int{"conflicts with main in a.txt": 1, "fails the gate": 2, "uncommitted changes: forgotten": 1, "": 4} {
		equal(u, "tasks sent back for "+why, len(u.events(journal.Returned, why)), count)
	}
	u.shows(`git clone -q . ../audit; moves=$(git rev-list -g main); cd ../audit; for c in $moves; do git checkout -q $c; `+gate+` && echo; done | wc -l`, "21")
	u.shows("git log --format='%(trailers:key=Task,valueonly)' -- done | grep . | sort -u | wc -l", "20")
	u.survive(before)
	u.awaitShown(taskBranches, "")
	u.shows("git status --short", "?? .tasks/ ?? ide.yml")
}

func TestWorktreesNeedARepository(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", oneRow(coder("Ann"))+worktreesOn)
	for _, step := range [][2]string{
		{"true", "the project is not in a git repository; run git init"},
		{"git init -q", "the repository has no commits; make a first commit"},
		{"git commit -q --allow-empty -m Start; git switch -q --detach", "HEAD is detached, so there is no branch for work to land on; check out a branch"},
		{"tmux-ide mission set Go --branch a..b", "a..b is not a valid name"},
	} {
		u.sh(step[0])
		u.contains(u.refused(schema.CodeInvalidConfig, "--detach"), step[1], "or set orchestrator.isolation: shared")
		u.contains(u.refused(schema.CodeInvalidConfig, "reconcile", "--dry-run"), step[1])
	}
	equal(u, "panes", u.Panes(), nil)
}

func TestOthersPassALandingThatWaitsForTheUser(t *testing.T) {
	u := newCoders(t)
	u.launchCoders(2, oneRow(coder("Ann"), coder("Bob"))+worktreesOn)
	u.Write("a.txt", "mine\n")
	u.assign("001", once("save a.txt one"))
	u.awaitReason("001", "it changes a.txt, which you have changed too")
	u.assign("002", once("save b.txt two"))
	u.assign("003", once("grep one a.txt"), "--depends", "1")
	u.awaitTask("002", "done")
	u.shows("cat a.txt b.txt", "mine two")
	equal(u, "the dependent", u.task("003").Status, "todo")
	u.git("restore", "a.txt")
	u.awaitTask("003", "done")
	u.shows(subjects, "Work two one")
}

func TestReviewedWorkLandsOnTheMissionsBranch(t *testing.T) {
	u := newCoders(t)
	u.Dir = u.Path("apps/web")
	u.Write(".tasks/validation-contract.md", "- VAL-1: It is built\n  Check: `grep second src/built`\n")
	u.IDE("mission", "set", "Paging", "--branch", "mission/paging")
	u.IDE("mission", "update", "--status", "active")
	u.launchCoders(1, oneRow(coder("Ann", "scope: src"))+worktreesOn+"  dispatch_mode: missions\n  review: true\n  gate: test -d src\n")
	u.assign("001", []string{"save src/built first", "save src/built second; echo x >stray; git add stray; git commit -qm Stray", "git reset -q --hard HEAD~"})
	awaitApproval := func(attempts int) {
		u.Await("it waits for approval", func() bool {
			task := u.task("001")
			return len(task.Attempts) == attempts && task.WaitingFor == "approval"
		})
	}
	awaitApproval(1)
	u.contains(u.IDE("dispatch", "review-001"), "/.worktrees/ann, where git diff mission/paging...HEAD")
	u.IDE("task", "reject", "1", "--reason", "Again")
	awaitApproval(2)
	u.contains(u.sh("cd .worktrees/ann; tmux-ide validate run"), "VAL-1 is passing", "No verdict was recorded: the checks ran in .worktrees/ann")
	equal(u, "the verdicts", u.Read(".tasks/validation-state.json"), "")
	u.IDE("task", "approve", "1")
	awaitApproval(3)
	u.contains(u.task("001").LastError, "outside your scope (src): stray")
	u.shows(subjects+"mission/paging", "Work")
	u.IDE("task", "approve", "1")
	u.Await("the mission is complete", func() bool { return len(u.events(journal.MissionComplete, "")) == 1 })
	u.shows(subjects+"mission/paging; "+subjects+"main; ls", "Work first second Work ide.yml")
}

func TestNothingPassesTheGateBy(t *testing.T) {
	u := newCoders(t)
	team := oneRow(coder("Ann")) + worktreesOn
	u.Write("ide.yml", team)
	u.commit()
	u.launchCoders(1, team)
	u.Write("ide.yml", team+"  gate: test ! -e broken\n")
	u.pass() // the edit is known to be the user's before git has a copy of it
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	equal(u, "a commit in the project's checkout", u.have("Ann", `(cd "$TMUX_IDE_ROOT"; tmux-ide commit -m Sneak ide.yml)`), "1")
	u.have("Ann", "save broken broken")

	// The file that git brings back, with no gate, was once approved.
	u.git("stash")
	u.IDE("task", "done", "1")
	u.awaitReason("001", "git has removed the gate")
	u.git("stash", "pop")
	u.Await("the task is sent back", func() bool { return len(u.events(journal.Returned, "fails the gate")) == 1 })
	u.shows(subjects, "Work Work")
}

func TestUnreadableMissionSendsNoWorkToAnotherBranch(t *testing.T) {
	u := newCoders(t)
	u.IDE("mission", "set", "Paging", "--branch", "paging")
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn)
	good := u.Read(".tasks/mission.json")
	u.Write(".tasks/mission.json", "<<<<<<< HEAD\n"+good)
	u.assign("001", once("save b.txt one"))
	u.awaitReason("001", "mission.json cannot be read")
	u.Write(".tasks/mission.json", good)
	u.awaitTask("001", "done")
	u.shows(subjects+"paging; "+subjects+"main", "Work one Work")
}

func TestEachStepShowsInTheDryRun(t *testing.T) {
	u := newCoders(t)
	u.sh("git init -q --bare ../remote; git remote add origin ../remote")
	u.Write("ide.yml", oneRow(coder("Ann"))+worktreesOn+"  push: true\n")
	u.contains(steps(u.dryRun()), "create-worktree Ann\n")
	u.shows("ls -A", ".git a.txt ide.yml")
	u.IDE("reconcile")
	u.awaitState("Ann", observe.Idle)
	u.create("Work")
	u.contains(u.IDE("reconcile", "--dry-run"), "on the branch tmux-ide/001")
	u.contains(steps(sandbox.JSON[statusReport](u.Sandbox, "reconcile")), "create-branch 001\n")
	u.awaitHeard("Ann", "Task 001")
	u.have("Ann", "save b.txt one; tmux-ide task done 1")
	equal(u, "the plan", steps(u.dryRun()), "land 001\n")
	u.shows(subjects, "Work")
	u.contains(steps(sandbox.JSON[statusReport](u.Sandbox, "reconcile")), "land 001\n", "remove-branch 001\n", "push main\n")
	u.shows("git -C ../remote log --format=%s main", "one Work")
	u.Write("ide.yml", oneRow(coder("Ann"))+orchestratorOn)
	u.contains(steps(u.dryRun()), "restart-pane Ann\n")
}
