package e2e

import (
	"testing"

	"tmux-ide/observe/journal"
)

func hook(name, command string) string { return "  " + name + ": " + quoted(command) + "\n" }

func TestHooksAndChecksHaveTheirProjectsEnvironment(t *testing.T) {
	first := newUser(t)
	u := user{first.Project("second")}
	first.Setenv("OF_FIRST", "yes")
	first.Setenv("KEY", "the first's\nOF_NEITHER=yes")
	first.Launch(shells("A"))

	const key = "-----BEGIN\nPATH=/nowhere\n\n-HOME\nunset USER;\nA=\"$b\"; export A; `c` \\ é\t\\r \\$c \x1b1 end\r\n"
	const show = `printf '%s|' "$KEY" "$OF_FIRST$OF_NEITHER" "$USER" "$PWD" "$TMUX_IDE_ROOT" "$(tmux-ide agent list | grep -c Ann)"`
	const task = `; echo "$TMUX_IDE_TASK $TMUX_IDE_TASK_TITLE $TMUX_IDE_TASK_FILE $TMUX_IDE_ATTEMPT $TMUX_IDE_GOAL $TMUX_IDE_MILESTONE $TMUX_IDE_AGENT"`
	u.Setenv("KEY", key)
	u.startMission(checked("VAL-1", show+" >check"))
	u.IDE("milestone", "create", "Stage")
	u.IDE("goal", "create", "Goal", "--milestone", "M1")
	u.create("$(touch x)", "-g", "1", "--fulfills", "VAL-1")
	u.launchTeam(oneRow(worker) + missionsOn + hook("before_run", "exec >before; "+show+task) + hook("after_run", "exec >after; "+show+task))
	u.awaitPhases("complete done")

	want := key + "||ada|" + u.Dir + "|" + u.Dir + "|1|"
	equal(u, "the check's", u.Read("check"), want)
	want += "001 $(touch x) .tasks/tasks/001-touch-x.json 1 01 M1 Ann\n"
	equal(u, "before_run's", u.Read("before"), want)
	equal(u, "after_run's", u.Read("after"), want)
}

func TestSlowHooksHoldOnlyTheirOwnTask(t *testing.T) {
	u := newUser(t)
	await := func(file string) string {
		return "echo $$ >>" + file + "-pids-$TMUX_IDE_TASK; until [ $TMUX_IDE_TASK != 001 ] || [ -e " + file + " ]; do sleep 0.1; done"
	}
	u.launchTeam(oneRow(worker, standIn("Bob", "quick", "role: teammate")) + orchestratorOn + hook("before_run", await("ready")) + hook("after_run", await("tidy")))
	u.create("Slow", "-a", "Ann")
	u.create("Quick", "-a", "Bob")
	u.create("Next", "-a", "Ann")
	u.awaitTask("002", "done")
	u.awaitReason("001", "before_run: echo")

	pid := u.awaitLine("ready-pids-001")
	u.killDaemon()
	u.awaitEnded(pid)
	equal(u, "prompts before the hook has ended", u.prompted("Ann"), nil)
	u.Write("ready", "")
	u.awaitReason("001", "after_run: echo")
	equal(u, "prompts before after_run has", u.prompted("Ann"), []string{"001"})
	u.Write("tidy", "")
	u.awaitTask("003", "done")
}

func TestFailingHooks(t *testing.T) {
	u := newUser(t)
	team := oneRow(worker) + orchestratorOn
	u.launchTeam(team + hook("before_run", `eval "$TMUX_IDE_TASK_TITLE"`) + hook("after_run", "echo untidy; exit 4") + "  hook_timeout: 4000\n")
	u.create("echo no disk; exit 3")
	u.create("sleep 600")
	u.create("true")
	u.awaitEvent(journal.Error, "after_run failed for task 003: exit status 4")
	u.contains(u.task("001").LastError, "before_run failed: exit status 3", "no disk")
	u.contains(u.task("002").LastError, "timed out after 4s")
	equal(u, "retries spent", u.task("001").RetryCount+u.task("002").RetryCount, 0)
	equal(u, "prompts", u.prompted("Ann"), []string{"003"})
	equal(u, "the task whose after_run failed", u.task("003").Status, "done")
}
