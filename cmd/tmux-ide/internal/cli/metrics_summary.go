package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/observe/metrics"
	"tmux-ide/schema"
)

func printMetrics(w io.Writer, s metrics.Summary) {
	facts := slices.Concat(missionFacts(s), [][]string{{"Session", sessionText(s.Session)}}, totalFacts(s.Tasks), usageFacts(s.Usage))
	printTable(w, facts)
	if len(s.Tasks.ByMilestone) > 0 {
		table := newUsageTable("MILESTONE", "STATUS", "DONE", "TIME", "TITLE")
		for _, m := range s.Tasks.ByMilestone {
			table.add(m.Usage, m.ID, string(m.Status), fmt.Sprintf("%d/%d", m.CompletedCount, m.TaskCount), show.Lapse(m.DurationMs), m.Title)
		}
		fmt.Fprintln(w)
		table.print(w, 1)
	}
	if len(s.Agents) > 0 {
		fmt.Fprintln(w)
		printAgentTimes(w, s.Agents)
	}
	if len(s.Usage.Models) > 0 {
		rows := [][]string{modelHeadings}
		for _, m := range s.Usage.Models {
			rows = append(rows, modelCells(m))
		}
		fmt.Fprintln(w)
		printModels(w, rows)
	}
}

func missionFacts(s metrics.Summary) [][]string {
	m := s.Mission
	if m.Status == "" {
		return nil
	}
	parts := []string{string(m.Status)}
	if m.WallClockMs > 0 && schema.Phase(m.Status) == schema.Complete {
		parts[0] += " after " + show.Lapse(m.WallClockMs)
	} else if m.WallClockMs > 0 {
		parts[0] += ", " + show.Lapse(m.WallClockMs) + " old"
	}
	if n := len(s.Tasks.ByMilestone); n > 0 {
		parts = append(parts, fmt.Sprintf("%d of %s done", m.MilestonesCompleted, countOf(n, "milestone")))
	}
	if n := m.Assertions.Total; n > 0 {
		parts = append(parts, fmt.Sprintf("%d of %s passing", m.Assertions.Passing, countOf(n, "assertion")))
	}
	return [][]string{{"Mission", string(m.Title)}, {"", strings.Join(parts, ", ")}}
}

func sessionText(s metrics.Session) string {
	if s.Count == 0 {
		return "none has run on this machine"
	}
	text := "stopped after " + show.Lapse(s.DurationMs)
	if s.Status == metrics.Running {
		text = "running for " + show.Lapse(s.DurationMs)
	}
	if s.Count > 1 {
		text += fmt.Sprintf("; %s in %d sessions", show.Lapse(s.UptimeMs), s.Count)
	}
	return text
}

func totalFacts(n metrics.TaskTotals) [][]string {
	if n.Total == 0 {
		return [][]string{{"Tasks", "none"}}
	}
	text := fmt.Sprintf("%s %d of %d done", show.Meter(n.CompletionRate, 10), n.Completed, n.Total)
	for i, count := range []int{n.InProgress, n.Retried, n.Failed} {
		if count > 0 {
			text += fmt.Sprintf(", %d %s", count, []string{"in progress", "retried", "failed"}[i])
		}
	}
	facts := [][]string{{"Tasks", text}}
	if n.Timed > 0 {
		facts = append(facts, []string{"Per task", fmt.Sprintf("median %s, mean %s, 90%% within %s", show.Lapse(n.MedianDurationMs), show.Lapse(n.AvgDurationMs), show.Lapse(n.P90DurationMs))})
	}
	return facts
}

func usageFacts(u metrics.Usage) [][]string {
	if u.Total == 0 {
		return [][]string{{"Tokens", "none seen in transcripts of Claude Code or Codex"}}
	}
	tokens := show.Amount(u.Total)
	if u.Partial {
		tokens += " (partial: some work has no transcript)"
	}
	cost := show.Dollars(u.CostUSD) + map[metrics.CostSource]string{
		metrics.FromPrices: " by your prices", metrics.FromAgents: " as agents reported", metrics.FromBoth: " by your prices and agents' reports",
	}[u.CostSource]
	switch {
	case u.CostUSD == nil:
		cost = "not known; set orchestrator.prices in ide.yml"
	case u.Unpriced > 0:
		cost += " (partial: " + show.Amount(u.Unpriced) + " tokens have no price)"
	case u.CostPartial:
		cost += " (partial)"
	}
	return [][]string{{"Tokens", tokens}, {"Cost", cost}}
}

var modelHeadings = []string{"MODEL", "INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", "COST"}

func modelCells(m metrics.ModelUsage) []string {
	return []string{m.Model, show.Amount(m.Input), show.Amount(m.Output), show.Amount(m.CacheRead), show.Amount(m.CacheWrite), show.Dollars(m.CostUSD)}
}

// printModels leaves the costs out if there are none.
func printModels(w io.Writer, rows [][]string) {
	cost := len(rows[0]) - 1
	if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[cost] != "-" }) {
		for i := range rows {
			rows[i] = rows[i][:cost]
		}
	}
	printTable(w, rows)
}
