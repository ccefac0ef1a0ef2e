package plan

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"tmux-ide/tmux"
)

// drawLayout splits an area as a person might, into panes no smaller than ours.
func drawLayout(t *rapid.T, area tmux.Rect, stacked bool, depth int) *tmux.Cell {
	cell := &tmux.Cell{Rect: area, Stacked: stacked}
	at, left, least := &area.X, area.Width, 4 // 1% of the widest window
	extent := &area.Width
	if stacked {
		at, extent, left, least = &area.Y, &area.Height, area.Height, minSpan
	}
	for depth > 0 && left > 2*least && len(cell.Children) < 4 && rapid.IntRange(0, 3).Draw(t, "more") > 0 {
		*extent = rapid.IntRange(least, left-least-1).Draw(t, "extent")
		cell.Children = append(cell.Children, drawLayout(t, area, !stacked, depth-1))
		*at, left = *at+*extent+1, left-*extent-1
	}
	if *extent = left; len(cell.Children) == 0 {
		cell.Pane = fmt.Sprint(cell.Rect)
		return cell
	}
	cell.Children = append(cell.Children, drawLayout(t, area, !stacked, depth-1))
	return cell
}

func TestMeasureGivesAnyLayoutBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		window := tmux.Rect{Width: rapid.IntRange(20, 480).Draw(t, "width"), Height: rapid.IntRange(10, 150).Draw(t, "height")}
		layout := drawLayout(t, window, rapid.Bool().Draw(t, "stacked"), 4)
		if rows := RowsOf(layout); !Measure(rows, layout) {
			t.Fatalf("%s is not given by %+v", layout, rows)
		}
	})
}

func TestMeasureFindsRoundSizes(t *testing.T) {
	for layout, want := range map[string]string{
		"0000,200x50,0,0{100x50,0,0,1,99x50,101,0,2}": "0 0 true",
		"0000,200x50,0,0{140x50,0,0,1,59x50,141,0,2}": "70 0 true",
		"0000,200x50,0,0{66x50,0,0,1,133x50,67,0,2}":  "33.5 0 true",
		"0000,400x50,0,0{2x50,0,0,1,397x50,3,0,2}":    "0 99.5 true",
		"0000,200x50,0,0{198x50,0,0,1,1x50,199,0,2}":  "99 0 false",
	} {
		cell, err := tmux.ParseLayout(layout)
		if err != nil {
			t.Fatal(err)
		}
		rows := RowsOf(cell)
		exact := Measure(rows, cell)
		if got := fmt.Sprint(rows[0].Panes[0].Size, rows[0].Panes[1].Size, exact); got != want {
			t.Errorf("%s: got %s, want %s", layout, got, want)
		}
	}
}
