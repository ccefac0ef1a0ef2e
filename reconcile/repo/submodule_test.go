package repo

import (
	"os"
	"strings"
	"testing"

	"tmux-ide/schema"
)

// allowLocal lets git clone a submodule from a path.
const allowLocal = "git -c protocol.file.allow=always "

// newSubmoduleFixture has the submodule lib, with l.txt and the nested submodule deep, with d.txt.
func newSubmoduleFixture(t *testing.T) *fixture {
	f := newFixture(t)
	f.sh(`cd ..; git init -qb main deep; (cd deep; save d.txt deep)
git init -qb main lib; cd lib; save l.txt lib; save .gitignore out; ` + allowLocal + `submodule -q add ../deep; git commit -qm deep`)
	f.sh(allowLocal + "submodule -q add ../lib; git commit -qm lib; " + allowLocal + "submodule -q update --init --recursive")
	f.sh(`git config submodule.recurse true; git remote add origin "$(dirname "$PWD")/remote"`)
	return f
}

func (f *fixture) commitAs(agent string, scope schema.Scope, paths ...string) error {
	commit := Commit{Dir: f.Dir(agent), Top: f.Top(agent), Root: f.Dir(agent), Scope: scope, Paths: paths, Message: "Work"}
	_, err := commit.Make(f.t.Context(), os.Environ())
	return err
}

func TestSubmoduleWorkMergesWhole(t *testing.T) {
	f := newSubmoduleFixture(t)
	f.sh("mv ../lib ../lib.offline; mv ../deep ../deep.offline")
	f.gate = "cat lib/new.c lib/deep/new.c"
	landing := f.work("ann", "1", "test -e lib/deep/d.txt; echo one >lib/new.c; echo two >lib/deep/new.c; echo draft >lib/draft")
	f.refuses(landing, "uncommitted changes: lib/")
	f.says(f.commitAs("ann", schema.Scope{"src"}, "lib/new.c"), "does not have lib/new.c")
	f.says(f.commitAs("ann", schema.Scope{"**/*.c"}, "lib/new.c", "lib/deep/new.c"), "")
	f.of("ann").shows("git -C lib status --short; rm lib/draft", "?? draft")
	f.sh("save c user")

	landing.Scope = schema.Scope{"lib/deep"}
	f.refuses(landing, "outside your scope (lib/deep): lib/new.c")
	landing.Scope = schema.Scope{"**/*.c"}
	f.succeeds(landing)
	f.shows("git status --short; cat lib/new.c lib/deep/new.c; git -C lib branch --show-current", "one\ntwo\nmain")

	f.succeeds(f.pruning(landing))
	f.succeeds(Removal{Worktree: f.named("ann")})
	f.work("bob", "2", "true")
	f.of("bob").shows("git status --short; cat lib/deep/new.c", "two")
}

func TestSubmoduleThatTheUserHasNotInitialized(t *testing.T) {
	f := newSubmoduleFixture(t)
	f.sh("git submodule -q deinit --all; rm -rf .git/modules")
	env := append(os.Environ(), "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=protocol.file.allow", "GIT_CONFIG_VALUE_0=always")
	if result := f.named("ann").Run(t.Context(), env); result.Failure != "" {
		t.Fatal(result.Failure)
	}
	f.succeeds(f.work("ann", "1", "test -e lib/deep/d.txt; (cd lib; save new.c one); git commit -qam bump"))
	f.shows("ls lib; git status --short; git config submodule.lib.url || true", "")
	f.shows("rm -rf .worktrees; "+allowLocal+"submodule -q update --init --recursive; cat lib/new.c lib/deep/d.txt", "one\ndeep")
}

func TestFilesInAnUnavailableSubmoduleAreKept(t *testing.T) {
	f := newSubmoduleFixture(t)
	f.sh("git submodule -q deinit --all; rm -rf .git/modules ../lib")
	landing := f.work("ann", "1", "echo precious >lib/new.c")
	f.says(f.commitAs("ann", nil, "lib"), "not checked out")
	f.refuses(landing, "lib/new.c")
	f.waits(Removal{Worktree: f.named("ann")}, "lib/new.c")
	kept := strings.Fields(f.succeeds(f.checkout("ann", "2")).Output)
	f.shows("cat "+kept[len(kept)-1]+"/new.c; git -C .worktrees/ann status --short", "precious")
}

func TestWorktreeWithoutSubmodulesGetsThem(t *testing.T) {
	f := newSubmoduleFixture(t)
	f.work("ann", "1", `rm -rf lib "$(git rev-parse --git-dir)/modules"; mkdir lib; echo mine >lib/l.txt`)
	f.succeeds(f.checkout("ann", "1"))
	f.of("ann").shows("cat lib/l.txt lib/deep/d.txt; git -C lib status --short", "mine\ndeep\n M l.txt")
}

func TestUnfinishedSubmoduleWorkIsSalvaged(t *testing.T) {
	f := newSubmoduleFixture(t)
	f.work("ann", "1", "echo left >lib/deep/new.c; git init -q scratch; echo note >scratch/note")
	f.succeeds(f.checkout("ann", "2"))
	f.of("ann").shows("git status --short; ls lib/deep", "d.txt")
	f.succeeds(Removal{Worktree: f.named("ann")})
	f.shows("git switch -q tmux-ide/1; cat lib/deep/new.c .worktrees/.kept-ann-*/scratch/note", "left\nnote")
}

func TestRebaseMergesInsideASubmodule(t *testing.T) {
	f := newSubmoduleFixture(t)
	const bump = "bump() { (cd lib; save $1 $2); git commit -qam $2; }; "
	ann := f.work("ann", "1", bump+"bump ann.c one; bump l.txt ann")
	f.succeeds(f.work("bob", "2", bump+"bump l.txt bob"))
	f.refuses(ann, "conflicts with main in lib")
	f.says(f.rebase(), "of the submodule lib are in conflict: l.txt")
	f.says(f.rebase(), "conflict markers")
	f.of("ann").sh("echo both >lib/l.txt")
	f.says(f.rebase(), "")
	f.succeeds(ann)
	f.shows("git status --short; cat lib/ann.c lib/l.txt", "one\nboth")
}

func TestLandingWaitsForTheUsersSubmoduleChanges(t *testing.T) {
	f := newSubmoduleFixture(t)
	landing := f.work("ann", "1", "(cd lib; save l.txt ann); git commit -qam bump")
	f.sh("echo mine >lib/l.txt")
	f.waits(landing, "l.txt, which you have changed too")
	f.sh("git -C lib commit -qam mine")
	f.waits(landing, "commits of your own")
	f.sh("git -C lib reset -q --hard HEAD~; echo mine >lib/other")
	f.succeeds(landing)
	f.shows("cat lib/l.txt lib/other", "ann\nmine")
}

func TestGitlinkThatCannotBeFetchedIsReturned(t *testing.T) {
	f := newSubmoduleFixture(t)
	f.refuses(f.work("ann", "1", "git init -q own; (cd own; save x x); git add own 2>/dev/null; git commit -qm own"), "no entry in .gitmodules")
	landing := f.work("bob", "2", "(cd lib; save new.c one); git commit -qam bump")
	landing.Source = ".elsewhere"
	f.refuses(landing, "submodule lib points at commit")
}

func TestTaskAddsASubmodule(t *testing.T) {
	f := newSubmoduleFixture(t)
	f.gate = "test -e extra/new.c"
	landing := f.work("ann", "1", allowLocal+"submodule -q add ../deep extra; (cd extra; save new.c one); git commit -qam extra")
	f.succeeds(f.checkout("ann", "2"))
	f.of("ann").shows("git status --short; ls", "a.txt\nb.txt\nlib")
	f.succeeds(landing)
	f.shows(allowLocal+"submodule -q update --init; cat extra/new.c", "one")
}

func TestPushIsRefusedUntilTheSubmoduleIsPushed(t *testing.T) {
	f := newSubmoduleFixture(t)
	f.sh("git config --unset submodule.recurse; git clone -q --bare . ../remote; git fetch -q")
	f.succeeds(f.work("ann", "1", "(cd lib; save new.c one); git commit -qam bump"))
	publication := Publication{Dir: f.Root, Branch: "main"}
	f.waits(publication, "lib")
	f.sh("git -C lib push -q origin HEAD:refs/heads/work")
	f.succeeds(publication)
}
