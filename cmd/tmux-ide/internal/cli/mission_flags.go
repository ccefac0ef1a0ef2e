package cli

import (
	"context"
	"reflect"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// missionEdit is a command that carries out one MissionOp.
type missionEdit struct {
	*cobra.Command
	fieldFlags
	op *store.MissionOp
}

// editing completes cmd. Its one argument, if its Use shows any, is a title where the op
// creates something, and otherwise an id.
func (a *app) editing(kind store.MissionOpKind, args int, cmd *cobra.Command, report func(store.Changed) error) missionEdit {
	op := &store.MissionOp{Kind: kind}
	cmd.Args = arguments(args, args)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch kind {
		case store.OpSetMission, store.OpCreateMilestone, store.OpCreateGoal:
			op.Fields.Title = &args[0]
		case store.OpUpdateMission, store.OpUpdateMilestone, store.OpUpdateGoal:
			if reflect.ValueOf(op.Fields).IsZero() {
				return schema.Failf(schema.CodeUsage, "nothing to change; see %s --help", cmd.CommandPath())
			}
		}
		if len(args) > 0 {
			op.ID = args[0]
		}
		s, err := taskStore()
		if err != nil {
			return err
		}
		op.By = callerPane()
		reply, err := carryOut(context.Background(), s, spool.Request{Mission: op}, func() (reply spool.Reply, err error) {
			reply.Mission, err = s.ApplyMission(*op)
			return reply, err
		})
		if err != nil {
			return err
		}
		return report(reply.Mission)
	}
	return missionEdit{cmd, fieldFlags{set: cmd.Flags()}, op}
}

func (e missionEdit) titled() missionEdit {
	e.text(&e.op.Fields.Title, "title", "", "the new title, as `text`")
	return e
}

func (e missionEdit) described(usage string) missionEdit {
	e.text(&e.op.Fields.Description, "description", "d", usage)
	return e
}

func (e missionEdit) withStatus(choices string) missionEdit {
	e.text(&e.op.Fields.Status, "status", "s", "the `status`: "+choices)
	return e
}
