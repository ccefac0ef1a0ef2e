package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/observe"
	"tmux-ide/observe/claude"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema/state"
)

const allowTool = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","permissionDecisionReason":"tmux-ide: it only reads or reports on work"}}`

// hookCommand is what Claude Code's hooks run. It never fails, as that would
// interrupt the agent, and the loop can do without it.
func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "hook claude",
		Short:   "Take note of one of Claude Code's hook events, on the standard input",
		Example: "  tmux-ide hook claude < event.json",
		Hidden:  true,
		Run: func(*cobra.Command, []string) {
			var input claude.HookInput
			root, incarnation := os.Getenv(state.EnvRoot), os.Getenv(state.EnvIncarnation)
			switch {
			case json.NewDecoder(a.stdin).Decode(&input) != nil || root == "" || incarnation == "":
			case input.Event != claude.PreToolUse:
				_ = observe.RunsOf(root).WriteHook(incarnation, input, time.Now())
			case input.Tool == "Bash" && prompt.OnlyReports(input.ToolInput.Command):
				fmt.Fprintln(a.stdout, allowTool)
			}
		},
	}
}
