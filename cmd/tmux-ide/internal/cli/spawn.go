package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

func (a *app) spawnCommand() *cobra.Command {
	var s schema.Spawn
	limit := seconds(time.Minute)
	cmd := &cobra.Command{
		Use:   "spawn NAME [PROMPT...]",
		Short: "Add an agent to the shared agents window, and give it a prompt",
		Long: `Add an agent to the tiled agents window, wait until it is ready, give it the prompt
and confirm that it has taken it. The agent is then kept like any declared pane, on
this machine only, until despawn. If it does not get ready, as when it asks whether
to trust the folder, the prompt stays queued and the exit status is 1.`,
		Example: `  tmux-ide spawn docs "Bring the README up to date"
  tmux-ide spawn review --command codex --role validator`,
		Args: arguments(1, unlimited),
		RunE: func(cmd *cobra.Command, args []string) error {
			s.Name = strings.TrimSpace(args[0])
			view, err := driveHere(cmd.Context(), reconcile.Request{Op: reconcile.OpSpawn, Spawn: s})
			if err != nil {
				return err
			}
			// Without the agent's pane, its name could be taken for a part of a shell's.
			if !awaitStarted(cmd.Context(), view, s.Name, time.Duration(limit)) {
				return schema.Failf(schema.CodeConflict, "%s was spawned, but has not started, and was given no prompt; see tmux-ide status", s.Name)
			}
			if len(args) == 1 {
				return a.awaitSpawned(cmd.Context(), view.Root, s.Name, time.Duration(limit))
			}
			result, err := send(cmd.Context(), s.Name, plan.Message{Text: strings.Join(args[1:], " ")}, time.Duration(limit), gettingReady)
			if err != nil {
				return err
			}
			result.OK = result.Status == string(observe.ReceiptConfirmed)
			return a.printSent(result)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&s.Command, "command", "claude", "the agent's `command`")
	flags.StringVar(&s.Dir, "dir", "", "its `folder`, relative to the project")
	flags.StringVar((*string)(&s.Agent), "agent", "", "its `kind`, if the command does not tell")
	flags.StringVar((*string)(&s.Role), "role", "", "its `role` (default teammate)")
	flags.StringVar(&s.Specialty, "specialty", "", "its specialties, as a comma-separated `list`")
	flags.StringVar(&s.Ready, "ready", "", "the `pattern` of a generic agent's empty prompt")
	flags.Var(&limit, "timeout", "how long to wait")
	return cmd
}

// awaitStarted reports whether an agent has started, once its worktree has been made.
func awaitStarted(ctx context.Context, view *reconcile.View, name string, limit time.Duration) bool {
	started := func(view *reconcile.View) bool {
		return slices.ContainsFunc(view.Agents, func(a plan.Agent) bool { return a.Name == name })
	}
	if slices.ContainsFunc(view.Waiting, func(w plan.Wait) bool { return w.Target == name && w.Reason == plan.AwaitsWorktree }) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		last, _ := reconcile.Follow(ctx, view.Root, true, func(view *reconcile.View) bool { // whatever ends the wait, the view tells
			return started(view) || slices.ContainsFunc(view.Waiting, func(w plan.Wait) bool { return w.Target == name && w.Urgent })
		})
		view = cmp.Or(last, view)
	}
	return started(view)
}

func gettingReady(agent *plan.Agent) bool {
	return agent.State != observe.Dead && agent.State != observe.Blocked && agent.State != observe.Limited
}

func (a *app) awaitSpawned(ctx context.Context, root, name string, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	agent := &plan.Agent{State: observe.Unknown, Evidence: "its pane was not made"}
	ready := func() bool { return agent.State == observe.Idle || agent.Task != nil }
	_, err := reconcile.Follow(ctx, root, true, func(view *reconcile.View) bool {
		if found, err := view.FindAgent(name); err == nil {
			agent = found
		}
		return ready() || !gettingReady(agent)
	})
	switch {
	case err != nil && !errors.Is(err, context.DeadlineExceeded):
		return err
	case !ready():
		return schema.Failf(schema.CodeTimeout, "%s was spawned, but is %s: %s", name, agent.State, agent.Evidence)
	}
	return emitLine(a, agent, name+" is ready, in pane "+agent.PaneID+".")
}

func (a *app) despawnCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "despawn NAME",
		Short: "Remove a spawned agent",
		Long: `Take a spawned agent out of the agents window, which is tiled again. Like any removed
pane it is parked, finishes its task, and is then closed.`,
		Example: "  tmux-ide despawn docs",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := driveHere(cmd.Context(), reconcile.Request{Op: reconcile.OpDespawn, Target: args[0]}); err != nil {
				return err
			}
			return emitLine(a, map[string]string{"despawned": args[0]}, "Despawned "+args[0]+".")
		},
	}
}
