package apply

import (
	"cmp"
	"path/filepath"

	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// These read each file back at once: the next pass may come before the file's event,
// and must not plan the same change again.

// Change carries out op. A worker hands it to the controller, but for a claim, which only
// notes in its own copy the process that starts for the attempt.
func (a *Applier) Change(op store.Op) (*schema.Task, error) {
	files := a.Store
	if a.Home != "" {
		if files = a.Home.Held(); op.Kind != store.OpClaim {
			_, err := a.Home.Petition(spool.Request{Task: &op})
			return nil, err
		}
	}
	task, err := files.Apply(op)
	switch known := cmp.Or(task, a.Tasks.Board().ByID[op.ID]); {
	case known == nil:
	case known.Topic() != "" && op.Kind == store.OpCreate || len(known.DiscoveredTasks) > 0:
		a.Tasks.Resync() // other files were written too
	default:
		a.Tasks.Refresh(filepath.Join(files.Root(), known.File))
	}
	return task, err
}

func (r *run) createTask(a plan.CreateTask) error {
	task, err := r.Change(a.Op)
	if err != nil {
		return err
	}
	a.Then.Event.TaskID = task.ID
	a.Then.Event.Message += " (task " + task.ID + ")"
	return r.Memory.note(a.Then)
}

func (r *run) changeMission(a plan.ChangeMission) error {
	if a.Checked.TargetVersion != "" {
		a.Op.Precondition = func() error {
			if a.Checked.ReadBranchVersion(a.Checked.Target) != a.Checked.TargetVersion {
				return schema.Failf(schema.CodeConflict, "branch %s has moved since its checks ran", a.Checked.Target)
			}
			return nil
		}
	}
	changed, err := r.Store.ApplyMission(a.Op)
	if err != nil {
		r.Tasks.Resync()
		return err
	}
	r.Tasks.Refresh(changed.Paths...)
	return r.Memory.note(a.Then)
}
