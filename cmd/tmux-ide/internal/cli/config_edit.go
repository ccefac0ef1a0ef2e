package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// edited is the result of a change to ide.yml. Each command fills in its own keys.
type edited struct {
	OK       bool               `json:"ok"`
	Path     string             `json:"path,omitempty"`
	Value    *schema.Node       `json:"value,omitempty"`
	Row      *int               `json:"row,omitempty"`
	Pane     *schema.Node       `json:"pane,omitempty"`
	Removed  *schema.Node       `json:"removed,omitempty"`
	Size     *schema.Node       `json:"size,omitempty"`
	Team     *schema.Node       `json:"team,omitempty"`
	Disabled bool               `json:"disabled,omitempty"`
	Changed  bool               `json:"changed"`
	Warnings schema.Diagnostics `json:"warnings,omitempty"`
}

// editConfig applies op, and has report give the result and a line about it.
func (a *app) editConfig(op store.ConfigOp, report func(store.ConfigResult) (edited, string)) error {
	root, err := projectRoot(nil)
	if err != nil {
		return err
	}
	collectRarely()
	done, err := store.Open(root).EditConfig(op)
	if err != nil {
		return err
	}
	result, line := report(done)
	result.OK, result.Changed, result.Warnings = true, done.Changed, done.Warnings
	if !done.Changed {
		line = "Nothing to change in " + done.File
	}
	return emit(a, result, func(w io.Writer) {
		printDiagnostics(a.stderr, done.Warnings)
		fmt.Fprintln(w, plain(line))
	})
}

func (a *app) configSetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "set PATH VALUE",
		Short: "Set one value",
		Long: `Set one value. The path is keys and list indexes, from 0, joined by dots. The value
is a number or a boolean where the key takes one, and is otherwise text.`,
		Example: `  tmux-ide config set rows.0.size 70%
  tmux-ide config set rows.1.panes.0.command "npm run dev"
  tmux-ide config set orchestrator.enabled true
  tmux-ide config set -- rows.1.panes.0.env.FLAGS --verbose`,
		Args: arguments(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			op := store.ConfigOp{Kind: store.ConfigSet, Path: args[0], Value: args[1]}
			return a.editConfig(op, func(done store.ConfigResult) (edited, string) {
				return edited{Path: op.Path, Value: done.Value}, fmt.Sprintf("Set %s to %s", op.Path, cmp.Or(done.Value.Scalar, `""`))
			})
		},
	}
}

func (a *app) enableTeamCommand() *cobra.Command {
	op := store.ConfigOp{Kind: store.ConfigEnableTeam}
	cmd := &cobra.Command{
		Use:   "enable-team",
		Short: "Make the Claude Code panes an agent team",
		Long: `Add a team. The first pane that runs Claude Code becomes the lead, unless there is
one, and those without a role become teammates.`,
		Example: "  tmux-ide config enable-team --name my-team",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return a.editConfig(op, func(done store.ConfigResult) (edited, string) {
				return edited{Team: done.Value}, "Enabled the team " + done.Value.Text("name")
			})
		},
	}
	cmd.Flags().StringVar(&op.Name, "name", "", "the team's name (default: the session's)")
	return cmd
}

func (a *app) disableTeamCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "disable-team",
		Short:   "Remove the team, and its lead and teammate roles",
		Example: "  tmux-ide config disable-team",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return a.editConfig(store.ConfigOp{Kind: store.ConfigDisableTeam}, func(store.ConfigResult) (edited, string) {
				return edited{Disabled: true}, "Disabled the team"
			})
		},
	}
}
