package cli

import (
	"os"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/convert"
	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
)

func (a *app) exportCommand() *cobra.Command {
	var to destination
	cmd := &cobra.Command{
		Use:   "export [SESSION]",
		Short: "Write a live session as an ide.yml",
		Long: `Print a tmux session as an ide.yml: its windows, sizes, titles, folders, running
commands and focus. A project's session comes out as its own ide.yml with the live
geometry. The default is the project's session, or else the one that you are in.
Applying the result takes over the panes that were made by hand, and restarts nothing.`,
		Example: `  tmux-ide export work --write
  tmux-ide export | diff ide.yml -
  tmux-ide export --output dragged.yml`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folders, err := to.folders()
			if err != nil {
				return err
			}
			server := tmux.NewServer(os.Environ())
			root, _ := projectRoot(nil) // there need not be a project
			session, err := namedSession(cmd.Context(), server, args, root)
			if err != nil {
				return err
			}
			live, err := observe.Describe(cmd.Context(), server, session.ID)
			if err != nil {
				return err
			}
			var declared []byte
			if root := session.Record.Root; root != "" && !state.Adopted(root) {
				if declared = declarationOf(root); declared == nil {
					return schema.Failf(schema.CodeInvalidConfig, "%s belongs to %s, which has no valid ide.yml; tmux-ide validate says why", session.Name, root)
				}
				folders.Project = root
			}
			result, err := convert.Export(live, declared, folders)
			if err != nil {
				return err
			}
			// First, since a loop may read the file as soon as it is written.
			if err := result.Live.Write(folders.Project); err != nil {
				result.Problems = append(result.Problems, schema.Diagnostic{
					Severity: schema.Warning, File: session.Name, Message: "its panes cannot be taken over: " + err.Error(),
				})
			}
			return a.deliver(result, to)
		},
	}
	to.flags(cmd)
	return cmd
}

// declarationOf is the project's ide.yml or, if that is not valid, the last that
// was. A shell empties the file before it runs export > ide.yml.
func declarationOf(root string) []byte {
	file, _ := store.Open(root).ReadConfig() // a missing file is not valid either
	if config, _ := schema.ParseConfig(file.Name, file.Data); config != nil {
		return file.Data
	}
	kept := reconcile.LastGood(root)
	if config, _ := schema.ParseConfig(file.Name, kept); config == nil {
		return nil
	}
	return kept
}
