package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
)

// restored is one project in the result of restore.
type restored struct {
	Dir     string `json:"dir"`
	Session string `json:"session,omitempty"`
	// Notes says what could not be brought back as it was.
	Notes []string `json:"notes,omitempty"`
	Error string   `json:"error,omitempty"`
}

func (a *app) restoreCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "restore",
		Short: "Bring back the projects that were running when tmux or the machine died",
		Long: `Start, detached, each project that was running on this tmux server when it died.
Every agent resumes its own conversation and gets its task again. Unlike a launch,
this approves nothing that git has brought.`,
		Example: "  tmux-ide restore --dry-run\n  tmux-ide restore",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			projects := []restored{}
			for _, root := range slices.Sorted(slices.Values(reconcile.Launched())) {
				if project, wasDown := a.restore(cmd.Context(), root, dryRun); wasDown {
					projects = append(projects, project)
				}
			}
			failed := slices.ContainsFunc(projects, func(r restored) bool { return r.Error != "" })
			return emitVerdict(a, map[string][]restored{"restored": projects}, !failed, func(w io.Writer) { printRestored(w, projects, dryRun) })
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list them")
	return cmd
}

func (a *app) restore(ctx context.Context, root string, dryRun bool) (project restored, wasDown bool) {
	root, err := reconcile.FollowMove(ctx, root)
	if err != nil {
		return restored{Dir: root, Error: err.Error()}, true
	}
	if _, err := os.Stat(root); err != nil {
		return project, false // the project has been removed
	}
	project.Dir = root
	view, err := reconcile.Do(ctx, root, reconcile.Request{Op: reconcile.OpLook})
	if err == nil {
		if project.Session = view.Session; view.Running() || dryRun {
			return project, !view.Running()
		}
		project.Notes, err = a.relaunch(ctx, view)
	}
	if err != nil {
		project.Error = err.Error()
	}
	return project, true
}

func (a *app) relaunch(ctx context.Context, before *reconcile.View) (notes []string, err error) {
	if !before.Approved {
		notes = append(notes, "ide.yml has errors, or git has changed it: only what was approved runs, and not its before command")
	} else if err := a.prepare(ctx, before.Root); err != nil {
		return nil, err
	}
	intent := explicit()
	intent.Explicit = false
	if err := daemon.Refresh(ctx); err != nil {
		return nil, err
	}
	if _, err := converge(ctx, before.Root, reconcile.Request{Intent: intent}); err != nil {
		return notes, err
	}
	events, err := journal.Of(before.Root).Last(1000)
	for _, event := range slices.Backward(events) {
		if event.Type == journal.SessionStart {
			break
		}
		if event.Type == journal.Attention {
			notes = append(notes, event.Message)
		}
	}
	return notes, err
}

func printRestored(w io.Writer, projects []restored, dryRun bool) {
	if len(projects) == 0 {
		fmt.Fprintln(w, "There is nothing to restore.")
	}
	for _, p := range projects {
		switch {
		case p.Error != "":
			fmt.Fprintf(w, "Could not restore %s: %s\n", plain(p.Dir), plain(p.Error))
		case dryRun:
			fmt.Fprintf(w, "Would restore %s (%s).\n", plain(p.Session), plain(p.Dir))
		default:
			fmt.Fprintf(w, "Restored %s (%s).\n", plain(p.Session), plain(p.Dir))
		}
		for _, note := range p.Notes {
			fmt.Fprintln(w, " ", plain(note))
		}
	}
}
