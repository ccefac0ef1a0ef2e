package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
)

const worktreesOn = orchestratorOn + "  isolation: worktree\n"

// coderScript does each task by running ~/work/ID.ATTEMPT, or else ~/work/ID, and then hands
// it in. In those, save FILE TEXT writes a file and commits it. With neither, it keeps the task.
const coderScript = `save() { mkdir -p "$(dirname "$1")"; echo "$2" >"$1"; tmux-ide commit -m "$2" -- "$1"; }
while printf 'agent> ' && tmux-ide agent report idle && read -r line; do
	printf '%s\n' "$line" >>"$HOME/heard-$TMUX_IDE_AGENT"
	case $line in
	"run "*) eval "${line#* }"; echo $? >>"$HOME/ran-$TMUX_IDE_AGENT" ;;
	"Task "*"task done "*)
		id=${line##* }
		echo >>"$HOME/tries-$id"
		for work in "$HOME/work/$id.$(($(wc -l <"$HOME/tries-$id")))" "$HOME/work/$id"; do
			[ -e "$work" ] && . "$work" && tmux-ide task done "$id"
			[ -e "$work" ] && break
		done ;;
	esac
done
`

func coder(title string, keys ...string) string {
	return strings.Join(append(keys, "title: "+title, "role: teammate", "command: sh ~/coder.sh"), ", ")
}

// newCoders has a repository with a.txt, on main.
func newCoders(t *testing.T) user {
	u := newUser(t)
	u.Write(u.home("coder.sh"), coderScript)
	u.Write("a.txt", "a\n")
	u.commit()
	return u
}

// launchCoders waits until this many agents have started.
func (u user) launchCoders(count int, config string) {
	u.T.Helper()
	u.Launch(config)
	u.Await("the agents have started", func() bool {
		agents := u.agents()
		return len(agents) == count && !slices.ContainsFunc(agents, func(a plan.Agent) bool { return a.State != observe.Idle && a.Task == nil })
	})
}

// assign creates a task, with what to do in each of its attempts.
func (u user) assign(id string, attempts []string, flags ...string) {
	u.T.Helper()
	for i, script := range attempts {
		u.Write(u.home(fmt.Sprintf("work/%s.%d", id, i+1)), script+"\n")
	}
	u.create("Work "+id, flags...)
}

func once(script string) []string { return []string{script} }

// have has an agent run a script, and returns its exit status.
func (u user) have(name, script string) string {
	u.T.Helper()
	note := u.home("ran-" + name)
	before := u.Read(note)
	u.typeLine(u.Pane(name).ID, "run "+script)
	u.Await(name+" has run "+script, func() bool { return len(u.Read(note)) > len(before) })
	return strings.TrimSpace(strings.TrimPrefix(u.Read(note), before))
}

func (u user) sh(script string) string {
	u.T.Helper()
	return u.Run("sh", "-ec", script)
}

// shows checks what a script prints, with its lines joined by spaces.
func (u user) shows(script, want string) {
	u.T.Helper()
	equal(u, script, strings.Join(strings.Fields(u.sh(script)), " "), want)
}

func (u user) awaitShown(script, want string) {
	u.T.Helper()
	u.Await(fmt.Sprintf("%s prints %q", script, want), func() bool { return strings.Join(strings.Fields(u.Try("sh", "-c", script).Stdout), " ") == want })
}

const (
	subjects     = "git log --reverse --format=%s "
	taskBranches = "git for-each-ref --format='%(refname:short)' refs/heads/tmux-ide"
)

// install puts a script before all other programs on PATH.
func (u user) install(name, script string) {
	u.useStandIns()
	u.Write(u.home("bin/"+name), "#!/bin/sh\n"+script)
}

// steps lists a plan as "kind target".
func steps(report statusReport) string {
	var lines []string
	for _, step := range report.Actions {
		lines = append(lines, string(step.Kind)+" "+step.Target)
	}
	return strings.Join(lines, "\n") + "\n"
}

func (u user) dryRun(flags ...string) statusReport {
	u.T.Helper()
	return sandbox.JSON[statusReport](u.Sandbox, append([]string{"reconcile", "--dry-run"}, flags...)...)
}
