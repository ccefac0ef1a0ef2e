package repo

import (
	"strings"
	"testing"
)

func TestWhatIsLeftInAWorktreeIsKept(t *testing.T) {
	for name, c := range map[string]struct{ work, kept string }{
		"untracked":  {"echo left >./-c; cp ./-c c", "tmux-ide/1"},
		"to folder":  {"rm a.txt; mkdir a.txt; touch a.txt/x; echo left >c", "tmux-ide/1"},
		"detached":   {"git switch -q --detach; save c left", "tmux-ide/kept-ann-"},
		"own branch": {"git switch -qc side; echo left >c", "tmux-ide/kept-ann-"},
		"in a merge": {"git switch -qc side; save a.txt x; git switch -q -; save a.txt y; git merge side || echo left >c", "tmux-ide/1"},
		"in a rebase": {
			"git switch -qc side; save a.txt x; git switch -q -; save a.txt y; git rebase side || echo left >c", "tmux-ide/kept-ann-",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.work("ann", "1", c.work)
			f.hook("pre-commit", "exit 1")
			kept := f.succeeds(f.checkout("ann", "2")).Output
			if !strings.HasPrefix(kept, c.kept) {
				t.Fatalf("it was kept on %q", kept)
			}
			f.shows("git show "+kept+":c", "left")
			f.of("ann").shows("git status --short --branch; git diff main", "## tmux-ide/2")
		})
	}
}

func TestBranchOfAnEarlierTaskWithThatIDIsKept(t *testing.T) {
	f := newFixture(t)
	f.sh("git switch -qc tmux-ide/1; save c old; git switch -q main")
	f.shows("git show "+f.succeeds(f.checkout("ann", "1")).Output+":c", "old")
	f.of("ann").shows("git diff main", "")
}

func TestBranchWithNoWorkYetIsCutAgain(t *testing.T) {
	f := newFixture(t)
	f.work("ann", "1", "true")
	f.sh("save c dependency")
	again := f.checkout("ann", "1")
	again.Continues = true
	f.succeeds(again)
	f.of("ann").shows("cat c; echo draft >d", "dependency")
	f.sh("save e later")
	f.succeeds(again)
	f.of("ann").shows("git status --short", "?? d")
}

func TestWorkOnNoBranchIsAdopted(t *testing.T) {
	f := newFixture(t)
	f.succeeds(f.named("ann"))
	f.of("ann").sh("save c one; echo draft >d")
	checkout := f.checkout("ann", "1-2")
	checkout.Adopts = true
	f.succeeds(checkout)
	f.of("ann").shows("cat c; git status --short --branch", "one\n## tmux-ide/1-2\n?? d")
}

func TestPruningKeepsWhatHasNotLanded(t *testing.T) {
	f := newFixture(t)
	f.work("bob", "1", "save d abandoned")
	f.succeeds(f.checkout("bob", "9"))
	landing := f.work("ann", "1-2", "save c one")
	f.sh("save e user")
	f.succeeds(landing)
	f.of("ann").sh("save c afterthought")
	pruning := f.pruning(landing)
	pruning.Branches = append(pruning.Branches, f.Branch("1"))
	if kept := f.succeeds(pruning).Output; kept != "tmux-ide/1-2 tmux-ide/1" {
		t.Fatalf("it kept %q", kept)
	}
	f.shows(ourBranches, "tmux-ide/1 tmux-ide/1-2 tmux-ide/9")
}

func TestLandingThatTheUserUndidKeepsItsBranch(t *testing.T) {
	f := newFixture(t)
	landing := f.work("ann", "1", "save c one")
	f.succeeds(landing)
	f.sh("git reset -q --hard HEAD~")
	f.succeeds(f.pruning(landing))
	f.shows("git show tmux-ide/1:c", "one")
}

func TestAnotherGitAtWorkIsNothingToKeep(t *testing.T) {
	f := newFixture(t)
	f.succeeds(f.named("ann"))
	f.sh("save c later; touch .git/worktrees/ann/index.lock")
	f.waits(f.checkout("ann", "1"), "index.lock")
	f.sh("rm .git/worktrees/ann/index.lock")
	f.succeeds(f.checkout("ann", "1"))
	f.shows(ourBranches, "tmux-ide/1")
}
