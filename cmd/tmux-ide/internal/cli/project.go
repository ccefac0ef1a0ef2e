package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
)

// projectRoot returns the root of the project that args name. Without arguments, that is the project that contains the
// working directory, or else the project of the caller's pane.
func projectRoot(args []string) (string, error) {
	ctx := context.Background()
	if len(args) > 0 {
		return resolveProjectArgument(ctx, args[0])
	}
	root, err := findProjectRoot(ctx, ".")
	if paneRoot := os.Getenv(state.EnvRoot); isConfigNotFound(err) && paneRoot != "" {
		return reconcile.FollowMove(ctx, paneRoot)
	}
	return root, err
}

// findProjectRoot returns the root of the innermost project that contains directory. A launched project counts even
// while a checkout has removed its ide.yml.
func findProjectRoot(ctx context.Context, directory string) (string, error) {
	root, err := store.Find(directory)
	path, _ := store.RealPath(directory) // store.Find has reported any failure
	for ; len(path) > len(root) && path != "/"; path = filepath.Dir(path) {
		if reconcile.WasLaunched(path) {
			return reconcile.FollowMove(ctx, path)
		}
	}
	if err == nil {
		return root, claimRoot(ctx, root)
	}
	if root = runningAround(directory); root != "" {
		return reconcile.FollowMove(ctx, root)
	}
	return "", err
}

// claimRoot relocates the project at root if it has moved there.
func claimRoot(ctx context.Context, root string) error {
	err := reconcile.ClaimRoot(ctx, root)
	updatePaneEnvironment()
	return err
}

// updatePaneEnvironment corrects the paths that this process has inherited from a pane that is older than a move of its project.
func updatePaneEnvironment() {
	formerRoot := os.Getenv(state.EnvRoot)
	if formerRoot == "" {
		return
	}
	relocation := plan.NewRelocation(formerRoot, reconcile.FindCurrentRoot(formerRoot, os.Getenv(state.EnvIncarnation)))
	for _, name := range []string{state.EnvRoot, state.EnvSpool} {
		if path := os.Getenv(name); path != "" {
			_ = os.Setenv(name, relocation.TranslatePath(path)) // it fails only for an invalid name
		}
	}
}

func isConfigNotFound(err error) bool {
	return err != nil && schema.AsFailure(err).Code == schema.CodeConfigNotFound
}

// runningAround finds the nearest project around dir by its session, which lives
// on when a checkout takes ide.yml away.
func runningAround(dir string) (root string) {
	path, err := store.RealPath(dir)
	if err != nil {
		path, _ = filepath.Abs(dir) // the folder may have been moved or removed
	}
	sessions, _ := observe.Sessions(context.Background(), tmux.NewServer(os.Environ())) // the missing file is the error to show
	for _, session := range sessions {
		if candidate := session.Record.Root; len(candidate) > len(root) && strings.HasPrefix(path+"/", candidate+"/") {
			root = candidate
		}
	}
	return root
}

// watchedRoot is projectRoot for a command that suits an adopted session too: the one that
// args name, or else the caller's own, or else the only one.
func watchedRoot(ctx context.Context, args []string) (string, error) {
	root, err := projectRoot(args)
	if !isConfigNotFound(err) {
		return root, err
	}
	server := tmux.NewServer(os.Environ())
	if session, _ := namedSession(ctx, server, args, ""); session != nil && session.Record.Root != "" {
		return session.Record.Root, nil
	}
	sessions, _ := observe.Sessions(ctx, server) // the missing project is the error to show
	sessions = slices.DeleteFunc(sessions, func(s *observe.Session) bool { return !state.Adopted(s.Record.Root) })
	if len(sessions) == 1 && len(args) == 0 {
		return sessions[0].Record.Root, nil
	}
	return "", err
}

func namedSession(ctx context.Context, server tmux.Server, args []string, root string) (*observe.Session, error) {
	sessions, err := observe.Sessions(ctx, server)
	if err != nil {
		return nil, err
	}
	if len(sessions) == 0 {
		return nil, schema.Failf(schema.CodeNotRunning, "no tmux session is running")
	}
	var names []string
	for _, s := range sessions {
		names = append(names, s.Name)
	}
	if len(args) > 0 {
		if i := slices.Index(names, args[0]); i >= 0 {
			return sessions[i], nil
		}
		return nil, schema.Failf(schema.CodeSessionNotFound, "no session is named %q; tmux has %s", args[0], strings.Join(names, ", "))
	}
	i := slices.IndexFunc(sessions, func(s *observe.Session) bool { return root != "" && s.Record.Root == root })
	if pane := os.Getenv("TMUX_PANE"); i < 0 && pane != "" {
		own, _ := tmux.Do(ctx, server, tmux.Command{"display-message", "-p", "-t", pane, "#{session_id}"}) // the pane may be gone
		i = slices.IndexFunc(sessions, func(s *observe.Session) bool { return slices.Contains(own, s.ID) })
	}
	if i < 0 {
		return nil, schema.Failf(schema.CodeUsage, "say which session; tmux has %s", strings.Join(names, ", "))
	}
	return sessions[i], nil
}

// look returns the project as the loop sees it, and changes nothing.
func look(ctx context.Context, args []string) (*reconcile.View, error) {
	root, err := watchedRoot(ctx, args)
	if err != nil {
		return nil, err
	}
	collectRarely()
	return reconcile.Do(ctx, root, reconcile.Request{Op: reconcile.OpLook})
}

// taskStore opens the project around the working folder, else the one whose
// pane this is, else the working folder itself.
func taskStore() (*store.Store, error) {
	collectRarely()
	if root, err := store.Find("."); err == nil {
		err = claimRoot(context.Background(), root) // before Open, which locates the state directory
		return store.Open(root), err
	}
	dir, what := ".", "the working folder"
	if root := os.Getenv(state.EnvRoot); root != "" {
		current, err := reconcile.FollowMove(context.Background(), root)
		if err != nil {
			return nil, err
		}
		dir, what = current, "$"+state.EnvRoot
	}
	root, err := store.RealPath(dir)
	if err != nil {
		return nil, schema.Failf(schema.CodeConfigNotFound, "cannot open %s: %v", what, err)
	}
	return store.Open(root), nil
}

// openFolder opens the directory or known project that args name, or the working directory, and never a parent.
func openFolder(args []string) (*store.Store, error) {
	dir := append(args, ".")[0]
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		root, err := findKnownProject(context.Background(), dir)
		if err != nil && schema.AsFailure(err).Code != schema.CodeConflict {
			err = schema.Failf(schema.CodeNotFound, "there is no folder %s, and no known project has that name", dir)
		}
		return store.Open(root), err
	}
	root, err := store.RealPath(dir)
	return store.Open(root), err
}
