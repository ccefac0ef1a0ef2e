package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile/job"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/store"
)

// checksRun is the result of validate run.
type checksRun struct {
	Passed  bool       `json:"passed"`
	Results []checkRun `json:"results"`
	// Unchecked lists the assertions that have no check.
	Unchecked []string `json:"unchecked"`
	// Unrecorded says why the verdicts were not recorded.
	Unrecorded string `json:"unrecorded,omitempty"`
	// Commit is the tip of Branch that was checked, with worktrees.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

type checkRun struct {
	ID         string         `json:"id"`
	Status     schema.Finding `json:"status"`
	Check      string         `json:"check"`
	Evidence   string         `json:"evidence"`
	DurationMs int64          `json:"durationMs"`
}

func (a *app) runChecksCommand() *cobra.Command {
	var here bool
	command := &cobra.Command{
		Use:   "run [ASSERTION...]",
		Short: "Run the contract's checks, and record their verdicts",
		Long: `Run each check in the project's folder, one at a time, within
orchestrator.check_timeout. It needs no tmux, and exits with 1 if any check fails. With
isolation: worktree, the checks run on a clean checkout of the branch that work lands on.
In an agent's worktree, or with --here, it checks the files there and records nothing.`,
		Example: "  tmux-ide validate run\n  tmux-ide validate run VAL-002 --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			s, err := taskStore()
			if err != nil {
				return err
			}
			if err := s.Writable(); err != nil {
				return err
			}
			config := meanwhile(func() *schema.Config { return lastGoodConfig(s) })
			assertions, err := chooseAssertions(s, args)
			if err != nil {
				return err
			}
			printDiagnostics(a.stderr, s.ContractProblems())
			target, err := findCheckTarget(ctx, s, config(), here)
			if err != nil {
				return err
			}
			result, err := a.runChecks(ctx, s, target, assertions, config().Settings().CheckTimeout.Duration())
			if err != nil {
				return err
			}
			return emitVerdict(a, result, result.Passed, result.print)
		},
	}
	command.Flags().BoolVar(&here, "here", false, "check the project's files as they are, and record nothing")
	return command
}

func chooseAssertions(s *store.Store, ids []string) (chosen []schema.Assertion, err error) {
	contract, _, err := s.Contract()
	if err == nil && len(contract.All()) == 0 {
		err = schema.Failf(schema.CodeAssertionNotFound, "there is no assertion in %s, so nothing was checked", store.ContractFile)
	}
	if err != nil || len(ids) == 0 {
		return contract.All(), err
	}
	for _, id := range ids {
		switch a, found := contract.Find(id); {
		case !found:
			return nil, store.NoAssertion(id)
		case a.Check == "":
			return nil, schema.Failf(schema.CodeUsage, "%s has no check; tmux-ide validate assert %[1]s gives it a verdict", a.ID)
		case !slices.Contains(chosen, a):
			chosen = append(chosen, a)
		}
	}
	return chosen, nil
}

func (a *app) runChecks(
	ctx context.Context, s *store.Store, target checkTarget, assertions []schema.Assertion, timeout time.Duration,
) (run checksRun, err error) {
	run = checksRun{
		Passed: true, Results: []checkRun{}, Unchecked: []string{},
		Unrecorded: target.unrecorded, Branch: target.worktree.Target, Commit: target.commit,
	}
	verdicts := store.NewRecorder(s)
	defer func() { err = cmp.Or(verdicts.Flush(), err) }()
	for _, assertion := range assertions {
		if assertion.Check == "" {
			run.Unchecked = append(run.Unchecked, assertion.ID)
			continue
		}
		result, err := target.runCheck(ctx, job.Check(assertion, target.dir, timeout))
		if ctx.Err() != nil {
			return run, schema.Failf(schema.CodeTimeout, "interrupted while the check of %s ran, which has no verdict from that", assertion.ID)
		}
		if err != nil {
			return run, err
		}
		verdict := result.Verdict(assertion)
		if run.Unrecorded == "" {
			verdicts.Add(verdict)
		}
		status := schema.Finding(*verdict.Fields.Status)
		run.Passed = run.Passed && result.Failure == ""
		check := redact.Command(assertion.Check)
		run.Results = append(run.Results, checkRun{assertion.ID, status, check, result.String(), result.Took.Milliseconds()})
		if outcome, _, _ := strings.Cut(result.String(), "\n"); !a.json {
			fmt.Fprintf(a.stdout, "%s is %s: %s\n", assertion.ID, status, outcome)
			if result.Failure != "" {
				fmt.Fprintln(a.stdout, "    "+strings.ReplaceAll(plainLines(strings.TrimSpace("$ "+check+"\n"+result.Output)), "\n", "\n    "))
			}
		}
	}
	return run, nil
}

func (r checksRun) print(w io.Writer) {
	failed := slices.DeleteFunc(slices.Clone(r.Results), func(c checkRun) bool { return c.Status == schema.Passing })
	fmt.Fprintf(w, "%d of %s passed.", len(r.Results)-len(failed), countOf(len(r.Results), "check"))
	if len(r.Unchecked) > 0 {
		fmt.Fprintf(w, " Without a check: %s.", strings.Join(r.Unchecked, ", "))
	}
	if fmt.Fprintln(w); r.Unrecorded != "" {
		fmt.Fprintf(w, "No verdict was recorded: %s.\n", plain(r.Unrecorded))
	}
	if r.Commit != "" {
		fmt.Fprintf(w, "They ran on %s at %.12s, without uncommitted edits.\n", plain(r.Branch), r.Commit)
	}
}
