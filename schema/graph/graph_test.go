package graph

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"tmux-ide/schema"
)

// drawBoard makes up to 9 tasks in three milestones or none. If it is sound, each task
// depends only on earlier ones, and milestones follow the ids.
func drawBoard(t *rapid.T, sound bool) *schema.Board {
	board := &schema.Board{ByID: map[string]*schema.Task{}, Mission: &schema.Mission{Milestones: []schema.Milestone{{ID: "M1"}, {ID: "M2"}, {ID: "M3"}}}}
	milestones := rapid.SliceOfN(rapid.SampledFrom([]string{"", "M1", "M2", "M3"}), 0, 9).Draw(t, "milestones")
	if sound {
		slices.Sort(milestones)
	}
	for i, milestone := range milestones {
		task := &schema.Task{ID: fmt.Sprint(i), Milestone: milestone, Status: rapid.SampledFrom([]schema.Status{schema.Todo, schema.InProgress, schema.Done}).Draw(t, "status")}
		for _, need := range rapid.SliceOfN(rapid.IntRange(0, 10), 0, 3).Draw(t, "needs") {
			if !sound || need < i {
				task.DependsOn = append(task.DependsOn, fmt.Sprint(need))
			}
		}
		board.Tasks, board.ByID[task.ID] = append(board.Tasks, task), task
	}
	return board
}

func waitsFor(later, earlier *schema.Task) bool {
	return slices.Contains(later.DependsOn, earlier.ID) || earlier.Milestone != "" && earlier.Milestone < later.Milestone
}

// longestTo tries every chain.
func longestTo(board *schema.Board, last *schema.Task) (length int) {
	if last.Status == schema.Done {
		return 0
	}
	for _, task := range board.Tasks {
		if waitsFor(last, task) {
			length = max(length, longestTo(board, task))
		}
	}
	return length + 1
}

func checkPathIsAChain(t *rapid.T, board *schema.Board, path []string) {
	for i, id := range path {
		if task := board.ByID[id]; task.Status == schema.Done || slices.Index(path, id) != i || i > 0 && !waitsFor(task, board.ByID[path[i-1]]) {
			t.Fatalf("%s does not belong in %v", id, path)
		}
	}
}

func TestCriticalPathIsTheLongestChain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		board := drawBoard(t, true)
		g, longest := Of(board, ""), 0
		for _, task := range board.Tasks {
			longest = max(longest, longestTo(board, task))
		}
		if checkPathIsAChain(t, board, g.CriticalPath); len(g.CriticalPath) != longest || len(g.Cycles) > 0 {
			t.Fatalf("path %v and cycles %v, where the longest chain has %d", g.CriticalPath, g.Cycles, longest)
		}
		for _, a := range g.Nodes {
			for _, b := range g.Nodes {
				if waitsFor(board.ByID[a.ID], board.ByID[b.ID]) && a.Layer <= b.Layer {
					t.Fatalf("%+v waits for %+v", a, b)
				}
			}
		}
	})
}

func TestCyclesAndMissingTasksLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		board := drawBoard(t, false)
		g := Of(board, "")
		checkPathIsAChain(t, board, g.CriticalPath)
		layered := slices.Concat(g.Layers...)
		for _, task := range board.Tasks {
			for _, id := range append(task.DependsOn, task.ID) {
				if !slices.Contains(layered, id) {
					t.Fatalf("%s is not in %v", id, g.Layers)
				}
			}
			for _, id := range task.DependsOn {
				if !slices.ContainsFunc(g.Edges, func(e Edge) bool { return e.From == id && e.To == task.ID }) {
					t.Fatalf("no edge from %s to %s", id, task.ID)
				}
				if other := board.ByID[id]; other != nil && waitsFor(other, task) && task.Status != schema.Done && other.Status != schema.Done && len(g.Cycles) == 0 {
					t.Fatalf("%s and %s wait for each other unnoticed", id, task.ID)
				}
			}
		}
	})
}
