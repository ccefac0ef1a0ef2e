package e2e

import (
	"testing"

	"tmux-ide/observe/journal"
)

func TestGateDoesNotSeeTheOutputOfAnEarlierRun(t *testing.T) {
	u := newCoders(t)
	u.Write(".gitignore", "out/\ncache/\n")
	u.commit()
	const settings = "  worktree_setup: mkdir -p cache\n  gate: test ! -e out/built && mkdir out && touch out/built && echo run >>cache/runs\n"
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn+settings)
	for _, id := range []string{"001", "002"} {
		u.assign(id, once("save "+id+" "+id))
		u.awaitTask(id, "done")
	}
	equal(u, "returned tasks", u.events(journal.Returned, ""), nil)
	equal(u, "the set-up's directory", u.Read(".worktrees/.queue/cache/runs"), "run\nrun\n")
}
