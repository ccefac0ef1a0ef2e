package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
	"tmux-ide/tmux/suspend"
)

const beforeTimeout = time.Minute

// launched is the result of a launch.
type launched struct {
	Session string `json:"session"`
	Running bool   `json:"running"`
	Created bool   `json:"created"`
	// ConfigChanged means that a running session had to be changed.
	ConfigChanged bool        `json:"configChanged"`
	Waiting       []plan.Wait `json:"waiting"`
}

func (a *app) launchCommand() *cobra.Command {
	var detach bool
	cmd := &cobra.Command{
		Use:   "start [dir]",
		Short: "Converge, keep watching and attach; the same as tmux-ide alone",
		Long: `Bring the project's tmux session to what ide.yml declares, leave the daemon to keep
it so, and attach. The project is found in dir or its parents; as for every command,
dir may also be the name of a project that has been launched. From then on, save
ide.yml to reshape the session.`,
		Example: `  tmux-ide
  tmux-ide ~/shop --detach
  tmux-ide demo`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := projectRoot(args)
			if err == nil {
				err = a.launch(cmd.Context(), root, detach)
			}
			return a.withFirstSteps(err, args)
		},
	}
	cmd.Flags().BoolVar(&detach, "detach", false, "do not attach")
	return cmd
}

func (a *app) launch(ctx context.Context, root string, detach bool) error {
	collectRarely()
	reserved := reconcile.Reserve(ctx, root)
	defer reserved.Release()
	if err := a.prepare(ctx, root); err != nil {
		return err
	}
	if reserved == nil { // or else no daemon has the project, and its panes need not wait for one
		if err := daemon.Refresh(ctx); err != nil {
			return err
		}
	}
	return a.start(ctx, root, detach, reserved)
}

// start is a launch after its preparation.
func (a *app) start(ctx context.Context, root string, detach bool, reserved *reconcile.Reservation) error {
	view, err := converge(ctx, root, reconcile.Request{Intent: explicit(), Reserved: reserved})
	if err != nil {
		return err
	}
	result := launched{Session: view.Session, Running: true}
	result.Created = slices.ContainsFunc(view.Actions, func(s plan.Step) bool { return s.Kind == plan.KindCreateSession })
	result.ConfigChanged = !result.Created && len(view.Actions) > 0
	result.Waiting = slices.DeleteFunc(view.Waiting, func(w plan.Wait) bool { return !w.Drift })
	err = emit(a, result, func(w io.Writer) {
		verb := "is running"
		if result.Created {
			verb = "started"
		}
		fmt.Fprintf(w, "Session %s %s, with %s.\n", plain(view.Session), verb, countOf(len(view.Panes), "pane"))
		printWaiting(w, result.Waiting)
	})
	if err != nil || detach || a.json || !interactive() {
		return err
	}
	return attach(ctx, view.SessionID)
}

// converge starts or updates the session, and leaves it watched by a daemon of this build.
// The first pass is made here and not there, so the panes do not wait for it to start.
func converge(ctx context.Context, root string, request reconcile.Request) (*reconcile.View, error) {
	request.Op, request.Create, request.Watched = reconcile.OpConverge, true, true
	view, err := reconcile.Do(ctx, root, request)
	request.Reserved.Release() // if another process has served the request
	if err == nil && request.Reserved != nil {
		err = daemon.Refresh(ctx)
	}
	if err == nil {
		_, err = daemon.Ensure(ctx) // even if it has a driver, which may be a reconcile --watch
	}
	return view, err
}

// prepare checks ide.yml, shows its warnings and runs its before command.
func (a *app) prepare(ctx context.Context, root string) error {
	file, err := store.Open(root).ReadConfig()
	if err != nil {
		return err
	}
	config, problems := schema.ParseConfig(file.Name, file.Data)
	if config == nil {
		return &schema.Failure{Code: schema.CodeInvalidConfig, Message: file.Name + " has errors, so nothing was changed", Problems: problems}
	}
	if !a.json {
		printDiagnostics(a.stderr, problems)
	}
	if config.Before == "" {
		return nil
	}
	ctx, cancel := suspend.WithTimeout(ctx, beforeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", config.Before)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = root, a.stdin, a.stderr, a.stderr
	if err := cmd.Run(); errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return schema.Failf(schema.CodeBeforeFailed, "the before command did not end within %v", beforeTimeout)
	} else if err != nil {
		return schema.Failf(schema.CodeBeforeFailed, "the before command failed: %v", err)
	}
	return nil
}

// drive sends a request that changes something, to a daemon of this same build.
func drive(ctx context.Context, root string, request reconcile.Request) (*reconcile.View, error) {
	if err := daemon.Refresh(ctx); err != nil {
		return nil, err
	}
	return reconcile.Do(ctx, root, request)
}

// driveHere is drive for the project around the working folder.
func driveHere(ctx context.Context, request reconcile.Request) (*reconcile.View, error) {
	root, err := watchedRoot(ctx, nil)
	if err != nil {
		return nil, err
	}
	surviveHangup()
	return drive(ctx, root, request)
}

// explicit is the intent of a command that the user has typed.
func explicit() plan.Intent {
	intent := plan.Intent{Explicit: true}
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && height > 1 {
		intent.Width, intent.Height = width, height-1 // less the status line
	}
	return intent
}

func interactive() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}
