package cli

import (
	"context"
	"fmt"
	"os"
	"os/user"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

func (a *app) taskCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:     "task",
		Aliases: []string{"t"},
		Short:   "Create, claim and finish tasks",
		Long: `Each task is a JSON file in .tasks/tasks. These commands need only those files,
so they work without tmux or the daemon, and any number may run at once.
An id may be typed without its leading zeros.`,
		Example: `  tmux-ide task create "Add a login form" -p 1
  tmux-ide task list
  tmux-ide task claim 1
  tmux-ide task done 1 --proof "12 tests pass"`,
	},
		a.taskCreateCommand(), a.taskListCommand(), a.taskShowCommand(), a.taskUpdateCommand(), a.taskEditCommand(),
		a.taskClaimCommand(), a.taskUnassignCommand(), a.taskDoneCommand(), a.taskFailCommand(),
		a.taskApproveCommand(), a.taskRejectCommand(), a.taskReopenCommand(), a.taskRestoreCommand(),
		a.taskDeleteCommand(), a.taskInitCommand(),
	)
}

func (a *app) taskInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Create the .tasks folder",
		Example: "  tmux-ide task init",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			s, err := taskStore()
			if err != nil {
				return err
			}
			if err := s.Init(); err != nil {
				return err
			}
			return emitLine(a, map[string]bool{"initialized": true}, "Initialized .tasks in "+s.Root())
		},
	}
}

// applyTaskOp carries out op for the caller.
func applyTaskOp(op store.Op) (*schema.Task, error) {
	s, err := taskStore()
	if err != nil {
		return nil, err
	}
	op.By, op.Git.Worktree = callerPane(), os.Getenv(state.EnvWorktree)
	reply, err := carryOut(context.Background(), s, spool.Request{Task: &op}, func() (reply spool.Reply, err error) {
		reply.Task, err = s.Apply(op)
		return reply, err
	})
	return reply.Task, err
}

// runTaskOp carries out op and prints the task, or a line about it.
func (a *app) runTaskOp(op store.Op, line func(*schema.Task) string) error {
	task, err := applyTaskOp(op)
	if err != nil {
		return err
	}
	if f := op.Fields; f.DependsOn != nil || f.Goal != nil || f.Milestone != nil {
		a.warnOfMissing(task)
	}
	return emitLine(a, task, line(task))
}

// warnOfMissing names what a task refers to and is not there. That may be a slip, or be
// about to be created, so it is not refused.
func (a *app) warnOfMissing(task *schema.Task) {
	s, err := taskStore()
	if err != nil || state.Joined(s.Root()) { // a worker's files are not the ones that count
		return
	}
	board, _, err := s.Focus(task.ID)
	if err != nil {
		return
	}
	warn := func(missing bool, what, id, outcome string) {
		if missing && id != "" {
			fmt.Fprintf(a.stderr, "tmux-ide: warning: %s %s was not found%s\n", what, plain(id), outcome)
		}
	}
	for _, id := range task.DependsOn {
		warn(board.ByID[id] == nil, "task", id, ", and this one waits for it")
	}
	warn(board.Goal(task.Goal) == nil, "goal", task.Goal, "")
	warn(board.Milestone(task.Milestone) == nil, "milestone", task.Milestone, "")
}

// taskLine words a result such as "Created task 001: Add a login form".
func taskLine(verb string) func(*schema.Task) string {
	return func(t *schema.Task) string { return verb + " task " + t.ID + ": " + t.Title }
}

// callerPane identifies the pane that this command runs in, and is zero outside one.
func callerPane() schema.AgentRef {
	pane := schema.AgentRef{
		Name:        os.Getenv(state.EnvAgent),
		ID:          os.Getenv(state.EnvAgentID),
		Incarnation: os.Getenv(state.EnvIncarnation),
	}
	if pane != (schema.AgentRef{}) {
		pane.Host, _ = os.Hostname() // an identity works without it
	}
	return pane
}

// claimant is who a claim for name goes to. No name means the caller.
func claimant(name string) schema.AgentRef {
	who := callerPane()
	if name != "" && name != who.Name {
		return schema.AgentRef{Name: name}
	}
	if who.Name == "" {
		who.Name = userName()
	}
	return who
}

func userName() string {
	name := os.Getenv("USER")
	if name == "" {
		if u, err := user.Current(); err == nil {
			name = u.Username
		}
	}
	return name
}
