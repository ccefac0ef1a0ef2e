package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

func (a *app) agentCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:     "agent",
		Short:   "See the agents, or report as one",
		Example: "  tmux-ide agent list\n  tmux-ide agent next\n  tmux-ide agent report idle",
	}, a.agentListCommand(), a.agentNextCommand(), a.agentExplainCommand(), a.agentRestartCommand(), a.agentReportCommand())
}

func (a *app) agentListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list [dir]",
		Short:   "List the agents, with their state and task",
		Example: "  tmux-ide agent list\n  tmux-ide agent list --json",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			view, err := look(cmd.Context(), args)
			if err != nil {
				return err
			}
			return emit(a, view.Agents, func(w io.Writer) { printAgents(w, view.Agents) })
		},
	}
}

func (a *app) agentExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain NAME",
		Short:   "Show the evidence for an agent's state",
		Example: "  tmux-ide agent explain Backend",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			view, err := look(cmd.Context(), nil)
			if err != nil {
				return err
			}
			agent, err := view.FindAgent(args[0])
			if err != nil {
				return err
			}
			return emit(a, agent, func(w io.Writer) { printEvidence(w, agent) })
		},
	}
}

func printEvidence(w io.Writer, agent *plan.Agent) {
	fmt.Fprintf(w, "%s (%s, %s) is %s: %s.\n\n", plain(agent.Name), agent.Kind, agent.Place(), agent.Summary(), plain(agent.Evidence))
	rows := [][]string{{"SOURCE", "POINTS TO", "EVIDENCE"}}
	for _, clue := range agent.Clues {
		rows = append(rows, []string{clue.Source, cmp.Or(string(clue.State), "-"), clue.Says})
	}
	printTable(w, rows)
	if agent.Conversation != "" {
		fmt.Fprintf(w, "\nConversation %s, with %.0f%% of its context used.\n", plain(agent.Conversation), 100*agent.ContextUsed)
	}
}

func (a *app) agentRestartCommand() *cobra.Command {
	request := reconcile.Request{Op: reconcile.OpRestartAgent}
	cmd := &cobra.Command{
		Use:   "restart NAME",
		Short: "Kill an agent and start it again, in the same conversation",
		Long: `Kill an agent, whatever it is doing, and start it again. It goes on with its
conversation where it can, and gets its task again with no retry spent.`,
		Example: "  tmux-ide agent restart Backend\n  tmux-ide agent restart Backend --fresh",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Target = args[0]
			view, err := driveHere(cmd.Context(), request)
			if err != nil {
				return err
			}
			agent, err := view.FindAgent(args[0])
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(view.Actions, func(s plan.Step) bool { return s.Kind == plan.KindRestart && s.Target == agent.Name }) {
				return schema.Failf(schema.CodeConflict, "%s was not restarted; see tmux-ide explain %[1]q", agent.Name)
			}
			return emitLine(a, map[string]string{"restarted": agent.Name}, "Restarted "+agent.Name+".")
		},
	}
	cmd.Flags().BoolVar(&request.Intent.Fresh, "fresh", false, "start a new conversation")
	return cmd
}

func printAgents(w io.Writer, agents []plan.Agent) {
	if len(agents) == 0 {
		fmt.Fprintln(w, "No agents are running.")
		return
	}
	rows := [][]string{{"AGENT", "PANE", "KIND", "STATE", "TASK", "EVIDENCE"}}
	for _, agent := range agents {
		rows = append(rows, []string{agent.Name, agent.Place(), string(agent.Kind), string(agent.State), orDash(agent.Task), agent.Evidence})
	}
	printTable(w, rows)
}

func (a *app) agentReportCommand() *cobra.Command {
	states := []string{string(observe.Idle), string(observe.Working), string(observe.Blocked), string(observe.Limited), string(observe.Starting)}
	return &cobra.Command{
		Use:   "report STATE",
		Short: "Say what the program in this pane is doing",
		Long: `Run from a program in an agent's pane. STATE is idle (ready for a line of input),
working, blocked (waiting for a person), limited (waiting for a usage limit) or
starting. A report holds until the next one, and needs no daemon.`,
		Example: `  while tmux-ide agent report idle && read -r prompt; do
    tmux-ide agent report working
    ...
  done`,
		Args:      arguments(1, 1),
		ValidArgs: states,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(states, args[0]) {
				return schema.Failf(schema.CodeUsage, "%q is not a state to report; use one of %s", args[0], listOf(states))
			}
			root, incarnation := os.Getenv(state.EnvRoot), os.Getenv(state.EnvIncarnation)
			if pane := os.Getenv("TMUX_PANE"); incarnation == "" && pane != "" {
				root, incarnation = observe.RunIn(cmd.Context(), tmux.NewServer(os.Environ()), pane)
			}
			if root == "" || incarnation == "" {
				return schema.Failf(schema.CodePaneNotFound, "this is not a pane that tmux-ide started, so there is nothing to report on; declare it in ide.yml, or adopt its session")
			}
			if err := observe.RunsOf(root).WriteReport(incarnation, observe.AgentState(args[0]), time.Now()); err != nil {
				return schema.Failf(schema.CodeWriteError, "%v", err)
			}
			return emit(a, map[string]string{"agent": os.Getenv(state.EnvAgent), "state": args[0]}, func(io.Writer) {})
		},
	}
}
