package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/store"
)

// contractCommands are the sub-commands of validate.
func (a *app) contractCommands() []*cobra.Command {
	reading := func(use, short string, show func(standing) error) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Example: "  tmux-ide validate " + use, Args: arguments(0, 0),
			RunE: func(*cobra.Command, []string) error {
				st, err := readContract()
				if err != nil {
					return err
				}
				a.printProblems(st.board, store.ContractFile)
				return show(st)
			},
		}
	}
	return []*cobra.Command{
		reading("show", "Show each assertion with its verdict and evidence", a.showContract),
		reading("report", "Count the assertions by status", a.reportContract),
		reading("coverage", "Show assertions that no task claims, and tasks that claim none", a.showCoverage),
		a.assertCommand(), a.runChecksCommand(),
	}
}

const noAssertions = "No assertions. Write lines such as \"- VAL-001: what must hold\" in " + store.ContractFile + "."

func assertionRow(a *progress.Standing) []string {
	const width = 70
	return []string{"  " + a.ID, string(a.Status), runewidth.Truncate(plain(a.Text), width, "…")}
}

func (a *app) showContract(st standing) error {
	return emit(a, st.Validation(), func(w io.Writer) {
		if len(st.Assertions) == 0 {
			fmt.Fprintln(w, noAssertions)
		}
		for i, s := range st.Assertions {
			if i > 0 {
				fmt.Fprintln(w)
			}
			fmt.Fprintf(w, "%s [%s]: %s\n", s.ID, s.Status, plain(s.Text))
			verdict := ""
			if v := s.Verdict; v.Status != schema.Pending {
				verdict = strings.TrimSpace(fmt.Sprintf("%s, by %s %s", v.Status, cmp.Or(v.VerifiedBy, "hand"), taskTime(v.VerifiedAt.Time)))
			}
			printFacts(w, [][]string{
				{"  Check", redact.Command(s.Check)}, {"  Tasks", cmp.Or(progress.Some(s.TaskIDs()), "none claims it")},
				{"  Verdict", verdict}, {"  Commit", s.Verdict.Commit}, {"  But", s.Doubt}, {"  Evidence", string(s.Verdict.Evidence)},
			})
		}
	})
}

func (a *app) reportContract(st standing) error {
	n := st.Tally()
	return emit(a, n, func(w io.Writer) {
		if n.Total == 0 {
			fmt.Fprintln(w, noAssertions)
			return
		}
		fmt.Fprintf(w, "%s: %d passing, %d failing, %d pending, %d blocked\n", countOf(n.Total, "assertion"), n.Passing, n.Failing, n.Pending, n.Blocked)
		for _, s := range st.Last().Unmet() {
			fmt.Fprintln(w, " ", plain(s.String()))
		}
	})
}

func (a *app) showCoverage(st standing) error {
	c := st.Coverage()
	return emit(a, c, func(w io.Writer) {
		if c.Total == 0 {
			fmt.Fprintln(w, noAssertions)
			return
		}
		fmt.Fprintf(w, "Tasks claim %d of %s.\n", c.Claimed, countOf(c.Total, "assertion"))
		var unclaimed [][]string
		for _, s := range st.Assertions {
			if len(s.Claims) == 0 {
				unclaimed = append(unclaimed, assertionRow(s))
			}
		}
		var orphans []*schema.Task
		for _, id := range c.Orphans {
			orphans = append(orphans, st.board.ByID[id])
		}
		claims := func(tasks map[string][]string) (rows [][]string) {
			for _, id := range slices.Sorted(maps.Keys(tasks)) {
				rows = append(rows, []string{"  " + id, progress.Some(tasks[id])})
			}
			return rows
		}
		printSection(w, "Assertions that no task claims", unclaimed)
		printSection(w, "Tasks that claim no assertion", taskRows(st.board, orphans))
		printSection(w, "Claimed, but not in the contract", claims(c.Unknown))
		printSection(w, "Claimed by several tasks", claims(c.Duplicates))
	})
}

func (a *app) assertCommand() *cobra.Command {
	e := a.editing(store.OpAssert, 1, &cobra.Command{
		Use:   "assert ASSERTION",
		Short: "Give an assertion its verdict",
		Long: `Record what you found of an assertion that has no check. A failing one gets a
remediation task with the evidence, a blocked one waits for a person, and pending
asks the validator to look again.`,
		Example: `  tmux-ide validate assert VAL-001 --status passing --evidence "page 2 starts at item 21"`,
	}, func(c store.Changed) error {
		if c.Undeclared {
			fmt.Fprintln(a.stderr, "tmux-ide: warning: this verdict gates nothing.", noAssertions)
		}
		result, err := schema.With(c.Verdict, map[string]string{"assertionId": c.Assertion, "id": c.Assertion})
		if err != nil {
			return err
		}
		return emitLine(a, result, c.Assertion+" is "+string(c.Verdict.Status))
	}).withStatus("passing, failing, blocked or pending")
	e.text(&e.op.Fields.Evidence, "evidence", "", "`text` that says what you tried and saw")
	e.text(&e.op.Fields.Assignee, "assign", "a", "the `name` of whoever verified it")
	return e.Command
}
