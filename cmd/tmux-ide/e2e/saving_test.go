package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"tmux-ide/observe/journal"
)

// neverPoll leaves file events as the only way for a save to be noticed.
const neverPoll = "orchestrator:\n  enabled: true\n  poll_interval: 86400000\n"

func TestSavedInAnyWay(t *testing.T) {
	t.Parallel()
	inPlace := func(u user, name, content string) { u.must(os.WriteFile(u.Path(name), []byte(content), 0o600)) }
	ways := map[string]func(u user, content string){
		"by rename": func(u user, content string) { u.Write("ide.yml", content) },
		"by delete then create": func(u user, content string) {
			u.must(os.Remove(u.Path("ide.yml")))
			u.awaitNotice("no ide.yml")
			inPlace(u, "ide.yml", content)
		},
		"by truncate and a late write": func(u user, content string) {
			inPlace(u, "ide.yml", "")
			time.Sleep(300 * time.Millisecond)
			inPlace(u, "ide.yml", content)
		},
		"through a symlink":       func(u user, content string) { inPlace(u, "ide.yml", content) },
		"by rename at its target": func(u user, content string) { u.Write(u.home("dotfiles/ide.yml"), content) },
		"ten times in a burst": func(u user, content string) {
			for i := range 9 {
				inPlace(u, "ide.yml", oneRow(fmt.Sprintf("title: A, size: %d", 10+5*i), "title: B"))
			}
			inPlace(u, "ide.yml", content)
		},
	}
	for name, save := range ways {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			if first := shells("A", "B") + neverPoll; name == "through a symlink" || name == "by rename at its target" {
				u.Write(u.home("dotfiles/ide.yml"), first)
				u.must(os.Symlink(u.home("dotfiles/ide.yml"), u.Path("ide.yml")))
			} else {
				u.Write("ide.yml", first)
			}
			u.IDE("--detach")
			before := u.pids()
			save(u, shells("B", "A", "C")+neverPoll)
			u.awaitTitles("B", "A", "C")
			save(u, shells("A", "B", "C", "D")+neverPoll)
			u.awaitTitles("A", "B", "C", "D")
			u.survive(before)
			equal(u, "panes parked on the way", u.events(journal.Reconcile, "park-pane"), nil)
		})
	}
}

func TestLastGoodStateStays(t *testing.T) {
	t.Parallel()
	start := func(t *testing.T) (user, map[string]int) {
		u := newUser(t)
		u.Write("ide.yml", shells("A", "B")+neverPoll)
		u.commit()
		u.IDE("--detach")
		return u, u.pids()
	}
	stillWatched := func(u user, before map[string]int) {
		u.T.Helper()
		u.Write("ide.yml", shells("A", "B", "C", "D")+neverPoll)
		u.awaitTitles("A", "B", "C", "D")
		u.survive(before)
		u.Await("the status line is clear", func() bool { return u.notice() == "" })
	}
	t.Run("git stash", func(t *testing.T) {
		u, _ := start(t)
		u.Write("ide.yml", shells("A", "B", "C")+neverPoll)
		u.awaitTitles("A", "B", "C")
		before := u.pids()
		u.git("stash")
		u.awaitReason("C", "waits for reconcile")
		equal(u, "panes", u.titles("main"), []string{"A", "B", "C"})
		u.git("stash", "pop")
		u.awaitConverged()
		stillWatched(u, before)
	})
	t.Run("a branch without ide.yml", func(t *testing.T) {
		u, before := start(t)
		u.git("checkout", "-b", "bare")
		u.git("rm", "ide.yml")
		u.commit()
		u.awaitNotice("no ide.yml")
		u.contains(u.IDE("status"), "no ide.yml")
		u.IDE("attach", "--json")
		u.git("checkout", "main")
		stillWatched(u, before)
	})
	t.Run("conflict markers", func(t *testing.T) {
		u, before := start(t)
		u.Write("ide.yml", "<<<<<<< HEAD\n"+shells("A")+"=======\n"+shells("B")+">>>>>>> theirs\n")
		u.awaitNotice("ide.yml:1:1")
		u.IDE("daemon", "restart")
		u.Tmux("kill-pane", "-t", u.Pane("B").ID)
		u.awaitTitles("A", "B")
		before = map[string]int{u.Pane("A").ID: before[u.Pane("A").ID]}
		stillWatched(u, before)
	})
	t.Run("tasks removed and recreated", func(t *testing.T) {
		u := newUser(t)
		u.launchTeam(oneRow(standIn("Ann", "quick", "role: teammate")) + neverPoll)
		for _, id := range []string{"001", "002", "003"} {
			u.Write(".tasks/tasks/"+id+".json", `{"id": "`+id+`", "title": "Work"}`)
			u.awaitHeard("Ann", "Task "+id)
			u.Await("task "+id+" is noted as finished", func() bool { return len(u.events(journal.Completion, id)) == 1 })
			u.must(os.RemoveAll(u.Path(".tasks")))
		}
	})
}

func TestLooseYAMLEqualsTheCleanForm(t *testing.T) {
	u := newUser(t)
	const clean = `name: "2024"
rows:
  - size: 70%
    panes:
      - {title: Lead, size: 33.3%, role: lead, command: cat, specialty: "api, db"}
      - {title: Env, focus: true, env: {PORT: "3000", DEBUG: "true"}, command: "echo $PORT $DEBUG >>env"}
  - panes:
      - {title: One, command: cat}
      - {title: Two, command: cat}
`
	const loose = `name: 2024
rows:
  - size: 70
    panes:
      - {title: Lead, size: 33.3%, role: Lead, command: cat, specialty: [api, db]}
      - {title: Env, focus: yes, env: {PORT: 3000, DEBUG: true}, command: "echo $PORT $DEBUG >>env"}
  - panes:
      - &cat {title: One, command: cat}
      - {<<: *cat, title: Two}
`
	u.Write("ide.yaml", "\ufeff"+strings.ReplaceAll(loose, "\n", "\r\n"))
	equal(u, "warnings", u.Try("tmux-ide", "--detach").Stderr, "")
	u.awaitFile("env", "3000 true\n")
	env, lead := u.Pane("Env"), u.Pane("Lead")
	equal(u, "session", env.Session, "2024")
	equal(u, "focus", env.Active, true)
	equal(u, "size", []int{lead.Width, lead.Height}, []int{66, 34})
	equal(u, "role", u.agents()[0].Role, "lead")

	u.must(os.Remove(u.Path("ide.yaml")))
	u.Write("ide.yml", clean)
	u.contains(u.IDE("reconcile", "--exit-code"), "No changes.")
	equal(u, "runs", u.Read("env"), "3000 true\n")
}

func TestUnknownKeysWarnAndTheLaunchGoesOn(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", `rows:
  - direction: column
    panes:
      - title: A
        comand: make
orchestrator:
  worktree_root: .trees
`)
	result := u.Try("tmux-ide", "--detach")
	equal(u, "exit status", result.Status, 0)
	u.contains(result.Stderr, "ide.yml:2:5", "direction", "ide.yml:5:9", `"command"`, "ide.yml:7:3", "worktree_root")
	equal(u, "panes", u.titles("main"), []string{"A"})
	for _, problem := range u.status().Problems {
		if problem.Severity != "warning" || problem.Hint == "" {
			t.Errorf("want a warning with a suggestion, got %+v", problem)
		}
	}
}
