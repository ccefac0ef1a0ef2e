package repo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tmux-ide/reconcile/job"
	"tmux-ide/schema/store"
)

// TestMain keeps the machine's git settings out.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.DevNull, "XDG_CONFIG_HOME": os.DevNull,
		"GIT_AUTHOR_NAME": "Ada", "GIT_AUTHOR_EMAIL": "ada@example.org", "GIT_COMMITTER_NAME": "Ada", "GIT_COMMITTER_EMAIL": "ada@example.org",
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// folder is somewhere to run a shell.
type folder struct {
	t   *testing.T
	dir string
}

// sh runs a script that must succeed. In it, save FILE TEXT writes a file and commits it.
func (f folder) sh(script string) string {
	f.t.Helper()
	const save = `save() { mkdir -p -- "$(dirname -- "$1")"; echo "$2" >"$1"; git add -- "$1"; git commit -qm "$2" -- "$1"; }; `
	cmd := exec.Command("sh", "-ec", save+script)
	cmd.Dir = f.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (f folder) shows(script, want string) {
	f.t.Helper()
	if got := f.sh(script); got != want {
		f.t.Fatalf("%s: got\n%s\nwant\n%s", script, got, want)
	}
}

// fixture is a project on the branch main, which has a.txt and b.txt.
type fixture struct {
	folder
	Worktree // with no Name
	gate     string
}

func newFixture(t *testing.T) *fixture { return newFixtureIn(t, ".") }

// newFixtureIn also marks the test as parallel.
func newFixtureIn(t *testing.T, prefix string) *fixture {
	t.Parallel()
	base, err := store.RealPath(t.TempDir())
	top := filepath.Join(base, "the shop")
	if err = errors.Join(err, os.MkdirAll(filepath.Join(top, prefix), 0o777)); err != nil {
		t.Fatal(err)
	}
	folder{t, top}.sh("git init -qb main --template= && mkdir .git/hooks")
	f := &fixture{folder: folder{t, filepath.Join(top, prefix)}}
	f.sh("echo a >a.txt; echo b >b.txt; git add .; git commit -qm Start")
	project, _ := Locate(f.dir)
	f.Worktree = Worktree{Project: project, Target: "main", Launched: "main", Timeout: time.Minute}
	return f
}

func (f *fixture) named(name string) Worktree {
	w := f.Worktree
	w.Name = name
	return w
}

func (f *fixture) run(work job.Work) job.Result { return work.Run(f.t.Context(), os.Environ()) }

func (f *fixture) succeeds(work job.Work) job.Result {
	f.t.Helper()
	result := f.run(work)
	if result.Failure != "" {
		f.t.Fatalf("%T failed: %s", work, result.Failure)
	}
	return result
}

// waits checks for a failure that is tried again, and refuses for one that goes to the agent.
func (f *fixture) waits(work job.Work, why string)   { f.t.Helper(); f.fails(work, true, why) }
func (f *fixture) refuses(work job.Work, why string) { f.t.Helper(); f.fails(work, false, why) }

func (f *fixture) fails(work job.Work, transient bool, why string) {
	f.t.Helper()
	before := f.sh("git rev-parse main")
	if result := f.run(work); result.Transient != transient || !strings.Contains(result.Failure, why) {
		f.t.Fatalf("%T: got %+v, want a failure with %q that is transient=%v", work, result, why, transient)
	}
	f.shows("git rev-parse main", before)
}

func (f *fixture) checkout(agent, task string) Checkout {
	return Checkout{Worktree: f.named(agent), Branch: f.Branch(task)}
}

func (f *fixture) of(agent string) folder { return folder{f.t, f.Dir(agent)} }

// work has an agent do a task by running a script, and returns its landing.
func (f *fixture) work(agent, task, script string) Landing {
	f.t.Helper()
	f.succeeds(f.checkout(agent, task))
	f.of(agent).sh(script)
	return Landing{Worktree: f.named(Queue), Task: task, Source: agent, Branch: f.Branch(task), Gate: job.Shell{Command: f.gate, Timeout: time.Minute}}
}

func (f *fixture) pruning(l Landing) Pruning {
	return Pruning{Worktree: f.named(l.Source), Task: l.Task, Branches: []string{l.Branch}}
}

// hook leaves the writing to a shell. A parallel test's fork could inherit a descriptor of
// ours, and a file that is open for writing cannot be run.
func (f *fixture) hook(name, script string) {
	f.t.Helper()
	folder{f.t, filepath.Join(f.Common, "hooks")}.sh("cat >" + name + " <<'END'\n#!/bin/sh\n" + script + "\nEND\nchmod +x " + name)
}

// rebase is that of the agent ann.
func (f *fixture) rebase() error {
	_, err := Rebase(f.t.Context(), f.Project, "ann", f.Target, os.Environ())
	return err
}

func (f *fixture) says(err error, want string) {
	f.t.Helper()
	if got := fmt.Sprint(err); want == "" && err != nil || !strings.Contains(got, want) {
		f.t.Fatalf("got the error %q, want %q", got, want)
	}
}

const (
	subjects    = "git log --reverse --format=%s main | xargs"
	ourBranches = "git for-each-ref --format='%(refname:short)' refs/heads/tmux-ide | xargs"
)
