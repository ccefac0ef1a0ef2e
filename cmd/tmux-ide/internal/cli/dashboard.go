package cli

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/api"
	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

const portUsage = "the `port` to try first; 0 is any free one"

func (a *app) dashboardCommand() *cobra.Command {
	var noOpen, shut bool
	cmd := &cobra.Command{
		Use:   "dashboard [dir]",
		Short: "Open the live dashboard in a browser",
		Long: `Have the daemon serve the dashboard and the HTTP API for all its projects, on loopback
and behind a token, and open the page. It stays up after stop, and after a restart of
the daemon. The port is that of ide.yml or else 6060, or the next free one.`,
		Example: `  tmux-ide dashboard
  tmux-ide dashboard --no-open --json
  tmux-ide dashboard --close`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if shut {
				if err := daemon.CloseDashboard(cmd.Context()); err != nil {
					return err
				}
				return emitLine(a, map[string]bool{"closed": true}, "The dashboard is closed, and its token no longer works.")
			}
			wish, err := dashboardWish(cmd, args)
			if err != nil {
				return err
			}
			served, err := daemon.OpenDashboard(cmd.Context(), wish)
			if err != nil {
				return err
			}
			if err := a.announce(served); err != nil || noOpen {
				return err
			}
			if err := openBrowser(served.OnceURL); err != nil {
				fmt.Fprintln(a.stderr, "tmux-ide: no browser was opened, so open that address yourself:", plain(err.Error()))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the address")
	cmd.Flags().BoolVar(&shut, "close", false, "stop serving, and discard the token")
	cmd.Flags().Int("port", api.DefaultPort, portUsage)
	return cmd
}

func (a *app) commandCenterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "command-center [dir]",
		Short:   "Serve the dashboard and the HTTP API in the foreground",
		Example: "  tmux-ide command-center --port 4000",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			wish, err := dashboardWish(cmd, args)
			if err != nil {
				return err
			}
			token, err := daemon.Token()
			if err != nil {
				return err
			}
			server, err := api.Start(api.Options{Port: wish.Port, Token: token, Version: version(), Roots: wish.Roots})
			if err != nil {
				return err
			}
			defer server.Close()
			served := daemon.Dashboard{URL: api.URL(server.Port, token), Port: server.Port, Token: token, PID: os.Getpid()}
			if wish.Port != server.Port {
				served.Taken = wish.Port
			}
			if err := a.announce(served); err != nil {
				return err
			}
			for daemon.KeptToken() == token {
				select {
				case <-ctx.Done():
					return nil
				case <-time.After(time.Second):
				}
			}
			fmt.Fprintln(a.stderr, "tmux-ide: the token was discarded, so this server ends")
			return nil
		},
	}
	cmd.Flags().Int("port", api.DefaultPort, portUsage)
	return cmd
}

// dashboardWish needs no project, unless one is named.
func dashboardWish(cmd *cobra.Command, args []string) (daemon.Wish, error) {
	wish := daemon.Wish{Port: api.DefaultPort}
	root, err := projectRoot(args)
	if err != nil && len(args) > 0 {
		return wish, err
	}
	if err == nil {
		wish.Roots = []string{root}
		if config := store.Open(root).Config(); config != nil && config.Port != nil {
			wish.Port, wish.Firm = *config.Port, true
		}
	}
	if cmd.Flags().Changed("port") {
		wish.Port, _ = cmd.Flags().GetInt("port") // it is declared as one
		wish.Firm = true
	}
	if wish.Port < 0 || wish.Port > 65535 {
		return wish, schema.Failf(schema.CodeUsage, "a port is from 0 to 65535")
	}
	return wish, nil
}

func (a *app) announce(served daemon.Dashboard) error {
	if served.Taken != 0 {
		fmt.Fprintf(a.stderr, "tmux-ide: port %d is taken, so the dashboard is on %d\n", served.Taken, served.Port)
	}
	return emit(a, served, func(w io.Writer) { fmt.Fprintln(w, "The dashboard is at", served.URL) })
}
