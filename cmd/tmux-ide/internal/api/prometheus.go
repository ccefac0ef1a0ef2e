package api

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/schema"
)

// family is a metric. We write the text format ourselves, since the client library would
// add protobuf to the start of every command.
type family struct{ name, kind, help string }

var (
	runningMetric    = family{"running", "gauge", "Whether the project has a session."}
	urgentMetric     = family{"urgent_waits", "gauge", "Waits that only a person can end."}
	tasksMetric      = family{"tasks", "gauge", "Tasks, by status."}
	agentsMetric     = family{"agents", "gauge", "Agents, by state."}
	assertionsMetric = family{"assertions", "gauge", "Assertions of the contract, by status."}
	attemptsMetric   = family{"attempts", "gauge", "Attempts at the tasks that there are now, by outcome."}
	tokensMetric     = family{"tokens_total", "counter", "Tokens that the agents have used, by model and kind."}

	families = []*family{&runningMetric, &urgentMetric, &tasksMetric, &agentsMetric, &assertionsMetric, &attemptsMetric, &tokensMetric}
)

// samples holds one project's lines, by metric.
type samples struct {
	project string // its labels
	lines   map[family][]string
}

func label(name, value string) string {
	return name + `="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(strings.ToValidUTF8(value, "\uFFFD")) + `"`
}

func (s samples) add(f family, value int64, labels ...string) {
	all := strings.Join(append([]string{s.project}, labels...), ",")
	s.lines[f] = append(s.lines[f], "tmux_ide_"+f.name+"{"+all+"} "+strconv.FormatInt(value, 10)+"\n")
}

// count adds how often each value occurs. Those that are known are there with 0 too, so that a
// series does not come and go.
func count[V ~string](s samples, f family, name string, values []V, known ...V) {
	counts := map[V]int64{}
	for _, v := range known {
		counts[v] = 0
	}
	for _, v := range values {
		counts[v]++
	}
	for _, v := range slices.Sorted(maps.Keys(counts)) {
		s.add(f, counts[v], label(name, string(v)))
	}
}

func samplesOf(view *reconcile.View, f files) samples {
	const running schema.Outcome = "running"
	var (
		statuses []schema.Status
		outcomes []schema.Outcome
		states   []observe.AgentState
		findings []schema.Finding
		up       int64
	)
	for _, t := range f.board.Tasks {
		statuses = append(statuses, t.Status)
		for _, attempt := range t.Attempts {
			outcomes = append(outcomes, cmp.Or(attempt.Outcome, running))
		}
	}
	for _, a := range view.Agents {
		states = append(states, a.State)
	}
	for _, a := range f.Assertions {
		findings = append(findings, a.Status)
	}
	if view.Running() {
		up = 1
	}
	s := samples{label("project", view.Session) + "," + label("id", idOf(view.Root)), map[family][]string{}}
	s.add(runningMetric, up)
	s.add(urgentMetric, int64(len(overviewOf(view, f.board, time.Time{}).Urgent)))
	count(s, tasksMetric, "status", statuses, schema.Todo, schema.InProgress, schema.Review, schema.Done)
	count(s, agentsMetric, "state", states, observe.AgentStates...)
	count(s, assertionsMetric, "status", findings, schema.Pending, schema.Passing, schema.Failing, schema.Blocked)
	count(s, attemptsMetric, "outcome", outcomes, running, schema.OutcomeDone, schema.OutcomeFailed)
	for _, used := range f.metrics().Summary().Usage.Models {
		add := func(kind string, n int64) { s.add(tokensMetric, n, label("model", used.Model), label("kind", kind)) }
		add("input", used.Input)
		add("output", used.Output)
		add("cache_read", used.CacheRead)
		add("cache_write", used.CacheWrite)
	}
	return s
}

func (s *Server) servePrometheus(w http.ResponseWriter, r *http.Request) {
	all, err := survey(r.Context(), &s.projects, samplesOf)
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	for _, f := range families {
		fmt.Fprintf(w, "# HELP tmux_ide_%s %s\n# TYPE tmux_ide_%[1]s %[3]s\n", f.name, f.help, f.kind)
		for _, project := range all {
			fmt.Fprint(w, strings.Join(project.lines[*f], ""))
		}
	}
}
