package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/fsnotify/fsnotify"
)

// taskProject runs task commands as real processes in a scratch project.
type taskProject struct {
	t         *testing.T
	dir, home string
}

func newTaskProject(t *testing.T) taskProject {
	p := taskProject{t: t, dir: t.TempDir(), home: t.TempDir()}
	if err := os.MkdirAll(p.tasksDir(), 0o777); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p taskProject) tasksDir() string { return filepath.Join(p.dir, ".tasks", "tasks") }

func (p taskProject) command(args ...string) *exec.Cmd {
	cmd := exec.Command("tmux-ide", append([]string{"task"}, args...)...) // TestMain put it on PATH
	cmd.Dir = p.dir
	cmd.Env = []string{"HOME=" + p.home, "XDG_STATE_HOME=" + p.home, "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
	return cmd
}

// run fails the test unless the command succeeds without a complaint.
func (p taskProject) run(args ...string) string {
	var stderr strings.Builder
	cmd := p.command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		p.t.Errorf("task %s: %v: %s", args[0], err, stderr.String())
	}
	return string(out)
}

type listedTask struct{ ID, Title, Description, Assignee string }

func (p taskProject) list() (tasks []listedTask) {
	if err := json.Unmarshal([]byte(p.run("list", "--json")), &tasks); err != nil {
		p.t.Fatal(err)
	}
	return tasks
}

func TestConcurrentCreatesGetDistinctIDs(t *testing.T) {
	p := newTaskProject(t)
	var wg sync.WaitGroup
	for i := range 50 {
		wg.Go(func() { p.run("create", fmt.Sprint("Task ", i)) })
	}
	wg.Wait()
	titles := map[string]bool{}
	for i, task := range p.list() {
		if want := fmt.Sprintf("%03d", i+1); task.ID != want {
			t.Errorf("got id %s, want %s", task.ID, want)
		}
		titles[task.Title] = true
	}
	if len(titles) != 50 {
		t.Errorf("%d of 50 tasks survived", len(titles))
	}
}

func TestConcurrentClaimsHaveOneWinner(t *testing.T) {
	p := newTaskProject(t)
	p.run("create", "Prize")
	winners := make(chan string, 20)
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			name := fmt.Sprint("agent", i)
			if out, err := p.command("claim", "1", "-a", name, "--json").CombinedOutput(); err == nil {
				winners <- name
			} else if !strings.Contains(string(out), "TASK_ALREADY_ASSIGNED") {
				t.Errorf("%s lost with %s", name, out)
			}
		})
	}
	wg.Wait()
	if len(winners) != 1 {
		t.Fatalf("%d claims won", len(winners))
	}
	if winner, holder := <-winners, p.list()[0].Assignee; holder != winner {
		t.Errorf("%s won, but %s holds the task", winner, holder)
	}
}

// Each writer is killed on one of the first file events that it causes, so the
// kills fall inside the write, the replacement and the rename.
func TestKilledWritersLeaveOneWholeFile(t *testing.T) {
	p := newTaskProject(t)
	const repeats = 10_000
	p.run("create", "start", "-d", strings.Repeat("start", repeats))
	for round := range 24 {
		title := fmt.Sprint("round", round)
		p.killAfter(6-round%6, p.command("edit", "001", "--title", title, "-d", strings.Repeat(title, repeats)))
		tasks := p.list()
		if len(tasks) != 1 || tasks[0].Description != strings.Repeat(tasks[0].Title, repeats) {
			t.Fatalf("round %d left %d tasks, or a mix of two versions", round, len(tasks))
		}
	}
	p.run("done", "001")
	if entries, err := os.ReadDir(p.tasksDir()); err != nil || len(entries) != 1 {
		t.Errorf("after the next write the folder holds %v (%v)", entries, err)
	}
}

func (p taskProject) killAfter(events int, cmd *exec.Cmd) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		p.t.Fatal(err)
	}
	defer func() { _ = watcher.Close() }()
	if err := watcher.Add(p.tasksDir()); err != nil {
		p.t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() { _ = cmd.Wait(); close(exited) }()
	for range events {
		select {
		case <-watcher.Events:
		case <-exited:
		}
	}
	_ = cmd.Process.Kill()
	<-exited
}
