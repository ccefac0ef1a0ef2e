package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/reconcile/plan"
)

// The least size of a drawing, in character cells.
const (
	drawingWidth  = 34
	drawingHeight = 8
)

// printDrawing shows a window's layout before and after, side by side.
func printDrawing(w io.Writer, d plan.Drawing) {
	before, after := show.Boxes(d.Before, drawingWidth, drawingHeight), show.Boxes(d.After, drawingWidth, drawingHeight)
	fmt.Fprintf(w, "\n  window %s\n", plain(d.Window))
	if before == nil {
		fmt.Fprintln(w, "  "+strings.Join(after, "\n  "))
		return
	}
	width, height := runewidth.StringWidth(before[0]), max(len(before), len(after))
	before, after = append(before, make([]string, height)...), append(after, make([]string, height)...)
	for y := range height {
		gap := "     "
		if y == height/2 {
			gap = "  →  "
		}
		fmt.Fprintln(w, strings.TrimRight("  "+runewidth.FillRight(before[y], width)+gap+after[y], " "))
	}
}
