package apply

import (
	"os"
	"path/filepath"
	"testing"

	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

func TestCompletionIsRefusedOnceTheBranchHasMoved(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	files := store.Open(t.TempDir())
	if _, err := files.ApplyMission(store.MissionOp{Kind: store.OpSetMission, Fields: store.MissionFields{Title: new("M")}}); err != nil {
		t.Fatal(err)
	}
	checked := repo.State{Project: repo.Project{Common: t.TempDir()}, Target: "main"}
	checked.TargetVersion = checked.ReadBranchVersion("main")
	if err := os.WriteFile(filepath.Join(checked.Common, "packed-refs"), []byte("moved"), 0o600); err != nil {
		t.Fatal(err)
	}

	r := &run{Applier: &Applier{Store: files, Tasks: files.NewReader()}}
	op := store.MissionOp{Kind: store.OpUpdateMission, Fields: store.MissionFields{Status: new("complete")}}
	err := r.changeMission(plan.ChangeMission{Op: op, Checked: checked})
	if status := files.Load().Mission.Status; err == nil || status != schema.Active {
		t.Fatalf("got status %s and error %v, expected an active mission and a conflict", status, err)
	}
}
