package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tmux-ide/schema"
	"tmux-ide/schema/graph"
	"tmux-ide/schema/store"
)

func (a *app) missionGraphCommand() *cobra.Command {
	var mermaid bool
	var only string
	cmd := &cobra.Command{
		Use:   "graph",
		Short: "Draw the tasks' dependencies and the critical path",
		Long: `Each task has a row, and a line runs down from it to those that depend on it. The
critical path is the longest chain of unfinished tasks, where each milestone's
follow those of the one before.`,
		Example: `  tmux-ide mission graph
  tmux-ide mission graph --milestone M2
  tmux-ide mission graph --mermaid > mission.mmd`,
		Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if mermaid && a.json {
				return schema.Failf(schema.CodeUsage, "give --mermaid or --json, not both")
			}
			g, err := a.readGraph(only)
			if err != nil {
				return err
			}
			if mermaid {
				a.printMermaid(g)
				return nil
			}
			width, _, err := term.GetSize(int(os.Stdout.Fd()))
			if err != nil || width == 0 {
				width = 80
			}
			return emit(a, g, func(w io.Writer) { printGraph(w, g, max(width, 40)) })
		},
	}
	cmd.Flags().BoolVar(&mermaid, "mermaid", false, "print a Mermaid flowchart")
	cmd.Flags().StringVar(&only, "milestone", "", "only the milestone with this `id`, and what its tasks depend on")
	return cmd
}

func (a *app) readGraph(only string) (*graph.Graph, error) {
	s, err := measuredStore()
	if err != nil {
		return nil, err
	}
	board := s.Load()
	a.nameProblems(board.Problems.Of(schema.Error))
	if only != "" {
		milestone := board.Mission.Find(only)
		if milestone == nil {
			return nil, store.NoMilestone(only)
		}
		only = milestone.ID
	}
	return graph.Of(board, only), nil
}

func printGraph(w io.Writer, g *graph.Graph, width int) {
	if len(g.Nodes) == 0 {
		fmt.Fprintln(w, "No tasks.")
		return
	}
	rows, lanes := drawLanes(g, width/6)
	headings := map[schema.Optional]string{"": "No milestone"}
	for _, m := range g.Milestones {
		headings[schema.Optional(m.ID)] = fmt.Sprintf("%s [%s] %s", m.ID, m.Status, m.Title)
	}
	idWidth, stateWidth := 0, 0
	for _, n := range g.Nodes {
		idWidth, stateWidth = max(idWidth, min(len(n.ID), width/5)), max(stateWidth, len(n.State))
	}
	var out strings.Builder
	line := func(drawing, text, note string) {
		text = runewidth.FillRight(drawing, 2*lanes+1) + plain(text)
		text = runewidth.Truncate(text, width-runewidth.StringWidth(note), "…")
		out.WriteString(strings.TrimRight(strings.TrimRight(text, " ")+note, " ") + "\n")
	}
	for i, n := range g.Nodes {
		if len(g.Milestones) > 0 && (i == 0 || n.Milestone != g.Nodes[i-1].Milestone) {
			if i > 0 {
				line(rows[i].above, "", "")
			}
			line(rows[i].above, headings[n.Milestone], "")
		}
		note := ""
		if undrawn := rows[i].undrawn; len(undrawn) > 2 {
			note = fmt.Sprintf(" (after %s and %d more)", undrawn[0], len(undrawn)-1)
		} else if len(undrawn) > 0 {
			note = " (after " + strings.Join(undrawn, ", ") + ")"
		}
		line(rows[i].drawing, fmt.Sprintf("%-*s  %-*s  %s", idWidth, n.ID, stateWidth, n.State, n.Title), runewidth.Truncate(note, width/3, "…)"))
	}
	out.WriteString("\n◆ critical  ○ unfinished  ● done  · stands alone\n")
	if path := g.CriticalPath; len(path) > 0 {
		out.WriteString(chainText("Critical path, "+countOf(len(path), "task")+":", path, "→", width))
	} else {
		out.WriteString("There is no critical path: every task is done.\n")
	}
	for _, cycle := range g.Cycles {
		out.WriteString(chainText("Cycle:", append(slices.Clone(cycle), cycle[0]), "needs", width))
	}
	_, _ = io.WriteString(w, out.String())
}

// chainText wraps a chain of ids, and leaves out the middle of one that is too long to read.
func chainText(label string, ids []string, link string, width int) string {
	const ends = 15
	if hidden := len(ids) - 2*ends; hidden > 1 {
		ids = slices.Concat(ids[:ends], []string{fmt.Sprintf("(%d more)", hidden)}, ids[len(ids)-ends:])
	}
	text, line := "", label
	for i, id := range ids {
		if i > 0 {
			id = link + " " + id
		}
		if runewidth.StringWidth(line+" "+id) > width {
			text, line = text+line+"\n", " "
		}
		line += " " + id
	}
	return text + line + "\n"
}
