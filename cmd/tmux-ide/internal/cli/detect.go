package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/starter"
)

// detection is the result of detect.
type detection struct {
	Detected        *starter.Stack `json:"detected"`
	SuggestedConfig starter.Layout `json:"suggestedConfig"`
	Written         bool           `json:"written,omitempty"`
}

func (a *app) detectCommand() *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "detect [dir]",
		Short: "Show the project's stack, and the ide.yml that would suit it",
		Long: `Look for Node, Go, Python, Rust, Make and Compose in the project's files, and for
agents on PATH. Nothing is run. The layout starts only known development servers
and test runners; any other command is a comment, with the reason.`,
		Example: `  tmux-ide detect
  tmux-ide detect ~/shop --write`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := openFolder(args)
			if err != nil {
				return err
			}
			stack := starter.Detect(project)
			result := detection{stack, stack.Layout(), write}
			var written initialized
			if write {
				if written, err = initialize(cmd.Context(), project, stack, ""); err != nil {
					return err
				}
			}
			return emit(a, result, func(w io.Writer) {
				printDiagnostics(a.stderr, stack.Problems)
				printStack(w, stack)
				if write {
					written.print(w, args)
					return
				}
				fmt.Fprintf(w, "%s\nAdd --write to save this as ide.yml.\n", result.SuggestedConfig.YAML())
			})
		},
	}
	cmd.Flags().BoolVar(&write, "write", false, "write it, as init does")
	return cmd
}

func printStack(w io.Writer, stack *starter.Stack) {
	var rows [][]string
	for _, reason := range stack.Reasons {
		rows = append(rows, []string{"Found", reason})
	}
	if rows == nil {
		rows = [][]string{{"Found", "no stack that tmux-ide knows"}}
	}
	printTable(w, append(rows, []string{"Agents", cmp.Or(listOf(stack.Agents), "none on PATH")}, []string{""}))
}
