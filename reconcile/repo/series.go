package repo

import (
	"context"
	"os"
	"slices"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/schema/state"
)

// series is the commits that a task's branch has, and the target's tip has not.
type series struct {
	head, tip string
	// base is where its own commits start. That is not the tip if the user has since amended
	// or taken back what the branch was cut from, which must not come back with it.
	base   string
	empty  bool
	onTip  bool // it can land as it is
	merges bool // a rebase would drop these, with whatever was changed in them
}

// noteBase remembers that a branch is about to be put on a commit of the target.
func (p Project) noteBase(branch, commit string) error {
	path := p.kept("bases", branch)
	earlier, _ := os.ReadFile(path) // they count too, should the rebase be given up
	return state.WriteFile(path, append(earlier, commit+"\n"...))
}

func (p Project) series(ctx context.Context, g git.Runner, branch, head, tip string) (series, error) {
	out, err := g.Run(ctx, "rev-list", "--topo-order", "--parents", head, "^"+tip, "--")
	bases, _ := os.ReadFile(p.kept("bases", branch)) // without any, all of the commits are its own
	s := series{head: head, tip: tip, base: tip, empty: true}
	for line := range strings.Lines(out) {
		commits := strings.Fields(line)
		if !s.merges && strings.Contains(string(bases), commits[0]) {
			s.base = commits[0]
			break
		}
		s.empty, s.onTip, s.merges = false, s.onTip || slices.Contains(commits[1:], tip), s.merges || len(commits) > 2
	}
	return s, err
}

// combining is the command line that puts the series and the tip together, in a checkout of
// its head. None of the user's settings can make that touch other branches, or rewrite more
// than it must.
func (s series) combining(target string) []string {
	settings := []string{"-c", "rebase.updateRefs=false", "-c", "rebase.rebaseMerges=false", "-c", "rerere.enabled=false", "-c", noUpkeep}
	if s.merges {
		return append(settings, "merge", "--quiet", "--ff", "--no-edit", "--no-autostash", "--no-verify-signatures", "--message", "Merge "+target, s.tip)
	}
	return append(settings, "rebase", "--quiet", "--no-autostash", "--no-autosquash", "--no-fork-point", "--onto", s.tip, s.base)
}

// Settings for git -c.
const (
	noHooks  = "core.hooksPath=" + os.DevNull
	noUpkeep = "maintenance.auto=false" // every commit sees to that
)
