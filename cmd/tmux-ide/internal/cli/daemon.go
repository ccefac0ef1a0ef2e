package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
)

func (a *app) daemonCommand() *cobra.Command {
	cmd := parent(&cobra.Command{
		Use:   "daemon",
		Short: "Manage the process that keeps sessions converged",
		Long: `One daemon looks after all the projects on a tmux server. A launch starts it; it
comes back after a crash, and is replaced when tmux-ide is upgraded. Stopping it
leaves every pane running.`,
		Example: "  tmux-ide daemon status\n  tmux-ide daemon logs",
	})
	sub := func(name, short string, run func(*cobra.Command) error) *cobra.Command {
		sub := &cobra.Command{
			Use: name, Short: short, Example: "  tmux-ide daemon " + name, Args: arguments(0, 0),
			RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd) },
		}
		cmd.AddCommand(sub)
		return sub
	}
	sub("status", "Say whether the daemon runs, and for which projects", func(cmd *cobra.Command) error {
		return a.printDaemon(daemon.Query(cmd.Context()))
	})
	sub("restart", "Start the daemon afresh", func(cmd *cobra.Command) error {
		return a.printDaemon(daemon.Restart(cmd.Context()))
	})
	sub("stop", "Stop the daemon, and leave the sessions as they are", a.stopDaemon)
	sub("logs", "Print the daemon's log", a.printDaemonLog)

	var after string
	run := sub("run", "Be the daemon", func(cmd *cobra.Command) error {
		err := daemon.Run(cmd.Context(), after, version())
		if errors.Is(err, daemon.ErrOutdated) {
			return exitCode(daemon.ExitOutdated)
		}
		return err
	})
	run.Hidden = true
	run.Flags().StringVar(&after, "after", "", "what came before this start")
	return cmd
}

func (a *app) printDaemon(status daemon.Status, err error) error {
	if err != nil {
		return err
	}
	return emit(a, status, func(w io.Writer) {
		if !status.Running {
			fmt.Fprintln(w, "The daemon is not running.")
			return
		}
		fmt.Fprintf(w, "The daemon is running as process %d, with %s.\n", *status.PID, countOf(len(status.Projects), "project"))
		for _, root := range status.Projects {
			fmt.Fprintln(w, " ", plain(root))
		}
	})
}

func (a *app) stopDaemon(cmd *cobra.Command) error {
	stopped, err := daemon.Stop(cmd.Context())
	if err != nil {
		return err
	}
	line := "The daemon is not running."
	if stopped {
		line = "Stopped the daemon."
	}
	return emitLine(a, map[string]bool{"stopped": stopped, "running": false}, line)
}

type daemonLog struct {
	Path  string   `json:"path"`
	Lines []string `json:"lines"`
}

func (a *app) printDaemonLog(*cobra.Command) error {
	data, err := os.ReadFile(daemon.LogFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	return emit(a, daemonLog{daemon.LogFile(), lines}, func(w io.Writer) { fmt.Fprint(w, plainLines(string(data))) })
}
