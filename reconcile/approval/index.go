package approval

import (
	"path/filepath"
	"slices"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// fileKind is a kind of file that has items.
type fileKind int

const (
	configFile fileKind = iota
	contractFile
	missionFile
	verdictFile
	goalFile
	taskFile
)

// sourcedItem is an item with the file that it is in.
type sourcedItem struct {
	plan.Item
	kind fileKind
	path string       // absolute; for a goal, that of the directory
	task *schema.Task // set for a taskFile
}

// index lists the items of an Input that are not known to be approved, at the cost of what has
// changed since the last Input.
type index struct {
	config   *schema.Config
	board    *schema.Board
	skipWork bool
	items    []plan.Item // of config
	declared []string    // the DeclarationKeys of config
	// seenTasks holds the tasks whose items have been listed. A changed file gives a new pointer.
	seenTasks  map[*schema.Task]bool
	unapproved []sourcedItem
}

// refresh adds the items that are new to unapproved, and drops those that are gone.
func (x *index) refresh(in Input) {
	if config := in.Desired.Config; config != x.config {
		x.config, x.items, x.declared = config, in.Desired.ConfigItems(), in.Desired.DeclarationKeys()
		x.unapproved = slices.DeleteFunc(x.unapproved, func(item sourcedItem) bool { return item.kind == configFile })
		x.add(configFile, in.ConfigPath, x.items, nil)
	}
	if board := in.Desired.Board; board != x.board || in.SkipWork != x.skipWork {
		x.board, x.skipWork = board, in.SkipWork
		x.refreshBoard(in.Desired.Root)
	}
}

func (x *index) refreshBoard(root string) {
	board := x.board
	x.unapproved = slices.DeleteFunc(x.unapproved, func(item sourcedItem) bool {
		delete(x.seenTasks, item.task) // it is listed again if it is still on the board
		return item.kind != configFile
	})
	if board == nil {
		return
	}
	x.add(contractFile, filepath.Join(root, store.ContractFile), plan.CheckItems(board.Contract), nil)
	if x.skipWork {
		return
	}
	x.add(missionFile, filepath.Join(root, store.MissionFile), plan.MissionItems(board.Mission), nil)
	x.add(verdictFile, filepath.Join(root, store.ValidationFile), plan.VerdictItems(board.Validation, board.Contract), nil)
	for _, goal := range board.Goals {
		x.add(goalFile, filepath.Join(root, string(store.GoalFolder)), plan.GoalItems(goal), nil)
	}
	if x.seenTasks == nil || len(x.seenTasks) > 2*len(board.Tasks) { // so that replaced tasks can be freed
		x.seenTasks = make(map[*schema.Task]bool, len(board.Tasks))
	}
	for _, t := range board.Tasks {
		if !x.seenTasks[t] {
			x.seenTasks[t] = true
			x.add(taskFile, filepath.Join(root, t.File), plan.TaskItems(t), t)
		}
	}
}

func (x *index) add(kind fileKind, path string, items []plan.Item, task *schema.Task) {
	for _, item := range items {
		x.unapproved = append(x.unapproved, sourcedItem{Item: item, kind: kind, path: path, task: task})
	}
}
