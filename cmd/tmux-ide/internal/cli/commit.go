package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile/repo"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
)

func (a *app) commitCommand() *cobra.Command {
	var commit repo.Commit
	var paragraphs []string
	cmd := &cobra.Command{
		Use:   "commit -m MESSAGE PATH...",
		Short: "Commit exactly these paths, safely beside other agents",
		Long: `Commit the changes to these files, or to the files in these folders, and nothing that
anyone else has staged. The repository's hooks run, a trailer names the caller's task,
and a file outside the caller's scope is refused. Paths are taken literally. An agent in
a shared checkout cannot name the project's whole folder.`,
		Example: `  tmux-ide commit -m "Add paging" src/list.ts test/list.test.ts`,
		Args:    arguments(1, unlimited),
		RunE: func(cmd *cobra.Command, args []string) error {
			if commit.Paths, commit.Message = args, strings.Join(paragraphs, "\n\n"); strings.TrimSpace(commit.Message) == "" {
				return schema.Failf(schema.CodeUsage, "a commit needs a message: give it with -m")
			}
			if slices.Contains(args, "") {
				return schema.Failf(schema.CodeUsage, "one of the paths is empty")
			}
			reply, err := atWorkplace(cmd.Context(), spool.Request{Commit: &commit})
			if err != nil {
				return err
			}
			done := reply.Committed
			return emit(a, done, func(w io.Writer) {
				subject, _, _ := strings.Cut(commit.Message, "\n")
				fmt.Fprintf(w, "Committed %s as %.12s: %s\n", countOf(len(done.Files), "file"), done.Commit, plain(subject))
			})
		},
	}
	cmd.Flags().StringArrayVarP(&paragraphs, "message", "m", nil, "the message, as `text`; each further one is a paragraph")
	cmd.Flags().StringVar(&commit.Task, "task", "", "the `id` for the trailer, if not that of the caller's task")
	return cmd
}

func (a *app) rebaseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rebase",
		Short: "Put the work in an agent's worktree on top of the branch that it lands on",
		Long: `Rebase this worktree. If that meets conflicts, edit the files that it names and run it
again. Unlike git, it works from inside an agent's sandbox.`,
		Example: "  tmux-ide rebase",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			reply, err := atWorkplace(cmd.Context(), spool.Request{Rebase: true})
			if err != nil {
				return err
			}
			return emitLine(a, map[string]bool{"rebased": true}, reply.Said)
		},
	}
}
