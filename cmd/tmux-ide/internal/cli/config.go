package cli

import (
	"io"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/edit"
	"tmux-ide/schema/store"
)

func (a *app) configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show or change ide.yml",
		Long: `Show what ide.yml says, with aliases expanded and secrets hidden. The commands
below change it, keeping its comments and style. They write only a valid file, and
a running session follows at once.`,
		Example: `  tmux-ide config
  tmux-ide config --json | jq .rows
  tmux-ide config set theme.accent green`,
		Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			root, err := projectRoot(nil)
			if err != nil {
				return err
			}
			collectRarely()
			file, err := store.Open(root).ReadConfig()
			if err != nil {
				return err
			}
			source := schema.ReadSource(file.Name, file.Data)
			if source.Root == nil || len(source.Root.Fields) == 0 {
				return &schema.Failure{Code: schema.CodeInvalidConfig, Message: file.Name + " has errors", Problems: source.Problems}
			}
			shown, _ := schema.HideSecrets(source.Root)
			return emit(a, shown, func(w io.Writer) {
				printDiagnostics(a.stderr, source.Problems.Of(schema.Error))
				_, _ = w.Write(edit.Render(shown))
			})
		},
	}
	cmd.AddCommand(a.configSetCommand(), a.addPaneCommand(), a.removePaneCommand(), a.addRowCommand(),
		a.enableTeamCommand(), a.disableTeamCommand())
	return cmd
}
