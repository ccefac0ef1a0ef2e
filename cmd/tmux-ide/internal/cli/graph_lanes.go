package cli

import (
	"slices"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/schema/graph"
)

// laneRow is the drawing beside one task, in which a lane is two cells wide.
type laneRow struct {
	above   string // the lanes that come down to it
	drawing string
	// undrawn are the tasks that it depends on with no line: they come later, or
	// every lane was taken.
	undrawn []string
}

// lane runs down from a task to the last that depends on it.
type lane struct {
	from string
	// until is the last row that uses it. It stays empty for one more, so that two marks
	// touch only if the lower depends on the upper.
	until int
}

// drawLanes draws a row for each node in at most so many lanes, and says how many it took.
func drawLanes(g *graph.Graph, most int) (rows []laneRow, used int) {
	rowOf, needs, lastUse := map[string]int{}, map[string][]string{}, map[string]int{}
	for i, n := range g.Nodes {
		rowOf[n.ID] = i
	}
	for _, e := range g.Edges {
		needs[e.To], lastUse[e.From] = append(needs[e.To], e.From), max(lastUse[e.From], rowOf[e.To])
	}
	lanes := slices.Repeat([]lane{{until: -2}}, most)
	for i, n := range g.Nodes {
		var row laneRow
		cells := make([]int, 2*most)
		for x, l := range lanes {
			if l.until >= i {
				cells[2*x] = show.LineUp
			}
			if l.until > i {
				cells[2*x] |= show.LineDown
			}
		}
		row.above = string(laneGlyphs(cells))
		var joins []int
		for _, id := range needs[n.ID] {
			if x := slices.IndexFunc(lanes, func(l lane) bool { return l.from == id }); x >= 0 {
				joins = append(joins, x)
			} else {
				row.undrawn = append(row.undrawn, id)
			}
		}
		slices.Sort(joins)
		own := laneFor(lanes, joins, i)
		mark, until := '○', max(i, lastUse[n.ID])
		if own >= most-2 {
			until = i // two lanes are kept free, so that every task has a place
		}
		_, needed := lastUse[n.ID]
		switch {
		case n.Critical:
			mark = '◆'
		case !needed && len(needs[n.ID]) == 0:
			mark = '·'
		case n.State == graph.Done:
			mark = '●'
		}
		if mark == '·' {
			own = slices.IndexFunc(lanes, func(l lane) bool { return l.until < i })
		} else if lanes[own] = (lane{until: until}); until > i {
			lanes[own].from = n.ID
		}
		joins = append(joins, own)
		for x := 2 * slices.Min(joins); x < 2*slices.Max(joins); x++ {
			cells[x] |= show.LineRight
			cells[x+1] |= show.LineLeft
		}
		for x := range lanes {
			if cells[2*x]&show.LineUp != 0 && !slices.Contains(joins, x) {
				cells[2*x] = show.LineUp // the line passes behind it
			}
		}
		drawing := laneGlyphs(cells)
		drawing[2*own] = mark
		row.drawing, used = string(drawing), max(used, own+1)
		rows = append(rows, row)
	}
	for i := range rows {
		rows[i].above, rows[i].drawing = string([]rune(rows[i].above)[:2*used]), string([]rune(rows[i].drawing)[:2*used])
	}
	return rows, used
}

// laneFor continues a lane that ends in this row, or else takes the first free one.
func laneFor(lanes []lane, joins []int, row int) int {
	for _, x := range joins {
		if lanes[x].until == row {
			return x
		}
	}
	return slices.IndexFunc(lanes, func(l lane) bool { return l.until < row-1 })
}

func laneGlyphs(cells []int) []rune {
	drawing := make([]rune, len(cells))
	for x, lines := range cells {
		drawing[x] = show.Glyphs[lines]
	}
	return drawing
}
