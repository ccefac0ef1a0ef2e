package chat

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/reconcile/apply"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// environment lacks all by which a program could take itself for a pane, and ide.yml's credentials.
func environment(ctx context.Context, root string) []string {
	env := apply.RemoveCredentials(live.Environment(ctx, root), store.Open(root).Config())
	return slices.DeleteFunc(env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "TMUX_IDE_") || slices.Contains([]string{"TMUX", "TMUX_PANE", "CLAUDECODE"}, name)
	})
}

// installed is a provider as a project has it.
type installed struct {
	provider   Provider
	path, root string
	env        []string
}

func (p Provider) locate(root string, env []string) (installed, error) {
	if state.Adopted(root) {
		return installed{}, errors.New("this session is only adopted, and has no folder to ask about")
	}
	for _, variable := range env {
		list, isPath := strings.CutPrefix(variable, "PATH=")
		if !isPath {
			continue
		}
		for _, dir := range filepath.SplitList(list) {
			if path, err := exec.LookPath(filepath.Join(dir, string(p))); err == nil && filepath.IsAbs(dir) {
				return installed{p, path, root, env}, nil
			}
		}
	}
	return installed{}, fmt.Errorf("%s was not found on the PATH; install it, and launch the project from a shell that has it", p)
}
