package convert

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/foreign"
	"tmux-ide/tmux"
)

// mainAndOthers is one large pane, above or left of the others. Mirrored, it is on the far side.
func (im importer) mainAndOthers(w foreign.Window, stacked, mirrored bool) []schema.Row {
	size, others := im.mainSize(w, stacked), len(w.Panes)-1
	rows := append([]schema.Row{{Size: size, Panes: make([]schema.Pane, 1)}}, across(others)...)
	if !stacked {
		rows = []schema.Row{{Panes: []schema.Pane{{Size: size}, {}}}}
		if others > 1 {
			rows[0].Panes[1].Rows = down(others)
		}
	}
	if mirrored {
		slices.Reverse(rows)
		if !stacked {
			slices.Reverse(rows[0].Panes)
		}
	}
	return rows
}

// mainSize is the main pane's share, from tmux's options or their defaults.
func (im importer) mainSize(w foreign.Window, stacked bool) schema.Percent {
	extent, room, main := "width", im.window.Width-1, 80
	if stacked {
		extent, room, main = "height", im.window.Height-1, 24
	}
	cells := func(option string) (count int, percent schema.Percent) {
		n := w.Options[option+extent]
		if n == nil {
			return 0, 0
		}
		digits, relative := strings.CutSuffix(n.Scalar, "%")
		count, err := strconv.Atoi(digits)
		switch {
		case err != nil || count < 0 || relative && count > 100 || !relative && count > room:
			im.Warn(n, fmt.Sprintf("this is not a size in a window of %dx%d, so the default is used", im.window.Width, im.window.Height), "--size gives another window")
			return 0, 0
		case relative:
			return room * count / 100, schema.Percent(count)
		}
		im.Note(n, fmt.Sprintf("these cells become a share of a window of %dx%d", im.window.Width, im.window.Height), "--size gives another window")
		return count, 0
	}
	given, percent := cells("main-pane-")
	if given > 0 {
		main = given
	}
	if other, _ := cells("other-pane-"); other > 0 && room-other > main {
		main, percent = room-other, 0
	}
	if percent > 0 && percent < 100 {
		return percent
	}

	const least = 3 // cells that we give any pane
	main = min(max(main, least), room-least)
	first, second := &tmux.Cell{Rect: im.window}, &tmux.Cell{Rect: im.window}
	second.X, second.Y = main+1, main+1 // stretch reads the one along the split
	layout := &tmux.Cell{Stacked: stacked, Children: []*tmux.Cell{first, second}}
	stretch(layout, im.window)
	rows := plan.RowsOf(layout)
	plan.Measure(rows, layout)
	return rows[0].Size + rows[0].Panes[0].Size
}
