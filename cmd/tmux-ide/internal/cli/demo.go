package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/examples"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
)

const demoLimit = 2 * time.Minute

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch scripted stand-in agents work through a mission",
		Long: `Run a scratch project on a tmux server of its own. Scripted stand-ins, which need no
API key, get two milestones of tasks from the real loop. One check fails, is fixed and
passes. You can edit ide.yml and watch it reshape. Detaching ends the demo and removes
it. Without a terminal, it prints its progress and ends when the mission is complete.`,
		Example: "  tmux-ide demo",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			base, err := os.MkdirTemp("/tmp", "ide-demo") // short, for the sockets in it
			if err != nil {
				return err
			}
			// From here on, nothing can reach the user's own server or state.
			if err := errors.Join(os.Unsetenv("TMUX"), os.Setenv("TMUX_TMPDIR", base), os.Setenv("XDG_STATE_HOME", base)); err != nil {
				return err
			}
			return errors.Join(a.demo(ctx, base), removeDemo(context.WithoutCancel(ctx), base))
		},
	}
}

func (a *app) demo(ctx context.Context, base string) error {
	project, err := fs.Sub(examples.Files, "demo")
	if err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(base, "demo"), project); err != nil {
		return err
	}
	root, err := store.Find(filepath.Join(base, "demo"))
	if err != nil {
		return err
	}
	view, err := converge(ctx, root, reconcile.Request{Intent: explicit()})
	if err != nil {
		return err
	}
	if a.json || !interactive() {
		return a.followDemo(ctx, root)
	}
	client := exec.CommandContext(ctx, "tmux", "attach-session", "-t", view.SessionID)
	client.Stdin, client.Stdout, client.Stderr = a.stdin, a.stdout, a.stderr
	_ = client.Run() // it has said why, and any end is the end of the demo
	fmt.Fprintln(a.stdout, "The demo is over, and its scratch project is removed.")
	return nil
}

func (a *app) followDemo(ctx context.Context, root string) error {
	ctx, cancel := context.WithTimeout(ctx, demoLimit)
	defer cancel()
	done, complete := 0, false
	if !a.json {
		fmt.Fprint(a.stdout, "Scripted stand-in agents work through a mission, dispatched and checked by the real loop.\n\n")
	}
	var events []journal.Event
	path := journal.Of(root)
	err := observe.Follow(ctx, filepath.Dir(string(path)), func() (bool, error) {
		fresh, err := path.After(int64(len(events)))
		events = append(events, fresh...)
		for _, event := range slices.DeleteFunc(fresh, func(e journal.Event) bool { return e.Type == journal.Notify }) {
			if complete = complete || event.Type == journal.MissionComplete; event.Type == journal.Completion {
				done++
			}
			if !a.json {
				printEvent(a.stdout, event)
			}
		}
		return complete, err
	})
	total := len(store.Open(root).Load().Tasks)
	if err != nil || !complete {
		return errors.Join(fmt.Errorf("the demo ended with %d of %d tasks done", done, total), err)
	}
	return emit(a, demoResult{total, done, events}, func(w io.Writer) {
		fmt.Fprintf(w, "\nAll %d tasks are done, and the mission is complete. Run the demo in a terminal to edit ide.yml and watch it reshape.\n", total)
	})
}

type demoResult struct {
	Tasks  int             `json:"tasks"`
	Done   int             `json:"done"`
	Events []journal.Event `json:"events"`
}

func removeDemo(ctx context.Context, base string) error {
	_, err := daemon.Stop(ctx)
	_, _ = tmux.Do(ctx, tmux.NewServer(reconcile.Environ()), tmux.Command{"kill-server"}) // the user may have ended it
	// The panes' shells may write a last status while the folder is being removed.
	if os.RemoveAll(base) != nil {
		err = errors.Join(err, os.RemoveAll(base))
	}
	return err
}
