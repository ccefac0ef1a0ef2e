package cli

import (
	"context"
	"os"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

func (a *app) attachCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "attach [dir]",
		Short: "Attach to the project's session, and change nothing",
		Long: `Attach to the project's session, or switch to it from inside tmux. Unlike a launch,
this approves nothing, and works while ide.yml has errors. With --json it only
names the session.`,
		Example: "  tmux-ide attach\n  tmux-ide attach ~/shop",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := projectRoot(args)
			if err != nil {
				return err
			}
			session, _, err := reconcile.FindSession(cmd.Context(), tmux.NewServer(os.Environ()), root)
			switch {
			case err != nil:
				return err
			case session == nil:
				return schema.Failf(schema.CodeNotRunning, "the project in %s is not running; tmux-ide starts it", root)
			case a.json:
				return writeJSON(a.stdout, map[string]string{"session": session.Name, "sessionId": session.ID})
			}
			return attach(cmd.Context(), session.ID)
		},
	}
}

// attach hands the terminal to tmux or, inside tmux, switches the user's client.
func attach(ctx context.Context, session string) error {
	if os.Getenv("TMUX") != "" {
		return tmux.Switch(ctx, tmux.NewServer(os.Environ()), os.Getenv("TMUX_PANE"), session)
	}
	program, err := exec.LookPath("tmux")
	if err != nil {
		return err
	}
	return syscall.Exec(program, []string{"tmux", "attach-session", "-t", session}, os.Environ())
}
