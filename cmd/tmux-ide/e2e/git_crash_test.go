package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-ide/observe/journal"
)

// crashScript has crash NAME, which kills the sandbox's daemon the first time that it is
// given that name.
const crashScript = `crash() { [ ! -e "$HOME/crashes/$1" ] && : >"$HOME/crashes/$1" && kill -9 "$daemon"; }
`

// crashingGit kills the daemon that runs it, at each distinct command of each stage of a task:
// before git starts and, if git writes, while it runs on and once it has ended. So each daemon
// gets one step further.
const crashingGit = crashScript + `read -r daemon <"$HOME/daemon"
if [ "$daemon" != $PPID ]; then
	case $(ps -o args= -p $PPID) in *" daemon run "*) ;; *) exec "$real" "$@" ;; esac
	daemon=$PPID; echo $daemon >"$HOME/daemon"
fi
step=new
[ -e "$HOME/tries-001" ] && step=worked
[ -e "$HOME/../project/one" ] && step=landed
step="$step ${PWD##*/}"
for arg; do case $arg in -c | --quiet | *[!a-z-]*) ;; *) step="$step $arg" ;; esac; done
crash "$step before" && exit 1
case $1 in status | rev-* | *-ref-format | symbolic-ref | for-each-ref | merge-base | ls-files | log | diff-tree) exec "$real" "$@" ;; esac
crash "$step during"
"$real" "$@"
status=$?
crash "$step after"
exit $status
`

func TestKilledAtEachStepWithGit(t *testing.T) {
	u := newCoders(t)
	u.Write(".gitignore", ".env\n")
	u.commit()
	u.Write(".env", "secret\n")
	u.must(os.Mkdir(u.home("crashes"), 0o700))
	u.Write(u.home("daemon"), "\n")
	u.Write(u.home("crash.sh"), crashScript+`daemon=$(cat "$HOME/daemon"); crash "$1" && exit 1; test -e .env`)
	u.install("git", "real="+u.sh("command -v git")+"\n"+crashingGit)
	u.Write("a.txt", "mine\n")
	// The user commits meanwhile, so that there is something to rebase onto.
	u.assign("001", once(`save one one; (cd "$TMUX_IDE_ROOT"; git commit -q --allow-empty --only -m User)`))
	u.Write("ide.yml", oneRow(coder("Ann"))+worktreesOn+"  worktree_copy: [.env]\n  worktree_setup: sh ~/crash.sh setup\n  gate: sh ~/crash.sh gate\n")
	u.Try("tmux-ide", "--detach") // its daemon may die before it answers
	crashes := func() []string { names, _ := filepath.Glob(u.home("crashes/*")); return names }
	pruned := func() bool {
		records, _ := filepath.Glob(u.Path(".git/tmux-ide/landing-*"))
		return u.Read("one") != "" && records == nil
	}
	for !pruned() {
		seen := len(crashes())
		u.Await("it gets further", func() bool { return len(crashes()) > seen || pruned() })
	}
	u.shows(taskBranches, "")

	u.shows(subjects+"; git rev-list -g main | wc -l; cat a.txt one .worktrees/ann/.env; ls -A .worktrees", "Work Work User one 4 mine one secret .queue ann")
	u.shows("git status --short; git -C .worktrees/ann status --short; git worktree list | wc -l; cat ~/tries-001 | wc -l", "M a.txt ?? .tasks/ ?? ide.yml 3 1")
	equal(u, "attempts, and events of completion", []int{len(u.task("001").Attempts), len(u.events(journal.Completion, "has landed"))}, []int{1, 1})
	u.contains(strings.Join(crashes(), "\n"), "setup", "gate", "new project worktree add", "new ann switch --no-track --force-create after",
		"worked .queue rebase", "worked project merge --ff-only", "landed ann switch --detach after", "landed project update-ref -d after")
	t.Logf("it was killed %d times", len(crashes()))
}
