package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"

	"tmux-ide/schema"
	"tmux-ide/schema/graph"
)

// traced follows the lines as a reader does: from a row's mark along the row to each lane
// that joins it, and up that lane to a mark.
func traced(rows []laneRow, row int) (sources []int) {
	const marks = "◆○●"
	at := func(y, x int) rune { return []rune(rows[y].drawing)[x] }
	for x, glyph := range []rune(rows[row].drawing) {
		if !strings.ContainsRune(marks+"├┼┤└┴┘", glyph) {
			continue
		}
		y := row - 1
		for y >= 0 && strings.ContainsRune("│├┼┤", at(y, x)) {
			y--
		}
		if y >= 0 && strings.ContainsRune(marks, at(y, x)) {
			sources = append(sources, y)
		}
	}
	return sources
}

func TestDrawingShowsEachDependencyAndNoOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		board := &schema.Board{ByID: map[string]*schema.Task{}}
		count, width := rapid.IntRange(1, 60).Draw(t, "tasks"), rapid.IntRange(40, 80).Draw(t, "width")
		for i := range count {
			task := &schema.Task{ID: fmt.Sprint(i), Title: strings.Repeat("商品", 30), Status: schema.Todo}
			for _, need := range rapid.SliceOfN(rapid.IntRange(0, count), 0, 4).Draw(t, "needs") {
				task.DependsOn = append(task.DependsOn, fmt.Sprint(need))
			}
			board.Tasks, board.ByID[task.ID] = append(board.Tasks, task), task
		}
		g, text := graph.Of(board, ""), new(strings.Builder)
		printGraph(text, g, width)
		for line := range strings.SplitSeq(text.String(), "\n") {
			if runewidth.StringWidth(line) > max(width, 48) { // that of the key
				t.Fatalf("too wide: %s", line)
			}
		}
		rows, _ := drawLanes(g, width/6)
		for i, n := range g.Nodes {
			var want []string
			if task := board.ByID[n.ID]; task != nil {
				want = slices.Compact(slices.Sorted(slices.Values(task.DependsOn)))
			}
			shown := rows[i].undrawn
			for _, source := range traced(rows, i) {
				shown = append(shown, g.Nodes[source].ID)
			}
			if slices.Sort(shown); !slices.Equal(shown, want) {
				t.Fatalf("%s depends on %v, and seems to on %v\n%s", n.ID, want, shown, text)
			}
		}
	})
}
