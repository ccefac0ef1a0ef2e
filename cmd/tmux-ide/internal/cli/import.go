package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/convert"
	"tmux-ide/schema"
	"tmux-ide/schema/foreign"
	"tmux-ide/schema/store"
)

func (a *app) importCommand() *cobra.Command {
	var to destination
	var size string
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Convert a tmuxinator or tmuxp project to an ide.yml",
		Long: `Print a tmuxinator or tmuxp project as an ide.yml for this folder, and name whatever
is not carried over. Nothing in the file is run, not even its ERB.`,
		Example: `  tmux-ide import ~/.config/tmuxinator/shop.yml
  tmux-ide import .tmuxp.json --write`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			var width, height int
			if _, err := fmt.Sscanf(size+"\n", "%dx%d\n", &width, &height); err != nil || min(width, height) < 10 || max(width, height) > 10000 {
				return schema.Failf(schema.CodeUsage, "--size is columns and lines, each from 10 to 10000, as in 200x50")
			}
			folders, err := to.folders()
			if err != nil {
				return err
			}
			path, data, err := store.ReadFile(args[0])
			if err != nil {
				return err
			}
			result, err := convert.Import(foreign.Read(args[0], path, data), folders, width, height)
			if err != nil {
				return err
			}
			return a.deliver(result, to)
		},
	}
	to.flags(cmd)
	cmd.Flags().StringVar(&size, "size", "200x50", "the window in which sizes given in cells are turned into shares")
	return cmd
}
