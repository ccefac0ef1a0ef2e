package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

func (a *app) addPaneCommand() *cobra.Command {
	op := store.ConfigOp{Kind: store.ConfigAddPane}
	cmd := &cobra.Command{
		Use:   "add-pane",
		Short: "Add a pane at the end of a row",
		Example: `  tmux-ide config add-pane --row 1 --title Tests --command "npm test" --size 30%
  tmux-ide config add-pane --window logs --command "tail -F db.log"`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			op.Row = givenIndex(cmd, "row")
			return a.editConfig(op, func(done store.ConfigResult) (edited, string) {
				return edited{Row: &done.Row, Pane: done.Value}, fmt.Sprintf("Added %s to %s", paneName(done.Value), rowName(op))
			})
		},
	}
	placeFlags(cmd, &op, "row")
	newPaneFlags(cmd, &op, "the pane's share of the row, such as 30%")
	return cmd
}

func (a *app) removePaneCommand() *cobra.Command {
	op := store.ConfigOp{Kind: store.ConfigRemovePane}
	cmd := &cobra.Command{
		Use:     "remove-pane",
		Short:   "Remove a pane, and the row or window that this leaves empty",
		Example: "  tmux-ide config remove-pane --row 1 --pane 2",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			op.Row, op.Pane = givenIndex(cmd, "row"), givenIndex(cmd, "pane")
			return a.editConfig(op, func(done store.ConfigResult) (edited, string) {
				return edited{Row: &done.Row, Removed: done.Value}, fmt.Sprintf("Removed %s from %s", paneName(done.Value), rowName(op))
			})
		},
	}
	placeFlags(cmd, &op, "row", "pane")
	return cmd
}

func (a *app) addRowCommand() *cobra.Command {
	op := store.ConfigOp{Kind: store.ConfigAddRow}
	cmd := &cobra.Command{
		Use:   "add-row",
		Short: "Add a row at the bottom, with one pane",
		Example: `  tmux-ide config add-row --size 20%
  tmux-ide config add-row --title Logs --command "tail -F app.log"`,
		Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return a.editConfig(op, func(done store.ConfigResult) (edited, string) {
				op.Row = &done.Row
				return edited{Row: op.Row, Size: cmp.Or(done.Value.Get("size"), &schema.Node{})}, "Added " + rowName(op)
			})
		},
	}
	placeFlags(cmd, &op)
	newPaneFlags(cmd, &op, "the row's share of the height, such as 30%")
	return cmd
}

func placeFlags(cmd *cobra.Command, op *store.ConfigOp, indexes ...string) {
	cmd.Flags().StringVar(&op.Window, "window", "", "the window's name (default: the first)")
	for _, name := range indexes {
		cmd.Flags().Int(name, 0, "the "+name+", counting from 0")
	}
}

func newPaneFlags(cmd *cobra.Command, op *store.ConfigOp, size string) {
	cmd.Flags().StringVar(&op.Title, "title", "", "the pane's title")
	cmd.Flags().StringVar(&op.Command, "command", "", "what the pane runs (default: a shell)")
	cmd.Flags().StringVar(&op.Size, "size", "", size)
}

// givenIndex is nil if the flag was left out.
func givenIndex(cmd *cobra.Command, name string) *int {
	if index, err := cmd.Flags().GetInt(name); err == nil && cmd.Flags().Changed(name) {
		return &index
	}
	return nil
}

func paneName(pane *schema.Node) string {
	return cmp.Or(pane.Text("title"), pane.Text("id"), "a pane")
}

func rowName(op store.ConfigOp) string {
	switch {
	case op.Row == nil:
		return cmp.Or(op.Window, "the first window")
	case op.Window == "":
		return fmt.Sprint("row ", *op.Row)
	}
	return fmt.Sprintf("row %d of window %s", *op.Row, op.Window)
}
