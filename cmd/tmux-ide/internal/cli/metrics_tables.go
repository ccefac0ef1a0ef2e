package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/observe/metrics"
	"tmux-ide/schema"
)

const minuteLayout = "2006-01-02 15:04"

func printAgentTimes(w io.Writer, agents []metrics.Agent) {
	table := newUsageTable("AGENT", "BUSY", "ACTIVE", "IDLE", "DONE", "RETRIES")
	for _, a := range agents {
		busy := fmt.Sprintf("%s %4s", show.Meter(a.Utilization, 10), show.Percent(a.Utilization))
		table.add(a.Usage, a.Name, busy, show.Lapse(a.ActiveTimeMs), show.Lapse(a.IdleTimeMs), strconv.Itoa(a.TaskCount), strconv.Itoa(a.RetryCount))
	}
	table.print(w, 0)
}

func printAgentMetrics(w io.Writer, agents []metrics.Agent) {
	if len(agents) == 0 {
		fmt.Fprintln(w, "No agents.")
		return
	}
	printAgentTimes(w, agents)
	rows := [][]string{append([]string{"AGENT"}, modelHeadings...)}
	for _, a := range agents {
		for _, m := range a.Usage.Models {
			rows = append(rows, append([]string{a.Name}, modelCells(m)...))
		}
	}
	if len(rows) > 1 {
		fmt.Fprintln(w)
		printModels(w, rows)
	}
}

func printTaskMetrics(w io.Writer, tasks []metrics.Task) {
	table := newUsageTable("ID", "STATUS", "AGENTS", "ATTEMPTS", "TIME", "TITLE")
	for _, t := range tasks {
		if t.Status == schema.Todo && t.Attempts == 0 && t.Usage.Total == 0 {
			continue
		}
		took := "-"
		if t.DurationMs != nil {
			took = show.Lapse(*t.DurationMs)
		}
		table.add(t.Usage, t.ID, string(t.Status), cmp.Or(strings.Join(t.Agents, ", "), "-"), strconv.Itoa(t.Attempts), took, t.Title)
	}
	if len(table.usages) == 0 {
		fmt.Fprintln(w, "No task has been started.")
		return
	}
	if table.print(w, 1); len(tasks) > len(table.usages) {
		fmt.Fprintf(w, "and %d not started\n", len(tasks)-len(table.usages))
	}
}

func printTimeline(w io.Writer, samples []metrics.Sample) {
	const widest = 30
	if len(samples) == 0 {
		fmt.Fprintln(w, "Nothing has happened in that time.")
		return
	}
	most := widest
	for _, s := range samples {
		most = max(most, s.BusyAgents+s.IdleAgents)
	}
	step := time.Duration(samples[0].DurationMs) * time.Millisecond
	rows := [][]string{{"EVERY " + show.Lapse(samples[0].DurationMs), "DONE", "ACTIVE", "BUSY", "AGENTS"}}
	for i, s := range samples {
		if i > 0 && s.Timestamp.Sub(samples[i-1].Timestamp.Time) > step {
			rows = append(rows, []string{"..."})
		}
		agents := s.BusyAgents + s.IdleAgents
		rows = append(rows, []string{
			s.Timestamp.Local().Format(minuteLayout), strconv.Itoa(s.CompletedTasks), strconv.Itoa(s.ActiveTasks),
			fmt.Sprintf("%d/%d", s.BusyAgents, agents), show.Meter(float64(s.BusyAgents)/float64(max(agents, 1)), (agents*widest+most-1)/most),
		})
	}
	printTable(w, rows)
}

func printHistory(w io.Writer, records []schema.MissionRecord) {
	if len(records) == 0 {
		fmt.Fprintln(w, "No mission has been completed.")
		return
	}
	rows := [][]string{{"COMPLETED", "TOOK", "TASKS", "DONE", "MILESTONES", "AGENTS", "TITLE"}}
	for _, r := range records {
		rows = append(rows, []string{
			r.CompletedAt.Local().Format(minuteLayout), show.Lapse(r.WallClockMs), strconv.Itoa(r.TaskCount), show.Percent(r.CompletionRate),
			strconv.Itoa(r.MilestonesCompleted), strconv.Itoa(r.AgentCount), r.Title,
		})
	}
	printTable(w, rows)
}

func printEvaluation(w io.Writer, e metrics.Evaluation) {
	rows := [][]string{{"No task is a bottleneck."}}
	if len(e.Bottlenecks) > 0 {
		rows[0] = []string{"TASK", "BOTTLENECK", "TIME", "TITLE"}
	}
	for _, b := range e.Bottlenecks {
		rows = append(rows, []string{b.ID, troubleText(b), show.Lapse(b.DurationMs), b.Title})
	}
	if printTable(w, rows); len(e.Ranking) == 0 {
		return
	}
	rows = [][]string{{"RANK", "AGENT", "DONE", "RETRIES", "PER TASK", "BUSY"}}
	for i, s := range e.Ranking {
		pace := "-"
		if s.AvgDurationMs > 0 {
			pace = show.Lapse(s.AvgDurationMs)
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), s.Name, strconv.Itoa(s.TaskCount), strconv.Itoa(s.RetryCount), pace, show.Percent(s.Utilization)})
	}
	fmt.Fprintln(w)
	if printTable(w, rows); len(e.HighRetryAgents) > 0 {
		fmt.Fprintln(w)
	}
	for _, s := range e.HighRetryAgents {
		fmt.Fprintf(w, "%s needs many retries: %d of its %d results failed or were rejected.\n", plain(s.Name), s.RetryCount, s.RetryCount+s.TaskCount)
	}
}

func troubleText(b metrics.Bottleneck) string {
	var parts []string
	if b.Kind == metrics.Failed {
		parts = append(parts, "needs a person")
	}
	if b.Blocks > 0 {
		parts = append(parts, "holds up "+countOf(b.Blocks, "task"))
	}
	if b.Retries > 0 && b.Kind != metrics.Failed {
		parts = append(parts, "retried "+countOf(b.Retries, "time"))
	}
	if b.Kind == metrics.Slow {
		parts = append(parts, fmt.Sprintf("%.1f times the median", b.TimesMedian))
	}
	return strings.Join(parts, ", ")
}
