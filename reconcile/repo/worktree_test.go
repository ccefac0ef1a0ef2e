package repo

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestWorktreesAreMadeSideBySideAndOutOfSight(t *testing.T) {
	f := newFixture(t)
	f.sh("save .gitignore '.env\nbuilt'; mkdir 'a b'; echo secret >.env; echo deep >'a b/.env'")
	f.Copy, f.Setup = []string{"**/.env", "absent"}, `echo "$TMUX_IDE_WORKTREE" >>built`
	var all sync.WaitGroup
	for _, name := range []string{"ann", "bob", "cy", "di", "ann"} {
		all.Go(func() {
			if result := f.run(f.named(name)); result.Failure != "" {
				t.Error(result.Failure)
			}
		})
	}
	all.Wait()
	f.of("ann").shows("cat .env 'a b/.env' built; find . -name .env | wc -l | xargs", "secret\ndeep\nann\n2")
	f.shows("git status --short", "")
}

func TestSetUpIsTriedAgainOnTheNewTip(t *testing.T) {
	f := newFixture(t)
	f.Setup = "sh setup.sh"
	f.sh("save setup.sh 'echo broken; exit 3'")
	f.waits(f.named("ann"), "broken")
	f.sh("save setup.sh 'touch built'")
	f.waits(f.named("ann"), "worktree_setup has left changes that git does not ignore: built")
	f.sh("save .gitignore built")
	f.succeeds(f.named("ann"))
}

func TestCopiesNeverLand(t *testing.T) {
	f := newFixture(t)
	f.sh("save .env.example sample; echo secret >.env") // and not ignored
	f.Copy, f.gate = []string{".env*"}, "test -e .env"
	f.succeeds(f.work("ann", "1", "save .env.example changed; save .envrc new"))
	f.shows("cat .env.example .envrc", "changed\nnew")

	f.refuses(f.work("ann", "2", "save .env leaked; git rm -q --cached .env; git commit -qm undone; save c x"), "have .env, which was copied in")

	landing := f.work("bob", "3", "echo x >d")
	done, err := Commit{Dir: f.Dir("bob"), Paths: []string{"."}, Message: "All", Root: f.Dir("bob")}.Make(t.Context(), nil)
	if f.says(err, ""); strings.Join(done.Files, " ") != "d" {
		t.Fatalf("it committed %q", done.Files)
	}
	f.succeeds(landing)
}

func TestTrackedFilesAreNotCopied(t *testing.T) {
	f := newFixture(t)
	f.sh("git branch mission; save config/only-on-main x")
	f.Target, f.Copy, f.gate = "mission", []string{"config"}, "test ! -e config/only-on-main"
	f.succeeds(f.work("ann", "1", "save c x"))
}

func TestOthersFoldersAreLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.succeeds(f.named("ann"))
	f.sh("mkdir .worktrees/notes; touch .worktrees/notes/x; git worktree add -q .worktrees/mine; cp -R . ../copy")
	f.waits(f.named("notes"), "is not ours")
	f.waits(f.named("mine"), "is not ours")

	// The worktrees in a copy of the project still belong to the original.
	f.dir = filepath.Join(f.dir, "../copy")
	f.Project, _ = Locate(f.dir)
	f.waits(f.checkout("ann", "1"), "is not ours")
}

func TestGitNeverFallsThroughToTheUsersCheckout(t *testing.T) {
	f := newFixture(t)
	f.sh("echo mine >a.txt; echo mine >new")
	f.succeeds(f.named("ann"))
	f.sh("rm .worktrees/ann/.git; git branch other")
	_, err := Rebase(t.Context(), f.Project, "ann", "other", os.Environ())
	f.says(err, "not a git repository")
	f.shows("git status --short", " M a.txt\n?? new")
}

func TestWorktreeDeletedByHandComesBackWithItsBranch(t *testing.T) {
	f := newFixture(t)
	f.work("ann", "1", "save c one")
	f.sh("rm -rf .worktrees")
	again := f.checkout("ann", "1")
	again.Continues = true
	f.succeeds(again)
	f.of("ann").shows("cat c; git branch --show-current", "one\ntmux-ide/1")
}

func TestOnlyWhatIsCleanAndMergedIsRemoved(t *testing.T) {
	for name, c := range map[string]struct{ work, why string }{
		"untracked": {"touch c", "uncommitted changes: c"},
		"staged":    {"echo x >a.txt; git add a.txt", "uncommitted changes: a.txt"},
		"commits":   {"save c x", "commits that are not on main"},
		"detached":  {"git switch -q --detach; save c x", "commits that are not on main"},
		"submodule": {"git -c protocol.file.allow=always submodule -q update --init; touch lib/unsaved", "uncommitted changes: lib/unsaved"},
		"nothing":   {"true", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh("git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm lib")
			f.work("ann", "1", c.work)
			if c.why != "" {
				f.waits(Removal{Worktree: f.named("ann")}, c.why)
				return
			}
			f.succeeds(Removal{Worktree: f.named("ann")})
			f.shows("ls .worktrees; git worktree list | wc -l | xargs", "1")
		})
	}
}

func TestHalfMadeWorktreeIsRemoved(t *testing.T) {
	f := newFixture(t)
	f.hook("post-checkout", "echo no; exit 1")
	f.waits(f.named("ann"), "no")
	f.succeeds(Removal{Worktree: f.named("ann")})
	f.shows("ls .worktrees", "")
}
