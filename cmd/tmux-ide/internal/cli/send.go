package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

func (a *app) sendCommand() *cobra.Command {
	var message plan.Message
	var to string
	cmd := &cobra.Command{
		Use:   "send TARGET [WORDS...]",
		Short: "Give an agent a message, or type into a pane",
		Long: `Give an agent a message, once and whole, when it is idle and has no draft. Until then
the message is queued, in order, and status shows it. Any other pane is typed into
at once. TARGET is a title or a part of one, an id, a role or a pane id. With no
words, the message is the standard input.

The result is delivered, queued or unconfirmed. An unconfirmed message was typed
but the agent gave no sign of taking it; it is never sent again, and the exit
status is 1.`,
		Example: `  tmux-ide send Backend "Use cursor paging, not offsets"
  git diff | tmux-ide send validator
  tmux-ide send Lead --raw "/loop 5m check the build"`,
		Args: arguments(0, unlimited),
		RunE: func(cmd *cobra.Command, args []string) error {
			if to == "" && len(args) == 0 {
				return schema.Failf(schema.CodeUsage, "say who the message is for; usage: %s", cmd.UseLine())
			}
			if to == "" {
				to, args = args[0], args[1:]
			}
			return a.sendWords(cmd.Context(), to, args, message)
		},
	}
	cmd.Flags().StringVar(&to, "to", "", "the `target`, if it is not the first argument")
	cmd.Flags().BoolVar(&message.NoEnter, "no-enter", false, "leave the text in the input")
	cmd.Flags().BoolVar(&message.Raw, "raw", false, "let the agent read a leading / or ! as its own command")
	return cmd
}

func (a *app) notifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "notify [WORDS...]",
		Short:   "Tell the lead something",
		Long:    "Give the lead, or else the first agent, a notice. Notices that wait for it go as one message.",
		Example: `  tmux-ide notify "The staging database is back"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.sendWords(cmd.Context(), reconcile.Lead, args, plan.Message{Notice: true})
		},
	}
}

func (a *app) sendWords(ctx context.Context, target string, words []string, message plan.Message) error {
	message.Text = strings.Join(words, " ")
	if len(words) == 0 && !term.IsTerminal(int(os.Stdin.Fd())) {
		data, err := io.ReadAll(io.LimitReader(a.stdin, 2*reconcile.MaxMessage))
		if err != nil {
			return err
		}
		message.Text = string(data)
	}
	result, err := send(ctx, target, message, reconcile.ReceiptPatience, nil)
	if err != nil {
		return err
	}
	return a.printSent(result)
}

// send is reconcile.Send for the project around the working folder.
func send(ctx context.Context, target string, message plan.Message, limit time.Duration, patient func(*plan.Agent) bool) (reconcile.Sent, error) {
	root, err := watchedRoot(ctx, nil)
	if err == nil {
		err = daemon.Refresh(ctx)
	}
	if err != nil {
		return reconcile.Sent{}, err
	}
	return reconcile.Send(ctx, root, target, message, limit, patient)
}

func (a *app) printSent(result reconcile.Sent) error {
	return emitVerdict(a, result, result.OK, func(w io.Writer) {
		line := result.Status + ": " + result.Target.Name
		if result.Reason != "" {
			line += "; " + result.Reason
		}
		fmt.Fprintln(w, plain(line))
	})
}
