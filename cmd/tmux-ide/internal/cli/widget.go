package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/tui"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

func (a *app) widgetCommand() *cobra.Command {
	var options tui.Options
	types := strings.Join(tui.Widgets, ", ")
	cmd := &cobra.Command{
		Use:   "widget TYPE",
		Short: "Show one view, as a pane with that type does",
		Long: "TYPE is one of " + types + `.
changes and explorer show the working folder. Without a terminal, or with --json,
it prints its lines once.`,
		Example:   "  tmux-ide widget tasks\n  tmux-ide widget explorer --target Backend",
		Args:      arguments(1, 1),
		ValidArgs: tui.Widgets,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.Widget = args[0]; !slices.Contains(tui.Widgets, args[0]) {
				return schema.Failf(schema.CodeUsage, "%q is not a widget; use one of %s", args[0], types)
			}
			if options.Dir, err = store.RealPath("."); err != nil {
				return schema.Failf(schema.CodeConfigNotFound, "cannot open the working folder: %v", err)
			}
			// A pane's dir may lie in another project.
			if options.Root = os.Getenv(state.EnvRoot); options.Root == "" || !options.Pinned {
				options.Root, err = projectRoot(nil)
			}
			if err != nil && slices.Contains([]string{"changes", "explorer", "preview"}, args[0]) {
				options.Root = options.Dir // these need no project
			} else if err != nil {
				return err
			}
			return a.display(cmd.Context(), options)
		},
	}
	cmd.Flags().StringVar(&options.Target, "target", "", "the `pane` that paths are sent to")
	cmd.Flags().BoolVar(&options.Pinned, "pinned", false, "be part of the layout: q does not quit")
	return cmd
}
