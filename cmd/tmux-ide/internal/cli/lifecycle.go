package cli

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// driving completes a command that sends one request and prints the result.
func driving(cmd *cobra.Command, request reconcile.Request, show func(*reconcile.View) error) *cobra.Command {
	cmd.Args = arguments(0, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		root, err := projectRoot(args)
		if err != nil {
			return err
		}
		surviveHangup()
		view, err := drive(cmd.Context(), root, request)
		if err != nil {
			return err
		}
		return show(view)
	}
	return cmd
}

func (a *app) stopCommand() *cobra.Command {
	return driving(&cobra.Command{
		Use:   "stop [dir]",
		Short: "End the session and everything in it",
		Long: `End the project's session. Tasks that its agents held go back to todo, and the
next launch starts new conversations. It stays down until then; the daemon goes on.`,
		Example: "  tmux-ide stop\n  tmux-ide stop blog",
	}, reconcile.Request{Op: reconcile.OpStop}, func(view *reconcile.View) error {
		return emitLine(a, map[string]string{"stopped": view.Session}, "Stopped session "+view.Session+".")
	})
}

func (a *app) restartCommand() *cobra.Command {
	var detach bool
	cmd := &cobra.Command{
		Use:   "restart [dir]",
		Short: "Stop the session and launch it again",
		Long: `Stop the session and launch it again, which ends every process in it. Agents
resume their conversations and get their tasks again. No edit of ide.yml needs this.
Nothing is stopped if ide.yml has errors or its before command fails.`,
		Example: "  tmux-ide restart\n  tmux-ide restart --detach",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			root, err := projectRoot(args)
			if err != nil {
				return err
			}
			if err := a.prepare(ctx, root); err != nil {
				return err
			}
			surviveHangup()
			if _, err := drive(ctx, root, reconcile.Request{Op: reconcile.OpStop, Restart: true}); err != nil && !isNotRunning(err) {
				return err
			}
			return a.start(ctx, root, detach, nil)
		},
	}
	cmd.Flags().BoolVar(&detach, "detach", false, "do not attach")
	return cmd
}

func isNotRunning(err error) bool {
	return err != nil && schema.AsFailure(err).Code == schema.CodeNotRunning
}

// paused is the result of pause and resume.
type paused struct {
	Session string      `json:"session"`
	Paused  bool        `json:"paused"`
	Actions []plan.Step `json:"actions"`
}

func (a *app) pauseCommand() *cobra.Command {
	return driving(&cobra.Command{
		Use:   "pause [dir]",
		Short: "Suspend the loop",
		Long: `Suspend the loop until resume: no pane is changed and no task is dispatched.
Agents go on with what they have, and reconcile still converges once.`,
		Example: "  tmux-ide pause\n  tmux-ide reconcile --dry-run\n  tmux-ide resume",
	}, reconcile.Request{Op: reconcile.OpPause}, func(view *reconcile.View) error {
		return emitLine(a, paused{view.Session, true, view.Actions}, "Paused "+view.Session+". tmux-ide resume continues.")
	})
}

func (a *app) resumeCommand() *cobra.Command {
	return driving(&cobra.Command{
		Use:     "resume [dir]",
		Short:   "Continue the loop after a pause",
		Example: "  tmux-ide resume",
	}, reconcile.Request{Op: reconcile.OpResume}, func(view *reconcile.View) error {
		return emit(a, paused{view.Session, false, view.Actions}, func(w io.Writer) {
			printSteps(w, view.Actions)
			fmt.Fprintf(w, "Resumed %s.\n", plain(view.Session))
		})
	})
}

func (a *app) pruneCommand() *cobra.Command {
	return driving(&cobra.Command{
		Use:   "prune [dir]",
		Short: "Close the parked panes",
		Long: `Close every pane in the parked window, with whatever runs in it; status lists them.
An agent that is still finishing a task stays. Also remove the worktrees that status
lists as kept for their ignored files.`,
		Example: "  tmux-ide status\n  tmux-ide prune",
	}, reconcile.Request{Op: reconcile.OpConverge, Intent: plan.Intent{Prune: true}}, func(view *reconcile.View) error {
		closed := []string{}
		for _, step := range view.Actions {
			if step.Kind == plan.KindClose {
				closed = append(closed, step.Target)
			}
		}
		return emit(a, map[string][]string{"closed": closed}, func(w io.Writer) {
			printSteps(w, view.Actions)
			fmt.Fprintf(w, "Closed %s.\n", countOf(len(closed), "parked pane"))
		})
	})
}

// surviveHangup is for commands that may close the pane that they run in. Unlike
// an ignored signal, a caught one is not inherited by what we start.
func surviveHangup() { signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) }
