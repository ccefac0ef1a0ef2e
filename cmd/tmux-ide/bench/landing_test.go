//go:build bench

package bench

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// bareLanding is the least that does the same: see that the work is committed, clear what the
// last gate has left, rebase, gate, and fast-forward.
const bareLanding = `set -e
test -z "$(git -C ann status --porcelain)"
cd queue
git checkout -q --force --detach main
git clean -ffdq
git rebase -q main 'work^0'
sh -c true
git -C ../repository merge -q --ff-only worktrees/queue/HEAD`

// BenchmarkLanding times a task from the save that hands it in until its file says done. The
// target has always moved, so each is rebased. The two sides take turns, each in a repository
// of its own.
func BenchmarkLanding(b *testing.B) {
	for _, size := range []struct{ files, samples int }{{20, 50}, {20_000, 10}} {
		files := size.files
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			ours, bare := landings(b, files, size.samples)
			ours.report(b, "")
			ratio := ours.median() / bare.median()
			b.ReportMetric(ratio, "x-bare")
			note(fmt.Sprintf("Landing by bare git: %d files", files), bare.String())
			judge(fmt.Sprintf("Landing: %d files", files), fmt.Sprintf("%s, %.2fx", ours, ratio), "1.5x bare git", ratio <= 1.5)
		})
	}
}

func landings(b *testing.B, files, count int) (ours, bare samples) {
	s := sandbox.New(b)
	for n := range files {
		s.Write(fmt.Sprintf("src/%d/%d.txt", n/100, n), fmt.Sprintln(n))
	}
	sh := func(dir, script string) { s.Run("sh", "-ec", "cd "+dir+"\n"+script) }
	sh(".", "git init -qb main; git config gc.auto 0; git add -A; git commit -qm Start; git gc -q")
	sh("..", "git clone -q project repository; cd repository; git worktree add -qb work ../ann; git worktree add -q --detach ../queue")
	prompts := newPipe(s)
	s.Write(s.Home+"/agent.sh", `while printf '> ' && tmux-ide agent report idle && read -r prompt; do echo "$prompt" > `+prompts.path+"; done\n")
	s.Launch("rows: [{panes: [{title: Ann, role: teammate, command: sh ~/agent.sh}]}]\norchestrator: {enabled: true, isolation: worktree, gate: 'true'}\n")
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = watcher.Close() }()

	const warmUp = 3 // the first makes the queue's worktree
	for n := 1; n <= warmUp+count; n++ {
		commit := func(dir, name string) {
			sh(dir, fmt.Sprintf("echo %d >%s; git add %[2]s; git commit -qm %[2]s", n, name))
		}
		awaitAgents(s, 1)
		writeTask(s, n, "todo", "")
		prompts.read()
		commit(".worktrees/ann", "work.txt")
		commit(".", "user.txt")
		took := land(s, watcher, n)
		s.Await("the branch is pruned", func() bool { return s.Run("git", "branch", "--list", "tmux-ide/*") == "" })

		sh("../ann", "git reset -q --hard main")
		commit("../ann", "work.txt")
		commit("../repository", "user.txt")
		rest()
		start := time.Now()
		if sh("..", bareLanding); n > warmUp {
			bare.add(time.Since(start))
			ours.add(took)
		}
	}
	if work := s.Read("work.txt"); work != fmt.Sprintln(warmUp+count) {
		b.Fatalf("the last task has not landed: %q", work)
	}
	return ours, bare
}

// land watches the task's file, which is saved twice.
func land(s *sandbox.Sandbox, watcher *fsnotify.Watcher, n int) time.Duration {
	file := s.Path(".tasks/tasks/" + taskID(n) + "-build.json")
	done := s.Command("tmux-ide", "task", "done", taskID(n))
	rest()
	if err := errors.Join(watcher.Add(filepath.Dir(file)), done.Start()); err != nil {
		s.T.Fatal(err)
	}
	defer func() { _ = done.Wait() }()
	var handedIn time.Time
	for limit := time.After(patience); ; {
		select {
		case event := <-watcher.Events:
			now := time.Now()
			switch text := s.Read(file); {
			case event.Name != file:
			case strings.Contains(text, `"status": "review"`) && handedIn.IsZero():
				handedIn = now
			case strings.Contains(text, `"status": "done"`) && !handedIn.IsZero():
				return now.Sub(handedIn)
			}
		case <-limit:
			s.T.Fatalf("task %d did not land\n%s", n, s.Dump())
		}
	}
}
