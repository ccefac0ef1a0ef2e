package live

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/apply"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// Environment is that of the shell that launched a project or, if it is not running, our own.
func Environment(ctx context.Context, root string) []string {
	server := tmux.NewServer(os.Environ())
	sessions, _ := observe.Sessions(ctx, server) // without them, ours has to do
	for _, s := range sessions {
		if s.Record.Root != root {
			continue
		}
		env, err := apply.Environment(ctx, server, root, s.ID)
		if err != nil {
			break
		}
		for i, variable := range env {
			if path, isPath := strings.CutPrefix(variable, "PATH="); isPath {
				ours := func(dir string) bool { return strings.HasPrefix(dir, state.Project(root)) }
				env[i] = "PATH=" + strings.Join(slices.DeleteFunc(filepath.SplitList(path), ours), ":")
			}
		}
		return env
	}
	return reconcile.Environ()
}
