package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// exitDrift is the status of reconcile --exit-code when there is drift.
const exitDrift exitCode = 2

// reconciled is the result of reconcile.
type reconciled struct {
	Converged bool        `json:"converged"`
	Actions   []plan.Step `json:"actions"`
	Waiting   []plan.Wait `json:"waiting"`
}

func (a *app) reconcileCommand() *cobra.Command {
	var dryRun, watch, exitOnDrift bool
	var rev string
	cmd := &cobra.Command{
		Use:   "reconcile [dir]",
		Short: "Converge once, or show what that would do",
		Long: `Bring the session to what the files declare, starting it if need be. This also
approves what git has brought, and undoes dragged borders and hand-made
splits, whose panes are parked. It starts no daemon.`,
		Example: `  tmux-ide reconcile --dry-run
  tmux-ide reconcile --dry-run --exit-code --json
  tmux-ide reconcile --dry-run --rev origin/main
  tmux-ide reconcile
  tmux-ide reconcile --watch`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if watch && (dryRun || exitOnDrift) {
				return schema.Failf(schema.CodeUsage, "--watch goes with neither --dry-run nor --exit-code")
			}
			if cmd.Flags().Changed("rev") && (!dryRun || rev == "") {
				return schema.Failf(schema.CodeUsage, "--rev takes a git revision, and goes only with --dry-run")
			}
			root, err := projectRoot(args)
			if err != nil {
				return err
			}
			view, err := a.reconcile(cmd.Context(), root, dryRun, rev)
			if err != nil {
				return err
			}
			if watch {
				return a.watch(cmd.Context(), view)
			}
			if err := a.printReconciled(view, dryRun); err != nil {
				return err
			}
			if exitOnDrift && (!view.Converged || len(view.Actions) > 0) {
				return exitDrift
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the plan and change nothing")
	cmd.Flags().StringVar(&rev, "rev", "", "with --dry-run, plan from the ide.yml and .tasks of this git `revision`")
	cmd.Flags().BoolVar(&watch, "watch", false, "stay in the foreground and keep converging")
	cmd.Flags().BoolVar(&exitOnDrift, "exit-code", false, "exit with 2 if there is, or was, drift")
	return cmd
}

func (a *app) reconcile(ctx context.Context, root string, dryRun bool, rev string) (*reconcile.View, error) {
	request := reconcile.Request{Op: reconcile.OpLook, Intent: explicit()}
	if request.Intent.Reset = true; rev != "" {
		return reconcile.Preview(ctx, root, rev, request.Intent)
	}
	if dryRun {
		return reconcile.Do(ctx, root, request)
	}
	request.Op = reconcile.OpConverge
	view, err := drive(ctx, root, request)
	if !isNotRunning(err) {
		return view, err
	}
	if err := a.prepare(ctx, root); err != nil {
		return nil, err
	}
	request.Create = true
	if view, err = drive(ctx, root, request); err == nil {
		view.Problems = slices.DeleteFunc(view.Problems, func(d schema.Diagnostic) bool { return !strings.HasPrefix(d.File, ".tasks") }) // prepare has shown the rest
	}
	return view, err
}

func (a *app) printReconciled(view *reconcile.View, dryRun bool) error {
	if dryRun && view.Held {
		view.Waiting = append(view.Waiting, plan.Wait{
			Subject: plan.SubjectFile, Target: "git", Remedy: "run tmux-ide reconcile",
			Reason: "the new commands, tasks, restarts and removals that it brought wait for reconcile",
		})
	}
	return emit(a, reconciled{view.Converged, view.Actions, view.Waiting}, func(w io.Writer) {
		printDiagnostics(a.stderr, view.Problems)
		printSteps(w, view.Actions)
		for _, drawing := range view.Drawings {
			if dryRun {
				printDrawing(w, drawing)
			}
		}
		printWaiting(w, view.Waiting)
		if len(view.Actions) > 0 || len(view.Waiting) > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, planSummary(view, dryRun))
	})
}

// watch prints the first convergence, and then events until the session ends. It
// drives the project itself whenever no daemon does.
func (a *app) watch(ctx context.Context, first *reconcile.View) error {
	root := first.Root
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP) // stop may close the pane that it runs in
	defer stop()
	last, err := journal.Of(root).Last(1)
	if err != nil {
		return err
	}
	// Only now, so that no event after this output is missed.
	if err := a.printReconciled(first, false); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.followEvents(ctx, root, last) })
	group.Go(func() error {
		defer stop()
		return runLoop(ctx, root)
	})
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// runLoop runs the loop of the project at root until its session ends, and follows the project if it moves.
func runLoop(ctx context.Context, root string) error {
	loop, err := reconcile.Await(ctx, root, func() {})
	if err != nil {
		return err
	}
	if err := errors.Join(loop.Run(ctx, func() {}), loop.Close()); err != nil || ctx.Err() != nil {
		return err
	}
	current, err := reconcile.FollowMove(ctx, root)
	if err != nil || current == root {
		return err
	}
	return runLoop(ctx, current)
}
