package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/observe"
	"tmux-ide/observe/panelog"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
)

// logLine is one line of the merged view.
type logLine struct {
	Time  time.Time `json:"time"`
	Agent string    `json:"agent"`
	Text  string    `json:"text"`
}

// logReader merges the logs of a project's agents.
type logReader struct {
	view *reconcile.View
	uid  string // the one pane to show, if any
	task string // the one task to show, if any
	seen map[string]time.Time
}

func (a *app) logsCommand() *cobra.Command {
	r := logReader{seen: map[string]time.Time{}}
	var follow bool
	var limit uint32
	var record string
	cmd := &cobra.Command{
		Use:   "logs [PANE]",
		Short: "Show what the agents have printed",
		Long: `Show the agents' output as plain lines, merged by time. Each agent's log keeps its
last 2 to 4 MiB, and outlives its pane. With --json the lines are an array or, with
--follow, one object to a line.`,
		Example: "  tmux-ide logs --follow\n  tmux-ide logs Backend -n 50\n  tmux-ide logs --task 004",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if record != "" {
				return recordLog(cmd.Context(), panelog.Log(record))
			}
			if r.view, err = look(cmd.Context(), nil); err != nil {
				return err
			}
			if len(args) > 0 {
				if r.uid, err = r.find(args[0]); err != nil {
					return err
				}
			}
			lines, err := r.next()
			if err != nil {
				return err
			}
			if limit > 0 {
				lines = lines[max(len(lines)-int(limit), 0):]
			}
			if a.json && !follow {
				return writeJSON(a.stdout, lines)
			}
			if len(lines) == 0 && !follow {
				fmt.Fprintln(a.stderr, "Nothing has been logged.")
			}
			if err := a.printLog(r, lines); err != nil || !follow {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return observe.Follow(ctx, panelog.Dir(r.view.Root), func() (bool, error) {
				if lines, err = r.next(); err != nil {
					return false, err
				}
				return false, a.printLog(r, lines)
			})
		},
	}
	cmd.Flags().StringVar(&r.task, "task", "", "show only what was printed during the attempts at this task `id`")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing new lines")
	cmd.Flags().Uint32VarP(&limit, "limit", "n", 0, "show only this `number` of lines, from the end")
	cmd.Flags().StringVar(&record, "record", "", "write the standard input to this log")
	cmd.Flags().Lookup("record").Hidden = true
	return cmd
}

func recordLog(ctx context.Context, log panelog.Log) error {
	// Reads can have a deadline only if they do not block.
	if err := syscall.SetNonblock(syscall.Stdin, true); err != nil {
		return err
	}
	server := tmux.NewServer(os.Environ())
	pane := os.Getenv("TMUX_PANE")
	captureScreen := func() []string {
		lines, _ := tmux.Do(ctx, server, tmux.Command{"capture-pane", "-p", "-t", pane}) // the pane may have just closed
		return lines
	}
	loadPaneRedactor := func() *redact.Redactor {
		// pipe-pane gives this process the server's environment, which has to do if the pane has just closed.
		env, _ := apply.Environment(ctx, server, "", pane)
		return live.NewRedactor(state.Variables(env)[state.EnvRoot], append(env, os.Environ()...))
	}
	return log.Record(os.NewFile(uintptr(syscall.Stdin), "pane"), captureScreen, loadPaneRedactor)
}

// find allows for an agent whose pane is gone.
func (r logReader) find(name string) (string, error) {
	uids := panelog.UIDs(r.view.Root)
	pane, err := r.view.Find(name)
	switch uid := plan.UID(name); {
	case err != nil && slices.Contains(uids, uid):
		return uid, nil
	case err == nil && r.view.AgentIn(pane) == nil && !slices.Contains(uids, pane.UID):
		return "", schema.Failf(schema.CodePaneNotFound, "%s is not an agent, and only agents have logs", pane.Title)
	}
	return pane.UID, cmp.Or(err, pane.Here())
}

// next returns the lines that have not been returned yet.
func (r logReader) next() ([]logLine, error) {
	during, err := r.attempts()
	if err != nil {
		return nil, err
	}
	merged := []logLine{}
	for _, uid := range panelog.UIDs(r.view.Root) {
		if r.uid != "" && uid != r.uid {
			continue
		}
		lines, err := panelog.Of(r.view.Root, uid).After(r.seen[uid])
		if err != nil {
			return nil, err
		}
		name := uid
		if i := slices.IndexFunc(r.view.Panes, func(p reconcile.Pane) bool { return p.UID == uid }); i >= 0 {
			name = r.view.Panes[i].Title
		}
		for _, line := range lines {
			if r.seen[uid] = line.At; during(uid, line.At) {
				merged = append(merged, logLine{line.At, name, line.Text})
			}
		}
	}
	slices.SortStableFunc(merged, func(a, b logLine) int { return a.Time.Compare(b.Time) })
	return merged, nil
}

// attempts returns whether an agent was at work on the task at some time. That
// lasts a moment beyond the attempt, which the agent ends before it has printed all.
func (r logReader) attempts() (func(uid string, at time.Time) bool, error) {
	const lastWords = 300 * time.Millisecond
	if r.task == "" {
		return func(string, time.Time) bool { return true }, nil
	}
	project := store.Open(r.view.Root)
	_, task, err := project.Focus(r.task)
	if err != nil {
		return nil, err
	}
	attempts := slices.Clone(task.Attempts)
	board := project.Load()
	for i := range attempts {
		a := &attempts[i]
		if a.Ended.IsZero() {
			continue
		}
		a.Ended = a.Ended.Add(lastWords)
		for _, other := range board.Tasks {
			for _, next := range other.Attempts {
				if next.Agent.ID == a.Agent.ID && next.Started.After(a.Started) && next.Started.Before(a.Ended) {
					a.Ended = next.Started
				}
			}
		}
	}
	return func(uid string, at time.Time) bool {
		return slices.ContainsFunc(attempts, func(a schema.Attempt) bool {
			return a.Agent.ID == uid && !at.Before(a.Started) && (a.Ended.IsZero() || at.Before(a.Ended))
		})
	}, nil
}

func (a *app) printLog(r logReader, lines []logLine) error {
	width := 0
	for _, agent := range r.view.Agents {
		width = max(width, runewidth.StringWidth(agent.Name))
	}
	w := bufio.NewWriter(a.stdout)
	for _, line := range lines {
		if !a.json {
			fmt.Fprintf(w, "%s  %s  %s\n", line.Time.Format(time.TimeOnly), runewidth.FillRight(plain(line.Agent), width), plain(line.Text))
		} else if err := json.NewEncoder(w).Encode(line); err != nil {
			return err
		}
	}
	return w.Flush()
}
