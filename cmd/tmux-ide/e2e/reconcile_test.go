package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema"
)

// files describes every file of the project and the state folder.
func (u user) files() (files []string) {
	u.T.Helper()
	for _, dir := range []string{u.Dir, filepath.Join(u.Base, "state")} {
		_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Name() == "logs" {
				return filepath.SkipDir // panes write these by themselves
			}
			if err == nil {
				files = append(files, fmt.Sprintln(path, info.Size(), info.ModTime()))
			}
			return err
		})
	}
	return files
}

func TestDryRunChangesNothing(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", "before: touch ran\n"+shells("A", "B"))
	u.Write(".tasks/tasks/001.json", `{"id": "001", "title": "Work"}`)
	check := func(parts ...string) {
		t.Helper()
		files, pids, daemon := u.files(), u.pids(), u.daemonPID()
		u.contains(u.IDE("reconcile", "--dry-run"), parts...)
		equal(u, "files", u.files(), files)
		equal(u, "panes", u.pids(), pids)
		equal(u, "daemon", u.daemonPID(), daemon)
	}
	check("+ create-session", "+ create-pane", "┌", "Plan: 3 to add")

	u.launchTeam(oneRow(teammate("Ann"), "title: Old, command: cat"))
	u.Await("Old has begun", func() bool { return u.Pane("Old").Command == "cat" })
	u.Await("Ann's recorder has made its folder", func() bool {
		logs, _ := filepath.Glob(filepath.Join(u.Base, "state/tmux-ide/projects/*/logs"))
		return logs != nil
	})
	u.IDE("daemon", "stop")
	u.Write("ide.yml", oneRow(teammate("Ann"))+"  - panes: [{title: New}]\n"+orchestratorOn)
	layout := u.layout()
	check("+ create-pane", "- park-pane", "~ arrange", "+ dispatch")
	equal(u, "layout", u.layout(), layout)

	planned := sandbox.JSON[statusReport](u.Sandbox, "reconcile", "--dry-run").Actions
	equal(u, "steps applied", sandbox.JSON[statusReport](u.Sandbox, "reconcile").Actions, planned)
	u.awaitHeard("Ann", "Task 001")
	u.catchUp("Ann", u.Pane("Ann").ID)
	equal(u, "daemon", u.daemonPID(), 0)
}

func TestDryRunThroughTheDaemonChangesNothing(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("A", "B"))
	u.Tmux("resize-pane", "-t", u.Pane("A").ID, "-x", "30")
	u.pass()
	files, layout := u.files(), u.layout()
	u.contains(u.IDE("reconcile", "--dry-run"), "~ arrange")
	u.pass()
	equal(u, "files", u.files(), files)
	equal(u, "layout", u.layout(), layout)
}

func TestExitCode(t *testing.T) {
	u := newUser(t)
	exit := func() int { return u.Try("tmux-ide", "reconcile", "--exit-code").Status }
	preview := func() int { return u.Try("tmux-ide", "reconcile", "--exit-code", "--dry-run").Status }
	u.Write("ide.yml", shells("A"))
	equal(u, "before a launch", []int{preview(), exit(), preview(), exit()}, []int{2, 2, 0, 0})
	u.Write("ide.yml", oneRow("title: A", "title: B, dir: missing"))
	equal(u, "with drift that stays", []int{preview(), exit(), preview(), exit()}, []int{2, 2, 2, 2})
	u.Write("ide.yml", "rows: 7\n")
	equal(u, "with errors", []int{preview(), exit()}, []int{1, 1})
	u.refused(schema.CodeUsage, "reconcile", "--watch", "--dry-run")
}

func TestWatch(t *testing.T) {
	t.Parallel()
	start := func(t *testing.T, daemon bool) (u user, wait func() error, interrupt func()) {
		u = newUser(t)
		if u.Write("ide.yml", shells("A")); daemon {
			u.IDE("--detach")
		}
		cmd, output := u.background("reconcile", "--watch")
		u.Await("it has converged once", func() bool {
			return strings.Contains(u.Read(output), "Applied") || strings.Contains(u.Read(output), "No changes")
		})
		u.Write("ide.yml", shells("A", "B"))
		u.Await("it prints the change", func() bool { return strings.Contains(u.Read(output), "create-pane B") })
		equal(u, "a daemon runs", u.daemonPID() != 0, daemon)
		return u, cmd.Wait, func() { u.must(cmd.Process.Signal(os.Interrupt)) }
	}
	t.Run("until Ctrl-C", func(t *testing.T) {
		u, wait, interrupt := start(t, false)
		interrupt()
		u.must(wait())
		equal(u, "panes", u.titles("main"), []string{"A", "B"})
	})
	for name, daemon := range map[string]bool{"until stop": false, "beside the daemon": true} {
		t.Run(name, func(t *testing.T) {
			u, wait, _ := start(t, daemon)
			u.IDE("stop")
			u.must(wait())
		})
	}
	t.Run("the daemon takes over after a launch", func(t *testing.T) {
		u, wait, interrupt := start(t, false)
		u.IDE("--detach")
		interrupt()
		u.must(wait())
		u.Write("ide.yml", shells("A", "B", "C"))
		u.awaitTitles("A", "B", "C")
	})
}
