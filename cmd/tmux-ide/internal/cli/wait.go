package cli

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// seconds is a flag's duration, in which a bare number means seconds.
type seconds time.Duration

func (s *seconds) String() string { return time.Duration(*s).String() }
func (s *seconds) Type() string   { return "duration" }

func (s *seconds) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if *s = seconds(d); err != nil || d < 0 {
		return errors.New("give a time such as 30, 90s or 5m")
	}
	return nil
}

func (a *app) waitCommand() *cobra.Command {
	var limit seconds
	var status, state string
	cmd := parent(&cobra.Command{
		Use:   "wait",
		Short: "Wait for a task, an agent or some output",
		Long:  "Wait, in a script, until something holds. The exit status is 1 if the time runs out first.",
		Example: `  tmux-ide wait task 004 --timeout 30m
  tmux-ide wait agent Backend --state idle
  tmux-ide wait output Server 'listening on \d+' --timeout 20`,
	})
	cmd.PersistentFlags().Var(&limit, "timeout", "how long to wait; 0 is for ever")
	sub := func(use, short, example string, count int, run func(context.Context, []string) error) *cobra.Command {
		sub := &cobra.Command{Use: use, Short: short, Example: "  tmux-ide wait " + example, Args: arguments(count, count)}
		sub.RunE = func(cmd *cobra.Command, args []string) error {
			ctx, cancel := context.WithCancel(cmd.Context())
			defer cancel()
			if limit > 0 {
				time.AfterFunc(time.Duration(limit), cancel)
			}
			err := run(ctx, args)
			if err != nil && ctx.Err() != nil {
				return schema.Failf(schema.CodeTimeout, "timed out after %v waiting for %s %s", &limit, cmd.Name(), args[0])
			}
			return err
		}
		cmd.AddCommand(sub)
		return sub
	}
	sub("task ID", "Wait until a task is done; fail if it comes to need a person", "task 004 --timeout 30m", 1,
		func(ctx context.Context, args []string) error { return a.waitForTask(ctx, args[0], status) },
	).Flags().StringVarP(&status, "status", "s", string(schema.Done), "the `status` to wait for")
	sub("agent NAME", "Wait until an agent is idle", "agent Backend --state blocked", 1,
		func(ctx context.Context, args []string) error {
			return a.waitForAgent(ctx, args[0], observe.AgentState(state))
		},
	).Flags().StringVar(&state, "state", string(observe.Idle), "the `state` to wait for")
	sub("output PANE PATTERN", "Wait until a line in a pane matches an RE2 pattern", `output Server 'listening on \d+'`, 2, a.waitForOutput)
	return cmd
}

func (a *app) waitForTask(ctx context.Context, id, wanted string) error {
	status, err := parseStatus(wanted)
	if err != nil {
		return schema.Failf(schema.CodeUsage, "--status: %v", err)
	}
	project, err := taskStore()
	if err != nil {
		return err
	}
	task, err := readTask(ctx, project, id)
	if err != nil {
		return err
	}
	err = followTask(ctx, project, task, func() (bool, error) {
		// A file that is unreadable or gone may be so only for a moment.
		if now, err := readTask(ctx, project, task.ID); err == nil {
			task = now
		}
		if task.Status != status && task.WaitingFor == schema.GateHuman {
			return false, schema.Failf(schema.CodeConflict, "task %s needs a person: %s", task.ID, task.LastError)
		}
		return task.Status == status, nil
	})
	if err != nil || task.Status != status {
		return errors.Join(err, ctx.Err())
	}
	return emitLine(a, task, "Task "+task.ID+" is "+statusWords(status)+".")
}

func (a *app) waitForAgent(ctx context.Context, name string, state observe.AgentState) error {
	if !slices.Contains(observe.AgentStates, state) {
		return schema.Failf(schema.CodeUsage, "%q is not a state; use one of %s", state, listOf(observe.AgentStates))
	}
	root, err := watchedRoot(ctx, nil)
	if err != nil {
		return err
	}
	var agent *plan.Agent
	var missing error
	_, err = reconcile.Follow(ctx, root, false, func(view *reconcile.View) bool {
		if pane, _ := view.Find(name); pane.Unstarted {
			missing = nil
			return false
		}
		known := agent != nil // so its pane is being made again
		found, err := view.FindAgent(name)
		if err != nil {
			missing = err
			return !known || !view.Running()
		}
		agent, missing = found, nil
		return agent.State == state && (state != observe.Idle || agent.Queued == 0 || agent.Draft)
	})
	if err := errors.Join(err, missing); err != nil {
		return err
	}
	return emitLine(a, agent, agent.Name+" is "+string(agent.State)+".")
}

func (a *app) waitForOutput(ctx context.Context, args []string) error {
	pattern, err := regexp.Compile(args[1])
	if err != nil {
		return schema.Failf(schema.CodeUsage, "the pattern is not RE2 (%v); put a backslash before punctuation that is to match itself", err)
	}
	view, err := look(ctx, nil)
	if err != nil {
		return err
	}
	pane, err := view.Find(args[0])
	if err = cmp.Or(err, pane.Here()); err != nil {
		return err
	}
	line, err := observe.AwaitText(ctx, view.Server(), view.SessionID, pane.ID, pattern.MatchString)
	if err != nil {
		return err
	}
	return emitLine(a, map[string]string{"pane": pane.Title, "line": line}, line)
}
