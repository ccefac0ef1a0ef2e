package cli

import (
	"github.com/spf13/cobra"

	"tmux-ide/schema/store"
)

func (a *app) taskRestoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore ID",
		Short: "Bring back a task's progress that git has undone",
		Long: `Write the task's latest attempts, status and report from this machine's ledger into its
file, after a git stash, reset or checkout has rewound or removed that. No work is repeated.`,
		Example: "  tmux-ide task restore 3",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.runTaskOp(store.Op{Kind: store.OpRestore, ID: args[0]}, taskLine("Restored"))
		},
	}
}
