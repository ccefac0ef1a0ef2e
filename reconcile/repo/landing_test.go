package repo

import (
	"testing"

	"tmux-ide/schema"
)

func TestLandingIsRebasedGatedAndDoneOnce(t *testing.T) {
	f := newFixture(t)
	f.gate = "git rev-parse HEAD >>../../../gated; touch litter; echo litter >>a.txt"
	one, two := f.work("ann", "1", "save c.txt one"), f.work("bob", "2", "save d.txt two")
	first, second := f.succeeds(one).Commit, f.succeeds(two).Commit
	if again := f.succeeds(one).Commit; again != first {
		t.Fatalf("it landed as %s, and then as %s", first, again)
	}
	f.shows("cat ../gated; git rev-parse main", first+"\n"+second+"\n"+second)
	f.shows(subjects+"; cat a.txt d.txt; git status --short", "Start one two\na\ntwo")
	f.succeeds(f.pruning(one))
	f.succeeds(f.pruning(two))
	f.shows(ourBranches, "")
}

func TestNothingToLandNamesNoCommit(t *testing.T) {
	f := newFixture(t)
	f.gate = "false"
	idle := f.work("ann", "1", "true")
	for range 2 {
		if commit := f.succeeds(idle).Commit; commit != "" {
			t.Fatalf("it landed as %s", commit)
		}
	}
}

func TestWhatGoesBackToTheAgent(t *testing.T) {
	for name, c := range map[string]struct{ work, why string }{
		"conflict":     {"save a.txt mine", "conflicts with main in a.txt"},
		"gate":         {"save bad x", "bad is there"},
		"gate on both": {"save old x", "old and new"},
		"modified":     {"save c x; echo more >>c", "uncommitted changes: c"},
		"untracked":    {"echo x >'né w'", "uncommitted changes: né w"},
		"scope":        {"save secret/key x", "outside your scope (!secret): secret/key"},
		"tasks":        {"save .tasks/mission.json x", "change .tasks/mission.json"},
		"mid-rebase":   {"save c x; git rebase HEAD~ --exec false || true", "middle of a rebase"},
		"off branch":   {"save c x; git switch -qc side HEAD~; save d y", "had left the branch"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.gate = "if [ -e bad ]; then echo bad is there; exit 1; fi; if [ -e old -a -e new ]; then echo old and new; exit 1; fi"
			landing, next := f.work("ann", "1", c.work), f.work("bob", "2", "save fine fine")
			landing.Scope = schema.Scope{"!secret"}
			f.sh("git config rerere.enabled true; save a.txt theirs; save new new")
			f.refuses(landing, c.why)
			f.succeeds(next)
			f.shows(subjects, "Start theirs new fine")
		})
	}
}

func TestConflictIsResolvedWithRebase(t *testing.T) {
	f := newFixture(t)
	f.sh("git config rebase.updateRefs true; git config rebase.autoStash true")
	landing := f.work("ann", "1", "save a.txt mine; git branch marker; save c more")
	marker := f.sh("save a.txt theirs; git rev-parse marker")
	f.refuses(landing, "conflicts")
	f.says(f.rebase(), "in conflict: a.txt")
	f.says(f.rebase(), "a.txt still has conflict markers")
	f.of("ann").sh("echo both >a.txt")
	f.says(f.rebase(), "")
	f.succeeds(landing)
	f.shows(subjects+"; cat a.txt; git rev-parse marker", "Start theirs mine more\nboth\n"+marker)
}

func TestRememberedResolutionIsStillAConflict(t *testing.T) {
	f := newFixture(t)
	landing := f.work("ann", "1", "save a.txt mine")
	f.sh("git config rerere.enabled true; git config rerere.autoUpdate true; save a.txt theirs")
	f.of("ann").sh("git merge main || true; echo both >a.txt; git commit -qam Merge; git reset -q --hard HEAD~")
	f.refuses(landing, "conflicts with main")
}

func TestWhatWasDoneInAMergeLands(t *testing.T) {
	for name, later := range map[string]string{"on the tip": "true", "behind it": "save e later"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.gate = "true"
			landing := f.work("ann", "1", "save c mine")
			f.sh("save d theirs")
			f.of("ann").sh("git merge -q --no-commit main; echo adapted >c; git commit -qam Merge")
			f.sh(later)
			f.says(f.rebase(), "")
			f.sh("save f last")
			f.succeeds(landing)
			f.shows("cat c d f", "adapted\ntheirs\nlast")
		})
	}
}

func TestCommitsThatTheUserTookBackDoNotReturn(t *testing.T) {
	for name, c := range map[string]struct{ rewrite, want string }{
		"reset": {"git reset -q --hard HEAD~", "Start mine"},
		"amend": {"git rm -q .tasks/oops; echo x >x; git add x; git commit -q --amend -m amended", "Start amended mine"},
	} {
		for _, rebases := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				f := newFixture(t)
				f.sh("save .tasks/oops oops")
				landing := f.work("ann", "1", "save c mine")
				if f.sh(c.rewrite); rebases {
					f.says(f.rebase(), "")
				}
				f.succeeds(landing)
				f.shows(subjects, c.want)
			})
		}
	}
}

func TestCommitDuringTheGateIsGatedToo(t *testing.T) {
	f := newFixture(t)
	f.gate = "[ ! -e new ] || exit 3; cd ../..; touch new; git add new; git commit -qm new"
	if result := f.run(f.work("ann", "1", "save c mine")); result.Failure == "" || result.Transient {
		t.Fatalf("got %+v", result)
	}
	f.shows(subjects, "Start new")
}

func TestLandingOnABranchThatIsNotCheckedOut(t *testing.T) {
	f := newFixture(t)
	f.Target = "mission/paging"
	f.succeeds(f.work("ann", "1", "save c one"))
	f.shows(subjects+"; git show mission/paging:c; git status --short", "Start\none")
	f.succeeds(Showing{f.named(Checks)})
	f.of(Checks).shows("cat c", "one")

	f.sh("git worktree add -q ../elsewhere mission/paging; echo edited >../elsewhere/c")
	landing := f.work("ann", "2", "save c two")
	f.waits(landing, "/elsewhere; commit or stash")
	f.sh("git -C ../elsewhere restore c")
	f.succeeds(landing)
	f.shows("cat ../elsewhere/c", "two")
}

func TestProjectInASubFolder(t *testing.T) {
	f := newFixtureIn(t, "apps/web")
	f.sh("echo secret >.env; save ../../.gitignore .env")
	f.Copy, f.Setup, f.gate = []string{".env"}, "test -e a.txt", "test -e src/c -a -e .env"
	landing := f.work("ann", "1", "save src/c one; save ../lib/d two")
	landing.Scope = schema.Scope{"src"}
	f.refuses(landing, "../lib/d")
	landing.Scope = schema.Scope{"src", "../lib"}
	f.succeeds(landing)
	f.shows("cat src/c ../lib/d; git status --short", "one\ntwo")
	f.refuses(f.work("ann", "2", "save .tasks/x x"), "change .tasks/x")
}

func TestWorkOutlivesItsWorktree(t *testing.T) {
	f := newFixture(t)
	one := f.work("ann", "1", "save c one")
	two := f.work("ann", "2", "save d two")
	f.succeeds(one)
	f.sh("rm -rf .worktrees; save e user")
	f.succeeds(two)
	f.shows(subjects, "Start one user two")
	f.succeeds(f.pruning(one))
	f.succeeds(f.pruning(two))
	f.shows(ourBranches, "")

	// What it had not committed went with the worktree, so it is not done.
	lost := f.work("bob", "4", "echo draft >f")
	f.sh("rm -rf .worktrees")
	if result := f.run(lost); !result.Gone {
		t.Fatalf("got %+v for work that was deleted", result)
	}
	two.Task, two.Branch = "3", f.Branch("3")
	if result := f.run(two); !result.Gone {
		t.Fatalf("got %+v for work that is nowhere", result)
	}
}

func TestFileNamesAreText(t *testing.T) {
	f := newFixture(t)
	f.gate = "true"
	const names = `'-n' 'a b' '*.txt' 'née/日本' ':(top)x' "$(printf 'two\nlines')"`
	landing := f.work("ann", "1", "mkdir née; touch -- "+names+"; git add -A; git commit -qm names")
	f.sh("save c user; echo mine >'*.txt'; echo mine >>a.txt")
	f.waits(landing, "it changes *.txt, which")
	f.sh("rm '*.txt'")
	f.succeeds(landing)
	f.shows("ls -- "+names+" >/dev/null; git status --short", " M a.txt")
}
