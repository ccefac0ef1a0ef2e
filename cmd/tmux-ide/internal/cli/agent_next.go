package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

// optionRound keeps a live.Round for as long as its pane ids mean something.
const optionRound = "@ide_round"

// visit is the result of agent next.
type visit struct {
	Agent   *live.Agent `json:"agent"` // null if nobody waits
	Waiting int         `json:"waiting"`

	place int
}

func (a *app) agentNextCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "next",
		Short: "Go to the agent that has waited longest for you",
		Long: `Go to the next agent that waits, in any project: first those that are blocked, then
those that have finished, then the other idle ones, each by how long it has waited.
Run again, it goes on through them. From a key binding, it answers in the status line.`,
		Example: "  tmux-ide agent next\n  tmux bind-key a run-shell 'tmux-ide agent next'",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, server, inside := cmd.Context(), tmux.NewServer(os.Environ()), os.Getenv("TMUX") != ""
			attaching := !inside && interactive() && !a.json
			var person tmux.Person
			if !attaching {
				person, _ = tmux.LastActive(ctx, server, "") // with nobody there, the pane is only selected
			}
			v, err := visitNext(ctx, server, person)
			line := v.line()
			if err != nil {
				line = "tmux-ide: " + err.Error()
			}
			// run-shell would cover the pane with any output, or with a failing status.
			bound := inside && person.Client != "" && !a.json && !term.IsTerminal(int(os.Stdout.Fd()))
			if bound {
				if person, err = tmux.LastActive(ctx, server, ""); err == nil { // they may have moved
					_, err = tmux.Do(ctx, server, tmux.Message(person.Addressee, plain(line), 2*time.Second))
				}
			}
			switch {
			case err != nil || bound:
				return err
			case attaching && v.Agent != nil:
				return attach(ctx, v.Agent.PaneID)
			}
			return emitLine(a, v, line)
		},
	}
}

func visitNext(ctx context.Context, server tmux.Server, person tmux.Person) (visit, error) {
	// A loop that has hung must not hold up a key for a minute.
	asking, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	waiting, err := live.Waiting(asking)
	if errors.Is(err, context.DeadlineExceeded) {
		err = schema.Failf(schema.CodeTimeout, "the daemon does not answer; try tmux-ide daemon restart")
	}
	if err != nil || len(waiting) == 0 {
		return visit{}, err
	}
	var round live.Round
	if kept, err := tmux.Do(ctx, server, tmux.Command{"show-options", "-sqv", optionRound}); err != nil || json.Unmarshal([]byte(strings.Join(kept, "")), &round) != nil {
		round = live.Round{}
	}
	if person.Client == "" {
		person.Pane = round.Pane
	}
	next := round.Next(waiting, person.Pane)
	kept, _ := json.Marshal(round) // these types always marshal
	line := tmux.Line{{"set-option", "-s", optionRound, string(kept)}, person.SwitchTo(round.Pane)}
	if person.Client == "" {
		line = append(line[:1], tmux.Command{"select-window", "-t", round.Pane}, tmux.Command{"select-pane", "-t", round.Pane})
	}
	if _, err := tmux.Do(ctx, server, line...); err != nil {
		return visit{}, schema.Failf(schema.CodeTmux, "%v", err)
	}
	return visit{&waiting[next], len(waiting), next + 1}, nil
}

func (v visit) line() string {
	if v.Agent == nil {
		return "No agent is waiting for you."
	}
	a := v.Agent
	lasted := ""
	if d := time.Since(a.Since).Truncate(time.Second); a.Timed && d > 0 {
		lasted = " for " + show.Lapse(d.Milliseconds())
	}
	return fmt.Sprintf("%s in %s: %s%s (%d of %d)", a.Name, a.Session, a.Condition(), lasted, v.place, v.Waiting)
}
