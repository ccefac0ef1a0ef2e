package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
)

func (a *app) eventsCommand() *cobra.Command {
	var follow bool
	var limit uint32
	cmd := &cobra.Command{
		Use:   "events [dir]",
		Short: "Show what the loop has done",
		Long: `Show the newest events, oldest first. With --json they are an array or, with
--follow, one object to a line.`,
		Example: "  tmux-ide events -n 20\n  tmux-ide events --follow --json",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := watchedRoot(cmd.Context(), args)
			if err != nil {
				return err
			}
			events, err := journal.Of(root).Last(int(max(limit, 1)))
			if err != nil {
				return err
			}
			shown := append([]journal.Event{}, events[len(events)-min(len(events), int(limit)):]...)
			if a.json && !follow {
				return writeJSON(a.stdout, shown)
			}
			if len(events) == 0 && !follow {
				fmt.Fprintln(a.stderr, "Nothing has happened yet.")
			}
			if err := a.printEvents(shown); err != nil || !follow {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return a.followEvents(ctx, root, events)
		},
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing new events")
	cmd.Flags().Uint32VarP(&limit, "limit", "n", 200, "the `number` of past events to show")
	return cmd
}

// followEvents prints the events that come after those seen, until ctx ends.
func (a *app) followEvents(ctx context.Context, root string, seen []journal.Event) error {
	var seq int64
	path := journal.Of(root)
	return observe.Follow(ctx, filepath.Dir(string(path)), func() (done bool, err error) {
		if len(seen) > 0 {
			seq = seen[len(seen)-1].Seq
		}
		if seen, err = path.After(seq); err != nil {
			return false, err
		}
		return false, a.printEvents(seen)
	})
}

func (a *app) printEvents(events []journal.Event) error {
	for _, event := range events {
		if !a.json {
			printEvent(a.stdout, event)
		} else if err := json.NewEncoder(a.stdout).Encode(event); err != nil {
			return err
		}
	}
	return nil
}

func printEvent(w io.Writer, event journal.Event) {
	fmt.Fprintf(w, "%s  %-20s  %s\n", event.Timestamp.Local().Format(time.DateTime), event.Type, plain(event.Message))
}
