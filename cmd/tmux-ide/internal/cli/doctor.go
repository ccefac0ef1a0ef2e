package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/doctor"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

func (a *app) doctorCommand() *cobra.Command {
	var options doctor.Options
	cmd := &cobra.Command{
		Use:   "doctor [dir]",
		Short: "Check this machine and the project, and say what to do about each fault",
		Long: `Check tmux, the shell, the agents' programs, the daemon and git and, in a project,
its files, file events, the dashboard's port and notifications. No agent is run.
The exit status is 1 if a check fails that the project cannot do without.

--fix renumbers tasks and goals that share an id, as after a merge, with their
references, and clears links to goals that do not exist.`,
		Example: "  tmux-ide doctor\n  tmux-ide doctor --fix\n  tmux-ide doctor --notify\n  tmux-ide doctor --tasks --json",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.OnlyTasks && options.Notify {
				return schema.Failf(schema.CodeUsage, "--tasks cannot go with --notify")
			}
			root, err := projectRoot(args)
			if err != nil && (len(args) > 0 || options != doctor.Options{}) {
				return err
			}
			if options.Root = root; state.Adopted(root) {
				options.Root = ""
			}
			report, err := doctor.Run(cmd.Context(), options)
			if err != nil {
				return err
			}
			return emitVerdict(a, report, report.OK, func(w io.Writer) { printReport(w, report) })
		},
	}
	cmd.Flags().BoolVar(&options.Fix, "fix", false, "renumber colliding ids, and clear links to missing goals")
	cmd.Flags().BoolVar(&options.OnlyTasks, "tasks", false, "check only the files in .tasks")
	cmd.Flags().BoolVar(&options.Notify, "notify", false, "send a test event to the desktop and each webhook")
	return cmd
}

func printReport(w io.Writer, report doctor.Report) {
	if tasks := report.Tasks; tasks != nil {
		printSentences(w, "Fixed", tasks.Fixed)
		printSentences(w, "Could not be told from git", tasks.Unsure)
		printSentences(w, "Not fixed", tasks.Left)
	}
	var rows [][]string
	var failures, warnings int
	for _, check := range report.Checks {
		verdict := "ok"
		switch {
		case check.Pass:
		case check.Optional:
			verdict = "warn"
			warnings++
		default:
			verdict = "FAIL"
			failures++
		}
		if rows = append(rows, []string{verdict, check.Label, check.Detail}); check.Remedy != "" {
			rows = append(rows, []string{"", "", "-> " + check.Remedy})
		}
	}
	printTable(w, rows)
	for _, check := range report.Checks {
		if len(check.Problems) > 0 {
			fmt.Fprintln(w)
			printDiagnostics(w, check.Problems)
		}
	}
	summary := []string{"Nothing failed"}
	if failures > 0 {
		summary[0] = countOf(failures, "check") + " failed"
	}
	if warnings > 0 {
		summary = append(summary, "with "+countOf(warnings, "warning"))
	}
	if fmt.Fprintf(w, "\n%s.\n", strings.Join(summary, ", ")); report.Tasks == nil {
		fmt.Fprintln(w, "There is no project here, so only the machine was checked; tmux-ide init starts one.")
	}
}

func printSentences(w io.Writer, heading string, sentences []string) {
	if len(sentences) == 0 {
		return
	}
	fmt.Fprintln(w, heading+":")
	for _, sentence := range sentences {
		fmt.Fprintln(w, " ", plain(sentence))
	}
	fmt.Fprintln(w)
}
