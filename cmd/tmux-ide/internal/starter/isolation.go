package starter

import (
	"context"
	"strings"

	"tmux-ide/reconcile/repo"
)

// FitIsolation comments out a template's worktrees where a launch would refuse them, and
// returns the reason that it has written there.
func FitIsolation(ctx context.Context, root, config string) (fitted, why string) {
	const setting = "  isolation: worktree"
	if !strings.Contains(config, "\n"+setting) {
		return config, ""
	}
	found := (&repo.Observer{Root: root}).Look(ctx, nil, true)
	if found.Trouble == "" {
		return config, ""
	}
	why = "The agents share one checkout, because " + oneLine(found.Trouble) + "."
	comment := "  # " + why + "\n  # For worktrees, " + found.Remedy + "; then uncomment this:\n  # "
	return strings.Replace(config, "\n"+setting, "\n"+comment+strings.TrimSpace(setting), 1), why
}
