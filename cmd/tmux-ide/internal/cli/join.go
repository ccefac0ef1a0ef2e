package cli

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

func (a *app) joinCommand() *cobra.Command {
	var detach bool
	var name string
	cmd := &cobra.Command{
		Use:   "join [dir]",
		Short: "Launch a clone as a worker, which offers its agents to the fleet",
		Long: `Launch the session, and let the machine that holds .tasks give its agents tasks, through
the Redis of ide.yml's fleet. Task commands here then act on that machine's tasks. The
clone stays a worker, also after stop, until leave.`,
		Example: "  tmux-ide join --detach\n  tmux-ide join --name build-box",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !regexp.MustCompile(`^[\w.-]{0,64}$`).MatchString(name) {
				return schema.Failf(schema.CodeUsage, "a worker's name is up to 64 letters, digits, dots, dashes and underscores")
			}
			root, err := projectRoot(args)
			if err != nil {
				return err
			}
			member, err := reconcile.Join(cmd.Context(), root, name)
			if err != nil {
				return err
			}
			if !a.json {
				fmt.Fprintf(a.stdout, "This clone is the worker %s.\n", member.Name)
			}
			if store.Open(root).Config().Settings().Isolation != schema.IsolateWorktree {
				fmt.Fprintln(a.stderr, "tmux-ide: isolation is shared, so what agents change here stays in this clone; with isolation: worktree it goes to the merge queue")
			}
			return a.launch(cmd.Context(), root, detach)
		},
	}
	cmd.Flags().BoolVar(&detach, "detach", false, "do not attach")
	cmd.Flags().StringVar(&name, "name", "", "this worker's `name`; by default the host's, with four letters after it")
	return cmd
}

func (a *app) leaveCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:     "leave [dir]",
		Short:   "Stop a worker's session, and make the clone an ordinary project again",
		Example: "  tmux-ide leave",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := projectRoot(args)
			if err != nil {
				return err
			}
			home := fleet.HomeOf(root)
			if !state.Joined(root) {
				return schema.Failf(schema.CodeNotFound, "this project has not joined a fleet")
			}
			kept := slices.DeleteFunc(home.Petitions(), func(p fleet.Petition) bool {
				return p.Request.Reads() || p.Request.Task != nil && p.Request.Task.Kind == store.OpRelease
			})
			if len(kept) > 0 && !force {
				return schema.Failf(schema.CodeConflict, "the controller has yet to get %s from here; let this worker run until it has, or discard that with --force", countOf(len(kept), "result"))
			}
			surviveHangup()
			if _, err := drive(cmd.Context(), root, reconcile.Request{Op: reconcile.OpStop}); err != nil && !isNotRunning(err) {
				return err
			}
			if err := home.Leave(); err != nil {
				return err
			}
			return emitLine(a, map[string]bool{"left": true}, "This clone has left the fleet.")
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "discard results that the controller has not had")
	return cmd
}
