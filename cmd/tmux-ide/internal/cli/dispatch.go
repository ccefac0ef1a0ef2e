package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// dispatched is the result of dispatch.
type dispatched struct {
	taskContext
	Prompt string `json:"prompt"`
}

func (a *app) dispatchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dispatch ID",
		Short: "Print the whole prompt for a task",
		Long: `Print what an agent needs for a task: its mission, milestone and goal, the task
itself, what its dependencies left behind, its skill and library, and how to report.
ID may also be planning, goal-ID, review-ID or validate-MILESTONE. Nothing is changed.`,
		Example: `  tmux-ide dispatch 3
  tmux-ide dispatch validate-M1 --json`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			result, err := promptFor(args[0])
			if err != nil {
				return err
			}
			return emit(a, result, func(w io.Writer) { fmt.Fprint(w, result.Prompt) })
		},
	}
}

func promptFor(id string) (dispatched, error) {
	s, err := taskStore()
	if err != nil {
		return dispatched{}, err
	}
	// A worker has the prompts of its own tasks, whether or not the controller answers.
	if home := fleet.HomeOf(s.Root()); state.Joined(s.Root()) {
		if _, task, err := home.Held().Focus(id); err == nil {
			return dispatched{taskContext{Task: task}, home.Prompt(task.ID)}, nil
		}
		if s, err = boardStore(); err != nil {
			return dispatched{}, err
		}
	}
	config := meanwhile(s.Config)
	duty, isDuty := prompt.ParseDuty(id)
	board, task, err := readFor(s, id, &duty, isDuty)
	if err != nil {
		return dispatched{}, err
	}
	work, about := duty.Name(), &schema.Task{}
	if !isDuty {
		work, about = task.ID, task
	} else if task != nil {
		about.Tags, about.Goal = task.Tags, task.Goal
	}
	caller := callerPane()
	brief := prompt.Brief{Board: board, Config: config(), Library: s.Library(prompt.Documents(about.Tags)...), Agent: about.Assignee, Root: s.Root()}
	// A person's shell has a name too, but only an agent has been briefed.
	if had, ok := apply.ReadMemory(s.Root()).Briefed[caller.ID]; ok && had.Incarnation == caller.Incarnation {
		brief.Known = had.Known(work)
	}
	if caller.Name != "" && (brief.Agent == "" || caller.Incarnation == about.LastAttempt().Agent.Incarnation) {
		brief.Agent = cmp.Or(about.Assignee, caller.Name)
	}
	result := dispatched{taskContext: taskContext{board.Mission, board.Goal(about.Goal), task}}
	if !isDuty {
		result.Prompt = brief.Task(task)
		return result, nil
	}
	if duty.Kind == prompt.Validate && brief.Config.Settings().Isolation == schema.IsolateWorktree {
		brief.Landed = (&repo.Observer{Root: s.Root()}).Look(context.Background(), board.Mission, false).Landed()
	}
	result.Prompt, err = brief.Duty(duty)
	return result, err
}

// readFor reads what the prompt for a task or a duty needs, and gives the duty its id in full.
func readFor(s *store.Store, id string, duty *prompt.Duty, isDuty bool) (*schema.Board, *schema.Task, error) {
	if !isDuty {
		return s.Focus(id)
	}
	if duty.Kind == prompt.Review {
		board, task, err := s.Focus(duty.ID)
		if err == nil {
			duty.ID = task.ID
		}
		return board, task, err
	}
	board := s.Load()
	if duty.Kind == prompt.Goal {
		duty.ID = s.GoalID(duty.ID)
	} else if m := board.Mission.Find(duty.ID); m != nil {
		duty.ID = m.ID
	}
	if duty.Kind == prompt.Validate && len(board.Unreadable) > 0 { // or it would seem to ask for nothing
		_, _, err := s.Contract()
		return board, nil, err
	}
	return board, nil, nil
}
