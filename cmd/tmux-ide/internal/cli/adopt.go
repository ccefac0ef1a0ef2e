package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

func (a *app) adoptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "adopt [SESSION]",
		Short: "Show agents' states in a session that you made yourself",
		Long: `Watch any tmux session, by default the one that you are in. Each Claude Code, Codex,
Gemini or opencode in it, now or later, gets its state on its border and in top, and
you are told when it needs you. Nothing is moved, restarted or typed.`,
		Example: "  tmux-ide adopt work\n  tmux-ide status work",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, server := cmd.Context(), tmux.NewServer(os.Environ())
			session, err := namedSession(ctx, server, args, "")
			if err != nil {
				return err
			}
			root, err := reconcile.Adopt(ctx, server, session)
			if err != nil {
				return err
			}
			view, err := drive(ctx, root, reconcile.Request{Op: reconcile.OpConverge, Watched: true})
			if err == nil {
				_, err = daemon.Ensure(ctx)
			}
			if err != nil {
				return err
			}
			result := struct {
				Adopted string       `json:"adopted"`
				Agents  []plan.Agent `json:"agents"`
			}{view.Session, view.Agents}
			return emit(a, result, func(w io.Writer) {
				fmt.Fprintf(w, "Adopted %s, with %s.\n", plain(view.Session), countOf(len(view.Agents), "agent"))
				var rows [][]string
				for _, agent := range view.Agents {
					rows = append(rows, []string{"  " + agent.Name, agent.Summary()})
				}
				printTable(w, rows)
			})
		},
	}
}

func (a *app) unadoptCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unadopt [SESSION]",
		Short:   "Stop watching an adopted session, and put its options back",
		Example: "  tmux-ide unadopt work",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			session, err := namedSession(cmd.Context(), tmux.NewServer(os.Environ()), args, "")
			if err != nil {
				return err
			}
			if session.Record.Root == "" {
				return schema.Failf(schema.CodeNotFound, "session %s is not adopted", session.Name)
			}
			if _, err := drive(cmd.Context(), session.Record.Root, reconcile.Request{Op: reconcile.OpUnadopt}); err != nil {
				return err
			}
			return emitLine(a, map[string]string{"unadopted": session.Name}, "Session "+session.Name+" is as it was.")
		},
	}
}
