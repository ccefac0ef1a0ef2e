package e2e

import (
	"fmt"
	"testing"

	"tmux-ide/schema"
)

func TestFreshCloneGoesOnWithTheMission(t *testing.T) {
	u := newCoders(t)
	u.IDE("mission", "set", "Paging", "--branch", "paging")
	u.launchCoders(2, oneRow(coder("Ann"), coder("Bob"))+worktreesOn+"  review: true\n")
	u.assign("001", once("save one one"))
	u.awaitTask("001", "review")
	u.IDE("task", "approve", "1")
	u.awaitTask("001", "done")
	u.IDE("pause")
	u.create("Handed in")
	u.create("Held")
	u.IDE("resume")
	u.awaitShown("cat ~/tries-002 ~/tries-003 | wc -l", "2")
	u.IDE("pause")
	u.sh("tmux-ide task done 2; tmux-ide task approve 2")
	u.commit()
	listed := u.IDE("task", "list", "--json")
	u.IDE("stop")

	clone := user{u.Project("clone")}
	clone.git("clone", "-q", u.Dir, ".")
	equal(clone, "the tasks", clone.IDE("task", "list", "--json"), listed)
	u.Write(u.home("work/002"), "test -e one && save two two\n")
	u.Write(u.home("work/003"), "test -e one && save three three\n")
	clone.IDE("--detach")
	for _, id := range []string{"002", "003"} {
		clone.Await(id+" is handed in again", func() bool { return clone.task(id).WaitingFor == "approval" })
		clone.IDE("task", "approve", id)
		equal(clone, "retries", clone.awaitTask(id, "done").RetryCount, 0)
	}
	clone.shows(subjects+"paging", "Work one two three")
}

func TestGitMovesTheTasksInMidMission(t *testing.T) {
	u := newCoders(t)
	u.Write("ide.yml", oneRow(coder("Ann"))+worktreesOn)
	u.assign("001", once("save one one"))
	u.create("Second", "--depends", "1")
	u.commit()
	u.sh("git branch old; git clone -q . ../theirs; git remote add origin ../theirs")
	u.IDE("--detach")
	u.awaitHeard("Ann", "Task 002")
	u.have("Ann", "save two two")

	u.git("stash")
	u.awaitReason("001", "its file has gone back")
	u.git("stash", "pop")
	u.commit()
	u.git("switch", "-q", "old")
	u.awaitReason("002", "its file has gone back")
	u.git("switch", "-q", "main")

	// This rewrites all that the task's branch was cut from.
	u.Write(u.home("work/003"), "test -e two && save three three\n")
	u.sh("cd ../theirs; tmux-ide task create Third --depends 2; git add -A; git commit -qm Theirs")
	u.git("pull", "-q", "--rebase", "origin", "main")
	u.have("Ann", "tmux-ide task done 2")
	u.awaitTask("002", "done")
	u.awaitReason("003", "git brought it")
	u.IDE("reconcile")
	u.awaitTask("003", "done")
	equal(u, "prompts", u.prompted("Ann"), []string{"001", "002", "003"})
	u.shows(subjects, "Work Work Theirs one Work two three")
}

func TestDryRunOfAnotherRevision(t *testing.T) {
	u := newCoders(t)
	u.Dir = u.Path("apps/web")
	save := func(tag, config string) {
		u.Write("configs/ide.yml", config)
		u.sh("ln -sf configs/ide.yml ide.yml; git add -A; git commit -qm Save; git tag " + tag)
	}
	save("broken", "rows: 3\n")
	u.create("Finished here")
	u.create("Only there")
	save("other", oneRow(coder("Ann"), "id: logs, title: Logs, command: tail -f log")+orchestratorOn)
	u.sh("tmux-ide task done 1; tmux-ide task delete 2")
	save("now", oneRow(coder("Ann"), "id: old, title: Old")+orchestratorOn)
	u.launchCoders(1, u.Read("ide.yml"))
	u.pass()
	u.IDE("daemon", "stop") // so that nothing else writes
	const everything = `cd ../..; find . "$XDG_STATE_HOME" -type f ! -name '*.log' -exec cksum {} + | sort`
	before, pids := u.sh(everything), u.pids()

	other := u.dryRun("--rev", "other")
	u.contains(steps(other), "create-pane Logs\n", "park-pane Old\n", "dispatch 002\n")
	u.contains(fmt.Sprint(other.Waiting), "001 its file has gone back to before it was finished")
	equal(u, "drift", u.Try("tmux-ide", "reconcile", "--dry-run", "--rev", "other", "--exit-code").Status, 2)
	equal(u, "the plan of this revision", u.dryRun("--rev", "HEAD").Actions, nil)
	u.contains(u.Try("tmux-ide", "reconcile", "--dry-run", "--rev", "broken").Stderr, "broken:ide.yml:1:")
	u.contains(u.refused(schema.CodeConfigNotFound, "reconcile", "--dry-run", "--rev", "broken~"), "no ide.yml in broken~")
	u.contains(u.refused(schema.CodeNotFound, "reconcile", "--dry-run", "--rev=--all"), "git has no revision --all")
	u.refused(schema.CodeUsage, "reconcile", "--rev", "other")
	equal(u, "the files", u.sh(everything), before)
	u.survive(pids)

	u.IDE("--detach")
	equal(u, "the plan beside a daemon", steps(u.dryRun("--rev", "other")), steps(other))
}
